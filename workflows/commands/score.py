"""`edgewise score`: anyone's predictions against references, without torch or transformers."""

from argparse import Namespace
from collections.abc import Sequence

from ..arguments import BY_HELP, PER_EXAMPLE_HELP
from ..errors import PlainParser
from ..official.registry import FILE_EVALUATIONS
from ..outputs import print_json
from ..scoring.files import score


def parse_score_arguments(argv: Sequence[str]) -> Namespace:
    """Not through `HfArgumentParser`: importing transformers would take ten times as long as the rest of the start."""
    description = "Print the scores of anyone's predictions, as JSON."
    parser = PlainParser(prog="edgewise score", description=description, allow_abbrev=False)
    parser.add_argument("metric", choices=list(FILE_EVALUATIONS))
    parser.add_argument("predictions", help="a file in the data set's official layout")
    parser.add_argument("references", nargs="?", help="the gold answers, unless the first file holds them")
    parser.add_argument("--by", action="append", metavar="COLUMN", help=BY_HELP)
    parser.add_argument("--per_example", "--per-example", action="store_true", help=PER_EXAMPLE_HELP)
    parser.add_argument("--against", metavar="FILE", help="another system's predictions, for a paired bootstrap")
    parser.add_argument("--split", help="of references that hold several")
    parser.add_argument("--format", help="the references' format, where their content should not decide")
    parser.add_argument("--columns", help="for references in a layout of your own, its field for each of ours")
    parser.add_argument("--aliases", help="2Wiki's id_aliases.json, if it does not lie beside the references")
    parser.add_argument("--encoding", default="utf-8", help="of references, such as cp1252")
    parser.add_argument("--skip_invalid", action="store_true", help="report multi-hop references that cannot be used")
    return parser.parse_intermixed_args(argv)


def main(argv: Sequence[str]) -> None:
    print_json(score(**vars(parse_score_arguments(argv))))

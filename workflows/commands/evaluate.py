"""`edgewise evaluate`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from ..arguments import BY_HELP, PER_EXAMPLE_HELP, InferenceArguments, option, switch
from ..outputs import print_json
from ..parsing import parse_arguments


@dataclass(kw_only=True)
class EvaluateArguments(InferenceArguments):
    """Print a checkpoint's scores on labelled files, as JSON."""

    by: list[str] | None = option(BY_HELP, action="append", metavar="COLUMN")
    per_example: bool = switch(PER_EXAMPLE_HELP)
    against: str | None = option("another checkpoint, for a paired bootstrap", metavar="CHECKPOINT")


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(EvaluateArguments, argv, "evaluate")
    from ..prediction.batching import run_on_all_processes
    from ..prediction.evaluating import evaluate

    flags = asdict(arguments)
    checkpoint, files = flags.pop("checkpoint"), flags.pop("files")
    run_on_all_processes(lambda: print_json(evaluate(checkpoint, files, **flags)), arguments)

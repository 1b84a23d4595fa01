"""The `edgewise` command. Each subcommand imports its own work, so that help and scoring start at once."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from edgewise.data_builders.io.sources import MAX_RECORD_SIZE

from .errors import UsageError

METHOD_NAMES = ("git", "breakpoint", "mage")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", help="the files' format, where their content should not decide")
    parser.add_argument("--skip_invalid", action="store_true", help="report records that cannot be used, and go on")
    parser.add_argument("--num_proc", type=positive, default=1, help="processes that build the data")
    parser.add_argument("--max_record_size", type=positive, default=MAX_RECORD_SIZE, help="in characters")
    parser.add_argument("--config_overrides", metavar="A=1,B=2", help="settings of the method's config")


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def _parser() -> Parser:
    parser = Parser(prog="edgewise", description="Readers that use the structure of a text and show their evidence.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, work: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        subparser.set_defaults(work=work)
        return subparser

    commands.add_parser("train", help="train a model from a recipe; with no arguments, run the demo")
    evaluate = command(
        "evaluate", "print a checkpoint's scores on labelled files, as JSON", "commands.prediction.evaluate"
    )
    predict = command("predict", "write a checkpoint's predictions", "commands.prediction.predict")
    explain = command(
        "explain", "write a page that shows the evidence for each prediction", "commands.prediction.explain"
    )
    predict.add_argument("--json_lines", action="store_true", help="the pipeline's results, not a submission file")
    explain.add_argument("--max_examples", type=positive, default=200)
    for subparser in (predict, explain):
        subparser.add_argument("--output", required=subparser is explain, help="a file to write")
        typed = subparser.add_argument_group("one example, in place of files")
        typed.add_argument("--context", action="append", help="a passage or a paragraph; may be repeated")
        typed.add_argument("--question", "--query")
        typed.add_argument("--story")
        typed.add_argument("--proposition", action="append", dest="propositions", help="may be repeated")
    for subparser in (evaluate, predict, explain):
        subparser.add_argument("checkpoint")
        subparser.add_argument(
            "files", nargs="*", metavar="FILE", help="files, folders or patterns; - is standard input"
        )
        subparser.add_argument("--split", help="for a file that holds several, as TRIP's does")
        subparser.add_argument("--batch_size", type=positive, default=16)
        subparser.add_argument("--device", help="such as cpu or cuda:1; the first accelerator otherwise")
        subparser.add_argument("--bf16", action="store_true", help="faster where the device has bfloat16 instructions")
        add_reading_flags(subparser)

    score = command("score", "print the scores of anyone's predictions, as JSON", "commands.score.score")
    score.add_argument("metric", choices=("hotpotqa", "trip"))
    score.add_argument("predictions")
    score.add_argument("references", nargs="?")

    build = command("build", "write a dataset with its structure, as Parquet with a card", "commands.build.build")
    build.add_argument("files", nargs="+", metavar="FILE")
    build.add_argument("--method", choices=METHOD_NAMES, required=True)
    build.add_argument("--output_dir", required=True)
    build.add_argument("--split", default="train", help="the name that load_dataset gives the rows")
    build.add_argument("--overwrite_output_dir", action="store_true")
    add_reading_flags(build)

    push = command(
        "push", "publish a checkpoint, a built dataset or a metric's folder on the Hub", "commands.push.push"
    )
    push.add_argument("path")
    push.add_argument("repo_id")
    push.add_argument("--private", action="store_true")
    push.add_argument("--revision", help="a branch, made if need be")
    push.add_argument("--create_pr", action="store_true")
    push.add_argument("--dry_run", action="store_true", help="check and list the files, without the network")
    return parser


def _parse(argv: list[str]) -> argparse.Namespace:
    """argparse takes an optional list of files as empty if a flag comes before it."""
    parser = _parser()
    arguments, rest = parser.parse_known_args(argv)
    if rest and (not hasattr(arguments, "files") or any(word.startswith("-") and word != "-" for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.files += rest
    return arguments


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    logger, handler = logging.getLogger("edgewise"), logging.StreamHandler(sys.stderr)
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    logger.addHandler(handler)
    try:
        if argv[:1] == ["train"]:  # It has a parser of its own, with every flag of TrainingArguments.
            import_module(".training.run", __package__).main(argv[1:])
        else:
            arguments = _parse(argv)
            module, function = arguments.work.rsplit(".", 1)
            getattr(import_module(f".{module}", __package__), function)(arguments)
    except ValueError as error:
        if not hasattr(error, "is_user_mistake"):
            raise
        print(f"edgewise: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        logger.removeHandler(handler)
    return 0

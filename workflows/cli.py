"""The `edgewise` command. It imports only the subcommand that is asked for, so that help and scoring start at once."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from .errors import PlainParser, ToldByFirstProcess, describe_failure, was_interrupted, writing
from .outputs import one_line

# Each name is a module of `commands` that has a `main(argv)`.
COMMANDS = {
    "ask": "answer a question from your own documents, with citations",
    "track": "follow propositions and slots through a log or a chat, as its lines arrive",
    "serve": "serve a page on which to try the three readers",
    "train": "train a model from a recipe; with no arguments, run the demo",
    "evaluate": "print a checkpoint's scores on labelled files, as JSON",
    "predict": "write a checkpoint's predictions",
    "explain": "write a page that shows the evidence for each prediction",
    "score": "print the scores of anyone's predictions, as JSON",
    "build": "write a dataset with its structure, as Parquet with a card",
    "push": "publish a checkpoint, a built dataset or a metric on the Hub",
}
USAGE_ERROR_STATUS = 2  # as for any program that parses its flags with argparse
INTERRUPTED_STATUS = 130  # as a shell gives for Ctrl-C
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000  # Python's 700 suits a program of a few thousand objects.


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command.

    Args:
        argv: The words after `edgewise`. By default, those of this process.

    Returns:
        The exit status: 0; 2 after a failure that the user can mend, such as a mistake or a full disk, which is told
        in one line on standard error; or 130 after Ctrl-C.
    """
    if argv is None:
        _collect_garbage_seldom()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        name = _command_name(words)
        command = import_module(f".commands.{name}", __package__)
        with _logging_to_stderr():
            command.main(words[1:])
        with writing("standard output"):
            sys.stdout.flush()
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        return 0
    except ToldByFirstProcess:
        return USAGE_ERROR_STATUS
    except (Exception, KeyboardInterrupt) as error:
        if was_interrupted(error):
            _tell("interrupted")
            return INTERRUPTED_STATUS
        message = describe_failure(error)
        if message is None:
            raise
        _tell(message)
        return USAGE_ERROR_STATUS
    finally:
        _drop_unwritable_output()
    return 0


def _collect_garbage_seldom() -> None:
    """The collector would search the objects of torch and transformers again and again, and once more at exit.

    This holds for the rest of the process, so it is not for a program that merely calls `main`.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _tell(message: str) -> None:
    print(f"edgewise: {one_line(message)}", file=sys.stderr)


def _drop_unwritable_output() -> None:
    """Python would try again on its way out, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _command_name(words: list[str]) -> str:
    """Read the first word alone. The command parses the rest."""
    description = "Readers that use the structure of a text and show their evidence."
    parser = PlainParser(prog="edgewise", description=description)
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary)
    return str(parser.parse_args(words[:1]).command)


class _OneLineFormatter(logging.Formatter):
    """Messages quote ids, notes and file names, which must neither command the terminal nor pose as another line."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return one_line(super().formatMessage(record))


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    """Of several processes, only the first tells its progress."""
    is_first_process = os.environ.get("RANK", "0") == "0"
    logger = logging.getLogger("edgewise")
    logger.setLevel(logging.INFO if is_first_process else logging.ERROR)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_OneLineFormatter())
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)

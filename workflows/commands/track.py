"""`edgewise track`."""

import io
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from edgewise.data_builders.io.decoding import known_encoding

from ..arguments import STANDARD_INPUT, ModelArguments, option, positional
from ..errors import UsageError, is_user_mistake
from ..outputs import as_json, print_for_terminal, print_text
from ..parsing import parse_arguments

if TYPE_CHECKING:
    from edgewise.modeling.breakpoint.tracking.tracker import BeliefTracker

State = Mapping[str, Any]  # a belief, or a slot's value

TASK = "belief-tracking"
# These guard one call on a whole story. A log has no end.
_LIFTED_LIMITS = ("max_sentences", "max_characters", "max_beliefs")
_UNDECODED = re.compile(r"[\0\udc80-\udcff]")  # What a byte of another encoding turns into.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # Many programs colour their logs.


@dataclass(kw_only=True)
class TrackArguments(ModelArguments):
    """Print each change of a belief or of a slot's value, as the lines of a log or a chat arrive."""

    file: str = positional("text, or a JSON chat message a line; - is standard input", metavar="FILE")
    proposition: list[str] | None = option("a statement to follow; may be repeated", action="append", metavar="TEXT")
    slot: list[str] | None = option(
        'a statement with a gap, such as "The parcel is in ___"; may be repeated', action="append", metavar="TEXT"
    )
    model: str = option("a belief checkpoint; the ready-made reader otherwise", TASK, metavar="CHECKPOINT")
    encoding: str = option("that of the lines, if it is not UTF-8, such as cp1252", "utf-8")

    def __post_init__(self) -> None:
        super().__post_init__()
        known_encoding(self.encoding)
        if not (self.proposition or self.slot):
            raise UsageError('say what to follow, as in --proposition "The door is open" or --slot "The key is in ___"')


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(TrackArguments, argv, "track")
    name = "standard input" if arguments.file == STANDARD_INPUT else arguments.file
    with _open(arguments.file) as stream:  # Before torch, so that a wrong path fails fast.
        from edgewise.modeling.breakpoint.pipeline_breakpoint import BeliefTrackingPipeline

        from ..prediction.loading import load_pipeline, precision

        pipeline = load_pipeline(arguments.model, arguments)
        if not isinstance(pipeline, BeliefTrackingPipeline):
            raise UsageError(f"{arguments.model}: this model is for {pipeline.task}, and track needs one for {TASK}")
        pipeline.model.config.update(dict.fromkeys(_LIFTED_LIMITS, sys.maxsize))
        with precision(pipeline, arguments):
            tracker = pipeline.start(arguments.proposition or (), slots=arguments.slot or ())
            for number, line in _lines(stream, arguments.encoding, name):
                try:
                    for row in _rows_of(line, pipeline.model.config.language):
                        _follow(tracker, row, number)
                except ValueError as error:
                    if not is_user_mistake(error):
                        raise
                    raise UsageError(f"{name}, line {number}: {error}") from None


def _open(file: str) -> IO[bytes]:
    if file == STANDARD_INPUT:
        return sys.stdin.buffer
    try:
        return Path(file).expanduser().open("rb")
    except OSError as error:
        raise UsageError(f"{file}: cannot be read: {error.strerror}") from None


def _lines(stream: IO[bytes], encoding: str, name: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number, as soon as it comes."""
    if stream.seekable():  # A file's first bytes show whether it is in UTF-16, as Windows may save a log.
        start = stream.tell()
        shown = json.detect_encoding(stream.read(4))
        stream.seek(start)
        encoding = encoding if shown == "utf-8" else shown
    try:
        for number, line in enumerate(io.TextIOWrapper(stream, encoding, "surrogateescape"), 1):
            if _UNDECODED.search(line):
                raise UsageError(
                    f"{name}, line {number}: this is not {encoding} text; name its encoding, as in --encoding cp1252 "
                    "or --encoding utf-16"
                )
            if text := _COLOUR.sub("", line).removeprefix("\ufeff").strip():
                yield number, text
    except UnicodeError as error:
        raise UsageError(f"{name}: this is not {encoding} text: {error}") from None


def _rows_of(line: str, language: str) -> list[str]:
    """A line is one row, but for a paragraph, which has one for each sentence."""
    from edgewise.modeling.breakpoint.texts import as_row
    from edgewise.modeling.text.sentences import MAX_MESSAGE_CHARACTERS, sentence_spans

    with suppress(ValueError, RecursionError):
        record = json.loads(line)
        if isinstance(record, dict) and {"role", "content"} <= record.keys():
            return [as_row(record, "message")]
    if len(line) <= MAX_MESSAGE_CHARACTERS:
        return [line]
    return [line[start:end] for start, end in sentence_spans(line, language)]


def _follow(tracker: "BeliefTracker", row: str, number: int) -> None:
    """A foreign row may have changed anything, so all is printed there, with the lower scores that it has."""
    from ..report.views.breakpoint import change_as_text

    before, num_unread = [*tracker.beliefs, *tracker.values], len(tracker.unread)
    after = [*tracker.add(row), *tracker.values]
    is_unread = len(tracker.unread) > num_unread
    changes: list[State] = [
        new for old, new in zip(before, after, strict=True) if is_unread or new["since"] != old["since"]
    ]
    if changes and sys.stdout.isatty():
        print_for_terminal([f"{number}: {row}{' (not read)' * is_unread}", *map(change_as_text, changes)])
        return
    doubt = {"unread": True} if is_unread else {}
    for change in changes:
        fields = {key: value for key, value in change.items() if key != "since"}
        print_text(as_json({"line": number, "text": row, **fields, **doubt}, sys.stdout.encoding))

"""The groups of flags that several commands share, and the kinds of field that they are declared with."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field
from typing import Any

import yaml

from edgewise.data_builders.io.sources import MAX_RECORD_SIZE

from .errors import UsageError
from .typedefs import Example

STANDARD_INPUT = "-"
BY_HELP = "also give the scores for each value of this column; may be repeated"
PER_EXAMPLE_HELP = "also list each example's scores"

# A comma separates two settings only if a name and an equals sign follow it. Others stand inside lists.
_SEPARATOR = re.compile(r",(?=\s*\w+\s*=)")
_SCIENTIFIC_NUMBER = re.compile(r"-?\d+(\.\d*)?[eE][-+]?\d+")


def option(help: str, default: Any = None, **metadata: Any) -> Any:
    """A flag that takes a value of the field's type."""
    return field(default=default, metadata={"help": help, **metadata})


def required_option(help: str) -> Any:
    return field(metadata={"help": help})


def count(help: str, default: int | None = None) -> Any:
    """A flag that takes a whole number above zero."""
    return option(help, default, type=positive)


def switch(help: str) -> Any:
    """A flag that takes no value, so that a file's name may follow it."""
    return option(help, False, action="store_true")


def positional(help: str, default: Any = MISSING, **metadata: Any) -> Any:
    """A word that is known by its place."""
    return option(help, default, positional=True, **metadata)


def positive(text: str) -> int:
    number = int(text)
    if number < 1:
        raise ValueError(text)
    return number


def parse_overrides(given: object) -> dict[str, Any]:
    """Read a config's settings from a mapping, or from text such as `dropout=1e-1,edge_sizes=[2,3]`."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        settings = dict(given)
    else:
        assignments = _SEPARATOR.split(str(given))
        settings = dict(map(_parse_assignment, assignments))
    return {name: _as_number_if_scientific(value) for name, value in settings.items()}


def _parse_assignment(assignment: str) -> tuple[str, Any]:
    complaint = f"--config_overrides: expected name=value, as in a=1,b=[2,3]; got {assignment!r}"
    name, equals_sign, text = assignment.partition("=")
    if not equals_sign:
        raise UsageError(complaint)
    try:
        return name.strip(), yaml.safe_load(text)
    except yaml.YAMLError:
        raise UsageError(complaint) from None


def _as_number_if_scientific(value: Any) -> Any:
    """YAML reads 1e-3 as text."""
    if isinstance(value, str) and _SCIENTIFIC_NUMBER.fullmatch(value):
        return float(value)
    return value


@dataclass(kw_only=True)
class ConfigArguments:
    """Changes to a method's config."""

    config_overrides: dict[str, Any] = option("settings of the method's config", type=str, metavar="A=1,B=2")

    def __post_init__(self) -> None:
        self.config_overrides = parse_overrides(self.config_overrides)


@dataclass(kw_only=True)
class ReadingArguments(ConfigArguments):
    """How files become a built dataset."""

    format: str | None = option("the files' format, where their content should not decide")
    columns: str | None = option(
        "for a layout of your own, its field for each of ours", metavar="question=query,context=docs.text"
    )
    aliases: str | None = option("2Wiki's id_aliases.json, if it does not lie beside the data")
    encoding: str | None = option("of text files that are not Unicode, such as cp1252")
    skip_invalid: bool = switch("report records that cannot be used, and go on")
    num_proc: int = count("processes that build the data", 1)
    max_record_size: int = count("the most characters in one record", MAX_RECORD_SIZE)


@dataclass(kw_only=True)
class DatasetArguments(ReadingArguments):
    """A data set on the Hub, in place of files."""

    dataset_name: str | None = option("a data set on the Hub, instead of files")
    dataset_config_name: str | None = option("which part of that data set")
    dataset_revision: str | None = option("its branch, tag or commit")

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.dataset_config_name or self.dataset_revision) and not self.dataset_name:
            raise UsageError("--dataset_config_name and --dataset_revision need --dataset_name")


@dataclass(kw_only=True)
class ModelArguments(ConfigArguments):
    """Where and how a checkpoint runs."""

    device: str | None = option("such as cpu or cuda:1; the first accelerator otherwise")
    bf16: bool = switch("faster where the device has bfloat16 instructions")
    int8: bool = switch("up to four times as fast on an x86 CPU, where the ready-made readers do so by default")
    float32: bool = switch("run a ready-made reader in full precision")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.float32 and (self.bf16 or self.int8):
            raise UsageError("give --float32, or else --bf16 or --int8")


@dataclass(kw_only=True)
class InferenceArguments(ModelArguments, DatasetArguments):
    """A checkpoint, and the files that it reads."""

    checkpoint: str = positional("a folder, a repository on the Hub, or a pipeline's name for its ready-made reader")
    files: tuple[str, ...] = positional(
        "files, folders or patterns; - is standard input", (), nargs="*", metavar="FILE"
    )
    split: str | None = option(
        "of --dataset_name, or of a file or folder that holds several", aliases=["--dataset_split"]
    )
    batch_size: int = count("examples that run together", 16)
    guess: bool = switch("always answer, even where the text seems to lack the answer")
    handle_impossible_answer: bool = switch('answer "" there, even with a reader that never learnt to decline')

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.files and self.dataset_name:
            raise UsageError("give files or --dataset_name, not both")
        if self.guess and self.handle_impossible_answer:
            raise UsageError("give --guess or --handle_impossible_answer, not both")

    @property
    def has_data(self) -> bool:
        return bool(self.files or self.dataset_name)

    def pipeline_options(self) -> dict[str, Any]:
        """Only those that are set, since a pipeline refuses an option that it does not have."""
        is_set = self.guess or self.handle_impossible_answer
        return {"handle_impossible_answer": self.handle_impossible_answer} if is_set else {}


@dataclass(kw_only=True)
class ExampleArguments(InferenceArguments):
    """One example typed on the command line. Beside a question or a proposition, files are its text."""

    context: list[str] | None = option("in place of files: a passage or a paragraph; may be repeated", action="append")
    question: str | None = option(
        "a question on --context, on --story, or on the text of the files", aliases=["--query"]
    )
    story: str | None = option("in place of files: a story")
    propositions: list[str] | None = option(
        "a statement to follow through --story or a file; may be repeated", action="append", aliases=["--proposition"]
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        has_text = self.context is not None or self.story is not None
        if has_text == self.has_data or (self.is_typed and self.dataset_name):
            raise UsageError(
                "give files, - for standard input, --dataset_name, or one example in flags such as --context"
            )

    @property
    def is_typed(self) -> bool:
        """Whether the flags spell out an example, or the part of one that files of text lack."""
        return any(flag is not None for flag in (self.context, self.story, self.question, self.propositions))

    def typed_example(self) -> Example:
        """The example that the flags spell out."""
        fields: Example = {"context": self.context, "story": self.story, "propositions": self.propositions}
        if self.story and self.question:
            fields["questions"] = [self.question]
        else:
            fields["question"] = self.question
        return {name: value for name, value in fields.items() if value is not None}

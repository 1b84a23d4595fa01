"""From a command's words to its dataclass."""

from argparse import ArgumentParser, HelpFormatter
from collections.abc import Sequence
from dataclasses import MISSING, Field
from typing import Any, TypeVar

from transformers.hf_argparser import HfArgumentParser

from .errors import PlainParser

Arguments = TypeVar("Arguments")


class DataclassParser(PlainParser, HfArgumentParser):
    """An `HfArgumentParser` that also knows the kinds of field in `workflows.arguments`."""

    def __init__(self, dataclass_types: Sequence[type], command: str, **options: Any) -> None:
        HfArgumentParser.__init__(self, dataclass_types, prog=f"edgewise {command}", allow_abbrev=False, **options)

    @staticmethod
    def _parse_dataclass_field(parser: ArgumentParser, field: Field[Any]) -> None:
        options = dict(field.metadata)
        if field.default is not MISSING:
            options["default"] = field.default
        if options.pop("positional", False):
            parser.add_argument(field.name, **options)
        elif "action" in options or "type" in options:
            spellings = [f"--{field.name}", f"--{field.name.replace('_', '-')}", *options.pop("aliases", [])]
            parser.add_argument(*dict.fromkeys(spellings), **options)
        else:
            HfArgumentParser._parse_dataclass_field(parser, field)


def parse_arguments(arguments_class: type[Arguments], argv: Sequence[str], command: str) -> Arguments:
    """Parse a command's words. Flags may stand before, between or after its files.

    Args:
        arguments_class: A dataclass. Its docstring becomes the description in `--help`.
        argv: The words after the command's name.
        command: That name, for the help and for messages.
    """
    parser = DataclassParser(
        [arguments_class], command, description=arguments_class.__doc__, formatter_class=HelpFormatter
    )
    namespace = parser.parse_intermixed_args(argv)
    return arguments_class(**vars(namespace))

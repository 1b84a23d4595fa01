"""`edgewise serve`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..arguments import count, option, positional
from ..parsing import parse_arguments
from ..serving.launching import LOOPBACK, PASSWORD_VARIABLE, serve
from .ask import IndexArguments, each_warning_once


@dataclass(kw_only=True)
class ServeArguments(IndexArguments):
    """Serve a page on which to ask about documents, follow beliefs and slots, and fill gaps."""

    paths: tuple[str, ...] = positional("files and folders that visitors may ask about", (), nargs="*", metavar="PATH")
    host: str | None = option(f"the address to listen on; any but {LOOPBACK} needs a password in {PASSWORD_VARIABLE}")
    port: int | None = count("the first free one from 7860 otherwise")
    model: list[str] | None = option(
        "takes the place of the ready-made reader for its task; may be repeated", action="append", metavar="CHECKPOINT"
    )
    config_overrides: dict[str, Any] = field(default_factory=dict, init=False)  # The three readers share no settings.


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(ServeArguments, argv, "serve")
    with each_warning_once():
        serve(
            arguments.paths,
            host=arguments.host,
            port=arguments.port,
            models=arguments.model or (),
            bf16=arguments.bf16,
            int8=arguments.int8,
            float32=arguments.float32,
            **arguments.index_options(),
        )

"""`edgewise push`."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments import option, positional, switch
from ..outputs import print_text
from ..parsing import parse_arguments


@dataclass(kw_only=True)
class PushArguments:
    """Publish a checkpoint, a built dataset or a metric on the Hub."""

    path: str = positional("a folder, a pipeline's name for its ready-made reader, or a metric's name")
    repo_id: str = positional("such as me/my-reader")
    private: bool = switch("make the repository private, and refuse one that is public")
    revision: str | None = option("a branch, made if need be")
    create_pr: bool = switch("open a pull request")
    dry_run: bool = switch("check and list the files, and send nothing")
    credit: list[str] | None = option(
        "a public data set that the rows are from, for a folder without a card, or to confirm a card's guess; "
        "may be repeated",
        action="append",
    )
    license: str | None = option("for a folder without a card: one of the Hub's identifiers, such as apache-2.0")
    split: str | None = option("the name on the Hub of rows from save_to_disk")


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(PushArguments, argv, "push")
    from ..hub.publishing import push_to_hub

    can_ask = sys.stdin.isatty() and sys.stderr.isatty() and not arguments.private
    result = push_to_hub(
        arguments.path,
        arguments.repo_id,
        private=arguments.private,
        revision=arguments.revision,
        create_pr=arguments.create_pr,
        credit=arguments.credit or (),
        license=arguments.license,
        split=arguments.split,
        dry_run=arguments.dry_run,
        confirm=_confirm if can_ask else None,
    )
    listing = "\n".join(f"{size:>13,}  {name}" for name, size in result.files.items())
    print_text(result.url or listing)


def _confirm() -> bool:
    print("Send it all the same? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")

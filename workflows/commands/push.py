"""`edgewise push`."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments import option, positional, switch
from ..hub.card_arguments import check_credits
from ..outputs import print_text
from .parsing import parse_arguments


@dataclass(kw_only=True)
class PushArguments:
    """Publish a checkpoint, a built dataset or a metric's folder on the Hub."""

    path: str = positional("a folder, or a pipeline's name for its ready-made reader")
    repo_id: str = positional("such as me/my-reader")
    private: bool = switch("make the repository private, and refuse one that is public")
    revision: str | None = option("a branch, made if need be")
    create_pr: bool = switch("open a pull request")
    dry_run: bool = switch("check and list the files, and send nothing")
    credit: list[str] | None = option(
        "confirm a public data set that an earlier release's card credits; may be repeated", action="append"
    )


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(PushArguments, argv, "push")
    from ..hub.publishing import Destination, list_upload, publish

    credits = arguments.credit or []
    check_credits(credits)
    destination = Destination(
        repo_id=arguments.repo_id, private=arguments.private, revision=arguments.revision, create_pr=arguments.create_pr
    )
    if arguments.dry_run:
        print_text(list_upload(arguments.path, destination, credits))
    else:
        can_ask = sys.stdin.isatty() and sys.stderr.isatty() and not arguments.private
        print_text(publish(arguments.path, destination, credits, _confirm if can_ask else None))


def _confirm() -> bool:
    print("Send it all the same? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")

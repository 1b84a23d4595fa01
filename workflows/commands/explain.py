"""`edgewise explain`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ..arguments import ExampleArguments, count, required_option, switch
from ..parsing import parse_arguments


@dataclass(kw_only=True)
class ExplainArguments(ExampleArguments):
    """Write a page that shows the evidence for each prediction."""

    output: str = required_option("the HTML file to write")
    max_examples: int = count("how many of the first examples to show", 200)
    show_uncited: bool = switch("multi-hop-qa: also show the passages that are neither cited nor gold")


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(ExplainArguments, argv, "explain")
    from ..prediction.batching import run_on_all_processes
    from ..prediction.running import write_evidence_page

    work = partial(write_evidence_page, arguments, arguments.output, arguments.max_examples, arguments.show_uncited)
    run_on_all_processes(work, arguments)

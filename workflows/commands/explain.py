"""`edgewise explain`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments import ExampleArguments, count, required_option
from .parsing import parse_arguments


@dataclass(kw_only=True)
class ExplainArguments(ExampleArguments):
    """Write a page that shows the evidence for each prediction."""

    output: str = required_option("the HTML file to write")
    max_examples: int = count("how many of the first examples to show", 200)


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(ExplainArguments, argv, "explain")
    from ..prediction import write_evidence_page

    write_evidence_page(arguments, arguments.output, arguments.max_examples)

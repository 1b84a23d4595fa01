"""`edgewise predict`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ..arguments import ExampleArguments, option, switch
from ..parsing import parse_arguments


@dataclass(kw_only=True)
class PredictArguments(ExampleArguments):
    """Write a checkpoint's predictions."""

    output: str | None = option("a file to write, in place of standard output")
    json_lines: bool = switch("the pipeline's results, not a submission file")


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(PredictArguments, argv, "predict")
    from ..prediction.batching import run_on_all_processes
    from ..prediction.running import write_predictions

    work = partial(write_predictions, arguments, arguments.output, as_json_lines=arguments.json_lines)
    run_on_all_processes(work, arguments)

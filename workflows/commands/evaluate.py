"""`edgewise evaluate`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments import InferenceArguments
from ..outputs import print_json
from .parsing import parse_arguments


@dataclass(kw_only=True)
class EvaluateArguments(InferenceArguments):
    """Print a checkpoint's scores on labelled files, as JSON."""


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(EvaluateArguments, argv, "evaluate")
    from ..prediction.batching import run_on_all_processes
    from ..prediction.running import evaluate_checkpoint

    run_on_all_processes(lambda: print_json(evaluate_checkpoint(arguments)), arguments)

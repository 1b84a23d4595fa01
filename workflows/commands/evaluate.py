"""`edgewise evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ..arguments import InferenceArguments
from .parsing import parse_arguments


@dataclass(kw_only=True)
class EvaluateArguments(InferenceArguments):
    """Print a checkpoint's scores on labelled files, as JSON."""


def main(argv: Sequence[str]) -> None:
    arguments = parse_arguments(EvaluateArguments, argv, "evaluate")
    from ..prediction import evaluate_checkpoint

    scores = evaluate_checkpoint(arguments)
    print(json.dumps(scores, indent=2))

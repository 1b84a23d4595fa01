"""Every method."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..typedefs import Scores
from .breakpoint import BREAKPOINT
from .git import GIT
from .mage import MAGE
from .method import Method

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from transformers import EvalPrediction, PreTrainedModel

METHODS = {method.name: method for method in (BREAKPOINT, GIT, MAGE)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise UsageError(f"there is no method {name!r}; the methods are {', '.join(METHODS)}")
    return METHODS[name]


def method_of_model(model: PreTrainedModel) -> Method:
    return method_named(getattr(model.config, "method", model.config.model_type))


def compute_metrics_for(model: PreTrainedModel) -> Callable[[EvalPrediction], Scores]:
    """The `compute_metrics` with which a stock `Trainer` scores one of our models.

    It compares the logits with the labels, so it costs no further run of the model. It does not see the text: for the
    scores of decoded answers, such as HotpotQA's joint F1, use `ReaderTrainer`.

    Args:
        model: Any of the readers.

    Returns:
        A function from the Trainer's `EvalPrediction` to scores between 0 and 1.
    """
    return method_of_model(model).compute_metrics

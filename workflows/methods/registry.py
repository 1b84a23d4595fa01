"""Every method."""

from collections.abc import Callable
from typing import Any

from transformers import EvalPrediction

from ..errors import UsageError
from ..typedefs import Scores
from .breakpoint import BREAKPOINT
from .git import GIT
from .mage import MAGE
from .method import Method

METHODS: dict[str, Method] = {method.name: method for method in (GIT, BREAKPOINT, MAGE)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise UsageError(f"there is no method {name!r}; the methods are {', '.join(METHODS)}")
    return METHODS[name]


def compute_metrics_for(model: Any) -> Callable[[EvalPrediction], Scores]:
    """The `compute_metrics` with which a stock `Trainer` scores one of our models.

    It compares the logits with the labels, so it costs no further run of the model. It does not see the text: for the
    scores of decoded answers, such as HotpotQA's joint F1, use `edgewise evaluate`.

    Args:
        model: Any of the readers.

    Returns:
        A function from the Trainer's `EvalPrediction` to scores between 0 and 1.

    Example:
        >>> trainer = Trainer(model, settings, processor, train_rows, rows, compute_metrics=compute_metrics_for(model))
        >>> trainer.evaluate()["eval_proposition_macro_f1"]
        0.98
    """
    return method_named(getattr(model.config, "method", model.config.model_type)).compute_metrics

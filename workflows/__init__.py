"""Training, scoring, explaining and sharing. The `edgewise` command is a thin caller of what is here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .hub.publishing import push_to_hub as push_to_hub
    from .methods.registry import compute_metrics_for as compute_metrics_for
    from .prediction.evaluating import evaluate as evaluate
    from .report.explanation import explain as explain
    from .retrieval.indexing import index_documents as index_documents
    from .scoring.comparison import compare as compare
    from .scoring.files import score as score
    from .serving.launching import serve as serve
    from .training.run import train as train
    from .training.trainer import ReaderTrainer as ReaderTrainer

# Loaded on first use, so that the command's help imports no torch.
_MODULES = {
    "ReaderTrainer": ".training.trainer",
    "train": ".training.run",
    "evaluate": ".prediction.evaluating",
    "score": ".scoring.files",
    "compare": ".scoring.comparison",
    "push_to_hub": ".hub.publishing",
    "explain": ".report.explanation",
    "compute_metrics_for": ".methods.registry",
    "index_documents": ".retrieval.indexing",
    "serve": ".serving.launching",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_MODULES[name], __name__)
    return getattr(module, name)

"""The methods, and the way from a checkpoint to its own."""

from collections.abc import Mapping
from typing import Any

from transformers import PreTrainedConfig

from ..errors import UsageError, loading
from .breakpoint import BREAKPOINT
from .git import GIT
from .mage import MAGE
from .method import Method

METHODS: dict[str, Method] = {method.config_class.method: method for method in (GIT, BREAKPOINT, MAGE)}


def method_of(name_or_path: str) -> Method | None:
    """None for a model that is not ours, such as a backbone."""
    with loading(name_or_path):
        model_type = PreTrainedConfig.get_config_dict(name_or_path)[0].get("model_type")
        if model_type is None:
            raise OSError("it has no config.json with a model_type")
    return next((method for method in METHODS.values() if method.config_class.model_type == model_type), None)


def load_checkpoint(name_or_path: str, overrides: Mapping[str, Any]) -> tuple[Method, Any, Any]:
    """The method, the model and the processor."""
    if not (method := method_of(name_or_path)):
        raise UsageError(f"{name_or_path}: this is not an edgewise checkpoint; train one with edgewise train")
    with loading(name_or_path):
        config = method.config_class.from_pretrained(name_or_path).updated(**overrides)
        model, report = method.model_class.from_pretrained(
            name_or_path, config=config, ignore_mismatched_sizes=True, output_loading_info=True
        )
        if unfit := [
            *report["missing_keys"],
            *(key[0] for key in report["mismatched_keys"]),
            *report["unexpected_keys"],
        ]:
            raise UsageError(f"the weights do not fit the config, starting with {min(unfit)}")
        return method, model, method.processor_class.from_pretrained(name_or_path).with_config(model.config)

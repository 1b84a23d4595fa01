"""What the three readers' models share."""

from typing import Any

import torch
from torch import nn
from transformers import PreTrainedModel

from .saving import export_code


class ReaderPreTrainedModel(PreTrainedModel):
    # Each loss is a mean over examples, so the Trainer must divide it by the accumulation steps.
    accepts_loss_kwargs = False

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        loaded = super().from_pretrained(*args, **kwargs | {"use_safetensors": True})
        (loaded[0] if isinstance(loaded, tuple) else loaded).apply_freezing()  # Loading makes every weight trainable.
        return loaded

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        auto_map = getattr(self.config, "auto_map", {})
        self.config.auto_map = auto_map | {"AutoModel": export_code(type(self), save_directory)}
        super().save_pretrained(save_directory, *args, **kwargs)

    def apply_freezing(self) -> None:
        """Keep the layers that the config names fixed in training."""

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """PyTorch's defaults suit these small layers better than the 0.02 of a deep Transformer.

        Backbones initialise their own modules, and transformers guards `nn.init` against overwriting loaded weights.
        """
        if hasattr(module, "reset_parameters"):
            module.reset_parameters()  # type: ignore[operator]

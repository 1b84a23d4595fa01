"""A folder with a PEFT adapter, whose base may be a ready-made reader, a checkpoint, or a backbone with new heads."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers.utils import ADAPTER_CONFIG_NAME

from .ready_made import READY_MADE_FOLDER


def base_of_adapter(folder: str | Path) -> str | None:
    """The checkpoint that an adapter was trained on, or None if that was a new model.

    PEFT records a ready-made reader by its folder in the package, which lies elsewhere in another environment.
    """
    settings = json.loads(Path(folder, ADAPTER_CONFIG_NAME).read_text(encoding="utf-8"))
    base: str | None = settings["base_model_name_or_path"]
    *parents, name = (base or "").replace("\\", "/").split("/")
    if parents[-2:] == ["modeling", READY_MADE_FOLDER.name]:
        return name
    return base or None


def requested_adapter(checkpoint: str, options: Mapping[str, Any]) -> str | None:
    """The adapter that `from_pretrained` is to put on: the one that `AutoModel` found, or the one in the folder."""
    found: str | None = (options.get("adapter_kwargs") or {}).get("_adapter_model_path")
    if found is None and Path(checkpoint, ADAPTER_CONFIG_NAME).is_file():
        return checkpoint
    return found

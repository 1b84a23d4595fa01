"""What saving a config, a model or a processor adds to transformers: its code, and a word on what it gives away."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from huggingface_hub import create_repo
from transformers import PreTrainedConfig, ProcessorMixin
from transformers.utils import ADAPTER_CONFIG_NAME, CONFIG_NAME, SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME

from ..edge_finders import save_edge_finder
from ..errors import InputError
from .code import export_code

logger = logging.getLogger(__name__)

THIN_WEIGHTS_NAME = "thin.safetensors"

# Settings that training fills in with whole phrases of its data.
_LEARNT_SETTINGS = ("answers", "relations")
_NUM_SPECIAL_WORDS = 3  # A vocabulary that was learnt starts with these.


def has_whole_weights(folder: str | os.PathLike[str]) -> bool:
    """Whether the folder holds all of a model's weights, in one file or in shards."""
    return Path(folder, SAFE_WEIGHTS_NAME).is_file() or Path(folder, SAFE_WEIGHTS_INDEX_NAME).is_file()


def is_adapter_alone(folder: str | os.PathLike[str]) -> bool:
    """Whether the folder holds a PEFT adapter, without the model that it adapts."""
    has_model = has_whole_weights(folder) or Path(folder, THIN_WEIGHTS_NAME).is_file()
    return Path(folder, ADAPTER_CONFIG_NAME).is_file() and not has_model


def share_like_config(weight_files: Iterable[Path]) -> None:
    """Give weights the permissions of the config beside them. safetensors lets only their owner read them."""
    for path in weight_files:
        with suppress(OSError):  # Some mounted stores have no permissions to set.
            shutil.copymode(path.with_name(CONFIG_NAME), path)


@contextmanager
def exporting_code(
    saved: Any, folder: str | os.PathLike[str], push_to_hub: bool, hub_options: Mapping[str, Any]
) -> Iterator[str]:
    """Export the code of a config, a model or a processor, let the caller save the rest, and push it all if asked.

    transformers' own `push_to_hub=True` would leave the code out: it sends only what is written after it has begun.

    Yields:
        The class's entry for an `auto_map`.
    """
    if Path(folder).is_file():
        raise InputError(f"{folder} is a file; a checkpoint is saved to a folder")
    Path(folder).mkdir(parents=True, exist_ok=True)
    timestamps = saved._get_files_timestamps(folder)
    config = getattr(saved, "config", saved)
    _warn_once(training_words_notice(config))  # Every way to the Hub saves first, a Trainer's too.
    _warn_once(save_edge_finder(getattr(config, "edge_finder", None), folder))

    yield export_code(type(saved), folder, config.parts())

    # With a config, an adapter keeps the settings that training changed, and needs no path to its base model.
    if isinstance(saved, ProcessorMixin) and is_adapter_alone(folder):
        config.save_pretrained(folder)
    if push_to_hub:
        token = hub_options.get("token")
        repo_id = hub_options.get("repo_id", Path(folder).resolve().name)
        repository = create_repo(repo_id, private=hub_options.get("private"), token=token, exist_ok=True)
        saved._upload_modified_files(
            folder,
            repository.repo_id,
            timestamps,
            commit_message=hub_options.get("commit_message"),
            token=token,
            create_pr=hub_options.get("create_pr", False),
        )


@cache
def _warn_once(notice: str | None) -> None:
    if notice:
        logger.warning(notice)


def training_words_notice(config: PreTrainedConfig) -> str | None:
    """What to tell a user before a checkpoint is shared, or None if its files hold no words of the training text.

    The notice counts the words and does not quote them, since logs are shared too.
    """
    places = []
    num_words = getattr(config, "vocab_size", 0) - _NUM_SPECIAL_WORDS
    if num_words > 0 and not getattr(config, "backbone", None):
        places.append(f"tokenizer.json lists its vocabulary ({num_words:,} words)")
    for setting in _LEARNT_SETTINGS:
        phrases = getattr(config, setting, ())
        if phrases:
            places.append(f"config.json and processor_config.json list whole {setting} ({len(phrases):,})")
    if not places:
        return None
    return f"Whoever gets this model can read words of its training text: {'; '.join(places)}."

"""A run resumes only as what it began as: on the same data, with the same config and the same flags."""

import json
import logging
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from edgewise.data_builders.fingerprints import rows_digest
from edgewise.data_builders.formats.base.format import digest
from edgewise.data_builders.generators.long_stories import DistractorText
from edgewise.modeling.common.migrations import FORMAT_VERSION

from ..errors import UsageError, loading
from ..prediction.loading import Reader
from ..typedefs import Splits
from .job import TrainingJob

logger = logging.getLogger(__name__)

_RECORD_FILE = "training_run.json"
# A checkpoint's state overrides these, or means something else once they change. A run's length may change.
_FIXED_FLAGS = """
    learning_rate head_learning_rate lr_scheduler_type lr_scheduler_kwargs warmup_steps
    optim optim_args weight_decay adam_beta1 adam_beta2 adam_epsilon max_grad_norm
    per_device_train_batch_size gradient_accumulation_steps train_sampling_strategy dataloader_drop_last
    seed lora_rank bf16 fp16 neftune_noise_alpha metric_for_best_model greater_is_better
    distractor_words shuffle_sentences muon
""".split()
_LABELS_OF_ROWS = ["id", "group"]  # They may come from a file's name, which does not matter to training.


class RunRecord:
    """What a run trains on and how. Each of its checkpoints holds a copy.

    Attributes:
        splits: The run's rows.
        knows_earlier_flags: False once the run has resumed from a checkpoint without a record.
    """

    def __init__(self, job: TrainingJob, splits: Splits) -> None:
        self.splits = splits
        self._distractor_text = job.arguments.distractor_text
        self._num_processes = job.trainer_arguments.world_size
        self._flags = {name: _as_saved(job.flags.get(name)) for name in _FIXED_FLAGS}
        self.knows_earlier_flags = True

    @cached_property
    def _data_digests(self) -> dict[str, str | None]:
        """Found at the first save, so a run that saves no checkpoints does not pay for them."""
        digests: dict[str, str | None] = {}
        for name, rows in (("training", self.splits.train), ("validation", self.splits.validation)):
            digests[name] = None if rows is None else rows_digest(rows.remove_columns(_LABELS_OF_ROWS))
        digests["distractor"] = None
        if self._distractor_text:
            digests["distractor"] = digest(DistractorText.read(self._distractor_text).sentences)
        return digests

    def save(self, checkpoint: Path) -> None:
        record = {
            "data": self._data_digests,
            "data_format": FORMAT_VERSION,
            "flags": self._flags,
            "processes": self._num_processes,
            "knows_earlier_flags": self.knows_earlier_flags,
        }
        (checkpoint / _RECORD_FILE).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def check_resumes(self, checkpoint: Path, reader: Reader) -> bool:
        """Refuse a checkpoint of a run that differs from this one. Returns whether all of that run's flags are known.

        Args:
            checkpoint: Where the run is to go on from.
            reader: The model and the processor as this run's flags and data make them.
        """
        with loading(str(checkpoint)):
            record_file = checkpoint / _RECORD_FILE
            record = json.loads(record_file.read_bytes()) if record_file.exists() else None
            saved_config = reader.method.config_class.from_pretrained(checkpoint)
            saved_processor = reader.method.processor_class.from_pretrained(checkpoint)

        changes = self._changes_since(record) if record else []
        if saved_processor.tokenizer.get_vocab() != reader.processor.tokenizer.get_vocab():
            changes.append("the data or the backbone changed: the vocabulary is another")
        changes += _changed_settings(saved_config, reader.model.config)
        if changes:
            raise UsageError(
                f"{checkpoint}: cannot be resumed, since {changes[0]}; repeat the run's own command, "
                f"or start a new run from these weights with --model_name_or_path {checkpoint} and another --output_dir"
            )
        if record is None:
            logger.warning("%s does not record its data and flags, so those cannot be checked", checkpoint)
        return record is not None and bool(record["knows_earlier_flags"])

    def _changes_since(self, record: dict[str, Any]) -> list[str]:
        changes = []
        digests = self._data_digests
        if record.get("data_format", 1) != FORMAT_VERSION:
            logger.warning("the run began under a release that built rows otherwise, so its data cannot be compared")
            digests = {"distractor": digests["distractor"]}
        for name, data_digest in digests.items():
            if record["data"].get(name) != data_digest:
                changes.append(f"the {name} data changed")
        for name, value in self._flags.items():
            saved_value = record["flags"].get(name, value)
            if saved_value != value:
                changes.append(f"--{name} changed from {saved_value} to {value}")
        if record["processes"] != self._num_processes:
            changes.append(f"the number of processes changed from {record['processes']} to {self._num_processes}")
        return changes


def _as_saved(value: Any) -> Any:
    """The value as it comes back from JSON."""
    return json.loads(json.dumps(value.value if isinstance(value, Enum) else value))


def _changed_settings(saved_config: Any, config: Any) -> list[str]:
    """A backbone counts by its name. Its own settings are spelled differently by each release of transformers."""
    saved_settings = saved_config.to_diff_dict()
    settings = config.to_diff_dict()
    changes = []
    for name in config.settings():
        saved_value = _as_saved(saved_settings.get(name))
        value = _as_saved(settings.get(name))
        if saved_value != value and not isinstance(value, dict):
            values = "" if isinstance(value, list) else f" from {saved_value} to {value}"
            changes.append(f"the config's {name} changed{values}")
    return changes

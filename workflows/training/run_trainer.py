"""What a whole run adds to `ReaderTrainer`: checkpoints that a kill cannot break, resuming, and the run's samplers."""

import json
import logging
from collections.abc import Iterable
from enum import Enum
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from accelerate.data_loader import SeedableRandomSampler
from torch import Tensor
from transformers import EarlyStoppingCallback, ProgressCallback, Trainer
from transformers.trainer_utils import TrainOutput

from edgewise.data_builders.fingerprints import rows_digest
from edgewise.data_builders.formats.base.format import digest
from edgewise.data_builders.generators.long_stories import DistractorText
from edgewise.modeling.common.compat import missing_from_library
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.migrations import FORMAT_VERSION

from ..errors import UsageError, as_sentence, describe_failure, loading, writing
from ..prediction.data import scoring_options
from ..prediction.loading import Reader
from ..processes import on_first_process
from ..scoring.scorer import Scorer
from ..typedefs import Scores, Splits, Variation
from .job import TrainingJob
from .run_folder import STATE_FILE, RunFolder
from .samplers import DrawSampler, OrderedThenShuffledSampler, SeededLengthGroupedSampler, VariedRows
from .trainer import ReaderTrainer
from .validation import MAIN_SCORE, task_scores

logger = logging.getLogger(__name__)

# We override or call these. If one were renamed, the stock Trainer would go its own way without a word.
_PRIVATE_METHODS = ("_get_dataloader", "_get_train_sampler", "_get_output_dir", "_save_checkpoint")
# The flags that a model card lists beside the Trainer's, if they are set.
_CARD_FLAGS = """
    dataset_revision train_split validation_split extra_examples curriculum_examples shuffle_sentences lora_rank
""".split()
_RECORD_FILE = "training_run.json"
# A checkpoint's state overrides these, or means something else once they change. A run's length may change.
_FIXED_FLAGS = """
    learning_rate head_learning_rate lr_scheduler_type lr_scheduler_kwargs warmup_steps
    optim optim_args weight_decay adam_beta1 adam_beta2 adam_epsilon max_grad_norm
    per_device_train_batch_size gradient_accumulation_steps train_sampling_strategy dataloader_drop_last
    seed lora_rank bf16 fp16 neftune_noise_alpha metric_for_best_model greater_is_better
    distractor_words shuffle_sentences muon muon_learning_rate
""".split()
_LABELS_OF_ROWS = ["id", "group"]  # They may come from a file's name, which does not matter to training.
_SET_BY_TRAINING = ("calibrated",)


class RunTrainer(ReaderTrainer):
    """
    Args:
        reader: The model, with its processor and its method.
        job: The run's flags.
        splits: Its rows, built and checked.
        run_folder: Where checkpoints go. Without one the trainer can only evaluate.
        variation: Changes each training batch as it is drawn.
    """

    def __init__(
        self,
        reader: Reader,
        job: TrainingJob,
        splits: Splits,
        run_folder: RunFolder | None,
        variation: Variation | None,
    ) -> None:
        for name in _PRIVATE_METHODS:
            if not hasattr(Trainer, name):
                raise missing_from_library("transformers", f"Trainer.{name}")
        arguments = job.arguments
        self.job = job
        self.splits = splits
        self.record = RunRecord(job, splits)
        self.run_folder = run_folder
        self.variation = variation
        self.final_scores: Scores = {}
        self._fixed_settings = arguments.config_overrides
        self._has_begun = False
        self._failed_at_first_step = False
        super().__init__(
            model=reader.model,
            args=job.trainer_arguments,
            train_dataset=splits.train,
            eval_dataset=splits.validation,
            processing_class=reader.processor,
            head_learning_rate=arguments.head_learning_rate,
            muon=arguments.muon,
            muon_learning_rate=arguments.muon_learning_rate,
            unanswerable_share=arguments.unanswerable_share,
        )
        if arguments.early_stopping_patience:
            self.add_callback(
                EarlyStoppingCallback(arguments.early_stopping_patience, arguments.early_stopping_threshold)
            )

    def _checked_splits(self) -> Splits:
        return self.splits

    def _scorable(self, examples: Any) -> Any:
        return examples if examples is self.splits.validation else super()._scorable(examples)

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        """Until the first batch the Trainer only acts on its flags, so a failure until then is the user's to mend."""
        try:
            return super().train(*args, **kwargs)
        except Exception as error:
            if self._has_begun or describe_failure(error):
                raise
            raise UsageError(f"training cannot start with these flags: {as_sentence(error)}") from None
        finally:
            self._close_progress_bars()

    def get_batch_samples(self, *args: Any, **kwargs: Any) -> Any:
        self._has_begun = True
        return super().get_batch_samples(*args, **kwargs)

    def training_step(self, *args: Any, **kwargs: Any) -> Tensor:
        loss: Tensor = super().training_step(*args, **kwargs)
        if self.state.global_step == 0 and not self.args.fp16:  # float16's first gradients overflow by design.
            gradients = [weight.grad for weight in self.model.parameters() if weight.grad is not None]
            self._failed_at_first_step |= not _are_finite([loss, *gradients])
        if self.args.logging_nan_inf_filter and not loss.isfinite():  # With that flag the Trainer reads the loss too.
            self._check_not_diverged()
        return loss

    def _calibrate(self) -> None:
        self._check_not_diverged()
        super()._calibrate()

    def _check_not_diverged(self) -> None:
        """Refuse weights that are not finite, and blame the learning rate only where it can be at fault."""
        if _are_finite(self.model.parameters()):
            return
        cause = f"its weights overflowed by step {self.state.global_step}; try a lower --learning_rate"
        if self._failed_at_first_step:
            cause = (
                "the first batch overflowed before any update, so the cause is in the weights that the run starts "
                "from, or in those examples and their edges"
            )
        elif self.args.fp16:
            cause += ", or --bf16 in place of --fp16"
        raise UsageError(f"training diverged, and no model was saved: {cause}")

    def _close_progress_bars(self) -> None:
        """After a failure, a bar that is left open would run into the message."""
        for callback in self.callback_handler.callbacks:
            if isinstance(callback, ProgressCallback):
                for bar in (callback.prediction_bar, callback.training_bar):
                    if bar is not None:
                        bar.close()

    def validation_scores(self) -> Scores:
        """The loss and the scores of the present weights. There are none without validation data."""
        return task_scores(self.evaluate(), "eval") if self.eval_dataset else {}

    def main_score_name(self) -> str:
        """Of the latest validation."""
        return self._pass.main_score_name()

    def check_metric_name(self) -> None:
        """Refuse an unknown `--metric_for_best_model` now. The Trainer would fail after training up to its first save.

        Which scores there are depends on the data. One batch mostly shows the name; only if not is the rest read.
        """
        name = (self.args.metric_for_best_model or MAIN_SCORE).removeprefix("eval_")
        if name in ("loss", MAIN_SCORE) or not self.eval_dataset:
            return
        processor = self.processing_class
        pipeline = processor.pipeline_class(self.model, processor, device=self.args.device)
        batch_size = self.args.per_device_eval_batch_size
        results = pipeline(self.eval_dataset, batch_size=batch_size, **scoring_options(self.eval_dataset, processor))
        predictions = zip(self.eval_dataset, results, strict=True)
        scorer = Scorer(self.method)
        for some_predictions in (islice(predictions, batch_size), predictions):
            for row, result in some_predictions:
                scorer.add(row, result)
            if name in scorer.scores():
                return
        known_names = ", ".join([*scorer.scores(), "loss"])
        raise UsageError(f"--metric_for_best_model: the validation data has no score {name!r}; it has {known_names}")

    def card_scores(self) -> Scores:
        return self.final_scores if self.splits.is_held_out else {}

    def card_settings(self) -> dict[str, Any]:
        flags = self.job.flags
        settings = {name: flags[name] for name in _CARD_FLAGS if flags[name]}
        if flags["distractor_text"]:
            settings["distractor_words"] = flags["distractor_words"]
        return super().card_settings() | settings

    def get_train_dataloader(self) -> Any:
        if self.variation is None:
            return super().get_train_dataloader()
        if self.args.train_sampling_strategy == "random":
            sampler = SeedableRandomSampler(self.train_dataset, data_seed=self.args.seed)
        else:
            sampler = self._get_train_sampler()
        rows = VariedRows(self.train_dataset, self.variation, self.args)
        return self._get_dataloader(rows, "Training", self._train_batch_size, lambda _: DrawSampler(sampler), True)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.job.arguments.curriculum_examples:
            return OrderedThenShuffledSampler(len(self.train_dataset), self.args.seed)
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        batch_size = self.args.train_batch_size * self.args.gradient_accumulation_steps
        return SeededLengthGroupedSampler(batch_size, self.train_dataset["length"][:], self.args.seed)

    def _get_output_dir(self, trial: Any) -> str:
        """The Trainer saves in the workspace. In the output folder it would delete anything named checkpoint-*."""
        return str(self._output.workspace)

    @property
    def _output(self) -> RunFolder:
        assert self.run_folder is not None, "training needs a run folder"
        return self.run_folder

    def _save_checkpoint(self, *args: Any, **kwargs: Any) -> None:
        is_last = self.state.global_step >= self.state.max_steps
        if is_last and not self.job.arguments.keep_checkpoints and not self.args.load_best_model_at_end:
            return
        name = f"checkpoint-{self.state.global_step}"
        earlier_best = self.state.best_model_checkpoint
        with writing(self._output.path / name):
            super()._save_checkpoint(*args, **kwargs)
            self.accelerator.wait_for_everyone()  # Each process writes its own random state.
            self.state.best_model_checkpoint = on_first_process(partial(self._keep_checkpoint, name, earlier_best))

    def _keep_checkpoint(self, name: str, earlier_best: str | None) -> str | None:
        """Move a checkpoint out of the workspace, and return the best one so far."""
        staged = self._output.workspace / name
        best = earlier_best
        if self.state.best_global_step == self.state.global_step:
            best = str(self._output.path / name)
        self.state.best_model_checkpoint = best
        self.state.save_to_json(staged / STATE_FILE)
        self.record.save(staged)
        (staged / "checkpoint-is-incomplete.txt").unlink(missing_ok=True)  # --enable_jit_checkpoint's mark

        saved = self._output.add_checkpoint(staged)
        if saved is None:
            return earlier_best
        spared = [saved, Path(best)] if best else [saved]
        self._output.limit_checkpoints(self.args.save_total_limit, spared)
        return best


def _are_finite(tensors: Iterable[Tensor]) -> bool:
    return all(tensor.isfinite().all() for tensor in tensors)


class RunRecord:
    """What a run trains on and how. Each checkpoint holds a copy, so that the run resumes only as what it began as."""

    def __init__(self, job: TrainingJob, splits: Splits) -> None:
        self._splits = splits
        self._distractor_text = job.arguments.distractor_text
        self._num_processes = job.trainer_arguments.world_size
        self._flags = {name: _as_saved(job.flags.get(name)) for name in _FIXED_FLAGS}

    @cached_property
    def _data_digests(self) -> dict[str, str | None]:
        """Found at the first save, so a run that saves no checkpoints does not pay for them."""
        digests: dict[str, str | None] = {}
        for name, rows in (("training", self._splits.train), ("validation", self._splits.validation)):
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
        }
        (checkpoint / _RECORD_FILE).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def check_resumes(self, checkpoint: Path, reader: Reader) -> None:
        """Refuse a checkpoint of a run that differs from this one.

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


def _changed_settings(saved_config: ReaderConfig, config: ReaderConfig) -> list[str]:
    """A backbone counts by its name. Its own settings are spelled differently by each release of transformers."""
    saved_settings = saved_config.to_diff_dict()
    settings = config.to_diff_dict()
    changes = []
    for name in config.settings():
        saved_value = _as_saved(saved_settings.get(name))
        value = _as_saved(settings.get(name))
        if saved_value != value and not isinstance(value, dict) and name not in _SET_BY_TRAINING:
            values = "" if isinstance(value, list) else f" from {saved_value} to {value}"
            changes.append(f"the config's {name} changed{values}")
    return changes

"""One training run, from the job to the saved model with its scores and its card."""

import json
import logging
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from transformers import EarlyStoppingCallback, set_seed

from ..data import DataSource
from ..errors import UsageError, loading, naming
from ..hub.cards import TrainingRecord, credits_of, model_card
from ..hub.publishing import publish
from ..loading import Reader, load_checkpoint, method_of
from ..methods.method import Method
from ..methods.registry import METHODS, method_named
from ..typedefs import Scores
from .job import MAIN_SCORE, TrainingJob
from .lora import add_lora
from .run_arguments import RunArguments
from .run_folder import check_output_folder, clear_old_checkpoints
from .splits import Splits, find_sources, make_splits
from .trainer import ReaderTrainer

logger = logging.getLogger(__name__)

# The flags that a model card lists, if they are set.
_CARD_SETTINGS = (
    "learning_rate",
    "head_learning_rate",
    "num_train_epochs",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "weight_decay",
    "warmup_steps",
    "extra_examples",
    "lora_rank",
    "bf16",
    "seed",
)
# The endings of what the Trainer reports beside the scores.
_NOT_SCORES = ("runtime", "per_second", "preparation_time", MAIN_SCORE)


def train(job: TrainingJob, sources: dict[str, DataSource] | None = None) -> Scores | None:
    """Train, save, validate, and push if the job says so.

    Args:
        job: The run's flags.
        sources: Data for `"train"` and `"validation"`, in place of what the flags name.

    Returns:
        The validation scores. Of several processes, all but the first get None.
    """
    arguments = job.arguments
    folder = job.output_folder
    resume_from = check_output_folder(
        folder, job.trainer_arguments.resume_from_checkpoint, arguments.overwrite_output_dir
    )
    if job.destination:
        job.destination.check()

    trainer = make_trainer(job, sources, resume_from)
    adapters = add_lora(trainer.model, arguments.lora_rank) if arguments.lora_rank else []
    if trainer.args.should_save and resume_from is None:
        clear_old_checkpoints(folder, keep=arguments.model_name_or_path)
    # The Trainer prints its logs, and standard output is for the result.
    with naming("the training data"), redirect_stdout(sys.stderr):
        training = trainer.train(resume_from_checkpoint=resume_from)
        _check_not_diverged(trainer.model)
        for adapter in adapters:
            adapter.merge_and_unload()
        trainer.save_model()
        scores = _validation_scores(trainer)
    if not trainer.args.should_save:
        return None

    scores["train_examples"] = len(trainer.train_dataset)
    scores["validation_examples"] = len(trainer.eval_dataset or ())
    scores["train_seconds"] = training.metrics["train_runtime"]
    _write_scores_and_card(job, trainer, scores)
    logger.info("saved the model in %s", folder)
    if job.destination:
        logger.info("pushed %s", publish(str(folder), job.destination))
    return scores


def make_trainer(
    job: TrainingJob, sources: dict[str, DataSource] | None = None, resume_from: str | None = None
) -> ReaderTrainer:
    """Load or make the model, and build its data. `resume_from` is the checkpoint that the run will go on from."""
    arguments = job.arguments
    set_seed(job.trainer_arguments.seed)
    checkpoint = _starting_checkpoint(arguments)
    if checkpoint:
        method = checkpoint.method
        config = checkpoint.model.config
    else:
        method = _named_method(arguments)
        implied_settings = _implied_settings(method, resume_from) if resume_from else {}
        config = method.config_class().updated(**implied_settings | arguments.config_overrides)

    splits = _build_splits(job, sources, config)
    set_seed(job.trainer_arguments.seed)  # Building may or may not have drawn random numbers, as the cache stood.
    if checkpoint:
        model, processor = method.extend(checkpoint.model, checkpoint.processor, splits.train, arguments)
    else:
        model, processor = method.create(config, splits.train, arguments)

    callbacks = []
    if arguments.early_stopping_patience:
        callbacks.append(EarlyStoppingCallback(arguments.early_stopping_patience, arguments.early_stopping_threshold))
    try:
        return ReaderTrainer(
            Reader(method, model, processor),
            head_learning_rate=arguments.head_learning_rate,
            args=job.trainer_arguments,
            train_dataset=splits.train,
            eval_dataset=splits.validation,
            callbacks=callbacks,
        )
    except (RuntimeError, ValueError) as error:
        if not job.trainer_arguments.report_to:
            raise
        raise UsageError(f"--report_to: {error}") from None


def _starting_checkpoint(arguments: RunArguments) -> Reader | None:
    """One of our checkpoints to go on from. None if the flags name a backbone, or nothing."""
    name = arguments.model_name_or_path
    if not name:
        return None
    method = method_of(name)
    if method is None:
        return None
    if arguments.method not in (None, method.name):
        raise UsageError(f"{name}: this checkpoint is for the method {method.name}, not {arguments.method}")
    return load_checkpoint(name, arguments.config_overrides)


def _named_method(arguments: RunArguments) -> Method:
    if arguments.method is None:
        raise UsageError(f"give a recipe, or --method with one of {', '.join(METHODS)}")
    return method_named(arguments.method)


def _implied_settings(method: Method, checkpoint: str) -> dict[str, Any]:
    """The settings that are newer than a checkpoint, at the values that it was trained with.

    A new model may have other defaults for them, and a resumed run must not change its design halfway.
    """
    with loading(checkpoint):
        saved_settings, _ = method.config_class.get_config_dict(checkpoint)
        config = method.config_class.from_pretrained(checkpoint)
    newer_names = config.settings().keys() - saved_settings.keys()
    return {name: getattr(config, name) for name in newer_names}


def _build_splits(job: TrainingJob, sources: dict[str, DataSource] | None, config: Any) -> Splits:
    trainer_arguments = job.trainer_arguments
    # Not --seed, so that runs which differ in it are compared on the same rows.
    data_seed = trainer_arguments.data_seed or 0
    with trainer_arguments.main_process_first(local=False, desc="building the data"):
        splits = make_splits(sources or find_sources(job.arguments), config, job.arguments, data_seed)
    if splits.validation is None and trainer_arguments.eval_strategy != "no":
        raise UsageError("there is no validation data: pass --eval_strategy no --load_best_model_at_end false")
    return splits


def _check_not_diverged(model: Any) -> None:
    for weight in model.parameters():
        if not weight.isfinite().all():
            raise UsageError("training diverged, and no model was saved: try a lower --learning_rate")


def _validation_scores(trainer: ReaderTrainer) -> Scores:
    if not trainer.eval_dataset:
        return {}
    scores = {}
    for name, value in trainer.evaluate().items():
        if name.startswith("eval_") and not name.endswith(_NOT_SCORES):
            scores[name.removeprefix("eval_")] = value
    return scores


def _write_scores_and_card(job: TrainingJob, trainer: ReaderTrainer, scores: Scores) -> None:
    folder = job.output_folder
    (folder / "training_args.bin").unlink(missing_ok=True)  # A pickle, with local paths in it.
    (folder / "validation_scores.json").write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")

    flags = vars(job.trainer_arguments) | vars(job.arguments)
    record = TrainingRecord(
        credits=credits_of(trainer.train_dataset),
        dataset_id=_hub_dataset_id(job.arguments),
        settings={name: flags[name] for name in _CARD_SETTINGS if flags[name]},
        scores=scores,
    )
    model_card(trainer.method, trainer.model.config, record).save(folder / "README.md")


def _hub_dataset_id(arguments: RunArguments) -> str | None:
    """`--dataset_name` may also be a local folder, which a card must not name."""
    name = arguments.dataset_name
    if not name or arguments.train_file or Path(name).exists():
        return None
    return name

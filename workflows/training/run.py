"""One training run, from the job to the saved model with its scores and its card."""

import logging
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch
from transformers import EarlyStoppingCallback, set_seed

from edgewise.modeling.common.checkpoints.saving import training_words_notice

from ..errors import UsageError, as_sentence, describe_failure, loading, naming
from ..hub.publishing import publish
from ..methods.method import Method
from ..methods.registry import METHODS, method_named
from ..outputs import is_same_file
from ..prediction.data import DataSource
from ..prediction.loading import Reader, load_checkpoint, method_of
from ..processes import on_first_process
from ..typedefs import Scores, Splits, Variation
from .data_checks import check_rows_teach, languages_after_training
from .final_model import FinalModel
from .flag_checks import check_batches, check_precision
from .job import TrainingJob
from .lora import add_lora, backbones_of
from .resuming import RunRecord
from .run_arguments import RunArguments
from .run_folder import RunFolder, open_run_folder
from .splits import find_sources, make_splits
from .threads import threads_for
from .trainer import ReaderTrainer
from .validation import check_metric_name, validation_scores

logger = logging.getLogger(__name__)


def train(job: TrainingJob, sources: dict[str, DataSource] | None = None) -> Scores | None:
    """Train, save, validate, and push if the job says so.

    Args:
        job: The run's flags.
        sources: Data for `"train"` and `"validation"`, in place of what the flags name.

    Returns:
        The validation scores. Of several processes, all but the first get None.
    """
    if job.destination:
        job.destination.check()
    with open_run_folder(job) as run_folder:
        _check_backbones_are_elsewhere(job)
        trainer = make_trainer(job, sources, run_folder)
        threads = threads_for(trainer.model, heed_load=not job.trainer_arguments.full_determinism)
        # The Trainer prints its logs, and standard output is for the result.
        with naming("the training data"), redirect_stdout(sys.stderr), threads:
            scores = _train_and_save(job, trainer, run_folder)
        if scores is not None and job.destination:
            logger.info("pushed %s", publish(str(run_folder.path), job.destination))
    return scores


def _train_and_save(job: TrainingJob, trainer: ReaderTrainer, run_folder: RunFolder) -> Scores | None:
    final_model = FinalModel(job, trainer, run_folder)
    on_first_process(final_model.check_place)
    reader = Reader(trainer.method, trainer.model, trainer.processing_class)
    num_unlearnable = check_rows_teach(reader, trainer.train_dataset, job.arguments.config_overrides)
    check_metric_name(trainer)
    notice = training_words_notice(trainer.model.config)
    if notice and job.destination:  # Now, while there is time to stop the run.
        logger.warning("%s It goes to %s when training ends.", notice, job.destination.repo_id)
    adapters = add_lora(trainer.model, job.arguments.lora_rank) if job.arguments.lora_rank else []
    logger.info("threads: %d", torch.get_num_threads())

    training = trainer.train(resume_from_checkpoint=run_folder.resume_from)
    trainer.check_not_diverged()
    for adapter in adapters:
        adapter.merge_and_unload()
    final_model.save()  # Before validation, whose failure must not cost the training.
    scores = validation_scores(trainer)
    if not trainer.is_world_process_zero():
        return None

    scores |= _example_counts(trainer.record.splits, num_unlearnable)
    scores["train_seconds"] = training.metrics["train_runtime"]
    final_model.add_scores(scores)
    best_checkpoint = trainer.state.best_model_checkpoint
    if best_checkpoint:  # The latest is no longer needed for a resume.
        run_folder.limit_checkpoints(trainer.args.save_total_limit, spared=[Path(best_checkpoint)])
    logger.info("saved the model in %s", run_folder.path)
    return scores


def _example_counts(splits: Splits, num_unlearnable: int) -> Scores:
    counts: Scores = {
        "train_examples": len(splits.train),
        "validation_examples": len(splits.validation or ()) if splits.is_held_out else 0,
    }
    if num_unlearnable:
        counts["unlearnable_examples"] = num_unlearnable
    if splits.num_seen:
        counts["seen_examples"] = splits.num_seen
    return counts


def make_trainer(
    job: TrainingJob, sources: dict[str, DataSource] | None = None, run_folder: RunFolder | None = None
) -> ReaderTrainer:
    """Load or make the model, and build its data. A run that cannot resume from its checkpoint is refused."""
    arguments = job.arguments
    resume_from = run_folder.resume_from if run_folder else None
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
    check_batches(job.trainer_arguments, len(splits.train))
    variation, splits = _variation_of(job, method, splits, config)
    set_seed(job.trainer_arguments.seed)  # Building may or may not have drawn random numbers, as the cache stood.
    if checkpoint:
        if "known_languages" not in arguments.config_overrides:
            config.known_languages = languages_after_training(method, config, splits.train)
        model, processor = method.extend(checkpoint.model, checkpoint.processor, splits.train, arguments)
    else:
        model, processor = method.create(config, splits.train, arguments)

    check_precision(job.trainer_arguments, backbones_of(model))
    reader = Reader(method, model, processor)
    record = RunRecord(job, splits)
    if resume_from:
        record.knows_earlier_flags = on_first_process(lambda: record.check_resumes(Path(resume_from), reader))

    callbacks = []
    if arguments.early_stopping_patience:
        callbacks.append(EarlyStoppingCallback(arguments.early_stopping_patience, arguments.early_stopping_threshold))
    try:
        return ReaderTrainer(
            reader,
            head_learning_rate=arguments.head_learning_rate,
            starts_in_order=arguments.curriculum_examples > 0,
            record=record,
            run_folder=run_folder,
            variation=variation,
            uses_muon=arguments.muon,
            args=job.trainer_arguments,
            train_dataset=splits.train,
            eval_dataset=splits.validation,
            callbacks=callbacks,
        )
    except Exception as error:  # The Trainer has many kinds of error for flags, such as a logger that is missing.
        cause = describe_failure(error) or as_sentence(error)
        raise UsageError(f"training cannot start with these flags: {cause}") from None


def _check_backbones_are_elsewhere(job: TrainingJob) -> None:
    """One of our own checkpoints may be trained further in place. A backbone would be lost."""
    for path in job.arguments.local_inputs():
        is_model_in_place = is_same_file(path, job.output_folder) and (path / "config.json").exists()
        if is_model_in_place and method_of(str(path)) is None:
            raise UsageError(f"{path}: the new model would overwrite its own backbone; choose another --output_dir")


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


def _variation_of(job: TrainingJob, method: Method, splits: Splits, config: Any) -> tuple[Variation | None, Splits]:
    arguments = job.arguments
    if arguments.distractor_text is None and not arguments.shuffle_sentences:
        return None, splits
    flag = "--shuffle_sentences" if arguments.shuffle_sentences else "--distractor_text"
    if method.vary is None:
        raise UsageError(f"{flag} does not apply to {method.name}")
    if job.trainer_arguments.train_sampling_strategy not in ("random", "group_by_length"):
        raise UsageError(f"{flag} needs --train_sampling_strategy random or group_by_length")
    return method.vary(splits, config, arguments)

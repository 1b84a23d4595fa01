"""One training run, from its flags to the saved model with its scores and its card."""

import logging
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import TrainingArguments, set_seed

from edgewise.modeling.common.checkpoints.code import files_to_export
from edgewise.modeling.common.checkpoints.saving import training_words_notice
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.modeling.common.configuration import ReaderConfig

from ..errors import UsageError, as_sentence, describe_failure, naming, writing
from ..hub.provenance import Provenance, find_parent, find_provenance
from ..hub.publishing import push_to_hub
from ..methods.method import Method
from ..methods.registry import METHODS, method_named
from ..outputs import is_same_file
from ..prediction.data import DataSource
from ..prediction.loading import Reader, load_checkpoint, method_of
from ..processes import on_first_process, threads_for
from ..typedefs import Scores, Splits, Variation
from .fine_tuning import add_adapters, report_change
from .job import TrainingJob, flag_parser, make_job
from .run_arguments import RunArguments
from .run_folder import RunFolder, open_run_folder
from .run_trainer import RunTrainer
from .splits import find_sources, make_splits
from .trainer import Examples

logger = logging.getLogger(__name__)


def train(
    recipe: str | PathLike[str] | None = None,
    *,
    train_dataset: Examples | None = None,
    eval_dataset: Examples | None = None,
    **flags: Any,
) -> Scores | None:
    """Do what `edgewise train` does: hold out some data, train, validate, and save the model with its card.

    With a pipeline's name as `model_name_or_path`, it fine-tunes that ready-made reader with settings that suit it,
    prints the scores before and after, and saves only what has changed.

    Args:
        recipe: A YAML file of flags, or a shipped recipe's name.
        train_dataset: Raw or built examples, in place of `train_file` or `dataset_name`.
        eval_dataset: Examples to validate on, in place of `validation_file`.
        flags: The command's, such as `output_dir="out"` or `config_overrides={"dropout": 0.1}`.

    Returns:
        The validation scores, as the command prints them. Of several processes, all but the first get None.
    """
    given = flag_parser().from_values(flags) | {"recipe": recipe and fspath(recipe)}
    sources = {}
    if train_dataset is not None:
        sources["train"] = DataSource(train_dataset, "train_dataset")
    if eval_dataset is not None:
        sources["validation"] = DataSource(eval_dataset, "eval_dataset")
    return run_job(make_job(given, has_own_rows=train_dataset is not None), sources)


def run_job(job: TrainingJob, sources: Mapping[str, DataSource] | None = None) -> Scores | None:
    """Train, save, validate, and push if the job says so.

    Args:
        job: The run's flags.
        sources: Data for `"train"` or `"validation"`, in place of what the flags name.
    """
    if job.destination:
        job.destination.check()
    with open_run_folder(job) as run_folder:
        _check_backbones_are_elsewhere(job)
        trainer = make_trainer(job, sources, run_folder)
        # The Trainer prints its logs, and standard output is for the result.
        with naming("the training data"), redirect_stdout(sys.stderr), threads_for(trainer.model):
            scores = _train_and_save(trainer, run_folder)
        if scores is not None and job.destination:
            logger.info("pushed %s", push_to_hub(run_folder.path, **vars(job.destination)).url)
    return scores


def make_trainer(
    job: TrainingJob, sources: Mapping[str, DataSource] | None = None, run_folder: RunFolder | None = None
) -> RunTrainer:
    """Load or make the model, and build its data. A run that cannot resume from its checkpoint is refused."""
    arguments = job.arguments
    set_seed(job.trainer_arguments.seed)
    checkpoint = _starting_checkpoint(arguments)
    method = checkpoint.method if checkpoint else _named_method(arguments)
    config = checkpoint.model.config if checkpoint else method.config_class().updated(**arguments.config_overrides)

    splits = _build_splits(job, sources or {}, config)
    variation, splits = _variation_of(job, method, splits, config)
    set_seed(job.trainer_arguments.seed)  # Building may or may not have drawn random numbers, as the cache stood.
    if checkpoint:
        model, processor = method.extend(checkpoint.model, checkpoint.processor, splits.train, arguments)
    else:
        model, processor = method.create(config, splits.train, arguments)
    reader = Reader(method, model, processor)

    try:
        trainer = RunTrainer(reader, job, splits, run_folder, variation)
    except UsageError:
        raise
    except Exception as error:  # The Trainer has many kinds of error for flags, such as a logger that is missing.
        cause = describe_failure(error) or as_sentence(error)
        raise UsageError(f"training cannot start with these flags: {cause}") from None
    if run_folder and run_folder.resume_from:
        resume_from = Path(run_folder.resume_from)
        on_first_process(lambda: trainer.record.check_resumes(resume_from, reader))
    if checkpoint:
        trainer.parent = find_parent(str(arguments.model_name_or_path), model.config)
    trainer.provenance = _provenance_of(splits.train, arguments, is_given="train" in (sources or {}))
    return trainer


def _train_and_save(trainer: RunTrainer, run_folder: RunFolder) -> Scores | None:
    job = trainer.job
    _check_before_training(trainer, run_folder)
    scores_before = trainer.validation_scores() if job.is_fine_tuning else {}
    adapters = add_adapters(trainer.reader, job.arguments.lora_rank) if job.arguments.lora_rank else None
    training = trainer.train(resume_from_checkpoint=run_folder.resume_from)
    if adapters is not None:
        adapters.merge_and_unload()
    _save_model(trainer, run_folder)  # Before validation, whose failure must not cost the training.
    scores_after = trainer.validation_scores()
    if not trainer.is_world_process_zero():
        return None

    # Scores on contexts that training has seen get names of their own, so that nobody takes them for held-out ones.
    prefix = "" if trainer.splits.is_held_out else "seen_"
    scores = {prefix + name: value for name, value in scores_after.items()}
    scores |= _example_counts(trainer.splits, trainer.num_unlearnable)
    scores["train_seconds"] = training.metrics["train_runtime"]
    trainer.final_scores = dict(scores)
    if scores_before:
        report_change(scores_before, scores_after, trainer.main_score_name(), len(trainer.eval_dataset))
        scores |= {f"{prefix}{name}_before": value for name, value in scores_before.items()}
    run_folder.add_scores(scores, trainer.model_card_text(run_folder.path))
    _remove_spare_checkpoints(trainer, run_folder)
    logger.info("saved the model in %s", run_folder.path)
    return scores


def _check_before_training(trainer: RunTrainer, run_folder: RunFolder) -> None:
    """All that would otherwise fail, or surprise the user, only when the time has been spent."""
    job = trainer.job
    config = trainer.reader.config
    classes = [type(trainer.reader), type(trainer.processing_class)]
    code_files = [] if job.saves_thin else files_to_export(classes, config.parts())
    on_first_process(lambda: run_folder.check_spares_users_files(code_files))
    trainer.check_metric_name()
    notice = training_words_notice(config)
    if notice and job.destination:
        logger.warning("%s It goes to %s when training ends.", notice, job.destination.repo_id)
    logger.info("threads: %d", torch.get_num_threads())


def _save_model(trainer: RunTrainer, run_folder: RunFolder) -> None:
    """Put the model in its folder, with a card that has no scores yet. Every process calls this."""
    staged = run_folder.workspace / "model"

    def save_on_first_process() -> None:
        if trainer.job.saves_thin:
            save_thin_checkpoint(trainer.reader, staged, torch.float32, trainer.processing_class)
        (staged / "training_args.bin").unlink(missing_ok=True)  # A pickle, with local paths in it.
        run_folder.add_model(staged, trainer.model_card_text(staged))

    with writing(run_folder.path):
        if not trainer.job.saves_thin:
            trainer.save_model(str(staged))
        on_first_process(save_on_first_process)


def _remove_spare_checkpoints(trainer: RunTrainer, run_folder: RunFolder) -> None:
    best_checkpoint = trainer.state.best_model_checkpoint
    if not trainer.job.arguments.keep_checkpoints:
        run_folder.remove_checkpoints()
    elif best_checkpoint:  # The latest is no longer needed for a resume.
        run_folder.limit_checkpoints(trainer.args.save_total_limit, spared=[Path(best_checkpoint)])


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


def _build_splits(job: TrainingJob, sources: Mapping[str, DataSource], config: ReaderConfig) -> Splits:
    trainer_arguments = job.trainer_arguments
    # Not --seed, so that runs which differ in it are compared on the same rows.
    data_seed = trainer_arguments.data_seed or 0
    with trainer_arguments.main_process_first(local=False, desc="building the data"):
        splits = make_splits(find_sources(job.arguments, sources), config, job.arguments, data_seed)
    if splits.validation is None and trainer_arguments.eval_strategy != "no":
        raise UsageError("there is no validation data: pass --eval_strategy no --load_best_model_at_end false")
    _check_batches(trainer_arguments, len(splits.train))
    return splits


def _variation_of(
    job: TrainingJob, method: Method, splits: Splits, config: ReaderConfig
) -> tuple[Variation | None, Splits]:
    arguments = job.arguments
    if arguments.distractor_text is None and not arguments.shuffle_sentences:
        return None, splits
    flag = "--shuffle_sentences" if arguments.shuffle_sentences else "--distractor_text"
    if method.vary is None:
        raise UsageError(f"{flag} does not apply to {method.name}")
    if job.trainer_arguments.train_sampling_strategy not in ("random", "group_by_length"):
        raise UsageError(f"{flag} needs --train_sampling_strategy random or group_by_length")
    return method.vary(splits, config, arguments)


def _check_batches(arguments: TrainingArguments, num_examples: int) -> None:
    """Refuse flags with which the training data would give no batches."""
    if arguments.accelerator_config.dispatch_batches:
        raise UsageError("--accelerator_config: dispatch_batches is not supported, since each process pads its own")
    if arguments.dataloader_drop_last and num_examples < arguments.train_batch_size * arguments.world_size:
        raise UsageError(f"--dataloader_drop_last would drop all {num_examples} examples; lower the batch size")


def _provenance_of(rows: Dataset, arguments: RunArguments, is_given: bool) -> Provenance:
    """`--dataset_name` may also be a local folder, which a card must not name. Given rows are from no such place."""
    if is_given:
        return find_provenance(rows, arguments, ())
    name = arguments.dataset_name
    if arguments.train_file or not name:
        return find_provenance(rows, arguments, arguments.train_file or ())
    if Path(name).exists():
        return find_provenance(rows, arguments, [name])
    return find_provenance(rows, arguments, [], name, arguments.dataset_revision)

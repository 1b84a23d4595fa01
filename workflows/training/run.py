"""`edgewise train`."""

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from transformers import EarlyStoppingCallback, set_seed

from ..commands.push import check_destination, publish
from ..commands.train_arguments import MAIN_SCORE, parse_train_arguments, training_arguments
from ..data import training_rows
from ..errors import UsageError, naming
from ..hub.cards import Run, credits_of, model_card
from ..methods.method import Method
from ..methods.registry import METHODS, load_checkpoint, method_of
from .lora import add_lora
from .run_folder import check_output_folder, clear_old_checkpoints
from .trainer import ReaderTrainer

logger = logging.getLogger(__name__)

_CARD_SETTINGS = (
    "learning_rate", "head_learning_rate", "num_train_epochs", "per_device_train_batch_size",
    "gradient_accumulation_steps", "weight_decay", "warmup_steps", "extra_examples", "lora_rank", "bf16", "seed",
)  # fmt: skip


def main(argv: Sequence[str]) -> None:
    arguments = parse_train_arguments(argv)
    if not (arguments.recipe or arguments.train_file or arguments.dataset_name or arguments.model_name_or_path):
        from .demo import run_demo

        run_demo(argv)
    elif (scores := train(arguments)) is not None:
        print(json.dumps(scores, indent=2))


def train(arguments: Namespace) -> dict[str, float] | None:
    """Train and save. The main process gets the validation scores."""
    if not arguments.output_dir:
        raise UsageError("--output_dir is missing: it names the folder for the model")
    folder = Path(arguments.output_dir)
    resume_from = check_output_folder(folder, arguments.resume_from_checkpoint, arguments.overwrite_output_dir)
    repo_id = arguments.hub_model_id or folder.resolve().name
    if arguments.push_to_hub:
        check_destination(repo_id, arguments.hub_token)
    trainer = _make_trainer(arguments)
    adapters = add_lora(trainer.model, arguments.lora_rank) if arguments.lora_rank else []
    if trainer.args.should_save and resume_from is None:
        clear_old_checkpoints(folder, keep=arguments.model_name_or_path)
    # The Trainer prints its logs, and standard output is for the result.
    with naming("the training data"), redirect_stdout(sys.stderr):
        seconds = trainer.train(resume_from_checkpoint=resume_from).metrics["train_runtime"]
        if not all(weight.isfinite().all() for weight in trainer.model.parameters()):
            raise UsageError("training diverged, and no model was saved: try a lower --learning_rate")
        for adapter in adapters:
            adapter.merge_and_unload()
        trainer.save_model()
        metrics = trainer.evaluate() if trainer.eval_dataset else {}
    if not trainer.args.should_save:
        return None

    scores = {name.removeprefix("eval_"): value for name, value in metrics.items() if _is_score(name)}
    scores |= {"train_examples": len(trainer.train_dataset), "validation_examples": len(trainer.eval_dataset or ())}
    scores["train_seconds"] = seconds
    _write_record(folder, trainer, arguments, scores)
    logger.info("saved the model in %s", folder)
    if arguments.push_to_hub:
        options = {"private": arguments.hub_private_repo, "revision": arguments.hub_revision}
        logger.info("pushed %s", publish(folder, repo_id, token=arguments.hub_token, **options))
    return scores


def _make_trainer(arguments: Namespace) -> ReaderTrainer:
    set_seed(arguments.seed)
    method, model, processor = _starting_point(arguments)
    config = model.config if model else method.config_class().updated(**arguments.config_overrides)
    settings = training_arguments(arguments)
    with settings.main_process_first(local=False, desc="building the data"):
        train_rows, validation_rows = training_rows(method, config, arguments)
    if validation_rows is None and settings.eval_strategy != "no":
        raise UsageError("there is no validation data: pass --eval_strategy no --load_best_model_at_end false")
    set_seed(arguments.seed)  # Building may or may not have drawn random numbers, as the cache stood.
    if model is None:
        model, processor = method.create(config, train_rows, arguments)
    elif method.extend:
        model, processor = method.extend(model, processor, train_rows, arguments)
    patience = arguments.early_stopping_patience
    try:
        return ReaderTrainer(
            method,
            processor,
            arguments.head_learning_rate,
            model=model,
            args=settings,
            train_dataset=train_rows,
            eval_dataset=validation_rows,
            callbacks=[EarlyStoppingCallback(patience, arguments.early_stopping_threshold)] if patience else None,
        )
    except (RuntimeError, ValueError) as error:
        if not settings.report_to:
            raise
        raise UsageError(f"--report_to: {error}") from None


def _write_record(folder: Path, trainer: ReaderTrainer, arguments: Namespace, scores: dict[str, float]) -> None:
    (folder / "training_args.bin").unlink(missing_ok=True)  # A pickle, with local paths in it.
    (folder / "validation_scores.json").write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    settings = {name: value for name in _CARD_SETTINGS if (value := getattr(arguments, name))}
    from_hub = arguments.dataset_name and not arguments.train_file and not Path(arguments.dataset_name).exists()
    run = Run(credits_of(trainer.train_dataset), arguments.dataset_name if from_hub else None, settings, scores)
    model_card(trainer.method, trainer.model.config, run).save(folder / "README.md")


def _starting_point(arguments: Namespace) -> tuple[Method, Any, Any]:
    """The method, and the model and processor if training goes on from one of our checkpoints."""
    name = arguments.model_name_or_path
    if name and (method := method_of(name)):
        if arguments.method not in (None, method.config_class.method):
            raise UsageError(
                f"{name}: this checkpoint is for the method {method.config_class.method}, not {arguments.method}"
            )
        return load_checkpoint(name, arguments.config_overrides)
    if arguments.method is None:
        raise UsageError(f"give a recipe, or --method with one of {', '.join(METHODS)}")
    return METHODS[arguments.method], None, None


def _is_score(name: str) -> bool:
    return name.startswith("eval_") and not name.endswith(("runtime", "per_second", "preparation_time", MAIN_SCORE))

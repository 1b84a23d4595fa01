"""The validation scores that a run reports, and the one by which it chooses its best checkpoint."""

from itertools import islice

from ..errors import UsageError
from ..methods.method import Scorer
from ..typedefs import Scores
from .job import MAIN_SCORE
from .trainer import ReaderTrainer

# The endings of what the Trainer reports beside the scores.
_NOT_SCORES = ("runtime", "per_second", "preparation_time", "_delta", MAIN_SCORE)
_ALWAYS_THERE = ("loss", MAIN_SCORE)


def validation_scores(trainer: ReaderTrainer) -> Scores:
    """Scores on contexts that training has seen get names of their own, so that nobody takes them for held-out ones."""
    if not trainer.eval_dataset:
        return {}
    prefix = "" if trainer.record.splits.is_held_out else "seen_"
    scores = {}
    for name, value in trainer.evaluate().items():
        if name.startswith("eval_") and not name.endswith(_NOT_SCORES):
            scores[prefix + name.removeprefix("eval_")] = value
    return scores


def check_metric_name(trainer: ReaderTrainer) -> None:
    """Refuse an unknown `--metric_for_best_model` now. The Trainer would fail after training up to its first save.

    Which scores there are depends on the data. One batch mostly shows the name; only if not is the rest read.
    """
    name = (trainer.args.metric_for_best_model or MAIN_SCORE).removeprefix("eval_")
    if name in _ALWAYS_THERE or not trainer.eval_dataset:
        return
    processor = trainer.processing_class
    pipeline = processor.pipeline_class(trainer.model, processor, device=trainer.args.device)
    batch_size = trainer.args.per_device_eval_batch_size
    results = pipeline(trainer.eval_dataset, batch_size=batch_size, **trainer.scoring_options)
    predictions = zip(trainer.eval_dataset, results, strict=True)
    scorer = Scorer(trainer.method)
    for some_predictions in (islice(predictions, batch_size), predictions):
        for row, result in some_predictions:
            scorer.add(row, result)
        if name in scorer.scores():
            return
    known_names = ", ".join([*scorer.scores(), "loss"])
    raise UsageError(f"--metric_for_best_model: the validation data has no score {name!r}; it has {known_names}")

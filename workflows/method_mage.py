from argparse import Namespace
from typing import Any

from edgewise.metrics.cloze_accuracy.cloze_scoring import cloze_scores
from edgewise.modeling import MageConfig, MageGruForCloze, MageProcessor

from .method import Method, Predictions


def _create(config: MageConfig, rows: Any, arguments: Namespace) -> tuple[MageGruForCloze, MageProcessor]:
    processor = MageProcessor.from_examples(rows, config, arguments.min_word_count)
    return MageGruForCloze(processor.config), processor


def _score(predictions: Predictions) -> dict[str, float]:
    rows = [
        (result["answer"], row["answer"], "answer_not_in_passage" not in row["notes"]) for row, result in predictions
    ]
    return cloze_scores(*zip(*rows, strict=True))


MAGE = Method(
    model_class=MageGruForCloze,
    processor_class=MageProcessor,
    create=_create,
    is_labelled=lambda example: example["answer"] is not None,
    score=_score,
    main_scores=("accuracy",),
)

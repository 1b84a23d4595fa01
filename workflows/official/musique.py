"""MuSiQue: an answer with aliases, supported by whole paragraphs."""

import json
from typing import IO

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import mean_scores, musique_scores, set_match

from ..typedefs import Example, Predictions, Result, Scores
from .evaluation import OfficialEvaluation


def supporting_paragraphs(row: Example) -> list[int]:
    return [index for index, paragraph in enumerate(row["context"]) if paragraph["is_supporting"]]


def _measure(row: Example, result: Result) -> Scores:
    gold_paragraphs = supporting_paragraphs(row)
    gold_answers = [row["answer"], *row["answer_aliases"]]
    scores = musique_scores(result["answer"], result["paragraphs"], gold_answers, gold_paragraphs)
    selection = set_match(result["paragraphs"], gold_paragraphs)
    return scores | {"paragraph_em": selection.em, "paragraph_recall": selection.recall}


def _write_predictions(predictions: Predictions, stream: IO[str]) -> None:
    for row, result in predictions:
        line = {
            "id": row["id"],
            "predicted_answer": result["answer"],
            "predicted_support_idxs": result["paragraphs"],
            "predicted_answerable": True,
        }
        print(json.dumps(line), file=stream)


MUSIQUE = OfficialEvaluation(
    name="musique",
    measure=_measure,
    aggregate=mean_scores,
    main_scores=("joint_f1", "answer_f1"),
    write_predictions=_write_predictions,
)

"""ReCoRD: SQuAD's two scores, against the best of a query's right entities."""

from edgewise.metrics.hotpotqa_joint.hotpotqa_matching import squad_match
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import mean_scores

from ..typedefs import Example, Result, Scores
from .evaluation import OfficialEvaluation


def _measure(row: Example, result: Result) -> Scores:
    match = squad_match(result["answer"], [row["answer"], *row["answer_aliases"]])
    return {"em": match.em, "f1": match.f1}


RECORD = OfficialEvaluation(
    name="record", measure=_measure, aggregate=mean_scores, main_scores=("f1",), count_key="record_examples"
)

"""HotpotQA: an answer, supported by sentences that are cited by title and number."""

import json
from typing import IO, Any

from edgewise.data_builders.io.records import Record
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import (
    Entry,
    hotpotqa_scores,
    mean_scores,
    question_scores,
    set_match,
)

from ..errors import UsageError, naming
from ..typedefs import Example, Predictions, Result, Scores
from .evaluation import OfficialEvaluation, read_scoring_file
from .musique import MUSIQUE, supporting_paragraphs


def _titles(row: Example) -> list[str]:
    from edgewise.modeling.git.structure_git import title_of  # Here, since it imports torch.

    return [title_of(paragraph, index) for index, paragraph in enumerate(row["context"])]


def _cited_facts(row: Example, result: Result) -> list[tuple[str, int]]:
    titles = _titles(row)
    return [(titles[fact["paragraph"]], fact["sent_id"]) for fact in result["supporting_facts"]]


def _measure(row: Example, result: Result) -> Any:
    if not row["supporting_facts"]:  # Where only paragraphs are marked, only paragraphs can be judged.
        return MUSIQUE.measure(row, result)
    gold_facts = frozenset((fact["title"], fact["sent_id"]) for fact in row["supporting_facts"])
    prediction = Entry(result["answer"], frozenset(_cited_facts(row, result)))
    scores = question_scores(prediction, Entry(row["answer"], gold_facts))

    # Paragraphs are compared by title, as facts are, since some data sets repeat a paragraph.
    titles = _titles(row)
    chosen_titles = [titles[index] for index in result["paragraphs"]]
    gold_titles = [titles[index] for index in supporting_paragraphs(row)]
    selection = set_match(chosen_titles, gold_titles)
    return scores | {"paragraph_em": selection.em, "paragraph_recall": selection.recall}


def _write_submission(predictions: Predictions, stream: IO[str]) -> None:
    answers = {}
    facts = {}
    for row, result in predictions:
        answers[row["id"]] = result["answer"]
        facts[row["id"]] = _cited_facts(row, result)
    print(json.dumps({"answer": answers, "sp": facts}), file=stream)


def _score_files(predictions_path: str, references_path: str | None) -> Scores:
    if references_path is None:
        raise UsageError("score hotpotqa needs the references, as a second file")
    records = read_scoring_file(predictions_path, _without_context)
    references = read_scoring_file(references_path, _without_context)
    # A submission is one object for all questions. Otherwise there is a record, with an id, for each.
    is_submission = len(records) == 1 and records[0].keys().isdisjoint({"id", "_id"})
    with naming(f"{predictions_path} against {references_path}"):
        return hotpotqa_scores(records[0] if is_submission else records, references)


def _without_context(record: Record) -> dict[str, Any]:
    """The paragraphs are most of a file, and scoring has no use for them."""
    return {name: value for name, value in record.fields().items() if name != "context"}


HOTPOTQA = OfficialEvaluation(
    name="hotpotqa",
    measure=_measure,
    aggregate=mean_scores,
    main_scores=("joint_f1", "answer_f1"),
    write_predictions=_write_submission,
    score_files=_score_files,
)

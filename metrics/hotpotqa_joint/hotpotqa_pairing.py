"""Each reference's own prediction. Records that may be out of order, or hold the gold itself, are refused."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from .hotpotqa_paragraphs import as_label_text
from .hotpotqa_records import ID_FIELDS, Entry, Reference, ScoringError, id_of

logger = logging.getLogger("edgewise.metrics")

PredictedRecord = Mapping[str, Any]

_SUBMISSION_PARTS = ("answer", "sp", "evidence")
_ANSWER_FIELDS = ("predicted_answer", "prediction_text", "answer")
# A record with one of these started as a row of the data.
_DATA_FIELDS = ("question", "context")
# Fields that are read, or whose meaning is known, so that no prediction can hide in them.
_KNOWN_FIELDS = {
    *ID_FIELDS,
    *_ANSWER_FIELDS,
    *_DATA_FIELDS,
    *"supporting_facts sp evidence evidences predicted_support_idxs paragraphs".split(),
    # The data sets'
    *"answers answer_aliases answer_id entity_ids evidences_id question_decomposition type level title group".split(),
    # The pipeline's
    *"paragraph sent_id start end windows alternatives sentence_scores trimmed_for_selection queries".split(),
    *"score no_answer_score note files".split(),
}
# What other systems write beside their answers. In a row of the data, these too may hold the prediction.
_REMARKS = ("model", "reasoning", "rationale", "explanation")


def submission_records(submission: Mapping[str, Any]) -> list[dict[str, Any]]:
    """From HotpotQA's `{"answer": {id: text}, "sp": {id: facts}}`, or SQuAD's `{id: text}`, to a record a question."""
    if submission.keys().isdisjoint(_SUBMISSION_PARTS):
        return [{"id": key, "answer": answer} for key, answer in submission.items()]
    parts = {name: submission.get(name, {}) for name in _SUBMISSION_PARTS}
    if not all(isinstance(part, Mapping) for part in parts.values()):
        raise ScoringError("predictions: expected 'answer' and 'sp', each an object from ids to predictions")
    records = []
    for key in dict.fromkeys(key for part in parts.values() for key in part):
        records.append({"id": key} | {name: part.get(key) for name, part in parts.items()})
    return records


def predicted_records(predictions: Any) -> list[PredictedRecord]:
    """A record for each prediction, with its `answer`. One field holds it in all, since another may hold the gold."""
    records = submission_records(predictions) if isinstance(predictions, Mapping) else list(predictions)
    for number, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise ScoringError(f"prediction {number}: expected an object with id, answer and supporting_facts")
    field = next((name for name in _ANSWER_FIELDS if any(name in record for record in records)), "answer")
    return [{**record, "answer": record.get(field)} for record in records]


def pair_up(records: list[PredictedRecord], references: list[Reference]) -> list[PredictedRecord | None]:
    """Each reference's predicted record, or None.

    A pipeline's results have no ids, and go with the references in order. So do those of one id in MuSiQue-Full.
    """
    if not any(map(id_of, records)):
        id_fields = _fields_that_confirm_order(records, references)
        return [{name: record[name] for name in record.keys() - id_fields} for record in records]

    positions = _positions_by_id(references)
    paired: list[PredictedRecord | None] = [None] * len(references)
    times_seen: Counter[str] = Counter()
    for number, record in enumerate(records):
        key = id_of(record)
        if key is None:
            raise ScoringError(f"prediction {number} has no id, though others have one")
        if times_seen[key] >= len(positions.get(key, [None])):
            raise ScoringError(f"prediction {number}: the id {key!r} stands twice")
        if key in positions:
            paired[positions[key][times_seen[key]]] = record
        times_seen[key] += 1
    _check_left_over([key for key in times_seen if key not in positions], paired, references)
    return paired


def refuse_copied_gold(records: Sequence[PredictedRecord], pairs: Sequence[tuple[Entry, Entry]]) -> None:
    """Refuse records that kept the references' labels, and have the predictions in other fields or not at all.

    Args:
        records: The predictions as they were given.
        pairs: What was read of each of them, and its reference.
    """
    if all("windows" in record for record in records):  # The pipeline's own results, also where joined to their rows.
        return
    copied = _copied_parts(pairs)
    has_no_answers = all(predicted.answer is None for predicted, _ in pairs)
    unread_answers = _unread_fields(records, (str, list, dict), _REMARKS)
    if any(name in record for record in records for name in _DATA_FIELDS):
        unread_answers = _unread_fields(records, (str, list, dict, int, float))
    if unread_answers and (has_no_answers or copied.get("answer")):
        cause = "no prediction has an 'answer'" if has_no_answers else "each prediction's 'answer' is its reference's"
        raise ScoringError(
            f"{cause}, and these fields are not read: {unread_answers}. "
            "Put the prediction in 'answer', and leave out the gold and the other fields"
        )

    copied_fields = [name for name, is_copied in copied.items() if is_copied and name != "answer"]
    are_edited_rows = not copied.get("answer") and any("context" in record for record in records)
    unread_lists = _unread_fields(records, (list, dict))
    if copied_fields and (are_edited_rows or unread_lists):
        beside = f"{unread_lists} is not read" if unread_lists else "the records are rows of the data"
        raise ScoringError(
            f"each prediction's {copied_fields[0]!r} is its reference's, and {beside}. "
            "Give each prediction only its id and what was predicted"
        )


def _copied_parts(pairs: Sequence[tuple[Entry, Entry]]) -> dict[str, bool]:
    """For each part that has labels, whether all the predictions have just those."""
    is_same = defaultdict(list)
    for predicted, gold in pairs:
        right_answers = [answer.lower() for answer in (gold.answer or "", *gold.aliases)]
        is_same["answer"].append((predicted.answer or "").strip().lower() in right_answers)
        if gold.facts:
            is_same["supporting_facts"].append(predicted.facts == gold.facts)
        if gold.evidence:
            is_same["evidences"].append(_first_names(predicted) == _first_names(gold))
    return {part: all(outcomes) for part, outcomes in is_same.items()}


def _first_names(entry: Entry) -> list[list[tuple[str, ...]]]:
    """A reference's evidence also has each entity's aliases."""
    return [[names[:1] for names in triple] for triple in entry.evidence or ()]


def _unread_fields(records: Sequence[PredictedRecord], kinds: tuple[type, ...], known: Sequence[str] = ()) -> str:
    """The names of the unknown fields that have values of these kinds, for a message."""
    names = set()
    for record in records:
        names |= {name for name, value in record.items() if type(value) in kinds and value != record["answer"]}
    return ", ".join(map(repr, sorted(names.difference(_KNOWN_FIELDS, known))))


def _fields_that_confirm_order(records: list[PredictedRecord], references: list[Reference]) -> set[str]:
    """Any field may be an id under another name. It is one if it has the values of one of the references' fields."""
    if len(records) != len(references):
        raise ScoringError(
            f"{len(records)} predictions without ids cannot be paired with {len(references)} references; "
            "give each its reference's 'id'"
        )
    names = references[0].fields.keys() - {"answer"}
    identifying = [[each.fields.get(name) for each in references] for name in names]
    numberings = [[str(number) for number in range(start, start + len(records))] for start in (0, 1)]
    id_fields = set()
    for name in sorted(records[0].keys() - _KNOWN_FIELDS | {"question"}):
        values = [as_label_text(record.get(name)) for record in records]
        if len(set(values)) < len(values):
            continue
        if values in identifying + numberings:
            id_fields.add(name)
        elif set(values) in map(set, identifying + numberings):
            raise ScoringError(
                f"the predictions have no 'id', and their field {name!r} shows another order than the references'; "
                "give each prediction its reference's 'id'"
            )
    if not id_fields and len(records) > 1 and any(each.id for each in references):
        logger.warning("the predictions have no ids, so they are paired with the references in order")
    return id_fields - set(_DATA_FIELDS)


def _check_left_over(keys: list[str], paired: list[PredictedRecord | None], references: list[Reference]) -> None:
    if not any(paired):
        first_id = references[0].id or "example-0"
        raise ScoringError(f"no prediction has the id of any reference; the references start with {first_id!r}")
    if keys and not any(each.id for each in references):
        raise ScoringError(
            f"the references have no ids, so they go by their numbers from 0, and none is {keys[0]!r}; "
            "give the very file that was predicted"
        )
    if keys:
        logger.warning("predictions whose id is in no reference, left out: %d", len(keys))


def _positions_by_id(references: list[Reference]) -> dict[str, list[int]]:
    """A reference without an id goes by the one that `edgewise predict` gives it, and by its number."""
    positions: dict[str, list[int]] = {}
    for number, reference in enumerate(references):
        key = reference.id or f"example-{number}"
        twins = [references[earlier].gold.is_answerable for earlier in positions.get(key, [])]
        is_unanswerable_twin = reference.rules == "musique" and twins == [not reference.gold.is_answerable]
        if twins and not is_unanswerable_twin:
            raise ScoringError(f"reference {number}: the id {key!r} stands twice")
        positions.setdefault(key, []).append(number)
    for number, reference in enumerate(references):
        if reference.id is None:
            positions.setdefault(str(number), [number])
    return positions

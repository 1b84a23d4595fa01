"""Predictions and references for HotpotQA's scores, checked and read from any of their usual layouts."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Fact = tuple[str, int]  # a paragraph's title, and a sentence's number there

_WHOLE_NUMBER = re.compile(r"\s*(-?\d{1,9})(\.0*)?\s*")


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


class Entry(NamedTuple):
    """A prediction or a reference. A prediction may lack either part."""

    answer: str | None
    facts: frozenset[Fact] | None


def submission_records(submission: Mapping[str, Any]) -> list[dict[str, Any]]:
    """From the official `{"answer": {id: text}, "sp": {id: facts}}` to a record for each question."""
    answers = submission.get("answer", {})
    facts = submission.get("sp", {})
    if not isinstance(answers, Mapping) or not isinstance(facts, Mapping):
        raise ScoringError("predictions: expected 'answer' and 'sp', each an object from ids to predictions")
    ids = dict.fromkeys([*answers, *facts])
    return [{"id": key, "answer": answers.get(key), "sp": facts.get(key)} for key in ids]


class EntryReader:
    """Reads entries by their ids, and counts the sentence numbers that were not given as integers."""

    def __init__(self) -> None:
        self.num_retyped = 0

    def read_references(self, records: Iterable[Any]) -> dict[str, Entry]:
        return self._read_records(records, "reference")

    def read_predictions(self, predictions: Any, reference_ids: list[str]) -> dict[str, Entry]:
        """A pipeline's results have no ids, and go with the references in order."""
        if isinstance(predictions, Mapping):
            return self._read_records(submission_records(predictions), "prediction")
        records = list(predictions)
        if any(isinstance(record, Mapping) and ("id" in record or "_id" in record) for record in records):
            return self._read_records(records, "prediction")
        if len(records) != len(reference_ids):
            raise ScoringError(
                f"{len(records)} predictions without ids cannot be paired with {len(reference_ids)} references"
            )
        entries = self._read_records(records, "prediction")
        return dict(zip(reference_ids, entries.values(), strict=True))

    def _read_records(self, records: Iterable[Any], side: str) -> dict[str, Entry]:
        entries = {}
        for number, record in enumerate(records):
            if not isinstance(record, Mapping):
                raise ScoringError(f"{side} {number}: expected an object with id, answer and supporting_facts")
            key = str(record.get("_id", record.get("id", number)))
            if key in entries:
                raise ScoringError(f"{side} {number}: the id {key!r} stands twice")
            place = f"{side} {key}"
            answer = _read_answer(record.get("answer"), place)
            facts = self._read_facts(record.get("supporting_facts", record.get("sp")), place)
            entries[key] = Entry(answer, facts)
        return entries

    def _read_facts(self, facts: Any, place: str) -> frozenset[Fact] | None:
        if facts is None:
            return None
        if isinstance(facts, Mapping):  # the Hub's layout, with a list for each column
            titles = facts.get("title")
            numbers = facts.get("sent_id")
            if not isinstance(titles, list) or not isinstance(numbers, list) or len(titles) != len(numbers):
                raise ScoringError(f"{place}: the facts' title and sent_id must be lists of one length")
            facts = list(zip(titles, numbers, strict=True))
        if not isinstance(facts, list | tuple):
            raise ScoringError(f"{place}: the facts must be a list; got {facts!r}")
        return frozenset(self._read_fact(fact, place) for fact in facts)

    def _read_fact(self, fact: Any, place: str) -> Fact:
        pair = (fact.get("title"), fact.get("sent_id")) if isinstance(fact, Mapping) else fact
        is_pair = isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str | int)
        number = _WHOLE_NUMBER.fullmatch(str(pair[1])) if is_pair else None
        if number is None:
            raise ScoringError(f"{place}: a fact must be [title, sentence number] or {{title, sent_id}}; got {fact!r}")
        if not isinstance(pair[1], int):
            self.num_retyped += 1
        return str(pair[0]), int(number[1])


def _read_answer(answer: Any, place: str) -> str | None:
    if answer is None:
        return None
    if isinstance(answer, bool) or not isinstance(answer, str | int | float):
        raise ScoringError(f"{place}: the answer must be text; got {answer!r}")
    return str(answer)

"""HotpotQA's twelve official scores, and MuSiQue's."""

import logging
import re
import string
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

logger = logging.getLogger("edgewise.metrics")

Fact = tuple[str, int]

KEYS = [prefix + name for prefix in ("", "sp_", "joint_") for name in ("em", "f1", "prec", "recall")]
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


class ScoringError(ValueError):
    is_user_mistake = True


class Entry(NamedTuple):
    """A prediction or a reference. A prediction may lack either part."""

    answer: str | None
    facts: frozenset[Fact] | None


class Match(NamedTuple):
    em: float = 0.0
    prec: float = 0.0
    recall: float = 0.0

    @property
    def f1(self) -> float:
        return 2 * self.prec * self.recall / (self.prec + self.recall) if self.prec + self.recall else 0.0


def hotpotqa_scores(predictions: Any, references: Iterable[Any]) -> dict[str, float]:
    """
    Args:
        predictions: The official `{"answer": {id: text}, "sp": {id: facts}}`, or records like the references.
        references: Records with `id` or `_id`, `answer` and `supporting_facts`, in the official or the Hub's layout.
    """
    reader = _Reader()
    gold = reader.records(references, "reference")
    predicted = reader.predictions(predictions, list(gold))
    if not gold:
        raise ScoringError("there are no references")
    if unlabelled := [key for key, entry in gold.items() if None in entry]:
        raise ScoringError(f"reference {unlabelled[0]} has no answer or no supporting_facts")
    if not predicted.keys() & gold.keys():
        raise ScoringError(f"no prediction has the id of any reference; the references start with {next(iter(gold))!r}")
    pairs = [(predicted.get(key, Entry(None, None)), entry) for key, entry in gold.items()]
    for count, message in [
        (sum(guess.answer is None for guess, _ in pairs), "references without a predicted answer, scored as 0: %d"),
        (sum(guess.facts is None for guess, _ in pairs), "references without predicted facts, scored as 0: %d"),
        (len(predicted.keys() - gold.keys()), "predictions whose id is in no reference, left out: %d"),
        (reader.retyped, "sentence numbers not typed as integers, which the official script may score otherwise: %d"),
    ]:
        if count:
            logger.warning(message, count)
    return mean_scores(question_scores(*pair) for pair in pairs)


def question_scores(prediction: Entry, reference: Entry) -> dict[str, float]:
    answer = Match() if prediction.answer is None else answer_match(prediction.answer, reference.answer or "")
    facts = Match() if prediction.facts is None else set_match(prediction.facts, reference.facts or ())
    joint = Match(*(one * other for one, other in zip(answer, facts, strict=True)))
    values = (value for match in (answer, facts, joint) for value in (match.em, match.f1, match.prec, match.recall))
    return dict(zip(KEYS, values, strict=True))


def musique_scores(
    answer: str, paragraphs: Collection[int], aliases: Iterable[str], gold: Collection[int]
) -> dict[str, float]:
    """One question: the best match over the answer's aliases, and the supporting paragraphs as a set."""
    matches = [_overlap(_normalise(answer), _normalise(alias)) for alias in aliases]
    return {
        "answer_em": max(match.em for match in matches),
        "answer_f1": max(max(match.f1, match.em) for match in matches),
        "support_f1": set_match(paragraphs, gold).f1,
    }


def mean_scores(rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each key's mean over the rows that have it."""
    totals: dict[str, float] = {}
    counts: Counter[str] = Counter()
    for row in rows:
        totals |= {key: totals.get(key, 0.0) + value for key, value in row.items()}
        counts.update(row.keys())
    return {key: total / counts[key] for key, total in totals.items()}


def answer_match(prediction: str, reference: str) -> Match:
    guess, gold = _normalise(prediction), _normalise(reference)
    return Match() if guess != gold and {guess, gold} & {"yes", "no", "noanswer"} else _overlap(guess, gold)


def set_match(predicted: Collection[Any], gold: Collection[Any]) -> Match:
    predicted, gold = set(predicted), set(gold)
    shared = len(predicted & gold)
    return Match(float(predicted == gold), shared / (len(predicted) or 1), shared / (len(gold) or 1))


def _normalise(text: str) -> str:
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split())


def _overlap(guess: str, gold: str) -> Match:
    shared = (Counter(guess.split()) & Counter(gold.split())).total()
    return Match(float(guess == gold), shared / (len(guess.split()) or 1), shared / (len(gold.split()) or 1))


class _Reader:
    def __init__(self) -> None:
        self.retyped = 0

    def predictions(self, given: Any, ids: list[str]) -> dict[str, Entry]:
        """A pipeline's results have no ids, and go with the references in order."""
        if not isinstance(given, Mapping):
            records = list(given)
            if any(isinstance(record, Mapping) and record.keys() & {"id", "_id"} for record in records):
                return self.records(records, "prediction")
            if len(records) != len(ids):
                raise ScoringError(
                    f"{len(records)} predictions without ids cannot be paired with {len(ids)} references"
                )
            return dict(zip(ids, self.records(records, "prediction").values(), strict=True))
        answers, facts = given.get("answer", {}), given.get("sp", {})
        if not isinstance(answers, Mapping) or not isinstance(facts, Mapping):
            raise ScoringError("predictions: expected 'answer' and 'sp', each an object from ids to predictions")
        keys = dict.fromkeys([*answers, *facts])
        return {str(key): self._entry(answers.get(key), facts.get(key), f"prediction {key}") for key in keys}

    def records(self, records: Iterable[Any], kind: str) -> dict[str, Entry]:
        entries = {}
        for number, record in enumerate(records):
            if not isinstance(record, Mapping):
                raise ScoringError(f"{kind} {number}: expected an object with id, answer and supporting_facts")
            key = str(record.get("_id", record.get("id", number)))
            if key in entries:
                raise ScoringError(f"{kind} {number}: the id {key!r} stands twice")
            entries[key] = self._entry(
                record.get("answer"), record.get("supporting_facts", record.get("sp")), f"{kind} {key}"
            )
        return entries

    def _entry(self, answer: Any, facts: Any, place: str) -> Entry:
        if isinstance(answer, bool) or not isinstance(answer, str | int | float | None):
            raise ScoringError(f"{place}: the answer must be text; got {answer!r}")
        if isinstance(facts, Mapping):
            columns = facts.get("title"), facts.get("sent_id")
            if not all(isinstance(column, list) for column in columns) or len({len(c or ()) for c in columns}) > 1:
                raise ScoringError(f"{place}: the facts' title and sent_id must be lists of one length")
            facts = list(zip(*columns, strict=True))  # type: ignore[arg-type]
        if not isinstance(facts, list | tuple | None):
            raise ScoringError(f"{place}: the facts must be a list; got {facts!r}")
        read = None if facts is None else frozenset(self._fact(fact, place) for fact in facts)
        return Entry(None if answer is None else str(answer), read)

    def _fact(self, fact: Any, place: str) -> Fact:
        pair = (fact.get("title"), fact.get("sent_id")) if isinstance(fact, Mapping) else fact
        is_pair = isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str | int)
        if not is_pair or not (number := re.fullmatch(r"\s*(-?\d{1,9})(\.0*)?\s*", str(pair[1]))):
            raise ScoringError(f"{place}: a fact must be [title, sentence number] or {{title, sent_id}}; got {fact!r}")
        self.retyped += not isinstance(pair[1], int)
        return str(pair[0]), int(number[1])

"""HotpotQA's twelve official scores, and MuSiQue's."""

import logging
import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from .hotpotqa_records import Entry as Entry
from .hotpotqa_records import EntryReader, ScoringError

logger = logging.getLogger("edgewise.metrics")

_DELETE_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")
_ALL_OR_NOTHING_ANSWERS = ("yes", "no", "noanswer")
_NO_PREDICTION = Entry(answer=None, facts=None)


class Match(NamedTuple):
    """How well one prediction matches its reference, under the official script's names."""

    em: float = 0.0
    prec: float = 0.0
    recall: float = 0.0

    @property
    def f1(self) -> float:
        if self.prec + self.recall == 0:
            return 0.0
        return 2 * self.prec * self.recall / (self.prec + self.recall)


def hotpotqa_scores(predictions: Any, references: Iterable[Any]) -> dict[str, float]:
    """Score a set of questions as the official script does. A missing prediction scores 0, with a warning.

    Args:
        predictions: The official `{"answer": {id: text}, "sp": {id: facts}}`, or records like the references.
        references: Records with `id` or `_id`, `answer` and `supporting_facts`, in the official or the Hub's layout.

    Returns:
        `em`, `f1`, `prec` and `recall` for the answer, the same with `sp_` for the facts, and with `joint_` for both.

    Example:
        >>> gold = {"id": "1", "answer": "Porto", "supporting_facts": [["Ines Roca", 1]]}
        >>> hotpotqa_scores([gold | {"answer": "in Porto"}], [gold])["prec"]
        0.5
    """
    reader = EntryReader()
    gold = reader.read_references(references)
    predicted = reader.read_predictions(predictions, list(gold))
    if not gold:
        raise ScoringError("there are no references")
    for key, reference in gold.items():
        if reference.answer is None or reference.facts is None:
            raise ScoringError(f"reference {key} has no answer or no supporting_facts")
    if predicted.keys().isdisjoint(gold):
        raise ScoringError(f"no prediction has the id of any reference; the references start with {next(iter(gold))!r}")

    aligned = [predicted.get(key, _NO_PREDICTION) for key in gold]
    warnings = {
        "references without a predicted answer, scored as 0": sum(entry.answer is None for entry in aligned),
        "references without predicted facts, scored as 0": sum(entry.facts is None for entry in aligned),
        "predictions whose id is in no reference, left out": len(predicted.keys() - gold.keys()),
        "sentence numbers not typed as integers, which the official script may score otherwise": reader.num_retyped,
    }
    for message, count in warnings.items():
        if count:
            logger.warning("%s: %d", message, count)
    return mean_scores(map(question_scores, aligned, gold.values()))


def question_scores(prediction: Entry, reference: Entry) -> dict[str, float]:
    """The twelve scores of one question."""
    answer = Match() if prediction.answer is None else answer_match(prediction.answer, reference.answer or "")
    facts = Match() if prediction.facts is None else set_match(prediction.facts, reference.facts or ())
    joint = Match(em=answer.em * facts.em, prec=answer.prec * facts.prec, recall=answer.recall * facts.recall)
    scores = {}
    for prefix, match in [("", answer), ("sp_", facts), ("joint_", joint)]:
        scores[f"{prefix}em"] = match.em
        scores[f"{prefix}f1"] = match.f1
        scores[f"{prefix}prec"] = match.prec
        scores[f"{prefix}recall"] = match.recall
    return scores


def musique_scores(
    answer: str, paragraphs: Collection[int], aliases: Iterable[str], gold: Collection[int]
) -> dict[str, float]:
    """Score one question as MuSiQue does.

    Args:
        answer: The predicted answer.
        paragraphs: The numbers of the paragraphs that it rests on.
        aliases: The right answer and its other wordings. The best match counts.
        gold: The numbers of the supporting paragraphs.

    Returns:
        `answer_em`, `answer_f1` and `support_f1`.
    """
    matches = [_token_overlap(_normalize(answer), _normalize(alias)) for alias in aliases]
    exact_match = max(match.em for match in matches)
    best_f1 = max(match.f1 for match in matches)
    return {
        "answer_em": exact_match,
        "answer_f1": max(best_f1, exact_match),  # Two empty answers share no token, yet match.
        "support_f1": set_match(paragraphs, gold).f1,
    }


def mean_scores(rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each key's mean over the rows that have it."""
    totals: dict[str, float] = defaultdict(float)
    counts: Counter[str] = Counter()
    for row in rows:
        for name, value in row.items():
            totals[name] += value
            counts[name] += 1
    return {name: total / counts[name] for name, total in totals.items()}


def answer_match(prediction: str, reference: str) -> Match:
    """Token overlap, without partial credit where either side is yes, no or noanswer."""
    prediction = _normalize(prediction)
    reference = _normalize(reference)
    is_all_or_nothing = prediction in _ALL_OR_NOTHING_ANSWERS or reference in _ALL_OR_NOTHING_ANSWERS
    if is_all_or_nothing and prediction != reference:
        return Match()
    return _token_overlap(prediction, reference)


def set_match(predicted: Collection[Any], gold: Collection[Any]) -> Match:
    """Compare facts or paragraphs as sets."""
    predicted = set(predicted)
    gold = set(gold)
    num_shared = len(predicted & gold)
    return Match(float(predicted == gold), _share(num_shared, len(predicted)), _share(num_shared, len(gold)))


def _normalize(text: str) -> str:
    without_punctuation = text.lower().translate(_DELETE_PUNCTUATION)
    words = _ARTICLES.sub(" ", without_punctuation).split()
    return " ".join(words)


def _token_overlap(prediction: str, reference: str) -> Match:
    predicted_tokens = Counter(prediction.split())
    reference_tokens = Counter(reference.split())
    num_shared = (predicted_tokens & reference_tokens).total()
    return Match(
        em=float(prediction == reference),
        prec=_share(num_shared, predicted_tokens.total()),
        recall=_share(num_shared, reference_tokens.total()),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0

"""How well one answer, or one set of facts, matches the gold, by each official script's rules."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from .hotpotqa_records import Triple

_DELETE_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")
_ALL_OR_NOTHING_ANSWERS = ("yes", "no", "noanswer")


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


def answer_match(prediction: str, reference: str) -> Match:
    """HotpotQA's token overlap, without partial credit where either side is yes, no or noanswer."""
    prediction = normalize_answer(prediction)
    reference = normalize_answer(reference)
    is_all_or_nothing = prediction in _ALL_OR_NOTHING_ANSWERS or reference in _ALL_OR_NOTHING_ANSWERS
    if is_all_or_nothing and prediction != reference:
        return Match()
    return _token_overlap(prediction, reference)


def squad_match(prediction: str, references: Iterable[str]) -> Match:
    """SQuAD 2's token overlap with the best of the right answers. Where none has a word, only no word is right."""
    answers = [answer for answer in map(normalize_answer, references) if answer]
    prediction = normalize_answer(prediction)
    if not answers:
        return Match() if prediction else Match(1.0, 1.0, 1.0)
    return best_match([_token_overlap(prediction, answer) for answer in answers])


def best_match(matches: Sequence[Match]) -> Match:
    """The precision and recall of the best F1, and the best exact match."""
    best = max(matches, key=lambda match: match.f1)
    return best._replace(em=max(match.em for match in matches))


def set_match(predicted: Collection[Any], gold: Collection[Any]) -> Match:
    """Compare facts or paragraphs as sets."""
    predicted = set(predicted)
    gold = set(gold)
    num_shared = len(predicted & gold)
    return Match(float(predicted == gold), _share(num_shared, len(predicted)), _share(num_shared, len(gold)))


def evidence_match(predicted: Sequence[Triple], gold: Sequence[Triple]) -> Match:
    """2Wiki's: a predicted triple is right if each of its parts is one of the names in some gold triple."""
    gold_names = [[set(map(_normalize_name, names)) for names in triple] for triple in gold]
    distinct = {tuple(_normalize_name(" ".join(names)) for names in triple) for triple in predicted}
    num_right = 0
    for triple in distinct:
        num_right += any(all(map(set.__contains__, names, triple)) for names in gold_names)
    is_exact = num_right == len(distinct) == len(gold)
    return Match(float(is_exact), _share(num_right, len(distinct)), _share(num_right, len(gold)))


def joint_match(*matches: Match) -> Match:
    joint = Match(1.0, 1.0, 1.0)
    for match in matches:
        joint = Match(joint.em * match.em, joint.prec * match.prec, joint.recall * match.recall)
    return joint


def normalize_answer(text: str) -> str:
    """Lower case, without ASCII punctuation and articles, and with single spaces."""
    return " ".join(_ARTICLES.sub(" ", _normalize_name(text)).split())


def composed(text: str) -> str:
    """An accent is the same whether it is stored with its letter or after it."""
    return unicodedata.normalize("NFC", text)


def _normalize_name(text: str) -> str:
    return " ".join(composed(text).lower().translate(_DELETE_PUNCTUATION).split())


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

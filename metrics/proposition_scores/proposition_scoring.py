"""How well beliefs match their labels, and how often they break logical constraints."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

LABELS = ("false", "unknown", "true")

Table = Sequence[Sequence[Any]]  # a row for each sentence, and a column for each proposition


class ScoringError(ValueError):
    is_user_mistake = True


class PropositionTally:
    """Add stories one at a time, then read the scores."""

    def __init__(self) -> None:
        self.confusion: Counter[tuple[str, str]] = Counter()
        self.stories = self.checked = self.violated = 0

    def add(self, predicted: Table, gold: Table, constraints: Iterable[Mapping[str, Any]] = ()) -> None:
        """Cells are "true", "false" or "unknown". A gold cell of None is left out."""
        place = f"story {self.stories}"
        if not _is_table(predicted) or not _is_table(gold) or list(map(len, predicted)) != list(map(len, gold)):
            raise ScoringError(
                f"{place}: expected predictions and references as [sentence][proposition], alike in shape"
            )
        for guesses, truths in zip(predicted, gold, strict=True):
            if odd := [x for x in guesses if x not in LABELS] + [x for x in truths if x not in (*LABELS, None)]:
                raise ScoringError(f"{place}: a label must be one of {', '.join(LABELS)}; got {odd[0]!r}")
            self.confusion.update(pair for pair in zip(guesses, truths, strict=True) if pair[1] is not None)
        for constraint in constraints:
            kind, members = constraint.get("kind"), constraint.get("propositions") or ()
            if kind not in ("at-most-one", "equivalent", "persists") or not all(
                i in range(len(row)) for row in predicted[:1] for i in members
            ):
                raise ScoringError(
                    f"{place}: expected a constraint's kind and its propositions' numbers; got {constraint}"
                )
            for row in predicted if kind != "persists" else ():  # A story that breaks `persists` is at fault itself.
                beliefs = [row[index] for index in members]
                self.checked += 1
                self.violated += beliefs.count("true") > 1 if kind == "at-most-one" else len(set(beliefs)) > 1
        self.stories += 1

    def scores(self) -> dict[str, float]:
        """Macro F1 is over the classes that are in the labels or the predictions."""
        scores = {"constraint_violations": self.violated / (self.checked or 1)}
        if not self.confusion:
            return scores
        f1 = {}
        for label in LABELS:
            if mentions := sum(count * pair.count(label) for pair, count in self.confusion.items()):
                f1[f"proposition_f1_{label}"] = 2 * self.confusion[label, label] / mentions
        accuracy = sum(self.confusion[label, label] for label in LABELS) / self.confusion.total()
        return {"proposition_accuracy": accuracy, "proposition_macro_f1": sum(f1.values()) / len(f1), **f1, **scores}


def _is_table(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(row, list | tuple) for row in value)

"""How well beliefs match their labels, and how often they break logical constraints."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

LABELS = ("false", "unknown", "true")

Table = Sequence[Sequence[Any]]  # a row for each sentence, and a column for each proposition

_CONSTRAINT_KINDS = ("at-most-one", "equivalent", "implies", "persists")


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


class PropositionTally:
    """Counts beliefs one story at a time, so that a large set is never in memory.

    Example:
        >>> tally = PropositionTally()
        >>> tally.add([["true", "true"]], [["true", "false"]])
        >>> tally.scores()["proposition_accuracy"]
        0.5
    """

    def __init__(self) -> None:
        self.confusion: Counter[tuple[str, str]] = Counter()  # by predicted and then gold label
        self.num_stories = 0
        self.num_checks = 0
        self.num_violations = 0

    def add(self, predicted: Table, gold: Table, constraints: Iterable[Mapping[str, Any]] = ()) -> None:
        """Count one story.

        Args:
            predicted: "true", "false" or "unknown", as `[sentence][proposition]`.
            gold: The same, with None for a label that is left out.
            constraints: Each has a `kind`, and the numbers of its `propositions`.
        """
        if not _is_table(predicted) or not _is_table(gold) or _shape(predicted) != _shape(gold):
            raise self._error("expected predictions and references as [sentence][proposition], alike in shape")
        for predicted_row, gold_row in zip(predicted, gold, strict=True):
            for predicted_label, gold_label in zip(predicted_row, gold_row, strict=True):
                self._check_label(predicted_label)
                if gold_label is not None:
                    self._check_label(gold_label)
                    self.confusion[predicted_label, gold_label] += 1
        for constraint in constraints:
            self._count_violations(constraint, predicted)
        self.num_stories += 1

    def scores(self) -> dict[str, float]:
        """Accuracy, F1 by class and their mean, if there were labels; the share of broken constraints, if any."""
        violations = {"constraint_violations": self.num_violations / self.num_checks} if self.num_checks else {}
        if not self.confusion:
            return violations

        f1_by_class = {}
        for label, weight in self._class_weights().items():
            f1_by_class[f"proposition_f1_{label}"] = 2 * self.confusion[label, label] / weight
        num_right = sum(self.confusion[label, label] for label in LABELS)
        return {
            "proposition_accuracy": num_right / self.confusion.total(),
            "proposition_macro_f1": sum(f1_by_class.values()) / len(f1_by_class),
            **f1_by_class,
            **violations,
        }

    def weights(self) -> dict[str, float]:
        """The denominator of each score but the macro F1. Stories' own scores, weighted so, average to the whole's."""
        weights = {"proposition_accuracy": self.confusion.total(), "constraint_violations": self.num_checks}
        weights |= {f"proposition_f1_{label}": weight for label, weight in self._class_weights().items()}
        return {name: weight for name, weight in weights.items() if weight}

    def _class_weights(self) -> dict[str, int]:
        """How often each label that occurs was predicted, plus how often it was the gold one."""
        counts = {label: sum(pair.count(label) * count for pair, count in self.confusion.items()) for label in LABELS}
        return {label: count for label, count in counts.items() if count}

    def _count_violations(self, constraint: Mapping[str, Any], predicted: Table) -> None:
        kind = constraint.get("kind")
        columns = constraint.get("propositions") or ()
        columns_exist = not predicted or all(column in range(len(predicted[0])) for column in columns)
        if kind not in _CONSTRAINT_KINDS or not columns_exist:
            raise self._error(f"expected a constraint's kind and its propositions' numbers; got {constraint}")
        if kind == "implies" and len(columns) < 2:
            raise self._error(f"expected an implication's premises, and then its conclusion; got {constraint}")
        if kind == "persists":  # A story that breaks it is at fault itself, and the beliefs are not.
            return
        for row in predicted:
            self.num_checks += 1
            self.num_violations += _is_violated(kind, [row[column] for column in columns])

    def _check_label(self, label: object) -> None:
        if label not in LABELS:
            raise self._error(f"a label must be one of {', '.join(LABELS)}; got {label!r}")

    def _error(self, cause: str) -> ScoringError:
        return ScoringError(f"story {self.num_stories}: {cause}")


def _is_violated(kind: str, labels: Sequence[str]) -> bool:
    if kind == "at-most-one":
        return labels.count("true") > 1
    if kind == "implies":
        return all(label == "true" for label in labels[:-1]) and labels[-1] != "true"
    return len(set(labels)) > 1


def _is_table(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(row, list | tuple) for row in value)


def _shape(table: Table) -> list[int]:
    return [len(row) for row in table]

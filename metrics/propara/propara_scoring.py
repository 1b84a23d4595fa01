"""ProPara's document-level scores: how well a process's inputs, outputs, conversions and moves were found."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from .propara_actions import NONEXISTENT, Process, ScoringError, read_processes

logger = logging.getLogger("edgewise.metrics")

_LEADING_WORDS = "a an the your his their my another other this that".split()
_DECIMALS = 3  # The official evaluator rounds each question's means before it averages them.


class _Item(NamedTuple):
    """One answer to a question. Items of different steps never match, and others by the mean of their fields."""

    step: int | None
    participant_fields: list[list[str]]
    location_fields: list[list[str]]


def propara_scores(predictions: Iterable[Any], references: Iterable[Any]) -> dict[str, float]:
    """Score action rows as the official evaluator does.

    Args:
        predictions: Rows of paragraph id, step from 1, participant, action, location before and location after. A row
            is a sequence, a line of the official file, or a dict of `paragraph_id`, `step`, `participant`, `action`,
            `before` and `after`.
        references: The same, for the answers. Each of their paragraphs must be predicted, with the same participants.

    Returns:
        `precision`, `recall` and `f1`, and the same three after `inputs_`, `outputs_`, `conversions_` and `moves_`.
        All are rounded to three places.

    Example:
        >>> answers = [("1", 1, "rain", "MOVE", "cloud", "soil")]
        >>> propara_scores([("1", 1, "rain", "MOVE", "?", "the soil")], answers)["moves_f1"]
        0.667
    """
    predicted = read_processes(predictions, "predictions")
    gold = read_processes(references, "answers")
    check_paragraphs(predicted, gold)

    question_scores: dict[str, float] = {}
    precisions = []
    recalls = []
    for question, list_items in _QUESTIONS.items():
        by_paragraph = [_precision_and_recall(list_items(predicted[key]), list_items(gold[key])) for key in gold]
        precision = round(_mean([precision for precision, _ in by_paragraph]), _DECIMALS)
        recall = round(_mean([recall for _, recall in by_paragraph]), _DECIMALS)
        question_scores |= _named_scores(precision, recall, prefix=f"{question}_")
        precisions.append(precision)
        recalls.append(recall)
    return _named_scores(_mean(precisions), _mean(recalls)) | question_scores


def check_paragraphs(predicted: dict[str, Process], gold: dict[str, Process]) -> None:
    """Refuse what the official evaluator refuses."""
    if not gold:
        raise ScoringError("there are no answers")
    for paragraph_id, process in gold.items():
        if paragraph_id not in predicted:
            raise ScoringError(f"paragraph {paragraph_id} of the answers has no predictions")
        missing = sorted(process.keys() - predicted[paragraph_id].keys())
        if missing:
            raise ScoringError(f"paragraph {paragraph_id}: the participant {missing[0]!r} has no predictions")
        unknown = sorted(predicted[paragraph_id].keys() - process.keys())
        if unknown:
            raise ScoringError(f"paragraph {paragraph_id}: the participant {unknown[0]!r} is not in the answers")
    num_extra = len(predicted.keys() - gold.keys())
    if num_extra:
        logger.warning("predicted paragraphs that are not in the answers, left out: %d", num_extra)


def _mean(values: Sequence[float]) -> float:
    """Summed left to right as the official evaluator sums, since the last bit can decide a rounding."""
    return sum(values) / len(values)


def _named_scores(precision: float, recall: float, prefix: str = "") -> dict[str, float]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    scores = {"precision": precision, "recall": recall, "f1": f1}
    return {prefix + name: round(value, _DECIMALS) for name, value in scores.items()}


def _inputs(process: Process) -> list[_Item]:
    """Those that are destroyed, were not created before that, and are neither created nor moved after it."""
    return _participants_with(process, "DESTROY", not_before={"CREATE"}, not_after={"CREATE", "MOVE"})


def _outputs(process: Process) -> list[_Item]:
    """Those that are created, were neither destroyed nor moved before that, and are not destroyed after it."""
    return _participants_with(process, "CREATE", not_before={"DESTROY", "MOVE"}, not_after={"DESTROY"})


def _participants_with(process: Process, wanted_action: str, not_before: set[str], not_after: set[str]) -> list[_Item]:
    items = []
    for participant, history in process.items():
        for index, action in enumerate(history.actions):
            if action != wanted_action:
                continue
            if not_before.isdisjoint(history.actions[:index]) and not_after.isdisjoint(history.actions[index + 1 :]):
                items.append(_Item(None, [[participant]], []))
                break
    return items


def _moves(process: Process) -> list[_Item]:
    items = []
    for participant, history in process.items():
        for step, action in enumerate(history.actions, start=1):
            origin = history.states[step - 1]
            destination = history.states[step]
            changes_place = origin != destination and NONEXISTENT not in (origin, destination)
            if action == "MOVE" or changes_place:
                items.append(_Item(step, [[participant]], [[origin], [destination]]))
    return items


def _conversions(process: Process) -> list[_Item]:
    """What is destroyed and what is created in one step, or in two steps that follow each other."""
    num_steps = max(len(history.actions) for history in process.values())
    items = []
    for step in range(1, num_steps + 1):
        destroyed, created = _destroyed_and_created(process, step)
        locations = {*destroyed.values(), *created.values()}
        # The official bound leaves out a conversion that is spread over the last two steps.
        may_end_in_next_step = bool(destroyed) != bool(created) and step <= num_steps - 2
        if may_end_in_next_step:
            next_destroyed, next_created = _destroyed_and_created(process, step + 1)
            if destroyed and not next_destroyed:
                created = {name: place for name, place in next_created.items() if name not in destroyed}
                locations.update(next_created.values())
            elif created and not next_created:
                destroyed = {name: place for name, place in next_destroyed.items() if name not in created}
                locations.update(next_destroyed.values())
        if destroyed and created:
            items.append(_Item(step, [sorted(destroyed), sorted(created)], [sorted(locations)]))
    return items


def _destroyed_and_created(process: Process, step: int) -> tuple[dict[str, str], dict[str, str]]:
    """Each with its last or first location. This reads the states, and not the actions."""
    destroyed = {}
    created = {}
    for participant, history in process.items():
        before = history.states[step - 1]
        after = history.states[step]
        if before != NONEXISTENT and after == NONEXISTENT:
            destroyed[participant] = before
        elif before == NONEXISTENT and after != NONEXISTENT:
            created[participant] = after
    return destroyed, created


_QUESTIONS: dict[str, Callable[[Process], list[_Item]]] = {
    "inputs": _inputs,
    "outputs": _outputs,
    "conversions": _conversions,
    "moves": _moves,
}


def _precision_and_recall(predicted: list[_Item], gold: list[_Item]) -> tuple[float, float]:
    if not predicted or not gold:
        return float(not predicted), float(not gold)
    precision = _mean_best_match(predicted, gold)
    if len(predicted) == len(gold):  # The official evaluator does not compute the recall then.
        return precision, precision
    return precision, _mean_best_match(gold, predicted)


def _mean_best_match(items: list[_Item], others: list[_Item]) -> float:
    return _mean([max(_compare_items(item, other) for other in others) for item in items])


def _compare_items(item: _Item, other: _Item) -> float:
    if item.step != other.step:
        return 0.0
    scores = []
    for field, other_field in zip(item.participant_fields, other.participant_fields, strict=True):
        scores.append(_compare_fields(field, other_field, _participant_names))
    for field, other_field in zip(item.location_fields, other.location_fields, strict=True):
        scores.append(_compare_fields(field, other_field, _location_names))
    return fmean(scores)


def _compare_fields(field: list[str], other_field: list[str], names_of: Callable[[str], frozenset[str]]) -> float:
    """The Jaccard index of two lists of things, where two things are the same if they share a name."""
    if field == other_field:
        return 1.0
    things = [names_of(part) for text in field for part in text.split(" AND ")]
    other_things = [names_of(part) for text in other_field for part in text.split(" AND ")]
    num_shared = sum(not names.isdisjoint(other_names) for names in things for other_names in other_things)
    union_size = len(things) + len(other_things) - num_shared
    # Where things share names within a list, the official formula can pass 1 or divide by zero.
    return num_shared / union_size if union_size > 0 else 1.0


def _participant_names(participant: str) -> frozenset[str]:
    names = participant.replace(";", " OR ").split(" OR ")
    return frozenset(name.strip() for name in names)


@lru_cache(maxsize=1 << 12)
def _location_names(location: str) -> frozenset[str]:
    return frozenset(_normalize_location(name) for name in location.split(" OR "))


def _normalize_location(location: str) -> str:
    location = location.lower()
    first_word, space, rest = location.partition(" ")
    if space and first_word in _LEADING_WORDS:
        location = rest
    # Stemmed as one word, spaces and all, so only its ending changes.
    stem: str = _stemmer().stem(location)
    return stem.strip()


@cache
def _stemmer() -> Any:
    from nltk.stem.porter import PorterStemmer  # Here, since every command that scores would wait for NLTK.

    return PorterStemmer()

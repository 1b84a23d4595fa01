"""ProPara's document-level metric, rule by rule."""

from itertools import pairwise
from pathlib import Path

import evaluate
import pytest

from edgewise.metrics.propara.propara_scoring import propara_scores


def rows(paragraph_id="1", **grid):
    """Action rows from each participant's states, which stand between bars."""
    table = []
    for participant, states in grid.items():
        for step, (before, after) in enumerate(pairwise(states.split("|")), start=1):
            action = "NONE" if before == after else "CREATE" if before == "-" else "DESTROY" if after == "-" else "MOVE"
            table.append((paragraph_id, step, participant, action, before, after))
    return table


def scores_of(question, predictions, answers):
    scores = propara_scores(predictions, answers)
    return scores[f"{question}_precision"], scores[f"{question}_recall"]


def finds(question, **grid):
    """Whether the grid has any item of a question: against answers without one, the precision is then 0."""
    still = {participant: "|".join("?" * len(states.split("|"))) for participant, states in grid.items()}
    return scores_of(question, rows(**grid), rows(**still)) == (0, 1)


@pytest.mark.parametrize(
    ("states", "is_input", "is_output"),
    [("a|b|-", True, False), ("-|a|b", False, True), ("-|a|-", False, False), ("a|-|a", False, False)],
)
def test_inputs_and_outputs(states, is_input, is_output):
    assert (finds("inputs", ice=states), finds("outputs", ice=states)) == (is_input, is_output)


@pytest.mark.parametrize(
    ("ice", "water", "is_conversion"),
    [
        ("a|a|a|-", "-|-|-|a", True),
        ("a|-|-|-", "-|-|a|a", True),
        ("a|a|-|-", "-|a|a|a", True),
        ("a|a|-|-", "-|-|-|a", False),  # spread over the last two steps
        ("a|-|-|-", "-|-|-|a", False),
        ("a|-|a|a", "a|a|a|a", False),  # the same participant comes back
    ],
)
def test_a_conversion_takes_one_step_or_two(ice, water, is_conversion):
    assert finds("conversions", ice=ice, water=water) == is_conversion


@pytest.mark.parametrize(
    ("destination", "score"),
    [("The Roots", 1), ("soil OR root", 1), ("soil AND root", 0.833), ("deep roots", 0.667), ("?", 0.667)],
)
def test_locations_lose_case_article_and_ending_but_get_no_credit_for_words(destination, score):
    assert scores_of("moves", rows(rain=f"sky|{destination}"), rows(rain="sky|root")) == (score, score)


def test_a_move_at_another_step_earns_nothing():
    assert scores_of("moves", rows(rain="sky|sky|sea"), rows(rain="sky|sea|sea")) == (0, 0)


def test_participants_that_share_a_name_match():
    predictions = rows(**{"ice; snow": "a|-", "snow": "a|a"})
    assert scores_of("inputs", predictions, rows(**{"ice; snow": "a|a", "snow": "a|-"})) == (1, 1)


def test_with_equally_many_items_the_recall_is_the_precision():
    # Both predicted moves match the first answer in part, and none matches the second.
    predictions = rows(rain="sky|sea|sea", hail="sky|sea|sea")
    assert scores_of("moves", predictions, rows(rain="sky|sea|cave", hail="?|?|?")) == (0.833, 0.833)


def test_a_missing_row_is_an_unknown_place_and_the_last_repeated_row_counts():
    answers = rows(rain="sky|?|sea")
    assert scores_of("moves", [("1", 2, "rain", "MOVE", "x", "cave"), answers[1]], answers) == (1, 0.5)


def test_the_module_takes_lines_and_dicts():
    metric = evaluate.load(str(Path(__file__).parents[2] / "metrics" / "propara"), keep_in_memory=True)
    names = ("paragraph_id", "step", "participant", "action", "before", "after")
    answers = [dict(zip(names, row, strict=True)) for row in rows(ice="pond|-|-", water="-|pond|sea")]
    lines = ["1\t1\tice\tDESTROY\tpond\t-\n", "1\t2\tice\tNONE\t-\t-\n", "1\t2\twater\tNONE\t?\t?\n"]
    scores = metric.compute(predictions=lines, references=answers)
    assert (scores["precision"], scores["recall"], scores["f1"], scores["inputs_f1"]) == (1, 0.25, 0.4, 1)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([("1", 1, "ice", "NONE", "a", "b")], "predictions, row 1: NONE needs the same location"),
        ([("1", 1, "ice", "CREATE", "a", "b")], "CREATE needs '-' before"),
        ([("1", 1, "ice", "DESTROY", "", "-")], "DESTROY needs a place before"),
        ([("1", 1, "ice", "MOVE", "a", "-")], "MOVE needs a place before and a place after"),
        ([("1", 1, "ice", "MELT", "a", "-")], "the action must be one of"),
        ([("1", 0, "ice", "NONE", "a", "a")], "the step must be a number from 1"),
        (["1\t1\tice\tNONE"], "expected six values"),
        (rows("2", ice="a|a"), "paragraph 1 of the answers has no predictions"),
        (rows(Ice="a|a"), "the participant 'ice' has no predictions"),
        (rows(ice="a|a", salt="a|a"), "the participant 'salt' is not in the answers"),
    ],
)
def test_what_the_official_evaluator_refuses_is_refused(predictions, message):
    with pytest.raises(ValueError, match=message):
        propara_scores(predictions, rows(ice="a|-"))

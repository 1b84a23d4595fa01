"""A paragraph on a thing of a like name is not read in place of the one that was asked about."""

import pytest

from edgewise.modeling import GITConfig, GITProcessor
from edgewise.modeling.git.selection.like_names import without_namesakes
from edgewise.modeling.git.types import Selection


def kept(question, context, sets=None):
    example = GITProcessor.add_structure({"question": question, "context": context}, GITConfig())
    sets = sets or [(index,) for index in range(len(context))]
    selection = without_namesakes(example, Selection(dict.fromkeys(sets, 1 / len(sets))))
    assert sum(selection.sets.values()) == pytest.approx(1)
    return list(selection.sets)


@pytest.mark.parametrize(
    "names",
    [
        ("Heron 7", "Heron 7 Max"),
        ("TR-40", "TR-40E"),
        ("TR-40", "TR-400"),
        ("v3.1", "v3.10"),
        ("Lumo", "Lumo Mini"),
        ("Gate 4", "Gate 4 B"),
    ],
)
@pytest.mark.parametrize("asked", [0, 1])
def test_only_the_paragraph_with_the_very_name_is_kept(names, asked):
    titled = [{"title": f"Price ({name} User Guide)", "text": "It costs 9 euros."} for name in names]
    untitled = [f"We sell the {name} for 9 euros." for name in names]
    for context in (titled, untitled):
        assert kept(f"What is the price of the {names[asked]}?", [*context, "Prices rise."]) == [(asked,), (2,)]


def test_the_name_may_be_typed_in_lower_case_and_without_its_hyphen():
    assert kept("price of tr40e", ["The TR-40 is cheap.", "The TR-40E is dear."]) == [(1,)]


@pytest.mark.parametrize(
    "question",
    ["Which is cheaper, the Heron 7 or the Heron 7 Max?", "What does a Heron cost?", "What does the Heron 8 cost?"],
)
def test_nothing_goes_where_both_are_asked_about_or_neither(question):
    assert kept(question, ["The Heron 7 is a cheap Heron.", "The Heron 7 Max is dear."]) == [(0,), (1,)]


def test_a_like_name_that_a_hop_leads_to_is_kept_with_that_hop():
    context = ["The Heron 8 replaced the Heron 7.", "The Heron 8 is dear.", "The Heron 9 is cheap."]
    assert kept("Is the successor of the Heron 7 cheap?", context, [(0, 1), (0, 2), (1,)]) == [(0, 1)]


def test_dates_and_amounts_are_no_names():
    context = ["In March 2019 it took 5 days.", "In March 2020 it took 8 days."]
    assert kept("It took 5 days in March 2019, and later?", context) == [(0,), (1,)]

import json

import pytest

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.building import count_notes
from edgewise.data_builders.formats.beliefs.openpi import state_proposition

STEPS = [
    {"id": ["tea", 1], "query": "Boil the kettle.", "answers": [["water", "temperature", "cold", "hot"]]},
    {
        "id": ["tea", 2],
        "query": "Pour it on the leaves.",
        "answers": [["leaves", "wetness", "dry", "wet"], ["the leaves", "state", "wet", "now soaked"]],
    },
    {"id": ["nap", 1], "query": "Lie down.", "answers": [["you", "position", "standing", "in bed"]]},
]


def test_after_a_step_its_new_state_is_true_and_its_old_one_false():
    rows = build_dataset("breakpoint", STEPS)
    assert (rows["id"][:], rows["source"][:]) == (["tea", "nap"], ["openpi", "openpi"])
    story = rows[0]["stories"][0]
    assert story["sentences"] == ["Boil the kettle.", "Pour it on the leaves."]
    assert story["propositions"] == [
        "The water is cold",
        "The water is hot",
        "The leaves are dry",
        "The leaves are wet",
        "The leaves are soaked",
    ]
    assert story["labels"] == [[0, 2, -1, -1, -1], [-1, -1, 0, -1, 2]]
    assert count_notes(rows) == {"state_both_old_and_new": 1}


@pytest.mark.parametrize(
    ("change", "proposition"),
    [
        (("you", "position", "in bed"), "You are in bed"),
        (("glass", "fullness", "full"), "The glass is full"),
        (("bag  of nuts", "state", "open"), "The bag of nuts is open"),
        (("your hands", "cleanness", "dirty"), "Your hands are dirty"),
        (("oven", "temperature", "higher"), "The temperature of the oven is higher"),
    ],
)
def test_wording(change, proposition):
    assert state_proposition(*change) == proposition


def test_a_missing_step_is_named(tmp_path):
    (tmp_path / "steps").write_text("".join(json.dumps(step) + "\n" for step in STEPS[1:]))
    with pytest.raises(DataError, match=r"steps, line 1: field 'id' must be \[procedure, 1\]"):
        build_dataset("breakpoint", tmp_path / "steps")

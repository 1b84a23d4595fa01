"""Schema-Guided Dialogue's layout, on a dialogue written for these tests."""

import json

import pytest
from layout_samples import SGD_DIALOGUE

from edgewise.data_builders import DataError, build_dataset
from edgewise.metrics.proposition_scores.proposition_tally import gold_labels


def test_an_offer_is_unknown_until_it_is_accepted_and_a_changed_value_is_false(tmp_path):
    schema = [{"service_name": "Ferries_1", "description": "Boats", "slots": [], "intents": []}]
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    (tmp_path / "dialogues_001.json").write_text(json.dumps([SGD_DIALOGUE]))
    [row] = build_dataset("breakpoint", tmp_path)
    [story] = row["stories"]
    assert (row["id"], row["source"]) == ("1_00007", "sgd")
    assert dict(zip(story["propositions"], zip(*gold_labels(story), strict=True), strict=True)) == {
        "The port for the ferries is Ede": ("true", "true", "false"),
        "The port for the ferries is Varrow": ("false", "false", "true"),
        "The sailing time for the ferries is 9 am": ("unknown", "unknown", "true"),
    }


@pytest.mark.parametrize(("speaker", "cause"), [("USER", "utterance' must be text"), ("Bot", "speaker' must be USER")])
def test_a_damaged_turn_is_named(speaker, cause):
    with pytest.raises(DataError, match=rf"row 0.*'turns\[3\]\.{cause}"):
        build_dataset("breakpoint", [SGD_DIALOGUE | {"turns": [*SGD_DIALOGUE["turns"], {"speaker": speaker}]}])

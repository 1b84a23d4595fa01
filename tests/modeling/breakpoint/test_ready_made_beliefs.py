"""The ready-made belief readers, with their real backbone, on text that they were not trained on."""

from pathlib import Path

import pytest
import tiny
from transformers import pipeline

from edgewise.modeling import DownloadError, InputError
from edgewise.modeling.common.checkpoints.ready_made import ready_made_path

READERS = ["belief-tracking", "belief-tracking-fast"]
STORY = [
    "Wanjiru opened the gate.",
    "Her neighbour thinks that the farm might be for sale.",
    "At dusk she shut it again.",
]
PROPOSITIONS = ["The gate is open", "Wanjiru has a neighbour", "Wanjiru plays the violin"]


@pytest.mark.downloads
@pytest.mark.parametrize("name", READERS)
def test_beliefs_form_persist_flip_and_stream(name):
    track = pipeline(name)
    beliefs = track({"story": STORY, "propositions": PROPOSITIONS})["beliefs"]
    assert [[(belief["label"], belief["since"]) for belief in row] for row in beliefs] == [
        [("true", 0), ("unknown", None), ("unknown", None)],
        [("true", 0), ("true", 1), ("unknown", None)],
        [("false", 2), ("true", 1), ("unknown", None)],
    ]
    tracker = track.start(PROPOSITIONS)
    tiny.assert_same([tracker.add(sentence) for sentence in STORY], beliefs, tolerance=0.05)  # int8's rounding
    exact = pipeline(name, dtype="float32")
    tracker = exact.start(PROPOSITIONS)
    exact_beliefs = exact({"story": STORY, "propositions": PROPOSITIONS})["beliefs"]
    tiny.assert_same([tracker.add(sentence) for sentence in STORY], exact_beliefs)

    with pytest.raises(InputError, match="is in Dutch"):
        track({"story": "Het hek staat open. Wanjiru doet het dicht.", "propositions": ["The gate is open"]})
    for sentence, proposition, label in [
        ("Heating on: ✅", "The heating is on", "true"),
        ("Heating on: ❌", "The heating is on", "false"),
        ("| Gate locked | ✗ |", "The gate is locked", "false"),
        ("The key is in the cup\u00adboard.", "The key is in the cupboard", "true"),
    ]:
        [[belief]] = track({"story": [sentence], "propositions": [proposition]})["beliefs"]
        assert belief["label"] == label, sentence


@pytest.mark.downloads
def test_speakers_stay_apart_and_a_value_is_accepted_and_changed():
    chat = [
        {"role": "tenant", "content": "My boiler is leaking."},
        {"role": "plumber", "content": "How about Tuesday?"},
        {"role": "tenant", "content": "That works."},
        {"role": "tenant", "content": "Sorry, the day is now Friday instead."},
    ]
    propositions = ["The tenant's boiler leaks", "The plumber's boiler leaks"]
    result = pipeline("belief-tracking")({"story": chat, "propositions": propositions, "slots": ["The day is ___"]})
    assert [value["value"] for [value] in result["slots"]] == [None, None, "Tuesday", "Friday"]
    assert result["beliefs"][0][0]["label"] == "true"
    assert [row[1]["label"] for row in result["beliefs"]].count("true") == 0


@pytest.mark.parametrize("name", READERS)
def test_with_no_network_and_no_cache_one_message_names_the_download(name):
    with pytest.raises(DownloadError, match="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"):
        pipeline(name)


def test_both_readers_together_are_small():
    files = [path for name in READERS for path in Path(ready_made_path(name)).iterdir()]
    assert 1e6 < sum(path.stat().st_size for path in files) < 5e6

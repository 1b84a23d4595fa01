"""Slots: their candidates, the choice among them, and a tiny model that follows them."""

import json

import belief_readers
import pytest
import stranger
import tiny
import torch
from transformers import pipeline

from edgewise.data_builders import build_dataset
from edgewise.modeling import InputError
from edgewise.modeling.breakpoint.heads.entailment.stream import EntailmentStream
from edgewise.modeling.breakpoint.slots.candidates import candidates_for, find_candidates
from edgewise.workflows import explain

STORY = [
    "Ana took the key to the barn.",
    "Omar: How about the kitchen?",
    "Ana: Yes, I left it in my garden.",
    "It was so.",
    "Hugo went to the yard with the key at 10:30.",
]
SLOTS = ["The key is in ___", "___ has the key"]


@pytest.fixture
def track(entailment_checkpoint):
    return pipeline("belief-tracking", model=entailment_checkpoint)


@pytest.fixture
def scripted(track, monkeypatch):
    """The values after each sentence, given the probability that a sentence makes a proposition true, or False."""

    def follow(story, slot, verdicts, keys=("value", "since")):
        def scripted_verdicts(_stream, state, story, propositions):
            given = [verdicts.get((len(story) - 1, proposition), 0.0) for proposition in propositions]
            rows = [[1.0, 0, 0] if each is False else [0, 1 - each, each] for each in given]
            return torch.tensor(rows).view(-1, 3).clamp(min=1e-9).log(), state

        monkeypatch.setattr(EntailmentStream, "verdicts", scripted_verdicts)
        return [tuple(value[key] for key in keys) for [value] in track({"story": story, "slots": [slot]})["slots"]]

    return follow


@pytest.mark.parametrize(
    ("slot", "text", "values"),
    [
        ("The date of it is ___", "On the 3rd of June at 9 am, or next Monday.", ["the 3rd of June", "next Monday"]),
        ("The time is ___", "At half past 4 in the morning, not 17:30.", ["half past 4 in the morning", "17:30"]),
        ("The number of guests is ___", "Twenty-two came, and paid $1,200.50.", ["Twenty-two", "$1,200.50"]),
        ("The city is ___", "Then Dr. Ólafur flew to Porto, Portugal on Friday.", ["Dr. Ólafur", "Porto, Portugal"]),
        ("The address is ___", "Go to 12 Rue de la Paix.", ["12 Rue de la Paix", "12"]),
        ("The title is ___", 'Play "far from here".', ["far from here", "far"]),
        ("The account type is ___", "Use my savings account.", ["savings"]),
        ("The job runs on ___", "The job moved to host-04.", ["host-04"]),
        ("The dose is ___", "It rose to 750 mg.", ["750", "750 mg", "mg"]),
        ("The tracking number is ___", "Sent as ZX4410 on Apr 2.", ["ZX4410"]),
        ("The status of the job is ___", "state=RUNNING", ["RUNNING", "state"]),
        ("The place is ___", "He lay in Dvorak's barn.", ["Dvorak", "Dvorak's barn", "barn"]),
        ("The ticket is ___", "The ticket is closed.", ["closed"]),
        ("The key is in ___", "Thanks, that sounds good!", []),
    ],
)  # fmt: skip
def test_candidates_are_the_texts_own_words_of_the_kind_that_the_slot_takes(slot, text, values):
    assert candidates_for(slot, find_candidates(text)) == values


def test_a_value_is_set_kept_changed_and_withdrawn(scripted):
    story = ["It is in a shed.", "It rained.", "It is in the van.", "It is gone."]
    verdicts = {
        (0, "The key is in a shed"): True,
        (2, "The key is in a shed"): False,
        (2, "The key is in the van"): True,
        (3, "The key is in the van"): False,
    }
    assert scripted(story, SLOTS[0], verdicts) == [("a shed", 0), ("a shed", 0), ("the van", 2), (None, 3)]


def test_a_value_that_was_offered_can_be_accepted_later(scripted):
    story = ["Clerk: There is Hotel Rex.", "Guest: Why?", "Clerk: It is so.", "Guest: Fine."]
    values = scripted(story, "The name is ___", {(0, "The name is Hotel Rex"): 0.2, (3, "The name is Hotel Rex"): True})
    assert values == [(None, None)] * 3 + [("Hotel Rex", 3)]


def test_a_new_value_replaces_a_surer_one_and_rivals_share_the_score(scripted):
    story = ["It is in a shed.", "It is in the van or the barn.", "There is a box.", "It rained."]
    values = {(0, "a shed"): 0.99, (1, "the van"): 0.8, (1, "the barn"): 0.75, (2, "a box"): 0.2}
    verdicts = {(index, f"The key is in {value}"): probability for (index, value), probability in values.items()}
    expected = [("a shed", pytest.approx(0.99)), *[("the van", pytest.approx(4 / (1 + 4 + 3)))] * 3]
    assert scripted(story, SLOTS[0], verdicts, keys=("value", "score")) == expected


def test_a_number_is_judged_with_its_unit_and_is_the_same_with_another(scripted):
    story = ["Book 4 seats for 2 days.", "That is for 4 people."]
    verdicts = {(0, "The number of guests is 4 seats"): 0.8, (1, "The number of guests is 4 people"): 0.9}
    assert scripted(story, "The number of guests is ___", verdicts) == [("4", 0), ("4", 0)]


def test_a_value_is_judged_with_its_speakers_name_and_given_in_their_own_words(scripted):
    story = ["<ana> I put it in my bag"]
    assert scripted(story, SLOTS[0], {(0, "The key is in Ana's bag"): True}) == [("my bag", 0)]
    assert scripted(story, SLOTS[1], {(0, "Ana has the key"): True}) == [("ana", 0)]


def test_values_depend_on_no_later_sentence_other_slot_or_proposition(track):
    expected = track({"story": STORY, "slots": SLOTS})["slots"]
    values = {value["value"] for row in expected for value in row} - {None}
    assert values and all(value in " ".join(STORY) for value in values)
    tiny.assert_same(track({"story": STORY[:3], "slots": SLOTS})["slots"], expected[:3])
    beside = track({"story": STORY, "slots": SLOTS[1:], "propositions": ["Ana has the key"]})
    tiny.assert_same(beside["slots"], [row[1:] for row in expected])
    assert "slots" not in track({"story": STORY, "propositions": ["Ana has the key"]})
    tiny.assert_same(next(track(build_dataset("breakpoint", [{"story": STORY, "slots": SLOTS}])))["slots"], expected)


@pytest.mark.parametrize("num_read", [0, 2])
def test_a_tracker_gives_the_one_call_values_whatever_happens_on_the_way(num_read, track, tmp_path):
    expected = track({"story": STORY, "slots": SLOTS})["slots"]
    tracker = track.start(slots=SLOTS[:1])
    for sentence in STORY[:num_read]:
        tracker.add(sentence)
    tracker.save(tmp_path / "tracker")
    restored = track.restore(tmp_path / "tracker")
    assert restored.values == tracker.values
    tiny.assert_same(restored.add_slots(SLOTS[1:]), [row[1:] for row in expected[:num_read]])
    with pytest.raises(InputError, match="has"):
        restored.add("Ana: in the barn\nOmar: " + "the key " * 400)
    for sentence, row in zip(STORY[num_read:], expected[num_read:], strict=True):
        restored.add(sentence)
        tiny.assert_same(restored.values, row)


def test_another_model_reads_the_slots_again(track, tmp_path):
    tracker = track.start(["Ana has the key"], slots=SLOTS)
    tracker.add("\n".join(STORY))
    tracker.save(tmp_path / "tracker")
    track.model.config.slot_calibration = (0.5, 1.0, 0.0)
    expected = track({"story": tracker.sentences, "slots": SLOTS})["slots"][-1]
    assert expected != tracker.values
    tiny.assert_same(track.restore(tmp_path / "tracker").values, expected)


def test_the_page_shows_each_value_as_text(track):
    example = {"story": ['Ana wrote "<b>barn</b>".', *STORY], "slots": ["The <i>key</i> is in ___"]}
    html = explain(track, example).html
    assert "The &lt;i&gt;key&lt;/i&gt; is in ___" in html and "<b>barn" not in html
    assert html.count('class="interval value"') >= 1


@pytest.mark.parametrize("slot", ["The key is here", "___ is in ___", "___", "Where is ___?"])
def test_a_slot_is_a_statement_with_one_gap(slot, track):
    with pytest.raises(InputError, match=r"'slots\[1\]' must be a statement with one gap"):
        track({"story": STORY, "slots": [SLOTS[0], slot]})


def test_slots_count_towards_the_limits_and_need_the_entailment_head(track, backbone):
    with pytest.raises(InputError, match="slot 0 has"):
        track.start(slots=["the key " * 400 + "___"])
    track.model.config.max_propositions = 2
    with pytest.raises(InputError, match="max_propositions"):
        track.start(["Ana left"], slots=SLOTS)
    model, processor = belief_readers.reader("memory", backbone)
    with pytest.raises(InputError, match="slots need the entailment head"):
        pipeline("belief-tracking", model=model, processor=processor)({"story": STORY, "slots": SLOTS})


def test_a_checkpoint_follows_slots_where_edgewise_is_not_installed(track, entailment_checkpoint, tmp_path):
    example = {"story": STORY, "slots": SLOTS, "propositions": ["Ana has no key"]}
    code = f"""
import json
from transformers import pipeline
print(json.dumps(pipeline(model={entailment_checkpoint!r}, trust_remote_code=True)({example!r})))
"""
    tiny.assert_same(json.loads(stranger.run_python(code, tmp_path)), track(example))

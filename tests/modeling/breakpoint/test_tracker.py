"""A tracker gives what one call on the whole story gives, whatever happens to it on the way."""

import copy
from pathlib import Path

import pytest
import tiny
import torch
from safetensors.torch import save_file
from transformers import pipeline

from edgewise.modeling import InputError
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, TRUE, UNKNOWN
from edgewise.modeling.common.backbones import CAUSAL_LAYER_PATHS

RELEASED = Path(__file__).parents[2] / "released/v1"
# With a sentence that has no content word, one that repeats a word, and names that come late.
STORY = [
    "It was so.",
    "Ana is above Omar.",
    "Ana took the key to the keys.",
    "Hugo is below Omar.",
    "He has a son.",
    "Ines is below Hugo and Ana.",
    "Omar is above Ana.",
]
PROPOSITIONS = ["Ana is above Omar", "Hugo is below Ana.", "Ines is above Zoe", "Omar is below Omar"]
BACKBONES = [*tiny.ENCODERS, "t5", *CAUSAL_LAYER_PATHS]
each_head = pytest.mark.parametrize("head", ["memory", "published", "paper", "relations"])


@pytest.fixture
def make_pipeline(backbone):
    def make(head="memory", kind="bert", **settings):
        settings = {"head": head, "relations": ["X is above Y", "X is below Y"], "window": 40, **settings}
        model, processor = tiny.reader("breakpoint", backbone(kind), **settings)
        with torch.no_grad():  # As it starts, a head says much the same of everything.
            for weight in model.head.parameters():
                weight.mul_(2.5)
                if head == "published":  # Most of its layers start at zero, and its logits far from it.
                    weight.normal_(std=0.5)
        return pipeline("belief-tracking", model=model, processor=processor, evidence=True)

    return make


def in_one_call(track, story=STORY, propositions=PROPOSITIONS):
    return track({"story": story, "propositions": propositions})["beliefs"]


def add_all(tracker, sentences):
    return [tracker.add(sentence) for sentence in sentences]


def count_encoded_tokens(track):
    """A list that gains the number of tokens in each pass of the backbone."""
    counts = []
    track.model.encoder.stack.register_forward_hook(lambda _, __, output: counts.append(output[0][..., 0].numel()))
    return counts


@pytest.mark.parametrize("kind", BACKBONES)
def test_every_backbone_streams(kind, make_pipeline):
    track = make_pipeline(kind=kind)
    assert 1 < track({"story": STORY, "propositions": []})["windows"] < len(STORY) - 2
    tiny.assert_same(add_all(track.start(PROPOSITIONS), STORY), in_one_call(track))


@pytest.mark.parametrize("kind", [kind for kind in BACKBONES if kind != "deberta-v2"])
def test_sentence_positions_stream(kind, make_pipeline):
    track = make_pipeline("published", kind, sentence_positions=True)
    tiny.assert_same(add_all(track.start(PROPOSITIONS), STORY), in_one_call(track))


@each_head
@pytest.mark.parametrize("settings", [{}, {"multi_pass": True}, {"belief_layers": 1}], ids=str)
def test_propositions_added_or_a_tracker_restored_at_any_point_change_nothing(head, settings, make_pipeline, tmp_path):
    track = make_pipeline(head, **settings)
    expected = in_one_call(track)

    for num_read in (0, 1, 4):
        tracker = track.start(PROPOSITIONS[:1])
        tiny.assert_same(add_all(tracker, STORY[:num_read]), [row[:1] for row in expected[:num_read]])
        tiny.assert_same(tracker.add_propositions(PROPOSITIONS[1:3]), [row[1:3] for row in expected[:num_read]])
        tracker.save(tmp_path / "tracker")

        restored = track.restore(tmp_path / "tracker")
        assert (restored.sentences, restored.propositions) == (STORY[:num_read], PROPOSITIONS[:3])
        assert restored.beliefs == tracker.beliefs
        tiny.assert_same(restored.add_propositions(PROPOSITIONS[3:]), [row[3:] for row in expected[:num_read]])
        tiny.assert_same(add_all(restored, STORY[num_read:]), expected[num_read:])


def test_since_is_carried_from_sentence_to_sentence_and_through_a_file(make_pipeline, tmp_path):
    track = make_pipeline()
    labels = iter([UNKNOWN, TRUE, TRUE, FALSE])
    track.model.head.classifier.register_forward_hook(lambda _, __, logits: logits + 100 * torch.eye(3)[next(labels)])
    tracker = track.start(PROPOSITIONS[:1])
    assert tracker.beliefs[0]["label"] == "unknown"
    rows = add_all(tracker, STORY[:2])
    tracker.save(tmp_path / "tracker")
    rows += add_all(track.restore(tmp_path / "tracker"), STORY[2:4])
    assert [(row[0]["label"], row[0]["since"]) for row in rows] == [
        ("unknown", None),
        ("true", 1),
        ("true", 1),
        ("false", 3),
    ]


@each_head
def test_a_story_can_be_read_before_there_is_any_proposition(head, make_pipeline, tmp_path):
    track = make_pipeline(head)
    tracker = track.start()
    assert add_all(tracker, STORY) == [[]] * len(STORY)
    tracker.save(tmp_path / "tracker")
    tiny.assert_same(track.restore(tmp_path / "tracker").add_propositions(PROPOSITIONS), in_one_call(track))


@pytest.mark.parametrize("folder", sorted(RELEASED.glob("breakpoint*")), ids=lambda folder: folder.name)
def test_released_checkpoints_stream_unless_they_look_ahead(folder):
    track = pipeline("belief-tracking", model=str(folder / "checkpoint"))
    config = track.model.config
    if config.sees_later_sentences:
        with pytest.raises(InputError, match="lookahead"):
            track.start(PROPOSITIONS)
        return
    config.window = max(config.window, 32)
    propositions = [wording.replace("X", "Ana").replace("Y", "Omar") for wording in config.relations] or PROPOSITIONS
    tiny.assert_same(add_all(track.start(propositions), STORY), in_one_call(track, STORY, propositions))


@pytest.mark.parametrize(
    ("head", "kind"), [("memory", "roberta"), ("paper", "t5"), ("published", "gpt2"), ("published", "llama")]
)
def test_each_token_is_encoded_once(head, kind, make_pipeline):
    track = make_pipeline(head, kind)
    counts = count_encoded_tokens(track)
    tracker = track.start()
    add_all(tracker, STORY * 3)
    windows = track.processor({"story": STORY * 3, "propositions": []})["stories"]
    assert sum(counts) == (windows["segment_ids"] >= 0).sum()

    counts.clear()
    tracker.add_propositions(PROPOSITIONS[:1])
    assert len(counts) == 1


@each_head
def test_a_refused_call_leaves_the_tracker_as_it_was(head, make_pipeline):
    track = make_pipeline(head, max_names=4, max_propositions=5)
    tracker = track.start(PROPOSITIONS)
    rows = add_all(tracker, STORY[:3])
    bad_sentences = {"Zoe went " * 40: "sentence 3 has", " ": "is empty", None: "must be text", "\ud800": "surrogate"}
    if head == "relations":
        bad_sentences["Tom met Max and Lena."] = "max_names"
    for sentence, message in bad_sentences.items():
        with pytest.raises(InputError, match=message):
            tracker.add(sentence)
    for propositions, message in [("Ana", "must be a list"), (PROPOSITIONS, "max_propositions"), (["a " * 50], "has")]:
        with pytest.raises(InputError, match=message):
            tracker.add_propositions(propositions)

    assert (tracker.sentences, tracker.propositions) == (STORY[:3], PROPOSITIONS)
    tiny.assert_same(rows + add_all(tracker, STORY[3:]), in_one_call(track))


@pytest.mark.parametrize("part", ["encoder.backbone.encoder.layer.1", "head.classifier"])
def test_an_interrupted_sentence_can_be_given_again(part, make_pipeline):
    def interrupt(*_):
        raise KeyboardInterrupt

    track = make_pipeline(window=512)
    tracker = track.start(PROPOSITIONS)
    rows = add_all(tracker, STORY[:2])
    with track.model.get_submodule(part).register_forward_hook(interrupt), pytest.raises(KeyboardInterrupt):
        tracker.add(STORY[2])
    tiny.assert_same(rows + add_all(tracker, STORY[2:]), in_one_call(track))


def test_trackers_share_a_model_that_may_be_in_training_mode(make_pipeline):
    track = make_pipeline()
    track.model.train()
    forward, backward = track.start(PROPOSITIONS), track.start(PROPOSITIONS)
    rows = [(forward.add(one), backward.add(other)) for one, other in zip(STORY, STORY[::-1], strict=True)]
    assert track.model.training
    tiny.assert_same([row for row, _ in rows], in_one_call(track))
    tiny.assert_same([row for _, row in rows], in_one_call(track, STORY[::-1]))

    torch.nn.init.zeros_(track.model.encoder.breakpoint.weight)
    with pytest.raises(InputError, match="weights have changed"):
        forward.add(STORY[0])


def test_a_model_that_looks_ahead_says_why_it_cannot(make_pipeline):
    with pytest.raises(InputError, match=r"lookahead=True.*depends on the sentences that follow"):
        make_pipeline(lookahead=True).start(PROPOSITIONS)


def test_another_model_reads_a_saved_story_again(make_pipeline, tmp_path, caplog):
    track = make_pipeline(max_sentences=2)
    tracker = track.start(PROPOSITIONS)
    add_all(tracker, STORY[:2])
    with pytest.raises(InputError, match="raise the config's max_sentences"):
        tracker.add(STORY[2])
    tracker.save(tmp_path / "new/tracker")

    track.save_pretrained(tmp_path / "model")
    reloaded = pipeline("belief-tracking", model=str(tmp_path / "model"), evidence=True)
    reloaded.model.config.max_sentences = 100
    tiny.assert_same(add_all(reloaded.restore(tmp_path / "new/tracker"), STORY[2:]), in_one_call(reloaded)[2:])

    assert "another model" not in caplog.text

    for other, cause in [
        (make_pipeline(window=30), "window=40, where this one has 30"),
        (make_pipeline(), "other weights"),
    ]:
        restored = other.restore(tmp_path / "new/tracker")
        assert f"another model, which had {cause}" in caplog.text
        tiny.assert_same([restored.beliefs, *add_all(restored, STORY[2:])], in_one_call(other)[1:])


def test_a_tracker_goes_on_in_another_precision(make_pipeline, tmp_path, caplog):
    track = make_pipeline()
    track.start(PROPOSITIONS).save(tmp_path / "float")
    track.model.to_int8()
    tracker = track.start(PROPOSITIONS)
    row = tracker.add(STORY[0])
    tracker.save(tmp_path / "int8")
    assert track.restore(tmp_path / "int8").beliefs == row
    assert track.restore(tmp_path / "float").propositions == PROPOSITIONS
    assert "another model" not in caplog.text


def test_a_copy_that_would_share_the_story_is_refused(make_pipeline):
    with pytest.raises(TypeError, match="`save` it"):
        copy.copy(make_pipeline().start(PROPOSITIONS))


def test_a_file_that_is_no_whole_tracker_is_refused(make_pipeline, tmp_path):
    track = make_pipeline()
    tracker = track.start(PROPOSITIONS)
    add_all(tracker, STORY[:2])
    tracker.save(tmp_path / "whole")
    data = (tmp_path / "whole").read_bytes()
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(data[:-10])
    (tmp_path / "edited").write_bytes(data.replace(b"Omar", b"Ravi"))
    save_file({"weight": torch.ones(1)}, tmp_path / "weights")

    messages = {"empty": "not a saved", "cut": "damaged", "edited": "damaged", "weights": "not a saved", "none": "no "}
    for name, message in messages.items():
        with pytest.raises(InputError, match=message):
            track.restore(tmp_path / name)
    with pytest.raises(InputError, match="is a folder"):
        tracker.save(tmp_path)


def test_a_call_checks_its_example_once(make_pipeline, monkeypatch):
    track = make_pipeline()
    monkeypatch.delattr("edgewise.modeling.breakpoint.processing_breakpoint.add_structure")
    assert len(in_one_call(track)) == len(STORY)

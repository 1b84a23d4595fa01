"""A belief reader under PEFT's LoRA, and the refitting of its scores after it was tuned."""

import copy
import random

import belief_readers
import pytest
import tiny
import torch
from peft import LoraConfig, get_peft_model
from transformers import pipeline

from edgewise.modeling import InputError
from edgewise.modeling.common.lora import lora_config_for

EXAMPLE = belief_readers.story("entailment")
ALL_LABELS = {"train_propositions": None, "labels_per_sentence": None}
each_target = pytest.mark.parametrize("targets", ["ours", "all-linear"])


def with_lora(model, targets):
    return get_peft_model(model, lora_config_for(model) if targets == "ours" else LoraConfig(target_modules=targets))


def disturb_adapters(model):
    for name, weight in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight, std=0.3)


def held_out_stories(count):
    """Labels that the model cannot know: mostly false."""
    rng = random.Random(0)
    stories = []
    for _ in range(count):
        labels = [rng.choices(["false", "unknown", "true"], [6, 1, 2], k=4) for _ in range(4)]
        stories.append(
            {"story": rng.sample(EXAMPLE["story"], 4), "propositions": EXAMPLE["propositions"], "labels": labels}
        )
    return stories


@each_target
@pytest.mark.parametrize("separate_layers", [0, 1])
def test_the_entailment_head_trains_and_reads_through_unmerged_adapters(separate_layers, targets, backbone):
    model, processor = belief_readers.reader("entailment", backbone, separate_layers=separate_layers, **ALL_LABELS)
    plain = processor.predict(model, [EXAMPLE], evidence=True)
    tuned = with_lora(model, targets)
    disturb_adapters(tuned)
    tuned.train()(**processor(EXAMPLE)).loss.backward()
    for name, weight in tuned.named_parameters():
        if "lora_" in name and ".relevance." not in name:
            assert weight.grad.any(), name

    [result] = processor.predict(tuned.eval(), [EXAMPLE], evidence=True)
    assert result != plain[0]
    tracker = pipeline("belief-tracking", model=tuned, processor=processor).start(EXAMPLE["propositions"], True)
    tiny.assert_same([tracker.add(sentence) for sentence in EXAMPLE["story"]], result["beliefs"])
    merged = copy.deepcopy(tuned).merge_and_unload()
    tiny.assert_same(processor.predict(merged, [EXAMPLE], evidence=True), [result], tolerance=1e-3)


@pytest.mark.parametrize("name", ["entailment", "memory"])
def test_caches_and_trackers_notice_adapters(name, backbone, tmp_path, caplog):
    model, processor = belief_readers.reader(name, backbone)
    track = pipeline("belief-tracking", model=model, processor=processor, evidence=True)
    plain = track(EXAMPLE)
    started_before = track.start(EXAMPLE["propositions"])
    tuned = with_lora(model, "all-linear").eval()
    disturb_adapters(tuned)
    with pytest.raises(InputError, match="or its adapters"):
        started_before.add(EXAMPLE["story"][0])

    assert track(EXAMPLE) != plain
    tracker = track.start(EXAMPLE["propositions"])
    tracker.save(tmp_path / "tracker")
    with tuned.disable_adapter():
        tiny.assert_same(track(EXAMPLE), plain)
        with pytest.raises(InputError, match="or its adapters"):
            tracker.add(EXAMPLE["story"][0])
        track.restore(tmp_path / "tracker")
        assert "had other adapters" in caplog.text
    assert tracker.add(EXAMPLE["story"][0]) == track.restore(tmp_path / "tracker").add(EXAMPLE["story"][0])


@pytest.mark.parametrize("targets", [None, "ours", "all-linear"])
def test_calibrating_changes_only_the_scores_and_makes_them_likelier(targets, backbone):
    model, processor = belief_readers.reader("entailment", backbone, **ALL_LABELS)
    model = with_lora(model, targets) if targets else model
    stories = held_out_stories(12)
    loss, _ = processor.predict_with_loss(model.eval(), stories[6:])
    weights = copy.deepcopy(model.state_dict())

    assert processor.calibrate(model.train(), [*stories[:6], {"story": "It rained.", "propositions": ["It is wet"]}])
    assert model.training and all(weight.grad is None for weight in model.parameters())
    changed = [name for name, weight in model.named_parameters() if not weight.equal(weights[name])]
    assert changed and all(".calibration." in name and model.get_parameter(name).requires_grad for name in changed)
    assert processor.predict_with_loss(model.eval(), stories[6:])[0] < loss


def test_calibrating_opens_a_gate_that_skips_changes_and_never_closes_one(backbone):
    stories = held_out_stories(6)
    model, processor = belief_readers.reader("entailment", backbone, skip_threshold=0.999)
    processor.calibrate(model, stories)
    assert 0 < model.config.skip_threshold == model.head.skip_threshold < 0.999

    model, processor = belief_readers.reader("entailment", backbone, skip_threshold=0.001)
    processor.calibrate(model, stories)
    assert model.config.skip_threshold == model.head.skip_threshold == 0.001


@pytest.mark.parametrize(("name", "num_stories"), [("entailment", 0), ("entailment", 2), ("memory", 6)])
def test_too_few_labels_or_another_head_leave_the_model_alone(name, num_stories, backbone):
    model, processor = belief_readers.reader(name, backbone)
    weights = copy.deepcopy(model.state_dict())
    assert not processor.calibrate(model, held_out_stories(num_stories))
    torch.testing.assert_close(model.state_dict(), weights, atol=0, rtol=0)

"""The entailment head, on a tiny DeBERTa-v3 with random weights."""

import copy

import pytest
import tiny
import torch
from belief_readers import entailment_backbone
from transformers import pipeline

from edgewise.modeling import InputError
from edgewise.modeling.breakpoint.heads.entailment import encoder as entailment_encoder
from edgewise.modeling.breakpoint.heads.entailment import model as entailment_head
from edgewise.modeling.breakpoint.heads.entailment.model import BeliefUpdate, initial_beliefs
from edgewise.modeling.layers.int8 import has_x86_kernels

STORY = [
    "Ana went to the garden.",
    "She took the key.",
    "Omar went to the barn and then to the kitchen.",
    "It was so.",
    "Ana left the key there.",
    "Omar took it.",
]
PROPOSITIONS = ["Ana has the key", "Omar is in the kitchen.", "The key is in the garden", "Nobody went"]
LABELS = [["true", "false", "unknown", None]] * len(STORY)
each_setting = pytest.mark.parametrize("separate_layers", [0, 2])


@pytest.fixture
def make_pipeline(backbone):
    def make(**settings):
        settings = {"head": "entailment", "context_tokens": 12, "dropout": 0.0, **settings}
        model, processor = tiny.reader("breakpoint", entailment_backbone(backbone("deberta-v2")), **settings)
        return pipeline("belief-tracking", model=model, processor=processor, evidence=True)

    return make


def beliefs(track, story=STORY, propositions=PROPOSITIONS):
    return track({"story": story, "propositions": propositions})["beliefs"]


def read(track, story=STORY, propositions=PROPOSITIONS):
    inputs, encoder, head = track.processor.head_inputs(), track.model.encoder, track.model.head
    return head.read_story(encoder, inputs.sentence_ids(story), inputs.proposition_ids(propositions))


def skip_half(track):
    """Set the gate's threshold between two of its own probabilities, so that it skips half of the pairs."""
    probabilities = []
    track.model.head.skip_threshold = 1e-9
    with track.model.head.relevance.register_forward_hook(lambda _, __, logits: probabilities.append(logits.sigmoid())):
        read(track)
    track.model.head.skip_threshold = float(probabilities[0].quantile(0.5))


def test_a_first_sentence_is_read_exactly_as_the_backbone_judges_the_pair(make_pipeline):
    track = make_pipeline()
    inputs = track.processor.head_inputs()
    [sentence] = inputs.sentence_ids([STORY[2]])
    verdicts = read(track, [STORY[2]]).entailment_logits[0]
    for proposition, verdict in zip(inputs.proposition_ids(PROPOSITIONS), verdicts, strict=True):
        pair = torch.cat([sentence, proposition[1:]])[None]
        entailment, contradiction, neutral = track.model.encoder.backbone(pair).logits[0]
        torch.testing.assert_close(verdict, torch.stack([contradiction, neutral, entailment]), atol=1e-4, rtol=0)


@each_setting
def test_a_verdict_depends_on_earlier_sentences_and_on_nothing_else(separate_layers, make_pipeline):
    track = make_pipeline(separate_layers=separate_layers)
    expected = beliefs(track)
    tiny.assert_same(beliefs(track, STORY[:3]), expected[:3])
    tiny.assert_same(beliefs(track, propositions=PROPOSITIONS[2:]), [row[2:] for row in expected])
    batch = [{"story": STORY[::-1] * 2, "propositions": ["Ana"]}, {"story": STORY, "propositions": PROPOSITIONS}]
    tiny.assert_same(track(batch, batch_size=2)[1]["beliefs"], expected)

    after_omar = read(track, ["Omar went to the barn.", STORY[1]]).entailment_logits[1]
    assert (after_omar - read(track).entailment_logits[1]).abs().max() > 0.01


@each_setting
@pytest.mark.parametrize("tokens", [1, 40])
def test_the_size_of_a_pass_changes_nothing(separate_layers, tokens, make_pipeline, monkeypatch):
    track = make_pipeline(separate_layers=separate_layers)
    skip_half(track)
    expected = beliefs(track)
    monkeypatch.setattr(entailment_head, "PASS_TOKENS", tokens)
    monkeypatch.setattr(entailment_head, "GATE_PAIRS", 3)
    monkeypatch.setattr(entailment_encoder, "BLOCK_TOKENS", tokens)
    tiny.assert_same(beliefs(track), expected)


@each_setting
def test_a_tracker_gives_the_one_call_result_from_a_state_of_bounded_size(separate_layers, make_pipeline, tmp_path):
    track = make_pipeline(separate_layers=separate_layers)
    skip_half(track)
    expected = beliefs(track)
    for num_read in (0, 3):
        tracker = track.start()
        assert [tracker.add(sentence) for sentence in STORY[:num_read]] == [[]] * num_read
        tiny.assert_same(tracker.add_propositions(PROPOSITIONS[:1]), [row[:1] for row in expected[:num_read]])
        tracker.save(tmp_path / "tracker")
        tracker = track.restore(tmp_path / "tracker")
        tracker.add_propositions(PROPOSITIONS[1:])
        with pytest.raises(InputError, match=f"sentence {num_read} has"):
            tracker.add("Ana went " * 400)
        tiny.assert_same([tracker.add(sentence) for sentence in STORY[num_read:]], expected[num_read:])
    assert read(track, STORY * 5).state.memory.shape == (3, 4, 12, 16)


def test_a_skipped_sentence_leaves_the_belief_exactly_as_it_was(make_pipeline):
    track = make_pipeline()
    skip_half(track)
    reading = read(track)
    assert reading.is_read.sum() == len(STORY) * len(PROPOSITIONS) // 2
    is_unchanged = (reading.logits[1:] == reading.logits[:-1]).all(-1)
    assert is_unchanged.equal(~reading.is_read[1:])

    track.model.head.skip_threshold = 1.0
    assert {belief["label"] for row in beliefs(track) for belief in row} == {"unknown"}


def test_beliefs_persist_and_flip_and_small_doubts_never_add_up():
    idle, true, false = [0.08, 0.91, 0.01], [0.0, 0.1, 0.9], [0.9, 0.1, 0.0]
    verdicts = torch.tensor([idle, true, *[idle] * 200, false]).clamp(min=1e-6).log()[:, None]
    is_read = torch.ones(verdicts.shape[:2], dtype=torch.bool)
    update = BeliefUpdate(change_threshold=0.1)
    logits = update.calibrated_logits(update.follow(initial_beliefs(1, "cpu"), verdicts, is_read))
    assert logits.argmax(-1).flatten().tolist() == [1, *[2] * 201, 0]
    assert logits[201].equal(logits[1])


def test_an_untrained_head_corrects_nothing(make_pipeline):
    assert not any(weight.any() for weight in make_pipeline().model.head.update.parameters())


def test_a_full_stop_makes_no_difference(make_pipeline):
    [[bare, stopped, only_a_stop]] = beliefs(make_pipeline(), STORY[:1], ["Ana went", "Ana went. ", "."])
    tiny.assert_same(stopped["probabilities"], bare["probabilities"])
    assert (stopped["proposition"], only_a_stop["proposition"]) == ("Ana went. ", ".")


@each_setting
def test_it_learns_and_checkpointing_gives_the_same_gradient(separate_layers, make_pipeline):
    track = make_pipeline(separate_layers=separate_layers, skip_threshold=1.0)
    model = track.model.train()
    batch = track.processor([{"story": STORY, "propositions": PROPOSITIONS, "labels": LABELS}])
    checkpointed = copy.deepcopy(model)
    checkpointed.gradient_checkpointing_enable()
    for each in (model, checkpointed):
        each(**batch).loss.backward()
    for (name, weight), other in zip(model.named_parameters(), checkpointed.parameters(), strict=True):
        assert (weight.grad is None) == name.startswith("head.relevance."), name
        torch.testing.assert_close(other.grad, weight.grad)

    model.head.skip_threshold = 0.0
    tiny.fit(model, [batch] * 25, 3e-3)
    assert [belief["label"] for belief in beliefs(track)[-1][:3]] == ["true", "false", "unknown"]


def test_training_can_draw_some_of_the_propositions(make_pipeline):
    track = make_pipeline(train_propositions=2)
    batch = track.processor([{"story": STORY, "propositions": PROPOSITIONS[:count]} for count in (1, 4)])
    assert track.model.train()(**batch).logits[:, 0].any(-1).sum(-1).tolist() == [1, 2]
    assert track.model.eval()(**batch).logits[:, 0].any(-1).sum(-1).tolist() == [1, 4]


def test_it_is_saved_and_gives_hidden_states_and_runs_in_bfloat16(make_pipeline, tmp_path):
    track = make_pipeline(separate_layers=1)
    torch.nn.init.normal_(track.model.head.update.calibration.weight)
    track.save_pretrained(tmp_path)
    tiny.assert_same(beliefs(pipeline("belief-tracking", model=str(tmp_path), evidence=True)), beliefs(track))

    batch = track.processor({"story": STORY, "propositions": PROPOSITIONS})
    outputs = track.model(**batch, output_hidden_states=True)
    assert [states.shape for states in outputs.hidden_states] == [(1, 6, 4, 32)] * 3
    with pytest.raises(InputError, match="no attention weights"):
        track.model(**batch, output_attentions=True)

    with torch.autocast("cpu", torch.bfloat16):
        autocast_logits = track.model(**batch).logits
    for logits in (autocast_logits, track.model.bfloat16()(**batch).logits):
        assert (logits.softmax(-1) - outputs.logits.softmax(-1)).abs().mean() < 0.05


@pytest.mark.skipif(not has_x86_kernels(), reason="int8 needs an x86 processor")
def test_an_int8_model_rounds_nothing_while_it_has_gradients(make_pipeline):
    track = make_pipeline()
    exact = read(track).entailment_logits
    track.model.to_int8()
    assert read(track).entailment_logits.equal(exact)
    with torch.no_grad():
        assert 0 < (read(track).entailment_logits.softmax(-1) - exact.softmax(-1)).abs().mean() < 0.02


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"lookahead": True}, "does not take lookahead"),
        ({"separate_layers": 3}, "from 0 to 2"),
        ({"change_threshold": 1.0}, "less than 1"),
    ],
)
def test_settings_that_it_cannot_use_are_refused(settings, message, make_pipeline):
    with pytest.raises(InputError, match=message):
        make_pipeline(**settings)


@pytest.mark.parametrize(("kind", "message"), [("bert", "use one of deberta-v2"), ("deberta-v2", "DeBERTa-v3")])
def test_other_backbones_are_refused(kind, message, backbone):
    with pytest.raises(InputError, match=message):
        tiny.reader("breakpoint", backbone(kind), head="entailment")

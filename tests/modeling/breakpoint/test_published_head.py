"""The published head, the authors' way of drawing labels, and T5's losses."""

import json
import math
import shutil

import belief_readers
import numpy as np
import pytest
import tiny
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSeq2SeqLM

from edgewise.modeling import BreakpointConfig, BreakpointForPropositionCls, InputError, lora_config_for
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, NO_LABEL, TRUE, UNKNOWN
from edgewise.modeling.breakpoint.pipeline_breakpoint import BeliefTrackingPipeline
from edgewise.modeling.breakpoint.sampling import draw_labels
from edgewise.modeling.layers.int8 import has_x86_kernels

EXAMPLE = belief_readers.story("published")


def marker_states(model, processor, texts):
    """The bare backbone's state at the marker after each text, when it reads them as one sequence."""
    tokenizer = processor.tokenizer
    table = model.encoder.backbone.get_input_embeddings().weight
    embeddings = [table[tokenizer.cls_token_id]]
    markers = []
    for text in texts:
        embeddings += [table[token] for token in processor._text.sentence(text).ids[:-1]]
        markers.append(len(embeddings))
        embeddings.append(model.encoder.breakpoint.weight[0])
    embeddings.append(table[tokenizer.sep_token_id])
    return model.encoder.backbone(inputs_embeds=torch.stack(embeddings)[None]).last_hidden_state[0, markers]


def layer_norm(vector, layer):
    centred = vector - vector.mean()
    return layer.weight * centred / (centred.square().mean() + layer.eps).sqrt() + layer.bias


def transcribed_logits(head, breakpoint_states, proposition_states):
    """The equations, one vector at a time."""
    size = breakpoint_states.shape[1]
    query_matrix, key_matrix, value_matrix = head.attend.weight.split(size)
    first_layer, _, second_layer = head.feed_forward

    def project(state):
        projected = head.projection.weight @ state
        return projected / projected.square().sum().sqrt()

    breakpoints = [project(state) for state in breakpoint_states]
    logits = torch.zeros(len(breakpoints), len(proposition_states), 3, dtype=torch.float64)
    for step, current in enumerate(breakpoints):
        so_far = breakpoints[: step + 1]
        weights = [((query_matrix @ current) @ (key_matrix @ earlier) / math.sqrt(size)).exp() for earlier in so_far]
        context = sum(weight * (value_matrix @ earlier) for weight, earlier in zip(weights, so_far, strict=True))
        attended = layer_norm(current + context / sum(weights), head.attention_norm)
        hidden = (first_layer.weight @ attended + first_layer.bias).clamp(min=0)
        situation = layer_norm(attended + second_layer.weight @ hidden + second_layer.bias, head.output_norm)
        for column, state in enumerate(proposition_states):
            for label in range(3):
                form = situation @ head.bilinear.weight[label] @ project(state)
                logits[step, column, label] = form + head.bilinear.bias[label]
    return logits


def test_logits_and_loss_equal_a_transcription_of_the_equations(backbone):
    model, processor = belief_readers.reader("published", backbone, lookahead=True, answer_loss_weight=0)
    model.double()
    for weight in model.head.parameters():
        torch.nn.init.normal_(weight)
    breakpoint_states = marker_states(model, processor, EXAMPLE["story"])
    proposition_states = [marker_states(model, processor, [text])[0] for text in EXAMPLE["propositions"]]
    expected = transcribed_logits(model.head, breakpoint_states, proposition_states)

    outputs = model(**processor(EXAMPLE))
    torch.testing.assert_close(outputs.logits[0], expected.float())
    losses = []
    for step, row in enumerate(EXAMPLE["labels"]):
        for column, label in enumerate(row):
            if label is not None:
                probabilities = expected[step, column].exp() / expected[step, column].exp().sum()
                losses.append(-probabilities[["false", "unknown", "true"].index(label)].log().item())
    assert outputs.loss.item() == pytest.approx(sum(losses) / len(losses), rel=1e-5)


def test_the_head_starts_as_a_cosine_and_a_loaded_one_is_not_started_again(backbone, tmp_path):
    model, processor = belief_readers.reader("published", backbone)
    logits = model(**processor({"story": ["Ana went"], "propositions": ["Ana went", "the key"]})).logits[0, 0]
    assert logits[0].tolist() == pytest.approx([0, 0, 7.5], abs=0.05)
    assert logits[1, TRUE] < logits[0, TRUE]

    for weight in model.head.parameters():
        torch.nn.init.normal_(weight)
    model.save_pretrained(tmp_path)
    loaded = BreakpointForPropositionCls.from_pretrained(tmp_path).head.state_dict()
    torch.testing.assert_close(loaded, model.head.state_dict())


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
def test_sentence_positions_equal_the_bare_backbone_with_those_positions_and_that_bias(attention, backbone, tmp_path):
    model, processor = belief_readers.reader("published", backbone, sentence_positions=True)
    model.save_pretrained(tmp_path)
    encoder = BreakpointForPropositionCls.from_pretrained(tmp_path, attn_implementation=attention).encoder
    windows = processor([EXAMPLE, belief_readers.story("published", 1)])["stories"]

    lengths = [len(processor._text.sentence(text).ids) for text in EXAMPLE["story"]]
    positions = torch.tensor([0, *(place for length in lengths for place in range(1, length + 1))])
    sentences = torch.arange(5).repeat_interleave(torch.tensor([1, *lengths]))
    distances = sentences[:, None] - sentences
    bias = (-torch.tensor([2, 1, 0.5, 0.25])[:, None, None] * distances).masked_fill(distances < 0, -math.inf)
    embeddings = encoder.embed(windows["input_ids"][:1, : len(positions)])
    states = encoder.backbone(inputs_embeds=embeddings, position_ids=positions[None], attention_mask=bias[None])[0]
    markers = torch.tensor(lengths).cumsum(0)[[0, 1, 2, 3, 0]]
    torch.testing.assert_close(encoder(**windows).breakpoints, states[0, markers])


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_a_causal_backbone_reads_a_story_as_the_bare_language_model_does(kind, attention, backbone, tmp_path):
    model, processor = tiny.reader("breakpoint", backbone(kind), head="published")
    model.save_pretrained(tmp_path)
    encoder = BreakpointForPropositionCls.from_pretrained(tmp_path, attn_implementation=attention).encoder
    windows = processor([EXAMPLE, belief_readers.story("published", 1)])["stories"]
    expected = marker_states(model, processor, EXAMPLE["story"])
    torch.testing.assert_close(encoder(**windows).breakpoints, expected[[0, 1, 2, 3, 0]])


@torch.no_grad()
def test_gpt2s_transposed_layers_take_adapters_and_int8(backbone):
    model, processor = belief_readers.reader("published-causal", backbone)
    assert len(lora_config_for(model).target_modules) == 4 * tiny.NUM_LAYERS
    if has_x86_kernels():
        expected = model(**processor(EXAMPLE)).logits
        assert 0 < (model.to_int8()(**processor(EXAMPLE)).logits - expected).abs().max() < 0.2


@pytest.mark.parametrize(("kind", "setting"), [("deberta-v2", "sentence_positions"), ("gpt2", "lookahead")])
def test_a_backbone_refuses_a_way_of_reading_that_it_lacks(kind, setting, backbone):
    with pytest.raises(InputError, match=f"leave {setting} unset"):
        tiny.reader("breakpoint", backbone(kind), **{setting: True})


def test_training_tunes_the_encoder_and_can_spare_its_words(backbone):
    model, processor = belief_readers.reader("published", backbone, freeze_words=True, labels_per_sentence=2)
    model.train()(**processor(EXAMPLE)).loss.backward()
    idle = [name for name, weight in model.encoder.named_parameters() if weight.grad is None]
    assert idle == ["backbone.embeddings.word_embeddings.weight"]


def test_labels_that_have_just_become_true_are_drawn_first_and_the_others_evenly():
    labels = np.array([[[TRUE, FALSE, FALSE, UNKNOWN, NO_LABEL], [TRUE, TRUE, FALSE, UNKNOWN, NO_LABEL]]])
    labels = labels.repeat(600, axis=0)
    is_drawn = draw_labels(labels, np.ones((600, 5), bool), count=2)
    assert (is_drawn.sum(-1) == 2).all()
    np.testing.assert_allclose(is_drawn.mean(0), [[1, 1 / 3, 1 / 3, 1 / 3, 0], [1 / 3, 1, 1 / 3, 1 / 3, 0]], atol=0.07)
    assert draw_labels(labels, np.ones((600, 5), bool), count=9).sum() == (labels != NO_LABEL).sum()


@pytest.mark.parametrize("name", ["published", "memory", "relations", "entailment"])
def test_the_loss_takes_only_the_drawn_labels_and_only_in_training(name, backbone):
    model, processor = belief_readers.reader(name, backbone, labels_per_sentence=1, train_propositions=None)
    labels = [["true", "false", "false", "false"], ["true", "true", "false", "false"]]
    batch = processor(belief_readers.story(name, 2) | {"labels": labels})
    outputs = model(**batch)
    losses = -outputs.logits[0].log_softmax(-1).gather(-1, batch["labels"]["beliefs"][0, ..., None])[..., 0]
    assert outputs.loss.item() == pytest.approx(losses.mean().item(), rel=1e-4)
    assert model.train()(**batch).loss.item() == pytest.approx((losses[0, 0] + losses[1, 1]).item() / 2, rel=1e-3)


def test_only_the_propositions_of_drawn_labels_are_encoded(backbone):
    model, processor = belief_readers.reader("published", backbone, labels_per_sentence=1)
    num_rows = []
    model.encoder.stack.register_forward_hook(lambda _, __, output: num_rows.append(len(output[0])))
    model.train()(**processor(belief_readers.story("published", 1)))
    assert num_rows == [1, 1]


def test_regenerating_one_sentence_a_story_averages_to_regenerating_all(backbone):
    settings = {"proposition_loss_weight": 0, "constraint_loss_weight": 0, "generation_loss_weight": 1}
    model, processor = belief_readers.reader("published-t5", backbone, regenerated_sentences=1, **settings)
    batch = processor([belief_readers.story("published", num_sentences) for num_sentences in (2, 1)])
    with torch.no_grad():
        expected = model(**batch).loss.item()
        losses = {round(model.train()(**batch).loss.item(), 5) for _ in range(8)}
    assert len(losses) == 2 and sum(losses) / 2 == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
def test_the_answer_loss_is_t5s_own_whatever_the_padding(attention, backbone):
    settings = {"proposition_loss_weight": 0, "constraint_loss_weight": 0, "generation_loss_weight": 0}
    model, processor = belief_readers.reader("published-t5", backbone, **settings)
    model.set_attn_implementation(attention)
    questions = [{"question": "Where is the key?", "answer": "barn", "sentence": sentence} for sentence in (0, 3)]
    batch = processor(EXAMPLE | {"questions": questions})
    targets = batch["labels"]
    expected = model.encoder.backbone(targets["question_ids"], targets["question_mask"], labels=targets["answer_ids"])
    tiny.assert_same(model(**batch).loss.item(), expected.loss.item())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"labels_per_sentence": 0}, "labels_per_sentence must be positive"),
        ({"regenerated_sentences": -1}, "regenerated_sentences must be positive"),
        ({"head": "locations", "labels_per_sentence": 5}, "does not take labels_per_sentence"),
    ],
)
def test_samples_that_cannot_be_drawn_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        BreakpointConfig(**settings)


def test_a_t5_with_an_output_layer_of_its_own_keeps_it(backbone, tmp_path):
    folder = shutil.copytree(backbone("t5"), tmp_path / "flan")
    weights = load_file(folder / "model.safetensors")
    weights["lm_head.weight"] = torch.randn_like(weights["shared.weight"])
    save_file(weights, folder / "model.safetensors")
    settings = json.loads((folder / "config.json").read_text())
    del settings["scale_decoder_outputs"]
    (folder / "config.json").write_text(json.dumps(settings | {"tie_word_embeddings": False}))
    inputs = {"input_ids": torch.tensor([[5, 6, 7]]), "decoder_input_ids": torch.tensor([[0, 8]])}
    expected = AutoModelForSeq2SeqLM.from_pretrained(folder)(**inputs).logits

    model = BreakpointForPropositionCls.from_backbone(str(folder), head="published")
    model.save_pretrained(tmp_path / "saved")
    loaded = BreakpointForPropositionCls.from_pretrained(tmp_path / "saved")
    loaded.resize_token_embeddings(expected.shape[-1] + 2)
    for each in (model, loaded):
        torch.testing.assert_close(each.encoder.backbone(**inputs).logits[..., : expected.shape[-1]], expected)


def test_with_placeholders_only_the_order_of_the_names_counts(backbone):
    def example(first, second):
        story = [f"{second} took the key.", f"{first} is above {second}."]
        return {"story": story, "propositions": [f"{second} is below {first}", "The key fell"]}

    model, processor = belief_readers.reader("published", backbone, placeholders=["barn", "yard"])
    examples = [example("Ana", "Omar"), example("Hugo", "Zoe"), example("Zoe", "Hugo")]
    logits = model(**processor(examples)).logits
    torch.testing.assert_close(logits[0], logits[1])
    assert not torch.allclose(logits[0], logits[2], atol=1e-4)

    [result] = processor.predict(model, examples[:1])
    tracker = BeliefTrackingPipeline(model=model, processor=processor).start(examples[0]["propositions"])
    tiny.assert_same([tracker.add(sentence) for sentence in examples[0]["story"]], result["beliefs"])
    assert result["sentences"] == examples[0]["story"]
    with pytest.raises(InputError, match="3 capitalised names, and the config has 2 placeholders"):
        tracker.add_propositions(["Hugo has the key"])
    with pytest.raises(InputError, match="single words, each given once"):
        model.config.updated(placeholders=["barn", "Barn"])

import pytest
import tiny
import torch

from edgewise.data_builders import generate_belief_examples
from edgewise.modeling import BreakpointForPropositionCls, InputError
from edgewise.modeling.breakpoint.beliefs import belief_rows
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS
from edgewise.modeling.breakpoint.losses import constraint_loss

STORY = ["Ana went to the barn.", "Ana took the key.", "Omar went to the yard.", "Ana went to the attic."]
EXAMPLE = {"story": STORY, "propositions": ["Ana is in the barn", "the key is in the attic", "Omar has the key"]}
each_head = pytest.mark.parametrize("head", ["memory", "published"])


def logits(reader, *examples):
    model, processor = reader
    return model(**processor(list(examples))).logits


@each_head
@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("kind", [*tiny.ENCODERS, "t5"])
def test_in_strict_mode_later_sentences_change_no_earlier_belief(kind, attention, head, backbone):
    reader = tiny.reader("breakpoint", backbone(kind), head=head)
    if attention == "eager":
        reader[0].set_attn_implementation("eager")
    one, other = (
        logits(reader, EXAMPLE | {"story": story})[0] for story in (STORY, [*STORY[:2], "Omar took the key!"])
    )
    torch.testing.assert_close(one[:2], other[:2], atol=1e-5, rtol=0)
    assert not torch.allclose(one[2], other[2], atol=1e-4)


def test_with_lookahead_they_do(backbone):
    reader = tiny.reader("breakpoint", backbone(), lookahead=True)
    assert not torch.allclose(
        logits(reader, EXAMPLE)[0, :2], logits(reader, EXAMPLE | {"story": STORY[:2]})[0], atol=1e-4
    )


def test_belief_layers_stop_the_encoder_early(backbone):
    shallow, cut = (tiny.reader("breakpoint", backbone(), **{name: 1}) for name in ("belief_layers", "encoder_layers"))
    torch.testing.assert_close(*(model.encoder(**processor(EXAMPLE)["stories"]) for model, processor in (shallow, cut)))


def test_multi_pass_encodes_each_prefix_afresh(backbone):
    (model, processor), (_, whole) = (
        tiny.reader("breakpoint", backbone(), **{key: True}) for key in ("multi_pass", "lookahead")
    )
    together = model.encoder(**processor(EXAMPLE)["stories"]).breakpoints
    apart = [model.encoder(**whole(EXAMPLE | {"story": STORY[:n]})["stories"]).breakpoints[-1] for n in range(1, 5)]
    torch.testing.assert_close(together, torch.stack(apart), atol=1e-5, rtol=0)


@each_head
@pytest.mark.parametrize("kind", ["bert", "t5"])
def test_a_belief_does_not_depend_on_other_propositions_or_stories(kind, head, backbone):
    reader = tiny.reader("breakpoint", backbone(kind), head=head)
    crowded = logits(reader, *generate_belief_examples(2), EXAMPLE)[2, :4, 1]
    alone = logits(reader, EXAMPLE | {"propositions": EXAMPLE["propositions"][1:2]})[0, :, 0]
    torch.testing.assert_close(crowded, alone, atol=1e-5, rtol=0)


def test_a_proposition_is_encoded_once_and_the_cache_follows_the_weights(backbone):
    model, processor = tiny.reader("breakpoint", backbone())
    rows = []
    model.encoder.stack.register_forward_hook(lambda _, __, output: rows.append(len(output[0])))

    def encoded():
        rows.clear()
        return processor.predict(model, [EXAMPLE, EXAMPLE | {"story": STORY[1:]}]), sum(rows)

    first, second = encoded(), encoded()
    assert (first[1], second[1]) == (2 + 3, 2) and first[0] == second[0]
    with torch.no_grad():
        model.encoder.breakpoint.weight.normal_()
    assert encoded()[1] == 2 + 3


def test_sampled_propositions_get_the_logits_they_would_have_had(backbone):
    model, processor = tiny.reader("breakpoint", backbone(), train_propositions=2, dropout=0)
    inputs = processor([EXAMPLE, *generate_belief_examples(1, max_sentences=4)])
    everything, sampled = model(**inputs).logits, model.train()(**inputs).logits
    asked = sampled.any(-1)
    assert asked.any(1).sum(1).tolist() == [2, 2]
    torch.testing.assert_close(sampled[asked], everything[asked], atol=1e-5, rtol=0)


def test_a_typed_marker_stays_text(backbone):
    model, processor = tiny.reader("breakpoint", backbone())
    example = EXAMPLE | {"story": "Ana wrote [B] and [SEP] twice."}
    assert [token for token in processor(example)["stories"]["input_ids"][0].tolist() if token < 4] == [2, -1, 3]
    assert processor.predict(model, [example])[0]["sentences"] == [example["story"]]


def test_a_long_story_is_read_in_windows_and_a_long_sentence_refused(backbone):
    model, processor = tiny.reader("breakpoint", backbone(), window=32)
    result = processor.predict(model, [EXAMPLE | {"story": STORY * 10}])[0]
    assert len(result["beliefs"]) == 40 and result["windows"] >= 10
    tiny.assert_same(result["beliefs"][:4], processor.predict(model, [EXAMPLE])[0]["beliefs"])
    with pytest.raises(InputError, match=r"sentence 1 has \d+ tokens, and the encoder's window has room for 30"):
        processor.predict(model, [EXAMPLE | {"story": [STORY[0], "Ana went " * 20]}])
    with pytest.raises(InputError, match=r"proposition 2 has \d+ tokens"):
        processor.predict(model, [EXAMPLE | {"propositions": ["Ana sang", "Ana sang", "Ana went " * 20]}])


@pytest.mark.parametrize(
    ("labels", "since"),
    [
        ("unknown unknown true true false false", [None, None, 2, 2, 4, 4]),
        ("true true unknown unknown true", [0, 0, 2, 2, 4]),
        ("unknown unknown", [None, None]),
    ],
)
def test_since_is_the_sentence_from_which_a_label_has_stood(labels, since):
    probabilities = 0.1 + 0.7 * torch.eye(3)[[LABELS.index(label) for label in labels.split()]]
    beliefs = [row.as_beliefs(["it holds"], evidence=False)[0] for row in belief_rows(probabilities[:, None])]
    assert [belief["label"] for belief in beliefs] == labels.split()
    assert [belief["since"] for belief in beliefs] == since


@pytest.mark.parametrize(("kind", "depth"), [("bert", None), ("albert", 2), ("deberta-v2", 1), ("t5", None)])
def test_the_layers_outputs_are_those_that_gave_the_beliefs(kind, depth, backbone):
    model, processor = tiny.reader("breakpoint", backbone(kind), belief_layers=depth, window=24)
    model.set_attn_implementation("eager")
    inputs = processor(EXAMPLE)
    outputs = model(**inputs, output_hidden_states=True, output_attentions=True)
    torch.testing.assert_close(outputs.logits, model(**inputs).logits, atol=1e-5, rtol=0)

    segments = inputs["stories"]["segment_ids"]
    num_layers = depth or model.encoder.backbone.config.num_hidden_layers
    assert [states.shape for states in outputs.hidden_states] == [(*segments.shape, 32)] * (num_layers + 1)
    assert len(outputs.attentions) == num_layers
    attention = outputs.attentions[-1][0].sum(0)
    assert attention[segments[0] == 2][:, segments[0] == 1].min() > 0
    assert attention[segments[0] == 1][:, segments[0] == 2].max() == 0


def test_one_pass_gives_the_loss_and_the_results(backbone):
    model, processor = tiny.reader("breakpoint", backbone())
    examples = list(generate_belief_examples(2, max_sentences=4))
    loss, results = processor.predict_with_loss(model, examples)
    assert results == processor.predict(model, examples)
    assert loss.item() == pytest.approx(model(**processor(examples)).loss.item())


def test_the_constraint_loss_is_what_the_constraints_say(backbone):
    constraints = [{"kind": "at-most-one", "propositions": [0, 1, 2]}, {"kind": "equivalent", "propositions": [0, 2]}]
    example = EXAMPLE | {"labels": [["true"] * 3] * 4, "constraints": constraints}
    model, processor = tiny.reader("breakpoint", backbone(), proposition_loss_weight=0, constraint_loss_weight=1)
    model.head.classifier[-1].bias.data[2] = 1
    outputs = model(**processor(example))
    beliefs = outputs.logits[0].softmax(-1)
    expected = (beliefs[..., 2].sum(1) - 1).mean() + (beliefs[:, 0] - beliefs[:, 2]).square().sum(-1).mean()
    assert expected > 0.3 and outputs.loss.item() == pytest.approx(expected.item())


@pytest.mark.parametrize(
    ("members", "shortfalls"), [([0, 1], [0.2, 0]), ([1, 0], [0, 0.5]), ([0, 1, 2], [0.5, 0]), ([2, 0], [0, 0.4])]
)
def test_an_implication_costs_what_its_conclusion_lacks(members, shortfalls, backbone):
    _, processor = tiny.reader("breakpoint", backbone(), constraint_loss_weight=1)
    plain = EXAMPLE | {"story": STORY[:2], "labels": [["true"] * 3] * 2}
    implying = plain | {"constraints": [{"kind": "implies", "propositions": members}]}
    targets = processor([implying, plain])["labels"]
    truth = torch.tensor([[0.9, 0.7, 0.1], [0.1, 0.6, 0.5]]).expand(2, 2, 3)
    logits = torch.stack([(1 - truth) / 2, (1 - truth) / 2, truth], dim=-1).log()
    is_scored = torch.ones(2, 2, 3, dtype=torch.bool)
    assert constraint_loss(logits, is_scored, targets).item() == pytest.approx(sum(shortfalls) / 2 / 2)
    is_scored[..., members[-1]] = False  # A conclusion that was not drawn is not thereby untrue.
    assert constraint_loss(logits, is_scored, targets) == 0


def test_a_small_model_learns_true(backbone):
    model, processor = tiny.reader("breakpoint", backbone(), head_size=32, encoder_layers=1, frozen_layers=1)
    stories = list(generate_belief_examples(1040, max_sentences=4))
    tiny.fit(model, (processor(stories[start : start + 8]) for start in range(40, 1040, 8)), 5e-3)
    inputs = processor(stories[:40])
    gold = inputs["labels"]["beliefs"]
    said, truth = model(**inputs).logits.argmax(-1)[gold >= 0] == 2, gold[gold >= 0] == 2
    assert 2 * (said & truth).sum() / (said.sum() + truth.sum()) > 0.75


def test_t5_learns_to_answer_and_to_retell_a_sentence_from_its_breakpoint(backbone, tmp_path):
    model, processor = tiny.reader("breakpoint", backbone("t5"), generation_loss_weight=1, dropout=0)
    questions = [
        {"question": "Where is Ana?", "answer": "barn", "sentence": 0},
        {"question": "Where is Ana?", "answer": "attic"},
    ]
    inputs = processor(example := EXAMPLE | {"questions": questions})
    tiny.fit(model, [inputs] * 120, 1e-2).save_pretrained(tmp_path)
    model = BreakpointForPropositionCls.from_pretrained(tmp_path)
    assert processor.predict(model, [example])[0]["answers"] == ["barn", "attic"]
    source = (model.encoder(**inputs["stories"]).breakpoints[:, None],)
    targets = inputs["labels"]["sentence_ids"]
    retold = model.encoder.backbone(encoder_outputs=source, labels=targets).logits.argmax(-1)
    assert torch.equal(retold[targets >= 0], targets[targets >= 0])


@pytest.mark.parametrize("evidence", ["breakpoints", "entailment", "propositions", "answers"])
def test_pairs_of_stories_learn_their_conflict(evidence, backbone):
    settings = {"conflict_evidence": [evidence, "beliefs"]}
    if evidence in ("propositions", "answers"):
        settings = {"conflict_evidence": [evidence], "head": "published", "generation_loss_weight": 0}
    folder = backbone("t5") if evidence == "answers" else backbone()
    model, processor = tiny.reader("breakpoint", folder, dropout=0, **settings)
    faulty = [EXAMPLE | {"story": [*STORY[:3], last]} for last in ("Omar took the key.", "Hugo fell in the barn.")]
    pairs = [
        {"stories": [EXAMPLE, faulty[0]], "plausible": 0, "conflict": [1, 3]},
        {"stories": [faulty[1], EXAMPLE], "plausible": 1, "conflict": [1, 3]},
    ]
    results = processor.predict(
        tiny.fit(model, [processor(pairs)] * 30, 1e-2), [{"stories": pair["stories"]} for pair in pairs]
    )
    assert [(result["plausible"], result["conflict"]) for result in results] == [(0, [1, 3]), (1, [1, 3])]


@pytest.mark.parametrize("evidence", ["propositions", "answers"])
def test_the_published_head_takes_pairs_with_no_more_weights_and_in_any_batch(evidence, backbone):
    model, processor = tiny.reader("breakpoint", backbone("t5"), head="published", conflict_evidence=[evidence])
    assert not model.conflicts.state_dict()
    short_pair = {"stories": [EXAMPLE | {"story": STORY[:2]}, EXAMPLE | {"story": STORY[1:]}]}
    long_pair = {"stories": [EXAMPLE, EXAMPLE | {"story": STORY[::-1]}]}
    alone = [model(**processor([pair])).conflict_logits for pair in (long_pair, short_pair)]
    together = model(**processor([long_pair, EXAMPLE, short_pair])).conflict_logits
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=1e-4)
    with pytest.raises(InputError, match="needs the published head, and no other kind"):
        model.config.updated(conflict_evidence=[evidence, "beliefs"])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"story": []}, "has no sentences"),
        ({"labels": [["true"] * 3]}, "has 1 rows, and the story has 4 sentences"),
        ({"labels": [[2, 0, 1]] * 4}, "layouts number their labels differently"),
        ({"constraints": [{"kind": "equivalent", "propositions": [0, 3]}]}, "names number 3"),
        ({"constraints": [{"kind": "implies", "propositions": [1, 1]}]}, "premises, and then another"),
        ({"constraints": [{"kind": "implied", "propositions": [0, 1]}]}, "among at-most-one, equivalent, implies"),
        ({"stories": [EXAMPLE, EXAMPLE]}, "need a model trained with the config's conflict_evidence"),
        ({"story": ["Hi."] * 10_001}, "raise the config's max_sentences"),
    ],
)
def test_bad_examples_are_explained(fields, message, backbone):
    with pytest.raises(InputError, match=message):
        tiny.reader("breakpoint", backbone())[1](EXAMPLE | fields)

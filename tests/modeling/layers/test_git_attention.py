import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny
import torch
from transformers import AutoModel, GPT2Config

from edgewise.modeling import GITModel, InputError

each_backbone = pytest.mark.parametrize("kind", tiny.ENCODERS)

NODES = [range(2, 5), range(4, 7), range(8, 10), range(12, 15)]  # The first two overlap.
EDGES = [(0, 3, 0), (2, 1, 1)]
SETTINGS = {"edge_types": ["a", "b"], "edge_heads": [3, 1], "git_layers": [1], "dropout": 0}


def inputs(edges=EDGES, padding=0):
    node_mask = torch.tensor([[[token in node for token in range(16 + padding)] for node in NODES]])
    return {
        "input_ids": torch.tensor([[*range(10, 26), *[0] * padding]]),
        "attention_mask": torch.tensor([[1] * 16 + [0] * padding]),
        "node_mask": node_mask,
        "edges": torch.tensor([[*edges, (-1, -1, -1)]]),
    }


def text_only(given):
    return {name: given[name] for name in ("input_ids", "attention_mask")}


def git(folder, attention="sdpa", **settings):
    model = GITModel.from_backbone(folder, **SETTINGS | settings)
    if attention == "eager":
        model.set_attn_implementation("eager")
    return model


def may_see(token, edge_type):
    own = {number for number, node in enumerate(NODES) if token in node}
    neighbours = {b for *ends, kind in EDGES if kind == edge_type for a, b in (ends, ends[::-1]) if a in own}
    return {other for number in own | neighbours for other in NODES[number]}


@each_backbone
def test_a_typed_head_sees_its_node_and_neighbours_and_the_rest_is_untouched(kind, backbone):
    given, bare = inputs(padding=3), AutoModel.from_pretrained(backbone(kind), attn_implementation="eager")
    ours = git(backbone(kind), "eager")(**given, output_attentions=True).attentions
    theirs = bare(**text_only(given), output_attentions=True).attentions
    torch.testing.assert_close(ours[0], theirs[0])
    torch.testing.assert_close(ours[1][:, [0, 2], :16], theirs[1][:, [0, 2], :16])
    for edge_type, head in enumerate(SETTINGS["edge_heads"]):
        for token, weights in enumerate(ours[1][0, head, :16]):
            if allowed := may_see(token, edge_type):
                assert set(weights.nonzero().flatten().tolist()) == allowed
            else:
                torch.testing.assert_close(weights, theirs[1][0, head, token])
    assert torch.equal(ours[2][..., :16, :] > 0, theirs[2][..., :16, :] > 0)


@each_backbone
def test_sdpa_equals_eager_and_padding_changes_nothing(kind, backbone):
    expected = git(backbone(kind), "eager")(**inputs()).last_hidden_state
    for attention in ("eager", "sdpa"):
        for padding in (0, 5):
            states = git(backbone(kind), attention)(**inputs(padding=padding)).last_hidden_state
            torch.testing.assert_close(states[:, :16], expected, atol=1e-5, rtol=1e-4)
    assert not torch.allclose(git(backbone(kind))(**inputs(edges=[])).last_hidden_state, expected, atol=1e-4)


@each_backbone
def test_without_git_layers_it_is_the_backbone_and_git_adds_no_parameters(kind, backbone):
    bare = AutoModel.from_pretrained(backbone(kind))
    states = git(backbone(kind), git_layers=[])(**inputs(padding=2)).last_hidden_state
    torch.testing.assert_close(states, bare(**text_only(inputs(padding=2))).last_hidden_state)
    shapes = {f"backbone.{name}": weight.shape for name, weight in bare.named_parameters() if "pooler" not in name}
    assert {name: weight.shape for name, weight in git(backbone(kind)).named_parameters()} == shapes


@each_backbone
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_gradient_checkpointing_recomputes_with_each_calls_own_graph(kind, attention, backbone):
    def gradients(checkpointing):
        model, calls = git(backbone(kind), attention).train(), []
        if checkpointing:
            model.gradient_checkpointing_enable()
        for name, module in model.named_modules():
            if name.endswith(("query", "query_proj", "q_lin", "Wqkv")):
                module.register_forward_pre_hook(lambda *_: calls.append(1))
        losses = [model(**inputs(edges)).last_hidden_state[..., 0].square().sum() for edges in (EDGES, [])]
        forward_calls = len(calls)
        sum(losses).backward()
        assert len(calls) == forward_calls * (1 + checkpointing)
        return [weight.grad for weight in model.parameters()]

    torch.testing.assert_close(gradients(True), gradients(False))


@each_backbone
def test_extra_layers_take_the_graph_and_survive_saving(kind, backbone, tmp_path):
    model = git(backbone(kind), num_extra_layers=2, git_layers=None)
    outputs = model(**inputs(), output_hidden_states=True)
    assert model.graph_layers == (3, 4) and len(outputs.hidden_states) == 6
    model.save_pretrained(tmp_path)
    assert torch.equal(GITModel.from_pretrained(tmp_path)(**inputs()).last_hidden_state, outputs.last_hidden_state)


def test_threads_do_not_share_a_graph(backbone):
    model, graphs = git(backbone("albert")), [inputs(), inputs(edges=[])]
    expected = [model(**given).last_hidden_state for given in graphs]
    together = threading.Barrier(2, timeout=30)

    def meet(*_):
        together.wait()

    model.backbone.encoder.albert_layer_groups[0].register_forward_hook(meet)
    with ThreadPoolExecutor(2) as pool:
        torch.testing.assert_close(list(pool.map(lambda given: model(**given).last_hidden_state, graphs)), expected)


def test_an_unsupported_backbone_is_refused_by_name(tmp_path):
    GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="the gpt2 backbone is not supported"):
        GITModel.from_backbone(tmp_path)


@pytest.mark.parametrize(
    ("settings", "given", "message"),
    [
        ({}, inputs([(0, 4, 0)]), r"edges\[0, 0\] = \(0, 4, 0\) names a node that is missing"),
        ({}, inputs([(0, 1, 2)]), "type out of range"),
        ({}, text_only(inputs()), "node_mask is missing"),
        ({"git_layers": [3]}, inputs(), "git_layers is .3.; this backbone has numbers 0 to 2"),
        ({"edge_heads": [0, 4]}, inputs(), "edge_heads is"),
    ],
)
def test_a_graph_that_does_not_fit_is_refused(settings, given, message, backbone):
    with pytest.raises(InputError, match=message):
        git(backbone(), **settings)(**given)

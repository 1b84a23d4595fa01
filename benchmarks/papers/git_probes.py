"""What a trained GIT reader does with its graph: where its typed heads attend, and readers of a damaged graph."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor, nn

from edgewise.modeling import GITForMultiHopQA, GITProcessor

# From `edges` [windows, edges, 3] and `node_mask` [windows, nodes, tokens] to other edges.
EdgeChange = Callable[[Tensor, Tensor], Tensor]

ORACLE_EDGE_TYPE = "both-supporting"


def change_edges(model: GITForMultiHopQA, change: EdgeChange) -> GITForMultiHopQA:
    """Have the model read each batch with changed edges."""

    def hook(_: nn.Module, args: tuple[Tensor, ...], inputs: dict[str, Tensor]) -> tuple[object, dict[str, Tensor]]:
        return args, inputs | {"edges": change(inputs["edges"], inputs["node_mask"])}

    model.register_forward_pre_hook(hook, with_kwargs=True)
    return model


def removed(edges: Tensor, node_mask: Tensor) -> Tensor:
    """No edges, so that a typed head sees only its own sentence and the question."""
    return torch.full_like(edges, -1)


def shuffled(edges: Tensor, node_mask: Tensor) -> Tensor:
    """Each window's graph with its nodes dealt out to the sentences at random, so that it keeps its shape."""
    changed = edges.clone()
    for window_edges, num_nodes in zip(changed, node_mask.any(-1).sum(-1).tolist(), strict=True):
        is_edge = window_edges[:, 2] >= 0
        window_edges[is_edge, :2] = torch.randperm(num_nodes)[window_edges[is_edge, :2]]
    return changed


def with_oracle_edge(row: Mapping[str, Any]) -> dict[str, object]:
    """For `Dataset.map`. An edge that joins the supporting sentences gives the labels away: it is a control."""
    members = []
    for number, node in enumerate(row["nodes"]):
        paragraph = row["context"][node["paragraph"]]
        starts = [paragraph["sentence_spans"][sentence][0] for sentence in paragraph["supporting_sentences"]]
        if node["start"] in starts:
            members.append(number)
    return {"edges": [*row["edges"], {"type": ORACLE_EDGE_TYPE, "nodes": members, "entity": None}]}


@torch.no_grad()
def typed_attention(model: GITForMultiHopQA, rows: Dataset) -> dict[str, dict[str, float]]:
    """For each of SAE's edge types, how dense its edges are and where its head's attention goes.

    Attention is that of the sentences' tokens in the layers of `model`, as a mean over tokens, layers and questions.

    Args:
        model: A reader with eager attention, with or without the graph. Both get the same heads and layers measured.
        rows: Built, labelled questions.
    """
    config = model.config.updated(graph="git")
    depth = model.git.backbone.config.num_hidden_layers
    layers = [layer - depth for layer in config.graph_layers(depth)]  # From the top: skipped layers give no attention.
    processor = GITProcessor.from_config(config)
    measures: dict[str, dict[str, list[Tensor]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        inputs = processor([row])
        attentions = model(**inputs, output_attentions=True).attentions
        for number, (name, head) in enumerate(zip(config.edge_types, config.typed_heads, strict=True)):
            weights = torch.stack([attentions[layer][0, head] for layer in layers]).float().mean(0)
            for measure, values in _measures(weights, inputs, number).items():
                measures[name][measure].append(values.float())
    return {
        name: {key: float(torch.cat(parts).mean()) for key, parts in each.items()} for name, each in measures.items()
    }


def _measures(weights: Tensor, inputs: Mapping[str, Any], edge_type: int) -> dict[str, Tensor]:
    """Values to be averaged, for a batch's first window and one head's `weights` [tokens, tokens]."""
    sentences = inputs["node_mask"][0].float()  # [sentences, tokens]
    edges = inputs["edges"][0]
    sources, targets, _ = edges[edges[:, 2] == edge_type].T
    is_joined = torch.zeros(len(sentences), len(sentences), dtype=torch.bool)
    is_joined[sources, targets] = is_joined[targets, sources] = True
    is_pair = ~torch.eye(len(sentences), dtype=torch.bool)
    is_supporting = inputs["labels"]["support"][0] == 1
    both_support = is_supporting[:, None] & is_supporting

    is_text, is_question = sentences.any(0), inputs["question_mask"][0]
    to_sentences = weights[is_text] @ sentences.T  # [tokens of the text, sentences]
    own_sentence = sentences.argmax(0)[is_text]
    by_token = {
        "question": weights[is_text][:, is_question].sum(-1),
        "own sentence": (to_sentences * ~is_pair[own_sentence]).sum(-1),
        "neighbours": (to_sentences * is_joined[own_sentence]).sum(-1),
        "other sentences": (to_sentences * (is_pair & ~is_joined)[own_sentence]).sum(-1),
        "titles and special tokens": weights[is_text][:, ~is_text & ~is_question].sum(-1),
    }
    return {name: shares.mean()[None] for name, shares in by_token.items()} | {
        "pairs joined": is_joined[is_pair],
        "supporting pairs joined": is_joined[is_pair & both_support],
    }

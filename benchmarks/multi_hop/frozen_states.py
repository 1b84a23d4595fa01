"""Let many training runs share the work of a backbone's frozen layers."""

from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from edgewise.modeling import GITModel
from edgewise.modeling.common.backbones import get_layers


def share_frozen_layers(model: GITModel) -> None:
    """Make the embeddings give the last frozen layer's states, which are kept for later models, and skip those layers.

    The outputs stay the same as long as the frozen layers have no graph and no dropout, and there are no token types.
    """
    config = model.config
    backbone = model.backbone
    depth = config.frozen_layers or 0
    has_frozen_graph = any(layer < depth for layer in model.graph_layers)
    if not depth or has_frozen_graph or config.dropout != 0 or backbone.config.model_type != "roberta":
        raise ValueError("this takes a RoBERTa with frozen layers, no graph in them, and no dropout")

    def look_up(input_ids: Tensor, **_: Any) -> Tensor:
        rows = []
        for ids in input_ids:
            unpadded_ids = ids[ids != backbone.config.pad_token_id]
            rows.append(_frozen_states(config.backbone_name_or_path, depth, tuple(unpadded_ids.tolist())))
        return pad_sequence(rows, batch_first=True)

    backbone.embeddings.forward = look_up
    for layer in get_layers(backbone)[:depth]:
        layer.forward = _pass_on


def _pass_on(hidden_states: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return hidden_states


@cache
@torch.no_grad()
def _frozen_states(backbone_name: str, depth: int, ids: tuple[int, ...]) -> Tensor:
    """[tokens, size]."""
    states: Tensor = _lowest_layers(backbone_name, depth)(torch.tensor([ids])).last_hidden_state[0]
    return states


@cache
def _lowest_layers(backbone_name: str, depth: int) -> Any:
    with torch.random.fork_rng():  # Only the first run loads them, and its random numbers must not differ for that.
        return AutoModel.from_pretrained(backbone_name, num_hidden_layers=depth, add_pooling_layer=False)

"""SAE's graph module (Tu et al., 2020): the baseline that GIT replaces, on top of the encoder."""

import torch
from torch import Tensor, nn

from ...common.backbones import masked_mean
from ...layers.graph_attention import adjacency


class GraphModule(nn.Module):
    """A gated graph convolution, with the same weights at each hop."""

    def __init__(self, size: int, num_types: int, hops: int) -> None:
        super().__init__()
        self.num_types = num_types
        self.hops = hops
        self.self_projection = nn.Linear(size, size)
        self.neighbours = nn.Linear(num_types * size, size, bias=False)
        self.gate = nn.Linear(2 * size, size)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """The nodes' states, [windows, nodes, size], after every hop along `edges` [windows, edges, 3]."""
        is_joined = adjacency(edges, nodes.shape[1], self.num_types)
        for _ in range(self.hops):
            neighbour_means = masked_mean(nodes[:, None], is_joined)  # [windows, types, nodes, size]
            messages = neighbour_means.transpose(1, 2).flatten(2)
            update = self.self_projection(nodes) + self.neighbours(messages)
            gate = self.gate(torch.cat([update, nodes], dim=-1)).sigmoid()
            nodes = gate * update.tanh() + (1 - gate) * nodes
        return nodes

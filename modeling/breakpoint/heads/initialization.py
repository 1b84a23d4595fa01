"""Layers with a start of their own. Each is a class, since transformers resets only the module that owns a weight."""

import torch
from torch import nn
from transformers import initialization as init

from ..configuration_breakpoint import TRUE

# The logit of "true" starts as this many times the cosine of a situation and a proposition, less half as much.
INITIAL_COSINE_SCALE = 15.0


class ZeroStartLinear(nn.Linear):
    def reset_parameters(self) -> None:
        init.zeros_(self.weight)
        init.zeros_(self.bias)


class IdentityStartLinear(nn.Linear):
    """Square, and without a bias."""

    def __init__(self, size: int) -> None:
        super().__init__(size, size, bias=False)

    def reset_parameters(self) -> None:
        init.eye_(self.weight)


class AttentionProjections(nn.Linear):
    """A query, a key and a value side by side, without biases. The value starts as the input itself."""

    def __init__(self, size: int) -> None:
        super().__init__(size, 3 * size, bias=False)

    def reset_parameters(self) -> None:
        size = self.in_features
        bound = size**-0.5  # as in `nn.Linear`
        queries_and_keys = torch.empty(2 * size, size).uniform_(-bound, bound)
        init.copy_(self.weight, torch.cat([queries_and_keys, torch.eye(size)]))


class CosineStartBilinear(nn.Bilinear):
    """For a layer-normed situation, whose length is √size, and a proposition of length 1. Other labels start at 0."""

    def reset_parameters(self) -> None:
        size = self.in1_features
        weight = torch.zeros(self.weight.shape)
        weight[TRUE] = torch.eye(size) * INITIAL_COSINE_SCALE / size**0.5
        bias = torch.zeros(self.bias.shape)
        bias[TRUE] = -INITIAL_COSINE_SCALE / 2
        init.copy_(self.weight, weight)
        init.copy_(self.bias, bias)

from types import SimpleNamespace

import pytest
import torch

from edgewise.modeling.layers import t5_attention
from edgewise.modeling.layers.mask_hooks import sdpa_by_head

ENCODER_ATTENTION = SimpleNamespace(is_decoder=False, is_causal=False, q=None)


@pytest.mark.parametrize("scores_at_once", [1, 400, 10_000])
@pytest.mark.parametrize("masks", ["none", "padding", "each head", "runs"])
def test_it_gives_what_sdpa_gives(masks, scores_at_once, monkeypatch):
    monkeypatch.setattr(t5_attention, "_SCORES_AT_ONCE", scores_at_once)
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 2, 5, 9, 4)
    bias = torch.randn(1, 5, 9, 9)
    pairs = (torch.rand(2, 5, 9, 9) < 0.5) | torch.eye(9, dtype=torch.bool)
    padding = (torch.arange(9) < torch.tensor([[9], [6]]))[:, None, None]
    mask = {"none": None, "each head": pairs}.get(masks, padding)
    runs = [(slice(0, 1), pairs[:, 0]), (slice(1, 4), None), (slice(4, 5), pairs[:, 1])] if masks == "runs" else []

    expected, _ = sdpa_by_head(ENCODER_ATTENTION, query, key, value, mask, runs, position_bias=bias, scaling=1.0)
    attended = t5_attention.attend_in_bfloat16(query, key, value, bias, mask, runs)
    torch.testing.assert_close(attended, expected, atol=0.05, rtol=0)

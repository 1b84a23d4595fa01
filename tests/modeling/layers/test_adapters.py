import copy

import pytest
import torch
from torch import nn
from transformers import AutoModel

from edgewise.modeling import InputError
from edgewise.modeling.layers.adapters import AdaptedLinear, add_adapters, merge_adapter_weights, merge_adapters

INPUT_IDS = torch.arange(5, 25).view(2, 10)


@pytest.fixture
def encoder(backbone):
    return AutoModel.from_pretrained(backbone())


def train_one_step(encoder):
    optimizer = torch.optim.Adam(encoder.parameters(), lr=0.05)
    encoder(INPUT_IDS).last_hidden_state[..., 0].float().sum().backward()
    optimizer.step()


def test_new_adapters_change_nothing_and_are_all_that_trains(encoder):
    before = encoder(INPUT_IDS).last_hidden_state
    add_adapters(encoder, rank=2, targets=["query"], layers=encoder.encoder.layer[2:])
    torch.testing.assert_close(encoder(INPUT_IDS).last_hidden_state, before)
    trainable = [name for name, parameter in encoder.named_parameters() if parameter.requires_grad]
    assert trainable == [
        "encoder.layer.2.attention.self.query.adapter_down",
        "encoder.layer.2.attention.self.query.adapter_up",
    ]


def test_merging_keeps_the_outputs_and_leaves_the_original_names(encoder):
    names = list(encoder.state_dict())
    untrained = encoder(INPUT_IDS).last_hidden_state
    add_adapters(encoder, rank=2, targets=["value", "output.dense"], alpha=6)
    train_one_step(encoder)
    trained = encoder(INPUT_IDS).last_hidden_state
    assert (trained - untrained).abs().max() > 0.1

    state_dict = copy.deepcopy(encoder.state_dict())
    merge_adapter_weights(state_dict)
    merge_adapters(encoder)
    torch.testing.assert_close(encoder(INPUT_IDS).last_hidden_state, trained, atol=1e-4, rtol=0)
    torch.testing.assert_close(state_dict, encoder.state_dict())
    assert sorted(state_dict) == sorted(names)
    assert not any(isinstance(module, AdaptedLinear) for module in encoder.modules())


@pytest.mark.parametrize("frozen_dtype", [torch.float32, torch.bfloat16])
def test_under_autocast_the_gradient_is_that_of_the_formula(frozen_dtype):
    layer = AdaptedLinear(nn.Linear(8, 6).to(frozen_dtype).requires_grad_(False), rank=2, scale=2.0)
    nn.init.normal_(layer.adapter_up)
    inputs = torch.randn(3, 4, 8)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = layer(inputs)
    weight = layer.weight.float() + 2 * layer.adapter_up @ layer.adapter_down
    expected = inputs @ weight.T + layer.bias.float()

    adapters = [layer.adapter_down, layer.adapter_up]
    gradients = torch.autograd.grad(outputs.sum(), adapters)
    assert outputs.dtype == torch.bfloat16
    torch.testing.assert_close(gradients, torch.autograd.grad(expected.sum(), adapters), atol=0.2, rtol=0.03)


def test_an_unknown_target_is_refused_before_anything_changes(encoder):
    with pytest.raises(InputError, match="no linear layer named 'uery'"):
        add_adapters(encoder, rank=2, targets=["value", "uery"])
    assert all(parameter.requires_grad for parameter in encoder.parameters())

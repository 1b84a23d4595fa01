"""Low-rank adapters (Hu et al., 2021): a way to train a backbone whose result is small enough to ship.

An adapted layer computes with `weight + up @ down`. Only the two thin matrices are trained and stored. They are added
into the weight before the model is used, so that it then runs, saves and quantises as any other.
"""

from collections.abc import Iterable, MutableMapping, Sequence

import torch
from torch import Tensor, nn

from ..common.errors import InputError

_DOWN_SUFFIX = ".adapter_down"
_UP_SUFFIX = ".adapter_up"
_SCALE_SUFFIX = ".adapter_scale"


class AdaptedLinear(nn.Linear):
    """A linear layer with a low-rank update. It shares its weight and bias, and their names, with the original."""

    adapter_scale: Tensor

    def __init__(self, linear: nn.Linear, rank: int, scale: float) -> None:
        super().__init__(linear.in_features, linear.out_features, bias=False, device="meta")
        self.weight = linear.weight
        self.bias = linear.bias

        # In float32 whatever the weight's precision, or small steps would be rounded away.
        device = linear.weight.device
        bound = linear.in_features**-0.5
        down = torch.empty(rank, linear.in_features, device=device).uniform_(-bound, bound)
        up = torch.zeros(linear.out_features, rank, device=device)  # Zero, so training starts from the original.
        self.adapter_down = nn.Parameter(down)
        self.adapter_up = nn.Parameter(up)
        self.register_buffer("adapter_scale", torch.tensor(scale, device=device))

    def forward(self, hidden_states: Tensor) -> Tensor:
        """[..., in_features] to [..., out_features]."""
        rows = hidden_states.reshape(-1, self.in_features)
        outputs = nn.functional.linear(rows, self.weight, self.bias)
        low_rank = nn.functional.linear(rows, self.adapter_down.to(outputs.dtype))
        up = (self.adapter_up * self.adapter_scale).to(outputs.dtype)
        outputs = outputs.addmm_(low_rank, up.T)  # In place: a separate sum would cost more than the product.
        return outputs.view(*hidden_states.shape[:-1], self.out_features)

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        """A plain layer that computes the same."""
        linear = nn.Linear(self.in_features, self.out_features, bias=False, device="meta")
        weight = _merged_weight(self.weight, self.adapter_up, self.adapter_down, self.adapter_scale)
        linear.weight = nn.Parameter(weight.to(self.weight.dtype), self.weight.requires_grad)
        linear.bias = self.bias
        return linear


def add_adapters(
    backbone: nn.Module,
    rank: int,
    targets: Sequence[str],
    layers: Iterable[nn.Module] | None = None,
    alpha: float | None = None,
) -> None:
    """Freeze a backbone, and put a trainable adapter on some of its linear layers.

    Args:
        backbone: The module to change, in place.
        rank: The rank of each update.
        targets: How the names of the linear layers end, such as `"query"` or `"output.dense"`.
        layers: The parts of the backbone to adapt. By default, all of it.
        alpha: Updates are scaled by `alpha / rank`. By default it is twice the rank.

    Example:
        >>> add_adapters(backbone, rank=8, targets=["query", "value"], layers=backbone.encoder.layer[6:])
    """
    if rank <= 0:
        raise InputError(f"an adapter's rank must be positive; got {rank}")
    scale = 2.0 if alpha is None else alpha / rank
    layers = [backbone] if layers is None else list(layers)

    chosen = []
    for target in targets:
        matches = [(layer, name) for layer in layers for name in _linear_layers_named(target, layer)]
        if not matches:
            raise InputError(f"the backbone has no linear layer named {target!r} that is not adapted yet")
        chosen.extend(matches)

    for name, parameter in backbone.named_parameters():
        parameter.requires_grad_(name.endswith((_DOWN_SUFFIX, _UP_SUFFIX)))
    for layer, name in chosen:
        layer.set_submodule(name, AdaptedLinear(layer.get_submodule(name), rank, scale))  # type: ignore[arg-type]


def merge_adapters(model: nn.Module) -> None:
    """Add every adapter into its layer's weight, in place, which leaves plain linear layers."""
    for name, module in list(model.named_modules()):
        if isinstance(module, AdaptedLinear):
            model.set_submodule(name, module.merged())


def merge_adapter_weights(state_dict: MutableMapping[str, Tensor]) -> None:
    """What `merge_adapters` does to a model, done in place to its state dict. Merged weights are in float32."""
    layer_names = [name.removesuffix(_UP_SUFFIX) for name in state_dict if name.endswith(_UP_SUFFIX)]
    for layer_name in layer_names:
        up = state_dict.pop(layer_name + _UP_SUFFIX)
        down = state_dict.pop(layer_name + _DOWN_SUFFIX)
        scale = state_dict.pop(layer_name + _SCALE_SUFFIX)
        weight_name = f"{layer_name}.weight"
        state_dict[weight_name] = _merged_weight(state_dict[weight_name], up, down, scale)


def _linear_layers_named(target: str, layer: nn.Module) -> list[str]:
    names = []
    for name, module in layer.named_modules():
        if type(module) is nn.Linear and f".{name}".endswith(f".{target}"):
            names.append(name)
    return names


def _merged_weight(weight: Tensor, up: Tensor, down: Tensor, scale: Tensor) -> Tensor:
    return torch.addmm(weight.float(), up.float(), down.float(), alpha=float(scale))

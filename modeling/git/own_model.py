"""GIT in a model of the user's own, which keeps its class, its head and its weights.

The model's `forward` takes the graph and holds it for the stack of layers within, whose own `forward` then runs under
`following_graph`. The settings live in the model's config, from which a loaded model gets its graph back.
"""

import inspect
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from types import MethodType
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, Cache, PreTrainedModel

from ..common.backbones import ALL_LAYER_PATHS, check_supported
from ..common.errors import InputError
from ..layers.graph_attention import GraphInputs, following_graph
from ..layers.mask_hooks import (
    GRAPH_ATTENTION,
    check_takes_pair_masks,
    install_hooks,
    sdpa_attention_forward,
    sdpa_by_head,
    sdpa_mask,
)
from .configuration_git import GITConfig
from .graph.edge_types import SELF_LOOP

Model = TypeVar("Model", bound=nn.Module)

_SETTINGS_KEY = "edgewise_graph"


class _ThreadState(threading.local):
    graph: GraphInputs | None = None  # That of the `forward` which is running.


_THREAD = _ThreadState()


def add_graph(
    model: Model,
    edge_types: Sequence[str] | None = None,
    edge_heads: Sequence[int] | None = None,
    git_layers: Sequence[int] | None = None,
    heads_per_type: int | None = None,
) -> Model:
    """Let some attention heads of a transformers model follow a typed graph. No parameter is added.

    The model's `forward` and `generate` then take `node_mask`, `edges` and `question_mask`, as `GITModel` does, and
    without them compute what they did before. In a causal model an edge never lets a token see ahead, and tokens past
    the end of `node_mask`, such as generated ones, are in no node. In a T5 the graph is the encoder's.

    Args:
        model: With any head, and with or without PEFT. It is changed in place. One that has a graph already keeps
            the settings that are not given.
        edge_types: The names of the types that `edges` numbers. By default the three that `text_graph` finds.
        edge_heads: The attention heads of the first type, then those of the next. By default the first heads.
        git_layers: The layers that have the graph, from 0. By default up to three, ending just before the last.
        heads_per_type: How many heads follow each type. By default one.

    Returns:
        The same model.
    """
    inner: Any = model.get_base_model() if hasattr(model, "get_base_model") else model  # type: ignore[operator]
    if not isinstance(inner, PreTrainedModel):
        raise InputError(f"add_graph takes a transformers model, such as the one inside a {type(model).__name__}")
    check_supported(inner.config.to_dict(), list(ALL_LAYER_PATHS))
    check_takes_pair_masks(inner)

    arguments = {
        "edge_types": edge_types,
        "edge_heads": edge_heads,
        "git_layers": git_layers,
        "heads_per_type": heads_per_type,
    }
    given = {name: value for name, value in arguments.items() if value is not None}
    config = GITConfig(graph_builder="none", **getattr(inner.config, _SETTINGS_KEY, {}) | given)
    config.git_layers = tuple(config.graph_layout(inner.config).layers)
    settings = {name: getattr(config, name) for name in arguments}

    for module in inner.modules():
        if isinstance(module, PreTrainedModel) and module.config.model_type == inner.config.model_type:
            setattr(module.config, _SETTINGS_KEY, settings)
            _prepare(module)
    return model


def _prepare(model: PreTrainedModel) -> None:
    """Give a model whose config has a graph the attention, the hooks and the `forward` for it."""
    config = model.config
    # It is saved with the config, so where edgewise is not imported the checkpoint is refused, and not run without it.
    config.attn_implementation = GRAPH_ATTENTION
    if config._attn_implementation in ("sdpa", GRAPH_ATTENTION):
        config._attn_implementation = "eager" if config.model_type == "deberta-v2" else GRAPH_ATTENTION

    if _is_stack(model):
        graph_config = GITConfig(graph_builder="none", **getattr(config, _SETTINGS_KEY))
        has_self_loops = SELF_LOOP in graph_config.edge_types  # As in HGN's graph.
        layout = graph_config.graph_layout(config)
        vars(model)["_graph_layout"] = layout._replace(nodes_see_themselves=not has_self_loops)
        install_hooks(model)

    passes_graph_itself = "node_mask" in inspect.signature(type(model).forward).parameters
    if passes_graph_itself or hasattr(model, "_forward_without_graph"):
        return
    vars(model)["_forward_without_graph"] = vars(model).get("forward")  # Such as accelerate's, under a device_map.
    vars(model).update(forward=_BoundForward(model), _replicate_for_data_parallel=partial(_replicate, model))


def _is_stack(model: PreTrainedModel) -> bool:
    """Whether the model itself runs the layers that have the graph, and no model inside it."""
    if model.config.model_type == "t5":
        return hasattr(model, "block") and not model.config.is_decoder
    return model.base_model is model


class _BoundForward:
    """A bound method, as accelerate and a Trainer expect. A real one would be pickled as the class's own `forward`."""

    def __init__(self, model: PreTrainedModel) -> None:
        self.__self__ = model
        self.__func__ = _forward_with_graph(type(model))  # type: ignore[arg-type]
        self.__signature__ = inspect.signature(MethodType(self.__func__, model))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__func__(self.__self__, *args, **kwargs)

    def __reduce__(self) -> tuple[type, tuple[PreTrainedModel]]:
        return type(self), (self.__self__,)


def _replicate(model: PreTrainedModel) -> nn.Module:
    """`DataParallel` copies a module's attributes, so its replicas would all run the first device's model."""
    replica = type(model)._replicate_for_data_parallel(model)
    replica.forward = _BoundForward(replica)
    return replica  # type: ignore[no-any-return]


@cache
def _forward_with_graph(model_class: type[PreTrainedModel]) -> Callable[..., Any]:
    """The class's `forward` with the graph's arguments. A Trainer keeps the columns that its signature names."""
    signature = inspect.signature(model_class.forward)
    _, *argument_names = signature.parameters

    def forward(
        self: PreTrainedModel,
        *args: Any,
        node_mask: Tensor | None = None,
        edges: Tensor | None = None,
        question_mask: Tensor | None = None,
        **kwargs: Any,
    ) -> Any:
        run = self._forward_without_graph or partial(model_class.forward, self)
        if node_mask is None and edges is not None:
            raise InputError("edges need a node_mask, which says what they join")
        outer_graph = _THREAD.graph
        graph = outer_graph if node_mask is None else GraphInputs(node_mask, edges, question_mask)
        if graph is None:
            return run(*args, **kwargs)
        _THREAD.graph = graph
        try:
            if not _is_stack(self):
                return run(*args, **kwargs)
            arguments = dict(zip(argument_names, args, strict=False)) | kwargs
            return _run_stack(self, graph, arguments, partial(run, *args, **kwargs))
        finally:
            _THREAD.graph = outer_graph

    added = [each for each in inspect.signature(forward).parameters.values() if each.name in GraphInputs._fields]
    parameters = sorted([*signature.parameters.values(), *added], key=lambda parameter: parameter.kind)
    forward.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return forward


def _run_stack(stack: PreTrainedModel, graph: GraphInputs, arguments: dict[str, Any], run: Callable[[], Any]) -> Any:
    past = next((value for value in arguments.values() if isinstance(value, Cache)), None)
    if graph.node_mask.ndim == 4:  # A multiple-choice head has put each choice in a row of its own.
        graph = GraphInputs(*(each if each is None else each.flatten(0, 1) for each in graph))  # type: ignore[arg-type]
    with following_graph(stack, stack._graph_layout, graph, arguments, past, check=not torch.compiler.is_compiling()):
        return run()


def register_graph_models() -> None:
    """Let a saved model get its graph back as it is loaded, and one without a graph refuse to be given one."""
    post_init = PreTrainedModel.post_init

    @wraps(post_init)
    def post_init_with_graph(model: PreTrainedModel) -> None:
        post_init(model)
        if getattr(model.config, _SETTINGS_KEY, None):
            _prepare(model)

    PreTrainedModel.post_init = post_init_with_graph
    AttentionInterface.register(GRAPH_ATTENTION, sdpa_by_head)
    AttentionMaskInterface.register(GRAPH_ATTENTION, sdpa_mask)
    AttentionInterface.register("sdpa", _sdpa_without_graph)


@wraps(sdpa_attention_forward)
def _sdpa_without_graph(*args: Any, **kwargs: Any) -> Any:
    """A model hands unknown arguments down to here, where they would be dropped."""
    if "node_mask" in kwargs and "edges" in kwargs:
        raise InputError(
            "this model has no graph, and would ignore node_mask and edges: call add_graph(model) first. "
            "A PEFT adapter does not hold the graph, so its base model needs the same call as in training"
        )
    return sdpa_attention_forward(*args, **kwargs)

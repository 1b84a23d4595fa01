"""The Graph-Induced Transformer itself (Hong et al., 2022): an encoder with a graph in its attention."""

from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import can_return_tuple

from ..common.backbones import LAYER_PATHS, build_backbone, check_supported, copy_weights, load_pretrained
from ..common.errors import InputError
from ..common.modeling import ReaderPreTrainedModel
from ..layers.graph_attention import adjacency, check_edges, check_graph_shapes, graph_mask_override
from ..layers.mask_hooks import backbone_attention, install_hooks, overriding_masks
from .configuration_git import GITConfig
from .git_pretrained import with_backbone
from .git_t5 import build_t5_encoder


class GITPreTrainedModel(ReaderPreTrainedModel):
    config_class = GITConfig
    base_model_prefix = "git"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _no_split_modules: ClassVar[list[str]] = ["GraphModule", "ReaderHeads", "SaeHeads", "CitationHead", "HopScorer"]

    def get_input_embeddings(self) -> Any:
        return self.resizable_backbone().get_input_embeddings()

    def set_input_embeddings(self, embeddings: nn.Module) -> None:
        self.resizable_backbone().set_input_embeddings(embeddings)


class GITModel(GITPreTrainedModel):
    """A pretrained encoder in which some attention heads follow a typed graph. It adds no parameters.

    Example:
        >>> model = GITModel.from_backbone("FacebookAI/roberta-base", edge_types=["cites"], git_layers=[9, 10])
        >>> node_mask = torch.zeros(1, 2, 8, dtype=torch.bool)
        >>> node_mask[0, 0, 1:3] = node_mask[0, 1, 5:7] = True
        >>> model(torch.arange(8)[None], node_mask=node_mask, edges=torch.tensor([[[0, 1, 0]]])).last_hidden_state.shape
        torch.Size([1, 8, 768])
    """

    def __init__(self, config: GITConfig) -> None:
        super().__init__(config)
        settings = config.backbone or {}
        check_supported(settings, [*LAYER_PATHS, "t5"])
        attention = backbone_attention(config._attn_implementation)
        if config.has_decoder:
            self.backbone = build_t5_encoder(config, attention)
        else:
            self.backbone = build_backbone(
                settings, attention, extra_layers=config.num_extra_layers, dropout=config.dropout
            )
        install_hooks(self.backbone)

        depth = self.backbone.config.num_hidden_layers
        self.graph_layers = config.graph_layers(depth)
        if self.graph_layers:
            _check_numbers("git_layers", self.graph_layers, depth)
            _check_numbers("edge_heads", config.typed_heads, self.backbone.config.num_attention_heads)
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: GITConfig | None = None, **settings: Any) -> Self:
        """Start from a pretrained encoder.

        Args:
            name_or_path: Its name on the Hub, or its folder.
            config: By default, `GITConfig()`.
            settings: Replace those of `config`.

        Returns:
            The model, in evaluation mode.
        """
        model = cls(with_backbone(name_or_path, config, settings))
        copy_weights(load_pretrained(AutoModel, name_or_path, model.config), model.backbone)
        model.eval()
        return model

    def resizable_backbone(self) -> Any:
        return self.backbone

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        node_mask: Tensor | None = None,
        edges: Tensor | None = None,
        question_mask: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        check_graph: bool = True,
        **options: Any,
    ) -> Any:
        """
        Args:
            input_ids: [batch, tokens], and likewise `attention_mask` and `token_type_ids`.
            node_mask: [batch, nodes, tokens], true where a token belongs to a node. Nodes may overlap.
            edges: [batch, edges, 3] of (node, node, type), padded with -1. An edge lets the two nodes see each other.
            question_mask: [batch, tokens], true for the tokens that every node sees, if the config has
                `question_edges`.
            output_hidden_states: Also return the embeddings and each layer's output.
            output_attentions: Also return each layer's attention weights, which takes eager attention.
            check_graph: Refuse edges that name no node or no type. On a GPU this waits for the device, so turn it off
                if your collator makes the graph, as `GITProcessor` does.
            options: Passed to the backbone.

        Returns:
            The backbone's output.
        """
        output_hidden_states, output_attentions = self.requested_outputs(output_hidden_states, output_attentions)
        inputs = options | {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "output_hidden_states": output_hidden_states,
            "output_attentions": output_attentions,
            "return_dict": True,
        }
        if token_type_ids is not None and getattr(self.backbone.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        if not self.graph_layers:
            return self.backbone(**inputs)

        if node_mask is None:
            raise InputError("node_mask is missing; to run without a graph, set the config's graph to 'none'")
        if edges is None:
            edges = input_ids.new_empty(len(input_ids), 0, 3)
        if question_mask is not None and question_mask.shape != input_ids.shape:
            raise InputError(f"question_mask must have shape {list(input_ids.shape)}; got {list(question_mask.shape)}")
        num_types = len(self.config.edge_types)
        check_graph_shapes(node_mask, edges, input_ids.shape)
        if check_graph:
            check_edges(node_mask, edges, num_types)

        is_token = torch.ones_like(input_ids, dtype=torch.bool) if attention_mask is None else attention_mask.bool()
        seen_by_all = None
        if question_mask is not None and self.config.question_edges:
            seen_by_all = question_mask.bool() & is_token
        override = graph_mask_override(
            self.backbone,
            node_mask.bool() & is_token[:, None],
            adjacency(edges, node_mask.shape[1], num_types),
            self.config.typed_heads,
            self.graph_layers,
            seen_by_all,
            self.config.nodes_see_themselves,
        )
        with overriding_masks(self.backbone, override):
            return self.backbone(**inputs)


def _check_numbers(setting: str, numbers: tuple[int, ...], count: int) -> None:
    if not all(0 <= number < count for number in numbers):
        raise InputError(f"{setting} is {list(numbers)}; this backbone has numbers 0 to {count - 1}")

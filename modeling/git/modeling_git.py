"""The Graph-Induced Transformer (Hong et al., 2022), and a multi-hop reader on it after SAE (Tu et al., 2020)."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoModelForSequenceClassification
from transformers.utils import ModelOutput

from ..common.backbones import LAYER_PATHS, backbone_settings, build_backbone, check_supported, copy_weights, freeze
from ..common.errors import InputError
from ..common.modeling_reader import ReaderPreTrainedModel
from ..layers.graph_attention import (
    SDPA_BY_HEAD,
    adjacency,
    check_graph,
    graph_mask_override,
    install_hooks,
    overriding_masks,
)
from .configuration_git import GITConfig
from .git_heads import GraphModule, ReaderHeads, Readings
from .git_selector import ParagraphSelector


@dataclass
class MultiHopOutput(ModelOutput):
    """The logits have a row for each window; see `git_heads.Readings`."""

    loss: Tensor | None = None
    start_logits: Tensor | None = None
    end_logits: Tensor | None = None
    type_logits: Tensor | None = None
    support_logits: Tensor | None = None


class GITPreTrainedModel(ReaderPreTrainedModel):
    config_class = GITConfig
    base_model_prefix = "git"
    supports_gradient_checkpointing = True
    _supports_sdpa = True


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
        check_supported(settings, list(LAYER_PATHS))
        attention = SDPA_BY_HEAD if config._attn_implementation == "sdpa" else config._attn_implementation
        self.backbone = build_backbone(
            settings, attention, extra_layers=config.num_extra_layers, dropout=config.dropout
        )
        depth, heads = self.backbone.config.num_hidden_layers, self.backbone.config.num_attention_heads
        self.graph_layers = config.graph_layers(depth)
        for name, numbers, count in [
            ("git_layers", self.graph_layers, depth),
            ("edge_heads", config.typed_heads, heads),
        ]:
            if self.graph_layers and not all(0 <= number < count for number in numbers):
                raise InputError(f"{name} is {list(numbers)}; this backbone has numbers 0 to {count - 1}")
        install_hooks(self.backbone)
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: GITConfig | None = None, **settings: Any) -> Self:
        """Start from a pretrained encoder. `settings` are those of `GITConfig`."""
        model = cls(_with_backbone(name_or_path, config, settings))
        copy_weights(AutoModel.from_pretrained(name_or_path), model.backbone)
        return model.eval()  # type: ignore[no-any-return]

    def get_input_embeddings(self) -> Any:
        return self.backbone.get_input_embeddings()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        node_mask: Tensor | None = None,
        edges: Tensor | None = None,
        **options: Any,
    ) -> Any:
        """
        Args:
            input_ids: [B, T], and likewise `attention_mask` and `token_type_ids`.
            node_mask: [B, N, T], true where a token belongs to a node. Nodes may overlap.
            edges: [B, E, 3] of (node, node, type), padded with -1. An edge lets the two nodes see each other.
            options: Passed to the backbone, such as `output_attentions`.

        Returns:
            The backbone's output.
        """
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask, **options}
        if token_type_ids is not None and getattr(self.backbone.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        if not self.graph_layers:
            return self.backbone(**inputs)
        if node_mask is None:
            raise InputError("node_mask is missing; to run without a graph, set the config's graph to 'none'")
        edges = input_ids.new_empty(len(input_ids), 0, 3) if edges is None else edges
        check_graph(node_mask, edges, input_ids.shape, len(self.config.edge_types))
        node_mask = node_mask.bool() if attention_mask is None else node_mask.bool() & attention_mask.bool()[:, None]
        joined = adjacency(edges, node_mask.shape[1], len(self.config.edge_types))
        steering = graph_mask_override(self.backbone, node_mask, joined, self.config.typed_heads, self.graph_layers)
        with overriding_masks(self.backbone, steering):
            return self.backbone(**inputs)


class GITForMultiHopQA(GITPreTrainedModel):
    """Chooses paragraphs, then reads them for an answer and the sentences that support it.

    `forward` trains both on the labelled paragraphs. To answer, use the `multi-hop-qa` pipeline or
    `GITProcessor.predict`, which run one and then the other.
    """

    def __init__(self, config: GITConfig) -> None:
        super().__init__(config)
        self.git = GITModel(config)
        size = self.git.backbone.config.hidden_size
        self.heads = ReaderHeads(size)
        self.graph_module = None
        if config.graph in ("module", "both"):
            self.graph_module = GraphModule(size, len(config.edge_types), config.graph_module_hops)
        self.selector = ParagraphSelector(config) if config.selector else None
        self.post_init()
        self.apply_freezing()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: GITConfig | None = None, **settings: Any) -> Self:
        """Start from pretrained encoders, keeping a question-answering or reranking head where they have one."""
        config = _with_backbone(name_or_path, config, settings)
        if not config.use_gold_paragraphs:
            selector_name = config.selector_name_or_path or str(name_or_path)
            config = config.updated(selector_name_or_path=selector_name, selector=backbone_settings(selector_name))
            check_supported(config.selector or {}, list(LAYER_PATHS))
        model = cls(config)
        if _has_head(config.backbone, "ForQuestionAnswering"):
            reader = AutoModelForQuestionAnswering.from_pretrained(name_or_path)
            copy_weights(getattr(reader, "qa_outputs", nn.Identity()), model.heads.span)
        else:
            reader = AutoModel.from_pretrained(name_or_path)
        copy_weights(reader.base_model, model.git.backbone)
        if model.selector is not None:
            ranker, name = model.selector.encoder, config.selector_name_or_path
            if _has_head(config.selector, "ForSequenceClassification", labels=1):
                copy_weights(AutoModelForSequenceClassification.from_pretrained(name), ranker)
            else:
                copy_weights(AutoModel.from_pretrained(name), ranker.base_model)
        return model.eval()  # type: ignore[no-any-return]

    def apply_freezing(self) -> None:
        freeze(self.git.backbone, self.config.frozen_layers)
        if self.selector is not None:
            freeze(self.selector.encoder, self.config.selector_frozen_layers)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        question_mask: Tensor,
        sentence_mask: Tensor,
        node_mask: Tensor,
        edges: Tensor,
        selector_inputs: dict[str, Tensor] | None = None,
        labels: dict[str, Tensor] | None = None,
    ) -> MultiHopOutput:
        """Each of B questions has one or more windows, W in all.

        Args:
            input_ids: [W, T], and likewise `attention_mask`, `token_type_ids` and `question_mask`.
            sentence_mask: [W, S, T], the tokens of each sentence.
            node_mask: [W, N, T], and `edges` [W, E, 3], as for `GITModel`.
            selector_inputs: The arguments of `ParagraphSelector`.
            labels: `start` and `end` [W, T], true at any right token; `type` [W]; `support` [W, S], 1, 0 or -1 for
                no label; `weight` [W], a window's share of the batch; `paragraphs` [B, P], true for supporting ones.
        """
        hidden = for_support = self.git(input_ids, attention_mask, token_type_ids, node_mask, edges).last_hidden_state
        if self.graph_module is not None:
            joined = adjacency(edges, node_mask.shape[1], len(self.config.edge_types))
            for_support = self.graph_module(hidden, node_mask, joined)
        readings = self.heads(hidden, for_support, sentence_mask, question_mask)

        loss = None
        if labels is not None:
            loss = (self._reading_losses(readings, labels) * labels["weight"]).sum()
            if self.selector is not None and selector_inputs is not None:
                gold = [marks.nonzero()[:, 0].tolist() for marks in labels["paragraphs"]]
                loss = loss + sum(map(self.selector.hops.loss, self.selector(**selector_inputs), gold)) / len(gold)
        return MultiHopOutput(loss, *readings)

    def _reading_losses(self, readings: Readings, labels: dict[str, Tensor]) -> Tensor:
        span = sum(
            -torch.where(right.any(-1), logits.log_softmax(-1).masked_fill(~right, -1e4).logsumexp(-1), 0)
            for logits, right in [(readings.start_logits, labels["start"]), (readings.end_logits, labels["end"])]
        )
        known = labels["support"] >= 0
        support = nn.functional.binary_cross_entropy_with_logits(
            readings.support_logits, labels["support"].clamp(min=0).float(), known.float(), reduction="none"
        )
        answer_type = nn.functional.cross_entropy(readings.type_logits, labels["type"], reduction="none")
        losses: Tensor = (
            self.config.span_loss_weight * span / 2 + support.sum(-1) / known.sum(-1).clamp(min=1) + answer_type
        )
        return losses


def _with_backbone(name_or_path: str, config: GITConfig | None, settings: dict[str, Any]) -> GITConfig:
    backbone = backbone_settings(name_or_path)
    return (config or GITConfig()).updated(**settings, backbone_name_or_path=str(name_or_path), backbone=backbone)


def _has_head(settings: dict[str, Any] | None, suffix: str, labels: int = 2) -> bool:
    names, outputs = ((settings or {}).get(key) or () for key in ("architectures", "id2label"))
    return any(name.endswith(suffix) for name in names) and len(outputs) == labels

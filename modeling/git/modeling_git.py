"""A multi-hop reader on the Graph-Induced Transformer (Hong et al., 2022), after SAE (Tu et al., 2020)."""

from functools import partial
from typing import Any, Self

import torch
from torch import Tensor
from transformers.utils import can_return_tuple

from ..common.backbones import freeze, masked_mean
from ..common.modeling import labels_not_gathered
from ..layers.graph_attention import adjacency
from .configuration_git import GITConfig
from .git_confidence import ConfidenceHead
from .git_encoder import GITModel, GITPreTrainedModel
from .git_heads import CitationHead, GraphModule, ReaderHeads, SaeHeads, SpanLogits
from .git_losses import reading_loss, selection_loss
from .git_outputs import MultiHopOutput, side_by_side
from .git_pretrained import load_reader_weights, load_selector_weights, with_backbone, with_selector
from .git_selector import ParagraphSelector
from .git_t5 import AnswerDecoder

__all__ = ["GITForMultiHopQA", "GITModel", "GITPreTrainedModel", "MultiHopOutput"]


class GITForMultiHopQA(GITPreTrainedModel):
    """Chooses paragraphs, then reads them for an answer and the sentences that support it.

    `forward` trains both on the labelled paragraphs. To answer, use the `multi-hop-qa` pipeline or
    `GITProcessor.predict`, which run one and then the other.

    Example:
        >>> model = GITForMultiHopQA.from_pretrained("multi-hop-qa")
        >>> processor = GITProcessor.from_pretrained("multi-hop-qa")
        >>> model(**processor(labelled_examples)).loss.backward()
    """

    def __init__(self, config: GITConfig) -> None:
        super().__init__(config)
        self.git = GITModel(config)
        size = self.git.backbone.config.hidden_size
        if config.has_decoder:
            self.decoder = AnswerDecoder(config)
            self.citations = CitationHead(size)
        else:
            self.heads = SaeHeads(size) if config.has_sae_heads else ReaderHeads(size)
        self.graph_module = None
        if config.graph in ("module", "both"):
            self.graph_module = GraphModule(size, len(config.edge_types), config.graph_module_hops)
        self.selector = ParagraphSelector(config) if config.selector else None
        self.confidence = ConfidenceHead() if config.confidence_head else None
        self.post_init()
        self.apply_freezing()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: GITConfig | None = None, **settings: Any) -> Self:
        """Start from pretrained models, keeping a question-answering or reranking head where they have one.

        Args:
            name_or_path: The reader's name on the Hub, or its folder.
            config: By default, `GITConfig()`.
            settings: Replace those of `config`, such as `selector_name_or_path`.

        Returns:
            The model, in evaluation mode.
        """
        config = with_backbone(name_or_path, config, settings)
        if not config.use_gold_paragraphs:
            config = with_selector(config)
        model = cls(config)
        load_reader_weights(model, name_or_path)
        if model.selector is not None:
            load_selector_weights(model.selector.encoder, config)
        model.eval()
        return model

    def apply_freezing(self) -> None:
        freeze(self.git.backbone, self.config.frozen_layers)
        if self.selector is not None:
            freeze(self.selector.encoder, self.config.selector_frozen_layers)
        if self.confidence is not None:
            self.confidence.requires_grad_(False)  # It is fitted to held-out answers, and has no part in the loss.

    def resizable_backbone(self) -> Any:
        return self.git.backbone

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> Any:
        embeddings = super().resize_token_embeddings(*args, **kwargs)
        if self.config.has_decoder:
            self.decoder.resize_vocabulary(embeddings.num_embeddings)
        return embeddings

    @labels_not_gathered
    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        question_mask: Tensor,
        sentence_mask: Tensor,
        node_mask: Tensor,
        edges: Tensor,
        selector_inputs: dict[str, Any] | None = None,
        labels: dict[str, Any] | None = None,
        sentence_features: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        example_windows: Tensor | None = None,
        example_labels: dict[str, Tensor] | None = None,
    ) -> MultiHopOutput:
        """Read a batch from `GITProcessor`. Each example has one or more windows.

        Args:
            input_ids: [windows, tokens], and likewise `attention_mask`, `token_type_ids` and `question_mask`.
            sentence_mask: [windows, sentences, tokens].
            node_mask: [windows, nodes, tokens], and `edges` [windows, edges, 3], as for `GITModel`.
            selector_inputs: The arguments of `ParagraphSelector`.
            labels: `start` and `end` [windows, tokens], true at any right token; `type` [windows]; `support`
                [windows, sentences], 1, 0 or -1 for no label; `weight` [windows], a window's share of the batch;
                `paragraphs` [examples, paragraphs], true for supporting ones; `is_impossible` [examples]; `hops`, the
                selector's targets; and for a T5, `answer_ids` [windows, answer tokens].
            sentence_features: [windows, sentences, features], for a T5's citations.
            output_hidden_states: Also return the encoder's embeddings and each layer's output.
            output_attentions: Also return each encoder layer's attention weights, which takes eager attention.
            example_windows: [examples, most windows], the numbers of each example's windows, padded with -1.
            example_labels: The labels of `example_logits`. Only a `Trainer` reads them, for its `compute_metrics`.
        """
        encoded = self.git(
            input_ids,
            attention_mask,
            token_type_ids,
            node_mask,
            edges,
            question_mask,
            output_hidden_states=output_hidden_states,
            output_attentions=output_attentions,
            check_graph=False,
            return_dict=True,
        )
        hidden_states = encoded.last_hidden_state

        if self.config.has_decoder:
            sentence_states = masked_mean(self.support_states(hidden_states, node_mask, edges), sentence_mask)
            logits = {"support_logits": self.citations(sentence_states, sentence_features)}
            if labels is not None:
                logits["answer_logits"] = self._answer_logits(hidden_states, attention_mask, labels["answer_ids"])
        else:
            logits = self._span_logits(hidden_states, question_mask, sentence_mask, node_mask, edges)._asdict()

        loss = None
        if labels is not None:
            loss = reading_loss(logits, labels, self.config)
            if self.selector is not None and selector_inputs is not None:
                hop_log_probabilities = self.selector(**selector_inputs, is_chosen=labels["hops"]["is_chosen"])
                loss = loss + selection_loss(hop_log_probabilities, labels["hops"])

        if self.config.calibrated:
            self._end_calibration_on_backward([loss, *logits.values()])

        example_logits = None
        if example_windows is not None and not self.training:
            example_logits = tuple(side_by_side(rows, example_windows) for rows in logits.values())
        return MultiHopOutput(
            loss,
            **logits,
            hidden_states=encoded.hidden_states,
            attentions=encoded.attentions,
            example_logits=example_logits,
        )

    def _end_calibration_on_backward(self, outputs: list[Tensor | None]) -> None:
        """The confidence head fits only the weights that it was fitted to, and every training loop calls backward."""
        for output in outputs:
            if output is None or not output.requires_grad:
                continue
            if torch.compiler.is_compiling():  # A compiled graph cannot hold a hook.
                self._end_calibration()
            else:
                output.register_hook(lambda _: self._end_calibration())

    def _end_calibration(self) -> None:
        self.config.calibrated = False

    def support_states(self, hidden_states: Tensor, node_mask: Tensor, edges: Tensor) -> Tensor:
        """The encoder's states after the graph module, if there is one, for any heads but SAE's."""
        if self.graph_module is None:
            return hidden_states
        support_states: Tensor = self.graph_module(hidden_states, node_mask, self._is_joined(node_mask, edges))
        return support_states

    def _is_joined(self, node_mask: Tensor, edges: Tensor) -> Tensor:
        return adjacency(edges, node_mask.shape[1], len(self.config.edge_types))

    def _span_logits(
        self, hidden_states: Tensor, question_mask: Tensor, sentence_mask: Tensor, node_mask: Tensor, edges: Tensor
    ) -> SpanLogits:
        if isinstance(self.heads, SaeHeads):
            convolve = None
            if self.graph_module is not None:
                convolve = partial(self.graph_module.convolve, is_joined=self._is_joined(node_mask, edges))
            logits: SpanLogits = self.heads(hidden_states, sentence_mask, node_mask, convolve)
        else:
            support_states = self.support_states(hidden_states, node_mask, edges)
            logits = self.heads(hidden_states, support_states, sentence_mask, question_mask)
        return logits

    def _answer_logits(self, hidden_states: Tensor, attention_mask: Tensor, answer_ids: Tensor) -> Tensor:
        embeddings = self.get_input_embeddings()(self.decoder.shift_right(answer_ids))
        logits: Tensor = self.decoder(embeddings, hidden_states, encoder_attention_mask=attention_mask, use_cache=False)
        return logits

"""The Gated-Attention reader over MAGE-GRU layers (Dhingra et al., 2017). The layer itself is in `layers/mage_gru.py`.

The passages and the query are read as one graph. Between layers, each state of a passage is gated by the query. In the
end the query points at tokens, and an answer's probability is the sum over the places where it stands.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import AutoModelForMaskedLM
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import ModelOutput, can_return_tuple

from ..common.backbones import copy_weights, load_pretrained, with_pretrained
from ..common.errors import InputError
from ..common.modeling import ReaderPreTrainedModel
from ..common.parts import load_part
from ..layers.mage_gru import MageGru
from ..layers.scan.graph import ScanGraph, plan_graph
from .configuration_mage import BACKBONE, BACKBONE_EMBEDDINGS, PLACEHOLDER_ID, MageConfig
from .embeddings import MageEmbeddings
from .sequences import PADDING_SEQUENCE, QUERY_SEQUENCE, QueryTokens, ReadingOrder, gather_tokens

_STATE_OF_CELL = {"shared": "shared", "dag": "untyped"}


def gated_attention(hidden_states: Tensor, query: QueryTokens) -> tuple[Tensor, Tensor]:
    """Multiply each state of the passages by its own attention-weighted mean of the query's states.

    Returns:
        The new states, with the query's own unchanged, and the attention [batch, tokens, query tokens].
    """
    query_states = gather_tokens(hidden_states, query.positions)
    # Tokens run along the last axis, since a softmax over a few neighbouring numbers is slow.
    scores = query_states @ hidden_states.mT  # [batch, query tokens, tokens]
    scores = scores.masked_fill(query.is_padding[..., None], -torch.inf)
    attention = scores.softmax(1).mT

    is_query = query.is_query[..., None].to(hidden_states.dtype)
    passage_attention = attention * (1 - is_query)
    gates = torch.baddbmm(is_query, passage_attention, query_states)  # All ones in the query.
    return hidden_states * gates, attention


def attention_sum_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The negative log of the probability of all the right choices together. An example that has none adds 0."""
    answer_log_probability = _keep_only(logits.log_softmax(-1), labels).logsumexp(-1)
    has_label = labels.any(-1)
    return -torch.where(has_label, answer_log_probability, 0).mean()


@dataclass
class ClozeOutput(ModelOutput):
    """The output of `MageGruForCloze`.

    Args:
        loss: With `labels`, the mean over examples of the right answer's negative log probability.
        logits: [batch, tokens + answers]: one for each token, then one for each of `config.answer_classes`.
        hidden_states: The embeddings and each layer's states, each [batch, tokens, width].
        attentions: Those of `MageModel`, and last the query's attention over the passages, [batch, 1, 1, tokens].
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


class MagePreTrainedModel(ReaderPreTrainedModel):
    config_class = MageConfig
    keeps_answers_in_int8 = False  # Over RoBERTa, about one answer in twenty changes.
    base_model_prefix = "mage"
    supports_gradient_checkpointing = True
    _no_split_modules: ClassVar[list[str]] = ["MageEmbeddings", "MageGru"]


class MageModel(MagePreTrainedModel):
    """Reads passages and a query as one graph, and gives each token's state.

    Example:
        >>> processor = MageProcessor.from_config(MageConfig())
        >>> inputs = processor({"context": "Ana ran.", "query": "Who ran?"})
        >>> del inputs["choices"]
        >>> MageModel(processor.config)(**inputs).last_hidden_state.shape
        torch.Size([1, 6, 128])
    """

    def __init__(self, config: MageConfig) -> None:
        super().__init__(config)
        self.backbone = None
        if config.has_backbone:
            self.backbone = load_part(BACKBONE)(config.backbone or {})
            sizes = (self.backbone.state_size, self.backbone.evidence_size)
            self.embeddings = load_part(BACKBONE_EMBEDDINGS)(config, *sizes)
        else:
            self.embeddings = MageEmbeddings(config)
        self.layers = nn.ModuleList(_recurrent_layer(config, index) for index in range(config.num_hidden_layers))
        self.dropout = nn.Dropout(config.dropout)
        self.gradient_checkpointing = False
        self.post_init()
        self.apply_freezing()

    def apply_freezing(self) -> None:
        if self.backbone is None:
            self.embeddings.words.requires_grad_(not self.config.freeze_words)
        else:
            self.backbone.requires_grad_(False)

    def resizable_backbone(self) -> Any:
        return None if self.backbone is None else self.backbone.language_model

    def get_input_embeddings(self) -> Any:
        return self.embeddings.words if self.backbone is None else self.backbone.language_model.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Embedding) -> None:
        if self.backbone is None:
            self.embeddings.words = value
        else:
            self.backbone.language_model.set_input_embeddings(value)

    def run_backbone(self, backbone_inputs: dict[str, Tensor] | None, vectors: Tensor | None) -> Tensor | None:
        """The backbone's vectors, unless they are given. None for a reader without a backbone."""
        if self.backbone is None or vectors is not None:
            return vectors
        if backbone_inputs is None:
            raise InputError("a reader with a backbone needs backbone_inputs, which its processor makes")
        computed: Tensor = self.backbone(**backbone_inputs)
        return computed

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        sequence_ids: Tensor,
        word_ids: Tensor,
        chain_ids: Tensor,
        features: Tensor,
        edges: Tensor | None = None,
        query_mask: Tensor | None = None,
        backbone_inputs: dict[str, Tensor] | None = None,
        backbone_vectors: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
    ) -> BaseModelOutput:
        """The arguments are those of `MageGruForCloze.forward`.

        Returns:
            The last layer's states, [batch, tokens, 2 × state_size]. The `attentions` are the gated attention after
            each layer but the last, [batch, 1, tokens, query tokens]. The bi-GRU reader has none.
        """
        output_hidden_states, output_attentions = self.requested_outputs(output_hidden_states, output_attentions)
        if self.backbone is None:
            embeddings = self.embeddings(input_ids, word_ids, chain_ids, features)
        else:
            embeddings = self.embeddings(self.run_backbone(backbone_inputs, backbone_vectors), features)

        order = ReadingOrder(sequence_ids, is_random=self.training and self.config.shuffle_sequences)
        hidden_states = order.arrange(embeddings)
        graph = self._plan_graph(hidden_states, order.arrange_edges(edges), sequence_ids)
        query = QueryTokens(order.sequence_ids, query_mask)

        all_hidden_states = [embeddings]
        attentions = []
        for index, layer in enumerate(self.layers):
            if index > 0 and self.config.reader == "gated-attention":
                hidden_states, attention = gated_attention(hidden_states, query)
                if output_attentions:
                    attentions.append(order.restore(attention)[:, None])
            hidden_states = self._run_layer(layer, hidden_states, graph)
            if output_hidden_states:
                all_hidden_states.append(order.restore(hidden_states))

        return BaseModelOutput(
            last_hidden_state=order.restore(hidden_states),
            hidden_states=tuple(all_hidden_states) if output_hidden_states else None,
            attentions=tuple(attentions) if output_attentions else None,
        )

    def _plan_graph(self, hidden_states: Tensor, edges: Tensor | None, sequence_ids: Tensor) -> ScanGraph:
        """The edges are checked and sorted once, for all the layers."""
        lengths = (sequence_ids != PADDING_SEQUENCE).sum(1)
        if not self.config.uses_edges:
            return plan_graph(hidden_states, None, lengths, num_types=0)
        return plan_graph(hidden_states, edges, lengths, num_types=len(self.config.edge_sizes))

    def _run_layer(self, layer: nn.Module, hidden_states: Tensor, graph: ScanGraph) -> Tensor:
        if self.training:  # One mask for all of a row's tokens: drawing one a token costs as much as a scan.
            hidden_states = hidden_states * self.dropout(torch.ones_like(hidden_states[:, :1]))
        if self.training and self.gradient_checkpointing:
            hidden_states = checkpoint(layer, hidden_states, graph, use_reentrant=False)
        else:
            hidden_states = layer(hidden_states, graph)
        return hidden_states


class MageGruForCloze(MagePreTrainedModel):
    """Answers a query by attention sum over the passages' words, or with one of `config.answers`."""

    def __init__(self, config: MageConfig) -> None:
        super().__init__(config)
        width = 2 * config.state_size
        self.mage = MageModel(config)
        self.pointer = nn.Linear(width, width)
        self.classifier = None
        if config.answer_classes:
            self.classifier = nn.Sequential(
                nn.Linear(2 * width, width),
                nn.Tanh(),
                nn.Linear(width, len(config.answer_classes)),
            )
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: MageConfig | None = None, **settings: Any) -> Self:
        """A new reader over the states of a masked language model, which stays frozen.

        Args:
            name_or_path: Its name on the Hub, or its folder.
            config: By default, `MageConfig()`.
            settings: Replace those of `config`.

        Returns:
            The model, in evaluation mode.
        """
        config = with_pretrained((config or MageConfig()).updated(**settings), "backbone", name_or_path)
        load_part(BACKBONE).check_supported(config.backbone or {})
        pretrained, report = load_pretrained(AutoModelForMaskedLM, str(name_or_path), config, output_loading_info=True)
        if report["missing_keys"]:
            missing = min(report["missing_keys"])
            raise InputError(f"{name_or_path} is not a masked language model: it has no weights for {missing}")
        model = cls(config)
        copy_weights(pretrained, model.resizable_backbone())
        model.eval()
        return model

    def apply_freezing(self) -> None:
        self.mage.apply_freezing()

    def resizable_backbone(self) -> Any:
        return self.mage.resizable_backbone()

    def get_input_embeddings(self) -> Any:
        return self.mage.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Embedding) -> None:
        self.mage.set_input_embeddings(value)

    @torch.no_grad()
    def grown(self, config: MageConfig) -> "MageGruForCloze":
        """A model that keeps all that this one has learned, for the config of a processor that was `extended`."""
        model: MageGruForCloze = type(self)(config).to(self.device, self.dtype).train(self.training)
        weights = model.state_dict()
        gains_no_answer = config.can_abstain and not self.config.can_abstain
        for name, weight in self.state_dict().items():
            # New words and answers are the last rows, but no answer is the first of the classifier's outputs.
            start = 1 if gains_no_answer and name.startswith("classifier.2.") else 0
            weights[name][start : start + len(weight)] = weight
        return model

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        sequence_ids: Tensor,
        word_ids: Tensor,
        chain_ids: Tensor,
        features: Tensor,
        choices: Tensor,
        edges: Tensor | None = None,
        labels: Tensor | None = None,
        lacks_answers: Tensor | None = None,
        query_mask: Tensor | None = None,
        backbone_inputs: dict[str, Tensor] | None = None,
        backbone_vectors: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
    ) -> ClozeOutput:
        """Score every answer that an example allows. `MageProcessor` makes the tensors.

        Args:
            input_ids: [batch, tokens], the passages and then the query.
            sequence_ids: [batch, tokens], 0 in the query, 1 and up in the passages, and -1 in the padding.
            word_ids: [batch, tokens], equal for equal words of an example, and below the number of tokens.
            chain_ids: [batch, tokens], 1 and up for the tokens of each coreference chain, and otherwise 0.
            features: [batch, tokens, 3], whether a token is capitalised, is in the query too, and is a content word.
            choices: [batch, tokens + answers], true where an answer may be taken.
            edges: [batch, edges, 3] of (source, target, type), padded with -1.
            labels: [batch, tokens + answers], true at the right choices. An example with none adds nothing to the loss.
            lacks_answers: [batch], given if no example has a label. In training such a batch has no loss, not 0.
            query_mask: [batch, query tokens], true for each query's own. Without it the host waits for a GPU.
            backbone_inputs: For a reader with a backbone, the arguments of `MageBackbone.forward`.
            backbone_vectors: In their place, what `model.mage.backbone` made of them. It is frozen, so they keep.
            output_hidden_states: Also return the embeddings and each layer's states.
            output_attentions: Also return the attention after each layer.
        """
        self._check_answers(choices.shape[1] - input_ids.shape[1])
        output_hidden_states, output_attentions = self.requested_outputs(output_hidden_states, output_attentions)
        backbone_vectors = self.mage.run_backbone(backbone_inputs, backbone_vectors)
        outputs = self.mage(
            input_ids,
            sequence_ids,
            word_ids,
            chain_ids,
            features,
            edges,
            query_mask,
            backbone_vectors=backbone_vectors,
            output_hidden_states=output_hidden_states,
            output_attentions=output_attentions,
            return_dict=True,
        )
        hidden_states = outputs.last_hidden_state
        query_vector = QueryTokens(sequence_ids, query_mask).summary(hidden_states, input_ids == PLACEHOLDER_ID)
        token_logits = torch.einsum("btd,bd->bt", hidden_states, self.pointer(query_vector)).float()
        if backbone_vectors is not None:
            token_logits = token_logits + self.mage.embeddings.evidence_logits(backbone_vectors)
        is_passage = sequence_ids > QUERY_SEQUENCE
        passage_attention = _keep_only(token_logits, is_passage).softmax(-1).to(hidden_states.dtype)

        logits = token_logits
        if self.classifier is not None:
            passage_vector = torch.einsum("bt,btd->bd", passage_attention, hidden_states)
            answer_logits = self.classifier(torch.cat([query_vector, passage_vector], dim=-1))
            logits = torch.cat([token_logits, answer_logits], dim=-1)
        logits = _keep_only(self._calibrate(logits, num_tokens=input_ids.shape[1]), choices)

        if self.training and lacks_answers is not None:
            labels = None
        return ClozeOutput(
            loss=None if labels is None else attention_sum_loss(logits, labels),
            logits=logits,
            hidden_states=outputs.hidden_states,
            attentions=(*outputs.attentions, passage_attention[:, None, None]) if output_attentions else None,
        )

    def _calibrate(self, logits: Tensor, num_tokens: int) -> Tensor:
        logits = logits.div(self.config.temperature)
        if self.config.can_abstain:
            logits[:, num_tokens] += self.config.decline_bias
        return logits

    def _check_answers(self, num_answers: int) -> None:
        num_known = len(self.config.answer_classes)
        if num_answers != num_known:
            raise InputError(
                f"the processor has {num_answers} answers that need no pointing, and the model has {num_known}; give "
                "the model the processor's with `model = model.grown(processor.config)`"
            )


def _recurrent_layer(config: MageConfig, index: int) -> MageGru:
    input_size = config.embedding_size if index == 0 else 2 * config.state_size
    state = _STATE_OF_CELL.get(config.cell, "sliced")
    if config.uses_edges:
        return MageGru(input_size, config.sequential_size, config.edge_sizes, state=state)
    return MageGru(input_size, config.state_size, edge_sizes=(), state=state)


def _keep_only(logits: Tensor, is_kept: Tensor) -> Tensor:
    """The rest get the lowest finite value, so that a row in which nothing is kept gives no NaN."""
    return logits.masked_fill(~is_kept, torch.finfo(logits.dtype).min)

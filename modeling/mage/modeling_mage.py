"""The Gated-Attention and bi-GRU readers over MAGE-GRU layers (Dhingra et al., 2017)."""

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
from ..layers.mage_gru import MageGru
from ..layers.scan.graph import plan_graph
from .backbone.encoder import MageBackbone, check_backbone
from .configuration_mage import PLACEHOLDER_ID, MageConfig
from .embeddings import BackboneEmbeddings, MageEmbeddings
from .sequences import PADDING_SEQUENCE, QUERY_SEQUENCE, QueryTokens, RandomOrder

_STATE_OF_CELL = {"shared": "shared", "dag": "untyped"}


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
    base_model_prefix = "mage"
    supports_gradient_checkpointing = True
    _no_split_modules: ClassVar[list[str]] = ["MageEmbeddings", "MageGru"]


class MageModel(MagePreTrainedModel):
    """Reads passages and a query as one graph, and gives each token's state.

    Example:
        >>> processor = MageProcessor.from_config(MageConfig())
        >>> inputs = processor({"context": "Ana ran.", "query": "Who ran?"})
        >>> del inputs["choices"]
        >>> MageModel(processor.config)(**inputs).shape
        torch.Size([1, 6, 128])
    """

    def __init__(self, config: MageConfig) -> None:
        super().__init__(config)
        self.backbone = None
        self.embeddings: Any
        if config.backbone_name_or_path or config.backbone:
            self.backbone = MageBackbone(config.backbone or {})
            self.embeddings = BackboneEmbeddings(config, self.backbone.state_size, self.backbone.evidence_size)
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

    def forward(
        self,
        input_ids: Tensor,
        sequence_ids: Tensor,
        word_ids: Tensor,
        chain_ids: Tensor,
        features: Tensor,
        edges: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        return_dict: bool | None = None,
        query_mask: Tensor | None = None,
        backbone_inputs: dict[str, Tensor] | None = None,
        backbone_vectors: Tensor | None = None,
    ) -> Any:
        """The tensors are those of `MageGruForCloze.forward`.

        Returns:
            The last layer's states, [batch, tokens, 2 × state_size]. When further outputs are asked for or
            `return_dict` is given, a `BaseModelOutput` or its tuple instead. Its `attentions` are the gated attention
            after each layer but the last, [batch, 1, tokens, query tokens]; the bi-GRU reader has none.
        """
        output_hidden_states, output_attentions = self.requested_outputs(output_hidden_states, output_attentions)
        if self.backbone is None:
            embeddings = self.embeddings(input_ids, word_ids, chain_ids, features)
        else:
            embeddings = self.embeddings(self.run_backbone(backbone_inputs, backbone_vectors), features)
        if not self.config.uses_edges:
            edges = None

        keeps_all = output_hidden_states or output_attentions
        read = self._read_in_random_order if self.training and self.config.shuffle_sequences else self._read
        layer_states, attentions = read(embeddings, sequence_ids, edges, query_mask, keeps_all)

        if return_dict is None and not keeps_all:
            return layer_states[-1]
        outputs = BaseModelOutput(
            last_hidden_state=layer_states[-1],
            hidden_states=(embeddings, *layer_states) if output_hidden_states else None,
            attentions=tuple(attention[:, None] for attention in attentions) if output_attentions else None,
        )
        if return_dict is None:
            return_dict = self.config.return_dict
        return outputs if return_dict else outputs.to_tuple()

    def _read(
        self,
        hidden_states: Tensor,
        sequence_ids: Tensor,
        edges: Tensor | None,
        query_mask: Tensor | None,
        keeps_all: bool,
    ) -> tuple[list[Tensor], list[Tensor]]:
        """Each layer's states, and the attention between layers. Without `keeps_all`, the last states alone."""
        lengths = (sequence_ids != PADDING_SEQUENCE).sum(1)
        num_types = len(self.config.edge_sizes) if self.config.uses_edges else 0
        graph = plan_graph(hidden_states, edges, lengths, num_types)
        query = QueryTokens(sequence_ids, query_mask)
        layer_states: list[Tensor] = []
        attentions: list[Tensor] = []
        for index, layer in enumerate(self.layers):
            if index > 0 and self.config.reader == "gated-attention":
                hidden_states, attention = query.gate(hidden_states)
                attentions.append(attention)
            if not keeps_all:  # On a book, each layer's states take hundreds of megabytes.
                layer_states.clear()
                attentions.clear()
            if self.training:  # One mask for all of a row's tokens: drawing one a token costs as much as a scan.
                dropout_mask = self.dropout(torch.ones_like(hidden_states[:, :1]))
                hidden_states = hidden_states * dropout_mask
            if self.training and self.gradient_checkpointing:
                hidden_states = checkpoint(layer, hidden_states, graph, use_reentrant=False)
            else:
                hidden_states = layer(hidden_states, graph)
            layer_states.append(hidden_states)
        return layer_states, attentions

    def _read_in_random_order(
        self, embeddings: Tensor, sequence_ids: Tensor, edges: Tensor | None, query_mask: Tensor | None, keeps_all: bool
    ) -> tuple[list[Tensor], list[Tensor]]:
        order = RandomOrder(sequence_ids)
        if edges is not None:
            edges = order.shuffle_edges(edges)
        layer_states, attentions = self._read(
            order.shuffle(embeddings), order.sequence_ids, edges, query_mask, keeps_all
        )
        return list(map(order.restore, layer_states)), list(map(order.restore, attentions))


class MageGruForCloze(MagePreTrainedModel):
    """Answers a query by attention sum over the passages' words, or with one of `config.answers`.

    Example:
        >>> processor = AutoProcessor.from_pretrained(checkpoint)
        >>> model = AutoModel.from_pretrained(checkpoint)
        >>> processor.predict(model, [{"context": "Ana went to the attic.", "query": "Where is Ana?"}])[0]["answer"]
        'attic'
    """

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

        Example:
            >>> model = MageGruForCloze.from_backbone("FacebookAI/roberta-base", answer_span="mention")
            >>> processor = MageProcessor.from_config(model.config)
        """
        config = with_pretrained((config or MageConfig()).updated(**settings), "backbone", name_or_path)
        check_backbone(config.backbone or {})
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
        """A model with more words or answers, which keeps all that this one has learned.

        Args:
            config: That of a processor from `MageProcessor.extended`.

        Example:
            >>> processor = processor.extended(new_examples)
            >>> model = model.grown(processor.config)
        """
        model: MageGruForCloze = type(self)(config).to(self.device, self.dtype).train(self.training)
        weights = model.state_dict()
        for name, weight in self.state_dict().items():
            weights[name][: len(weight)] = weight  # New words and answers are the last rows.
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
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        query_mask: Tensor | None = None,
        backbone_inputs: dict[str, Tensor] | None = None,
        backbone_vectors: Tensor | None = None,
        lacks_answers: Tensor | None = None,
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
            output_hidden_states: Also return the embeddings and each layer's states.
            output_attentions: Also return the attention after each layer.
            query_mask: [batch, query tokens], true for each query's own. Without it the host waits for a GPU.
            backbone_inputs: For a reader with a backbone, the arguments of `MageBackbone.forward`.
            backbone_vectors: In their place, what `model.mage.backbone` made of them. It is frozen, so they keep.
            lacks_answers: [batch], given if no example has an answer. In training such a batch has no loss, not 0.

        Returns:
            A `ClozeOutput`.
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
            output_hidden_states=output_hidden_states,
            output_attentions=output_attentions,
            return_dict=True,
            query_mask=query_mask,
            backbone_vectors=backbone_vectors,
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
        logits = _keep_only(logits, choices)

        if self.training and lacks_answers is not None:
            labels = None
        return ClozeOutput(
            loss=None if labels is None else _attention_sum_loss(logits, labels),
            logits=logits,
            hidden_states=outputs.hidden_states,
            attentions=(*outputs.attentions, passage_attention[:, None, None]) if output_attentions else None,
        )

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


def _attention_sum_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """An answer's probability is the sum over all the places where it stands."""
    answer_log_probability = _keep_only(logits.log_softmax(-1), labels).logsumexp(-1)
    is_answerable = labels.any(-1)
    return -torch.where(is_answerable, answer_log_probability, 0).mean()

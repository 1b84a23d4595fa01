"""The Gated-Attention and bi-GRU readers over MAGE-GRU layers."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers.utils import ModelOutput

from ..common.modeling_reader import ReaderPreTrainedModel
from ..layers.mage_gru import MageGru
from .configuration_mage import MageConfig

SPECIAL_WORDS = ("<pad>", "<unknown>", "@placeholder")
PAD_ID, UNKNOWN_ID, PLACEHOLDER_ID = range(3)
_STATE_OF_CELL = {"shared": "shared", "dag": "untyped"}


@dataclass
class ClozeOutput(ModelOutput):
    """`logits` is [B, T + answers]: one for each token, then one for each of `config.answers`."""

    loss: Tensor | None = None
    logits: Tensor | None = None


class MagePreTrainedModel(ReaderPreTrainedModel):
    config_class = MageConfig
    base_model_prefix = "mage"
    supports_gradient_checkpointing = True


class MageEmbeddings(nn.Module):
    def __init__(self, config: MageConfig) -> None:
        super().__init__()
        self.name_dropout = config.name_dropout
        self.words = nn.Embedding(config.vocab_size, config.embedding_size, padding_idx=PAD_ID)
        self.anonymous = nn.Embedding(config.anonymous_words, config.embedding_size)
        self.features = nn.Linear(3, config.embedding_size, bias=False)
        self.chains = (
            nn.Embedding(config.anonymous_words, config.embedding_size) if config.cell == "chain-ids" else None
        )

    def forward(self, input_ids: Tensor, word_ids: Tensor, chain_ids: Tensor, features: Tensor) -> Tensor:
        hidden = input_ids == UNKNOWN_ID
        if self.training and self.name_dropout:
            # A word is hidden everywhere in an example or nowhere, as an unseen name would be.
            is_entity = _any_by_word((chain_ids > 0) & (features[..., 2] > 0), word_ids)
            dropped = is_entity & (torch.rand(is_entity.shape, device=is_entity.device) < self.name_dropout)
            hidden = hidden | dropped.gather(1, word_ids)
        slots = self._shuffled(_any_by_word(hidden, word_ids).cumsum(1).gather(1, word_ids))
        words = torch.where(hidden[..., None], self.anonymous(slots), self.words(input_ids))
        embeddings: Tensor = words + self.features(features.to(words.dtype))
        if self.chains is not None:
            embeddings = embeddings + self.chains(self._shuffled(chain_ids)) * (chain_ids > 0)[..., None]
        return embeddings

    def _shuffled(self, ranks: Tensor) -> Tensor:
        """Training deals the slots anew for each example, so that none comes to mean anything."""
        count = self.anonymous.num_embeddings
        slots: Tensor = ranks % count
        if self.training:
            slots = torch.rand(len(slots), count, device=slots.device).argsort().gather(1, slots)
        return slots


class MageModel(MagePreTrainedModel):
    """Reads passages and query as one graph, and returns each token's state."""

    def __init__(self, config: MageConfig) -> None:
        super().__init__(config)
        self.embeddings = MageEmbeddings(config)
        sizes = (config.sequential_size, config.edge_sizes) if config.uses_edges else (config.state_size, ())
        input_sizes = [config.embedding_size] + [2 * config.state_size] * (config.num_hidden_layers - 1)
        state = _STATE_OF_CELL.get(config.cell, "sliced")
        self.layers = nn.ModuleList(MageGru(input_size, *sizes, state=state) for input_size in input_sizes)
        self.dropout = nn.Dropout(config.dropout)
        self.gradient_checkpointing = False
        self.post_init()

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.words

    def forward(
        self,
        input_ids: Tensor,
        sequence_ids: Tensor,
        word_ids: Tensor,
        chain_ids: Tensor,
        features: Tensor,
        edges: Tensor | None = None,
    ) -> Tensor:
        """See `MageGruForCloze.forward`. Returns [B, T, 2 × state_size]."""
        hidden: Tensor = self.embeddings(input_ids, word_ids, chain_ids, features)
        edges = edges if self.config.uses_edges else None
        lengths, places = (sequence_ids >= 0).sum(1), None
        if self.training and self.config.shuffle_sequences:
            order = _random_order(sequence_ids)
            places = order.argsort()
            hidden, sequence_ids = _take(hidden, order), sequence_ids.gather(1, order)
            edges = None if edges is None else _moved(edges, places)

        query = _QueryTokens(sequence_ids == 0)
        for index, layer in enumerate(self.layers):
            if index and self.config.reader == "gated-attention":
                hidden = query.gate(hidden)
            if self.training:  # One mask for all of a row's tokens: drawing one a token costs as much as a scan.
                hidden = hidden * self.dropout(torch.ones_like(hidden[:, :1]))
            if self.gradient_checkpointing and self.training:
                hidden = checkpoint(layer, hidden, edges, lengths, use_reentrant=False)
            else:
                hidden = layer(hidden, edges, lengths)
        return hidden if places is None else _take(hidden, places)


class MageGruForCloze(MagePreTrainedModel):
    """Answers a query by attention sum over the passage's words, or with one of `config.answers`.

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
        if config.answers:
            self.classifier = nn.Sequential(
                nn.Linear(2 * width, width), nn.Tanh(), nn.Linear(width, len(config.answers))
            )
        self.post_init()
        self.apply_freezing()

    def apply_freezing(self) -> None:
        self.mage.embeddings.words.requires_grad_(not self.config.freeze_words)

    @torch.no_grad()
    def grown(self, config: MageConfig) -> "MageGruForCloze":
        """A model for the config of `MageProcessor.extended`, which keeps all that this one has learned."""
        model = type(self)(config)
        for name, weight in self.state_dict().items():
            model.get_parameter(name)[: len(weight)] = weight
        return model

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
    ) -> ClozeOutput:
        """
        Args:
            input_ids: [B, T], the passages and then the query.
            sequence_ids: [B, T], 0 in the query, 1 and up in the passages, and -1 in the padding.
            word_ids: [B, T], equal for equal words of an example, and below T.
            chain_ids: [B, T], 1 and up for the tokens of each coreference chain, and otherwise 0.
            features: [B, T, 3], whether a token is capitalised, is in the query too, and is a content word.
            choices: [B, T + answers], true where an answer may be taken.
            edges: [B, E, 3] of (source, target, type), padded with -1.
            labels: [B, T + answers], true at the right choices. An example with none adds nothing to the loss.
        """
        hidden = self.mage(input_ids, sequence_ids, word_ids, chain_ids, features, edges)
        query = _QueryTokens(sequence_ids == 0).summary(hidden, input_ids == PLACEHOLDER_ID)
        logits = torch.einsum("btd,bd->bt", hidden, self.pointer(query)).float()
        lowest = torch.finfo(logits.dtype).min
        if self.classifier is not None:
            attention = logits.masked_fill(sequence_ids <= 0, lowest).softmax(-1).to(hidden.dtype)
            evidence = torch.einsum("bt,btd->bd", attention, hidden)
            logits = torch.cat([logits, self.classifier(torch.cat([query, evidence], dim=-1))], dim=-1)
        logits = logits.masked_fill(~choices, lowest)

        loss = None
        if labels is not None:
            right = logits.log_softmax(-1).masked_fill(~labels, lowest).logsumexp(-1)
            loss = -torch.where(labels.any(-1), right, 0).mean()
        return ClozeOutput(loss=loss, logits=logits)


class _QueryTokens:
    """The run of query tokens in each row."""

    def __init__(self, is_query: Tensor) -> None:
        self.is_query, self.first, self.counts = is_query, is_query.int().argmax(1), is_query.sum(1)
        steps = torch.arange(int(self.counts.max()), device=is_query.device)
        self.absent = steps >= self.counts[:, None]
        self.positions = (self.first[:, None] + steps).masked_fill(self.absent, 0)

    def gate(self, hidden: Tensor) -> Tensor:
        """Multiply each passage state by its attention-weighted query vector, and leave the query's own alone."""
        query = _take(hidden, self.positions)
        # Tokens run along the last axis, since a softmax over a few neighbouring numbers is slow.
        attention = (query @ hidden.mT).masked_fill(self.absent[..., None], -torch.inf).softmax(1)
        in_query = self.is_query[..., None].to(hidden.dtype)
        return hidden * torch.baddbmm(in_query, attention.mT * (1 - in_query), query)

    def summary(self, hidden: Tensor, is_placeholder: Tensor) -> Tensor:
        """The state at the placeholder, or without one the last state of each direction."""
        is_placeholder = is_placeholder & self.is_query
        ends = torch.stack([self.first + self.counts - 1, self.first], dim=1)
        ends = torch.where(is_placeholder.any(1, keepdim=True), is_placeholder.int().argmax(1, keepdim=True), ends)
        forward, backward = _take(hidden, ends).chunk(2, dim=-1)
        return torch.cat([forward[:, 0], backward[:, 1]], dim=-1)


def _take(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


def _any_by_word(flags: Tensor, word_ids: Tensor) -> Tensor:
    return torch.zeros_like(word_ids).scatter_add_(1, word_ids, flags.long()) > 0


def _random_order(sequence_ids: Tensor) -> Tensor:
    """Token positions with whole sequences shuffled, and the padding still last."""
    keys = torch.rand(len(sequence_ids), int(sequence_ids.max()) + 1, device=sequence_ids.device)
    return keys.gather(1, sequence_ids.clamp(min=0)).masked_fill(sequence_ids < 0, 2).argsort(dim=1, stable=True)


def _moved(edges: Tensor, places: Tensor) -> Tensor:
    ends = places.gather(1, edges[..., :2].clamp(min=0).flatten(1)).view_as(edges[..., :2])
    return torch.cat([ends, edges[..., 2:]], dim=-1).masked_fill(edges < 0, -1)

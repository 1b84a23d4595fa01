"""The inputs of the first recurrent layer, for a reader that has no backbone."""

import torch
from torch import Tensor, nn

from .configuration_mage import PAD_ID, UNKNOWN_ID, MageConfig

# The last axis of the `features` that the processor makes.
TOKEN_FEATURES = ("is_capitalised", "is_in_query", "is_content_word")


class MageEmbeddings(nn.Module):
    """Sums a word's embedding and its features', and for the `"chain-ids"` baseline its coreference chain's.

    Unknown words stay distinct, each behind an anonymous embedding.
    """

    def __init__(self, config: MageConfig) -> None:
        super().__init__()
        self.name_dropout = config.name_dropout
        self.hides_names = config.hide_names
        self.words = nn.Embedding(config.vocab_size, config.embedding_size, padding_idx=PAD_ID)
        self.anonymous = nn.Embedding(config.anonymous_words, config.embedding_size)
        self.features = nn.Linear(len(TOKEN_FEATURES), config.embedding_size, bias=False)
        self.chains = None
        if config.cell == "chain-ids":
            self.chains = nn.Embedding(config.anonymous_words, config.embedding_size)

    def forward(self, input_ids: Tensor, word_ids: Tensor, chain_ids: Tensor, features: Tensor) -> Tensor:
        """The arguments are those of `MageGruForCloze.forward`. Returns [batch, tokens, embedding_size]."""
        is_in_chain = chain_ids > 0
        is_anonymous = input_ids == UNKNOWN_ID
        if self.hides_names or (self.training and self.name_dropout):
            is_content_word = features[..., TOKEN_FEATURES.index("is_content_word")] > 0
            is_anonymous = is_anonymous | self._hidden_names(is_in_chain & is_content_word, word_ids)

        # An example's anonymous words are numbered in the order in which they first occur.
        rank_of_word = _any_by_word(is_anonymous, word_ids).cumsum(1)
        anonymous_ids = self._assign_ids(rank_of_word.gather(1, word_ids))
        word_embeddings = torch.where(is_anonymous[..., None], self.anonymous(anonymous_ids), self.words(input_ids))

        embeddings: Tensor = word_embeddings + self.features(features.to(word_embeddings.dtype))
        if self.chains is not None:
            chain_embeddings = self.chains(self._assign_ids(chain_ids))
            embeddings = embeddings + chain_embeddings * is_in_chain[..., None]
        return embeddings

    def _hidden_names(self, is_entity: Tensor, word_ids: Tensor) -> Tensor:
        """The tokens to hide. A word is hidden everywhere in an example or nowhere, as an unseen name would be."""
        word_is_hidden = _any_by_word(is_entity, word_ids)
        if not self.hides_names:
            word_is_hidden = word_is_hidden & (torch.rand(word_ids.shape, device=word_ids.device) < self.name_dropout)
        return word_is_hidden.gather(1, word_ids)

    def _assign_ids(self, ranks: Tensor) -> Tensor:
        """Training deals the embeddings anew for each example, so that none comes to mean anything."""
        num_embeddings = self.anonymous.num_embeddings
        ids: Tensor = ranks % num_embeddings
        if not self.training:
            return ids
        permutations = torch.rand(len(ids), num_embeddings, device=ids.device).argsort()
        return permutations.gather(1, ids)


def _any_by_word(token_flags: Tensor, word_ids: Tensor) -> Tensor:
    """[batch, tokens], indexed by word id: whether any of that word's tokens has the flag."""
    counts = torch.zeros_like(word_ids).scatter_add_(1, word_ids, token_flags.long())
    return counts > 0

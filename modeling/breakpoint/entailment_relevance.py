"""A cheap guess at whether a sentence can matter to a proposition, so that most pairs need not be read."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

# A pronoun or a description mostly points back no further than a long sentence.
RECENT_TOKENS = 24
# The sentence, the tokens just before it, and the whole context.
NUM_STRETCHES = 3
# What a token is, such as a name, a pronoun or a function word, as far as that bears on relevance.
WORD_KIND_SIZE = 4
HIDDEN_SIZE = 24


class RelevanceGate(nn.Module):
    """Compares the word embeddings of a proposition with those of a sentence and its context. No layer is run."""

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.word_kind = nn.Linear(embedding_size, WORD_KIND_SIZE)
        self.token_evidence = nn.Sequential(nn.Linear(NUM_STRETCHES + WORD_KIND_SIZE, HIDDEN_SIZE), nn.Tanh())
        self.classifier = nn.Sequential(
            nn.Linear(2 * HIDDEN_SIZE + WORD_KIND_SIZE, HIDDEN_SIZE), nn.GELU(), nn.Linear(HIDDEN_SIZE, 1)
        )

    def forward(
        self, embeddings: nn.Module, context: Tensor, sentences: Sequence[Tensor], propositions: Sequence[Tensor]
    ) -> Tensor:
        """The log-odds [T, P] that each sentence changes the belief in each proposition.

        Args:
            embeddings: The backbone's word embeddings.
            context: [T, C], the ids of the tokens before each sentence, and -1 before the story's start.
            sentences: Each one's ids.
            propositions: Each one's ids.
        """
        proposition_ids = nn.utils.rnn.pad_sequence(list(propositions), batch_first=True, padding_value=-1)  # [P, L]
        sentence_ids = nn.utils.rnn.pad_sequence(list(sentences), batch_first=True, padding_value=-1)  # [T, S]
        proposition_vectors = self._unit_vectors(embeddings, proposition_ids)
        sentence_vectors = self._unit_vectors(embeddings, sentence_ids)
        context_vectors = self._unit_vectors(embeddings, context)

        sentence_matches = torch.einsum("pld,tsd->tpls", proposition_vectors, sentence_vectors)
        context_matches = torch.einsum("pld,tcd->tplc", proposition_vectors, context_vectors)
        stretches = (sentence_matches, context_matches[..., -RECENT_TOKENS:], context_matches)
        best_matches = torch.stack([matches.amax(-1).clamp(min=0) for matches in stretches], dim=-1)  # [T, P, L, 3]

        proposition_kinds = self.word_kind(proposition_vectors).expand(len(sentences), -1, -1, -1)
        evidence = self.token_evidence(torch.cat([best_matches, proposition_kinds], dim=-1))  # [T, P, L, hidden]
        is_padding = (proposition_ids < 0)[..., None]
        mean_evidence = evidence.masked_fill(is_padding, 0).sum(2) / (~is_padding).sum(1)
        best_evidence = evidence.masked_fill(is_padding, -1).amax(2)

        sentence_kinds = self.word_kind(sentence_vectors).masked_fill((sentence_ids < 0)[..., None], -torch.inf)
        sentence_kinds = sentence_kinds.amax(1)[:, None].expand(-1, len(propositions), -1)
        logits: Tensor = self.classifier(torch.cat([mean_evidence, best_evidence, sentence_kinds], dim=-1))
        return logits[..., 0].float()

    def _unit_vectors(self, embeddings: nn.Module, ids: Tensor) -> Tensor:
        """Zero in the padding."""
        vectors = nn.functional.normalize(embeddings(ids.clamp(min=0)).detach(), dim=-1)
        return vectors * (ids >= 0)[..., None]

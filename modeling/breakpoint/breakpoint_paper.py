"""The head of the paper: future-masked attention over the breakpoints, and a bilinear form."""

import torch
from torch import Tensor, nn

from .breakpoint_encoder import WordStates
from .breakpoint_head import Layout, WordStateHead
from .configuration_breakpoint import LABELS, BreakpointConfig


class PaperHead(WordStateHead):
    """Projects both sides, lets each breakpoint attend to the earlier ones, and compares it with each proposition."""

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        size = config.head_size
        self.breakpoint = nn.Linear(encoder_size, size)
        self.proposition = nn.Linear(encoder_size, size)
        self.attend = nn.Linear(size, 3 * size)  # queries, keys and values
        self.attended = nn.Linear(size, size)  # the attention's output projection
        self.norm = nn.LayerNorm(size)
        self.bilinear = nn.Bilinear(size, size, len(LABELS))

    def forward(self, sentences: WordStates, propositions: WordStates, layout: Layout) -> Tensor:
        breakpoints = self.breakpoint(sentences.breakpoints)[layout.sentence_index]  # [B, T, H]
        queries, keys, values = self.attend(breakpoints).chunk(3, dim=-1)
        context = nn.functional.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        situations = self.add_context(breakpoints, context)
        proposition_vectors = self.proposition(propositions.breakpoints)[layout.proposition_index]  # [B, P, H]
        return self.compare(situations, proposition_vectors)

    def add_context(self, breakpoints: Tensor, context: Tensor) -> Tensor:
        """The situation after each sentence, from its breakpoint and what that attended to. All are [..., H]."""
        situations: Tensor = self.norm(breakpoints + self.attended(context))
        return situations

    def compare(self, situations: Tensor, proposition_vectors: Tensor) -> Tensor:
        """[B, T, H] and [B, P, H] to logits [B, T, P, 3]. The form is scaled as attention is."""
        forms = torch.einsum("btd,cde,bpe->btpc", situations, self.bilinear.weight, proposition_vectors)
        return self.bilinear.bias.add(forms, alpha=situations.shape[-1] ** -0.5)

"""From encoded sentences and propositions to logits [B, T, P, 3] for false, unknown and true."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..layers.mage_gru import MageGru
from .breakpoint_encoder import Words


class Layout(NamedTuple):
    """How B stories draw on the S sentences and Q distinct propositions of a batch. Padding is -1.

    For the relations head, a key is a name's number in its story, and a proposition has two and then its relation.
    """

    sentence_index: Tensor  # [B, T]
    proposition_index: Tensor  # [B, P]
    sentence_keys: Tensor  # [S, L], equal for equal content words, and -1 for other words
    proposition_keys: Tensor  # [Q, M]


class PaperHead(nn.Module):
    """As published: both sides are projected, the breakpoints attend to earlier ones, and a bilinear form decides."""

    def __init__(self, encoder_size: int, size: int) -> None:
        super().__init__()
        self.breakpoint, self.proposition = nn.Linear(encoder_size, size), nn.Linear(encoder_size, size)
        self.attend, self.attended = nn.Linear(size, 3 * size), nn.Linear(size, size)
        self.norm = nn.LayerNorm(size)
        self.bilinear = nn.Bilinear(size, size, 3)

    def forward(self, sentences: Words, propositions: Words, layout: Layout) -> Tensor:
        breakpoints = self.breakpoint(sentences.breakpoints)[layout.sentence_index]
        queries, keys, values = self.attend(breakpoints).chunk(3, -1)
        past = nn.functional.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        breakpoints = self.norm(breakpoints + self.attended(past))
        asked = self.proposition(propositions.breakpoints)[layout.proposition_index]
        forms = torch.einsum("btd,cde,bpe->btpc", breakpoints, self.bilinear.weight, asked)
        return self.bilinear.bias.add(forms, alpha=breakpoints.shape[-1] ** -0.5)


class MemoryHead(nn.Module):
    """Follows each proposition through the story, with a memory for each content word.

    A sentence reads its words' memories, updates the proposition's state, and writes back to them. Words are matched
    by identity and not by embedding, so what is learned of one name holds for any other.
    """

    def __init__(self, encoder_size: int, size: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, 2 * size))
        self.context = MageGru(2 * size, size, edge_sizes=())
        self.norm = nn.LayerNorm(2 * size)
        self.role = nn.Linear(2 * size, 2 * size)  # what a word does in its sentence
        self.match = nn.Linear(2 * size, size)  # what the same word does in the proposition
        self.gist, self.asked = nn.Linear(2 * size, size), nn.Linear(2 * size, 2 * size)
        self.recall = nn.Linear(size, size, bias=False)
        self.combine = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 2 * size), nn.GELU())
        self.update = nn.GRUCell(2 * size, size)
        self.tell, self.write = nn.Linear(size, size), nn.Linear(size, 2 * size)
        self.decide = nn.Sequential(nn.Linear(2 * size, 2 * size), nn.GELU(), nn.Linear(2 * size, 3))

    def forward(self, sentences: Words, propositions: Words, layout: Layout) -> Tensor:
        sentences, propositions = self._in_context(sentences), self._in_context(propositions)
        asked, start = self.asked(propositions.means)[layout.proposition_index].chunk(2, dim=-1)  # [B, P, H]
        gists = self.gist(sentences.means)[layout.sentence_index]

        # The content words of all stories, in the order of their sentences. Each story has slots of its own.
        keys = layout.sentence_keys[layout.sentence_index].masked_fill(layout.sentence_index[..., None] < 0, -1)
        steps, stories, positions = (keys.transpose(0, 1) >= 0).nonzero(as_tuple=True)
        slot_keys, slots = torch.stack([stories, keys[stories, steps, positions]]).unique(dim=1, return_inverse=True)
        roles = self.role(sentences.states[layout.sentence_index[stories, steps], positions])[:, None]
        matches = self._matches(propositions, layout, *slot_keys)
        _, repeat_groups, repeats = (steps * len(matches) + slots).unique(return_inverse=True, return_counts=True)
        shares = (1 / repeats[repeat_groups]).to(roles.dtype)[:, None, None]

        sizes = steps.bincount(minlength=keys.shape[1]).tolist()
        words = (part.split(sizes) for part in (stories, slots, roles, matches.index_select(0, slots), shares))
        memory, state, states = torch.zeros_like(matches), start.tanh(), []
        for gist, story, slot, role, match, share in zip(gists.unbind(1), *words, strict=True):
            remembered = memory.index_select(0, slot)  # [words, P, H]
            scale, shift = role.chunk(2, dim=-1)
            read = nn.functional.gelu(torch.addcmul(shift, 1 + scale, self.recall(remembered) + match))
            heard = self.combine((asked + gist[:, None]).index_add(0, story, read.to(asked.dtype)))
            state = self.update(heard.flatten(0, 1), state.flatten(0, 1)).view_as(state)
            states.append(state)
            told = self.tell(state).index_select(0, story) + heard[..., : state.shape[-1]].index_select(0, story)
            gate, value = self.write(torch.addcmul(read + shift, 1 + scale, told).tanh()).chunk(2, dim=-1)
            memory.index_add_(0, slot, (share * gate.sigmoid() * (value.tanh() - remembered)).to(memory.dtype))
        history = torch.stack(states, dim=1)
        logits: Tensor = self.decide(torch.cat([history, history * asked[:, None]], dim=-1))
        return logits

    def _in_context(self, words: Words) -> Words:
        states = self.norm(self.context(self.project(words.states), lengths=words.counts))
        real = torch.arange(states.shape[1], device=states.device) < words.counts[:, None]
        return Words(states * real[..., None], words.counts)

    def _matches(self, propositions: Words, layout: Layout, stories: Tensor, keys: Tensor) -> Tensor:
        """[slots, P, H]: zero unless the slot's word is in the proposition."""
        own = layout.proposition_index[stories]
        slot, column, position = (layout.proposition_keys[own] == keys[:, None, None]).nonzero(as_tuple=True)
        found = self.match(propositions.states[own[slot, column], position])
        matches: Tensor = found.new_zeros(own.numel(), found.shape[-1]).index_add_(
            0, slot * own.shape[1] + column, found
        )
        return matches.view(*own.shape, found.shape[-1])

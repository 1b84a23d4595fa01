"""A head that follows each proposition through the story, with a memory for each content word."""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from ....layers.mage_gru import MageGru
from ...batch import BeliefBatch
from ...configuration_breakpoint import LABELS, BreakpointConfig
from ...encoding.backbone import WordStates
from ..base import BeliefHead
from .inputs import MemoryInputs, MemorySizes, MemoryTensors


class Mentions(NamedTuple):
    """N occurrences of content words. A slot is the memory of one word in one story."""

    stories: Tensor  # [N]
    slots: Tensor  # [N]
    roles: Tensor  # [N, 2H], what the word does in its sentence
    matches: Tensor  # [N, P, H], what it does in each proposition, or zero if it is not there
    shares: Tensor  # [N], 1 over the times that the sentence has this word, since each of them writes to the slot


class MemoryHead(BeliefHead):
    """Keeps, for each proposition, a recurrent state and a memory for each content word of the story.

    A sentence reads its words' memories, updates the proposition's state, and writes back to them. Words are matched
    by identity and not by embedding, so what is learned of one name holds for any other.
    """

    inputs_class = MemoryInputs
    stream = "breakpoint.heads.memory.stream.MemoryStream"

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        size = config.head_size
        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, 2 * size))
        self.context = MageGru(2 * size, size, edge_sizes=())
        self.norm = nn.LayerNorm(2 * size)
        self.role = nn.Linear(2 * size, 2 * size)  # a sentence's word, as a scale and a shift
        self.match = nn.Linear(2 * size, size)  # the same word in a proposition
        self.sentence_projection = nn.Linear(2 * size, size)
        self.proposition_projection = nn.Linear(2 * size, 2 * size)  # a proposition's query and first state
        self.memory_projection = nn.Linear(size, size, bias=False)
        self.combine = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 2 * size), nn.GELU())
        self.update = nn.GRUCell(2 * size, size)
        self.message_projection = nn.Linear(size, size)
        self.write = nn.Linear(size, 2 * size)  # a gate and a value
        self.classifier = nn.Sequential(nn.Linear(2 * size, 2 * size), nn.GELU(), nn.Linear(2 * size, len(LABELS)))

    def forward(self, sentences: WordStates, propositions: WordStates, batch: BeliefBatch) -> Tensor:
        sentences = self.contextualize(sentences)
        propositions = self.contextualize(propositions)
        queries, state = self.queries_and_first_states(propositions.means[batch.proposition_index])  # [B, P, H]
        summaries = self.sentence_projection(sentences.means)[batch.sentence_index]  # [B, T, H]

        tensors = cast(MemoryTensors, batch.head_tensors)
        slot_matches = self._slot_matches(propositions, batch)  # [slots, P, H]
        roles = self.role(sentences.states.flatten(0, 1).index_select(0, tensors["words"]))
        matches = slot_matches.index_select(0, tensors["slots"])
        mentions = Mentions(tensors["stories"], tensors["slots"], roles, matches, tensors["shares"].to(roles.dtype))

        memory = torch.zeros_like(slot_matches)
        states = self._read_steps(state, memory, queries, summaries, mentions, tensors["sizes"])
        return self.classify(states, queries)

    def contextualize(self, words: WordStates) -> WordStates:
        """Read each sentence or proposition with a bidirectional GRU: [S, L, D] to [S, L, 2H]."""
        states = self.norm(self.context(self.project(words.states), lengths=words.counts))
        is_word = torch.arange(states.shape[1], device=states.device) < words.counts[:, None]
        return WordStates(states * is_word[..., None], words.counts)

    def queries_and_first_states(self, proposition_means: Tensor) -> tuple[Tensor, Tensor]:
        """From each proposition's mean state [..., 2H] to its query and its state before the story, both [..., H]."""
        queries, first_states = self.proposition_projection(proposition_means).chunk(2, dim=-1)
        return queries, first_states.tanh()

    def step(self, state: Tensor, memory: Tensor, queries: Tensor, summary: Tensor, mentions: Mentions) -> Tensor:
        """Read one sentence of each story.

        Args:
            state: [B, P, H], after the sentence before.
            memory: [slots, P, H], which is updated in place.
            queries: [B, P, H].
            summary: [B, H], of this sentence.
            mentions: Its content words.

        Returns:
            The new state.
        """
        scale, shift = mentions.roles[:, None].chunk(2, dim=-1)  # [N, 1, H]
        gain = 1 + scale
        remembered = memory.index_select(0, mentions.slots)  # [N, P, H]
        recalled = self.memory_projection(remembered) + mentions.matches
        word_evidence = nn.functional.gelu(torch.addcmul(shift, gain, recalled))

        sentence_evidence = queries + summary[:, None]
        sentence_evidence = sentence_evidence.index_add(0, mentions.stories, word_evidence.to(queries.dtype))
        update_input = self.combine(sentence_evidence)  # [B, P, 2H]
        new_state: Tensor = self.update(update_input.flatten(0, 1), state.flatten(0, 1)).view_as(state)

        # Half of the GRU's input goes around it, straight to the memories.
        message = self.message_projection(new_state) + update_input[..., : state.shape[-1]]
        word_messages = torch.addcmul(word_evidence + shift, gain, message.index_select(0, mentions.stories))
        gate, value = self.write(word_messages.tanh()).chunk(2, dim=-1)
        change = mentions.shares[:, None, None] * gate.sigmoid() * (value.tanh() - remembered)
        memory.index_add_(0, mentions.slots, change.to(memory.dtype))
        return new_state

    def classify(self, states: Tensor, queries: Tensor) -> Tensor:
        """From the states [B, T, P, H] and the queries [B, P, H] to logits [B, T, P, 3]."""
        logits: Tensor = self.classifier(torch.cat([states, states * queries[:, None]], dim=-1))
        return logits

    @torch.compiler.disable(recursive=False)  # One step is compiled, and not the loop for every length of story.
    def _read_steps(
        self, state: Tensor, memory: Tensor, queries: Tensor, summaries: Tensor, mentions: Mentions, sizes: MemorySizes
    ) -> Tensor:
        """[B, T, P, H], the state after each step."""
        fields_by_step = [field.split(sizes.mentions_per_step) for field in mentions]
        states = []
        for summary, *fields in zip(summaries.unbind(1), *fields_by_step, strict=True):
            state = self.step(state, memory, queries, summary, Mentions(*fields))
            states.append(state)
        return torch.stack(states, dim=1)

    def _slot_matches(self, propositions: WordStates, batch: BeliefBatch) -> Tensor:
        """[slots, P, H]: for the word of each slot, the sum over its places in each proposition of its story."""
        num_stories, num_columns = batch.proposition_index.shape
        device = batch.proposition_index.device
        tensors = cast(MemoryTensors, batch.head_tensors)
        keys = tensors["proposition_keys"]
        if batch.sampled_rows is not None:
            keys = keys[batch.sampled_rows, : propositions.states.shape[1]]
        keys = keys[batch.proposition_index]  # [B, P, M]
        stories = torch.arange(num_stories, device=device)[:, None, None]
        slots = tensors["slot_of_key"][stories, keys]
        places = slots * num_columns + torch.arange(num_columns, device=device)[:, None]

        # One more slot takes the words that are not in the story.
        num_slots = tensors["sizes"].num_slots
        rows = batch.proposition_index.flatten().clamp(min=0)
        vectors: Tensor = self.match(propositions.states).index_select(0, rows)
        size = vectors.shape[-1]
        sums = vectors.new_zeros((num_slots + 1) * num_columns, size)
        sums.index_add_(0, places.flatten(), vectors.flatten(0, 1))
        return sums.view(num_slots + 1, num_columns, size)[:num_slots]

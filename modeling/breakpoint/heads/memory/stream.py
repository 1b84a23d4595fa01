"""The memory head, a sentence at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

import torch
from torch import Tensor

from ...configuration_breakpoint import LABELS
from ...encoding.tokens import Sentence
from ...modeling_breakpoint import BreakpointEncoder, BreakpointForPropositionCls
from ...tracking.stream import BeliefStream, StreamEncoder, as_probabilities
from ..inputs import HeadInputs
from .model import MemoryHead, Mentions


class SentenceFeatures(NamedTuple):
    """All that the head takes from a sentence with N content words. It does not depend on the propositions."""

    words: list[str]
    roles: Tensor  # [N, 2H]
    summary: Tensor  # [1, H]


@dataclass
class PropositionGroup:
    """P propositions, and where the story has left them.

    Attributes:
        queries: [P, H].
        state: [P, H].
        matches: For each of their content words, the columns [K] of the propositions that have it, and what it does
            there [K, H].
        memory: [P, H] for each content word of the story so far.
    """

    queries: Tensor
    state: Tensor
    matches: dict[str, tuple[Tensor, Tensor]] = field(default_factory=dict)
    memory: dict[str, Tensor] = field(default_factory=dict)

    def extend(self, other: "PropositionGroup") -> None:
        """Take in the propositions of a group that has read the same sentences."""
        for word, (columns, vectors) in other.matches.items():
            columns = columns + len(self.queries)
            if word in self.matches:
                earlier_columns, earlier_vectors = self.matches[word]
                columns = torch.cat([earlier_columns, columns])
                vectors = torch.cat([earlier_vectors, vectors])
            self.matches[word] = (columns, vectors)
        for word, memory in other.memory.items():
            self.memory[word] = torch.cat([self.memory[word], memory])
        self.queries = torch.cat([self.queries, other.queries])
        self.state = torch.cat([self.state, other.state])


class MemoryStream(BeliefStream):
    """A sentence touches only the memories of its own words, so its cost does not grow with the story.

    Each sentence's features are kept, so that the head alone can take a late proposition through the story.
    """

    def __init__(self, model: BreakpointForPropositionCls, inputs: HeadInputs) -> None:
        super().__init__(model, inputs)
        self._head = cast(MemoryHead, model.head)
        self._encoder = StreamEncoder(cast(BreakpointEncoder, model.encoder), inputs.packer)
        self._sentences: list[SentenceFeatures] = []
        no_rows = torch.zeros(0, model.config.head_size, dtype=model.dtype, device=model.device)
        self._group = PropositionGroup(queries=no_rows, state=no_rows)

    def read(self, sentences: Sequence[str], propositions: Sequence[str]) -> Tensor:
        tokens = self._encoder.tokenize(sentences)
        words = self._head.contextualize(self._encoder.encode(tokens))
        positions = [position for position, key in enumerate(tokens.keys) if key]
        features = SentenceFeatures(
            words=_content_words(tokens),
            roles=self._head.role(words.states[0, positions]),
            summary=self._head.sentence_projection(words.means),
        )
        probabilities = self._advance(self._group, features)
        self._encoder.append(tokens)
        self._sentences.append(features)
        return probabilities

    def add_propositions(self, sentences: Sequence[str], propositions: Sequence[str], first_new: int) -> Tensor:
        group = self._new_group(propositions[first_new:])
        history = torch.zeros(len(sentences), len(group.queries), len(LABELS), device=self._encoder.device)
        for index, features in enumerate(self._sentences):
            history[index] = self._advance(group, features)
        self._group.extend(group)
        return history

    def state_dict(self) -> dict[str, Tensor]:
        if not self._sentences:
            return {}
        state = self._group.state
        memory = state.new_zeros(len(self._group.memory), *state.shape)
        for slot, word in enumerate(sorted(self._group.memory)):
            memory[slot] = self._group.memory[word]
        return {
            "state": state,
            "memory": memory,
            "roles": torch.cat([features.roles for features in self._sentences]),
            "summaries": torch.cat([features.summary for features in self._sentences]),
        }

    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        self._group = self._new_group(propositions)
        if not sentences:
            return
        words_by_sentence = [_content_words(tokens) for tokens in self._encoder.skip(sentences)]
        roles = tensors["roles"].split([len(words) for words in words_by_sentence])
        summaries = tensors["summaries"].split(1)
        for features in zip(words_by_sentence, roles, summaries, strict=True):
            self._sentences.append(SentenceFeatures(*features))

        vocabulary = sorted(set().union(*words_by_sentence))
        self._group.memory = dict(zip(vocabulary, tensors["memory"], strict=True))
        self._group.state = tensors["state"]

    def _new_group(self, texts: Sequence[str]) -> PropositionGroup:
        """Propositions before the story's first sentence."""
        propositions, words = self._encoder.encode_propositions(texts, first_index=len(self._group.queries))
        words = self._head.contextualize(words)
        queries, state = self._head.queries_and_first_states(words.means)
        vectors = self._head.match(words.states)  # [P, M, H]

        places_of_word: dict[str, list[tuple[int, int]]] = {}
        for column, proposition in enumerate(propositions):
            for position, key in enumerate(proposition.keys):
                if key:
                    places_of_word.setdefault(key, []).append((column, position))

        group = PropositionGroup(queries, state)
        for word, places in places_of_word.items():
            columns, positions = torch.tensor(places, device=vectors.device).unbind(1)
            group.matches[word] = (columns, vectors[columns, positions])
        return group

    def _advance(self, group: PropositionGroup, sentence: SentenceFeatures) -> Tensor:
        """Take a group past one sentence, and return its probabilities [P, 3]."""
        repeats_of_word = Counter(sentence.words)
        slot_of_word = {word: slot for slot, word in enumerate(repeats_of_word)}
        memory = group.state.new_zeros(len(slot_of_word), *group.state.shape)  # a copy of these words' memories
        matches = torch.zeros_like(memory)
        for word, slot in slot_of_word.items():
            if word in group.memory:
                memory[slot] = group.memory[word]
            if word in group.matches:
                columns, vectors = group.matches[word]
                matches[slot].index_add_(0, columns, vectors.to(matches.dtype))

        slots = torch.tensor([slot_of_word[word] for word in sentence.words], dtype=torch.long, device=memory.device)
        shares = sentence.roles.new_tensor([1 / repeats_of_word[word] for word in sentence.words])
        mentions = Mentions(torch.zeros_like(slots), slots, sentence.roles, matches[slots], shares)
        queries = group.queries[None]  # a batch of one story
        state = self._head.step(group.state[None], memory, queries, sentence.summary, mentions)
        probabilities = as_probabilities(self._head.classify(state[:, None], queries)[0, 0])

        group.state = state[0]
        for word, slot in slot_of_word.items():
            group.memory[word] = memory[slot].clone()  # A view would keep the other words' old memories alive.
        return probabilities


def _content_words(sentence: Sentence) -> list[str]:
    return [key for key in sentence.keys if key]

"""Reading a story as it arrives: what a tracker asks of a head, and the encoder's part in it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from ..common.backbones import get_layers
from ..common.batches import move_to_device
from ..common.errors import check_finite
from ..layers.graph_attention import as_mask
from .breakpoint_encoder import BreakpointEncoder, WordStates, average_words
from .breakpoint_short_rows import first_position
from .breakpoint_text import Sentence
from .breakpoint_windows import WindowPacker

# The architectures whose encoder layers take a cache of keys and values, as a decoder's do.
CACHING_BACKBONES = ("bert", "electra", "roberta", "t5", "xlm-roberta")


class BeliefStream(ABC):
    """One story, read a sentence at a time. It starts with no sentence and no proposition.

    It is called without gradients, on a model in evaluation mode. A call that raises must change nothing.
    """

    @abstractmethod
    def read(self, sentence: str) -> Tensor:
        """Read the next sentence, and return the probabilities [P, 3] of false, unknown and true after it."""

    @abstractmethod
    def add_propositions(self, propositions: Sequence[str], sentences: Sequence[str]) -> Tensor:
        """Follow more propositions, and return their probabilities [T, new P, 3] after the T `sentences` so far."""

    @abstractmethod
    def state_dict(self) -> dict[str, Tensor]:
        """What `load_state_dict` needs, beside the texts, to go on without reading the story again."""

    @abstractmethod
    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        """Make a new stream into the one that read these texts. The tensors are on the model's device."""


class StreamEncoder:
    """Gives each new sentence the states that it has when the whole story is encoded at once.

    A sentence attends only to its own window. In strict mode the earlier sentences there do not change, so a backbone
    that takes a cache encodes only the new tokens. Any other encodes the last window again, and never more.

    Attributes:
        num_sentences: The sentences that have been appended.
    """

    def __init__(self, encoder: BreakpointEncoder, packer: WindowPacker) -> None:
        self.encoder = encoder
        self.packer = packer
        self.num_sentences = 0
        self._window: list[Sentence] = []
        self._can_cache = encoder.is_strict and encoder.backbone.config.model_type in CACHING_BACKBONES
        self._cache = DynamicCache()
        self._cached_ids: list[int] | None = None

    @property
    def device(self) -> torch.device:
        return self.encoder.breakpoint.weight.device

    def tokenize(self, text: str) -> Sentence:
        """The story's next sentence, if it fits a window."""
        return self.packer.tokenize([text], "sentence", self.num_sentences)[0]

    def encode(self, sentence: Sentence) -> WordStates:
        """The states of the next sentence, as a batch of one. It is not part of the story until `append`."""
        window = self._window_ending_with(sentence)
        input_ids, steps, _ = self.packer.frame(window)
        start = steps.index(len(window))
        end = start + len(sentence.ids)

        if self._can_cache:
            token_states = self._encode_with_cache(input_ids[:end], steps[:end], start)
        elif self.encoder.is_strict:
            token_states = self.encoder.encode_window(input_ids[:end], steps[:end])[start:end]
        else:
            token_states = self.encoder.encode_window(input_ids, steps)[start:end]

        word_of_token = torch.tensor(sentence.word_of_token, device=self.device)
        word_counts = torch.tensor([len(sentence.keys)], device=self.device)
        return average_words(token_states, word_of_token, word_counts, max_words=len(sentence.keys))

    def append(self, sentence: Sentence) -> None:
        self._window = self._window_ending_with(sentence)
        self.num_sentences += 1

    def skip(self, texts: Sequence[str]) -> list[Sentence]:
        """Start after these sentences without encoding them, and return them tokenized."""
        sentences = self.packer.tokenize(texts, "sentence")
        if sentences:
            self._window = sentences[self.packer.split(sentences)[-1].start :]
        self.num_sentences = len(sentences)
        return sentences

    def encode_propositions(self, texts: Sequence[str], first_index: int) -> tuple[list[Sentence], WordStates]:
        """The propositions' tokens and states. `first_index` is the number of the first, for errors."""
        propositions = self.packer.tokenize(texts, "proposition", first_index)
        inputs = move_to_device(self.packer.pack_propositions(propositions), self.device)
        return propositions, self.encoder(**inputs, reuse=True)

    def _window_ending_with(self, sentence: Sentence) -> list[Sentence]:
        sentences = [*self._window, sentence]
        return sentences[self.packer.split(sentences)[-1].start :]

    def _encode_with_cache(self, input_ids: list[int], steps: list[int], start: int) -> Tensor:
        """The states of the tokens from `start` on. The cache is used if it holds exactly the tokens before them."""
        num_cached = start
        if self._cached_ids != input_ids[:start]:
            self._cache = DynamicCache()
            num_cached = 0
        self._cached_ids = None  # A pass that fails leaves only some of the layers updated.

        key_steps = torch.tensor(steps, device=self.device)
        is_visible = key_steps[None, :] <= key_steps[num_cached:, None]  # [new tokens, all tokens]
        mask = as_mask(is_visible[None, None], self.encoder.backbone)

        def attend_to_cache(_layer: int, _mask: Tensor | None) -> tuple[Tensor | None, dict[str, Any]]:
            return mask, {self._cache_argument: self._cache}

        new_ids = torch.tensor([input_ids[num_cached:]], device=self.device)
        states = self.encoder.run_stack(new_ids, attend_to_cache, **self._positions(num_cached, len(input_ids)))
        self._cached_ids = input_ids
        return states[0, start - num_cached :]

    @cached_property
    def _cache_argument(self) -> str:
        """transformers has renamed it, and an older layer would take the new name and ignore it."""
        first_layer = get_layers(self.encoder.backbone)[0]
        return "cache" if "cache" in inspect.signature(first_layer.forward).parameters else "past_key_values"

    def _positions(self, start: int, end: int) -> dict[str, Tensor]:
        """The argument that places tokens after the cached ones. T5 finds that from the cache."""
        config = self.encoder.backbone.config
        if config.model_type == "t5":
            return {}
        offset = first_position(config)
        return {"position_ids": torch.arange(offset + start, offset + end, device=self.device)[None]}


def as_probabilities(logits: Tensor) -> Tensor:
    """In float32, as the model's logits are."""
    probabilities = logits.float().softmax(-1)
    check_finite(probabilities)
    return probabilities

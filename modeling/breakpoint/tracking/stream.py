"""Reading a story as it arrives: what a tracker asks of a head, and the encoder's part in it."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from ...common.backbones import CAUSAL_LAYER_PATHS, get_layers
from ...common.batches import move_to_device
from ...common.errors import check_finite
from ..encoding.backbone import WordStates, average_words
from ..encoding.tokens import Sentence
from ..encoding.windows import WindowPacker
from ..heads.inputs import HeadInputs
from ..modeling_breakpoint import BreakpointEncoder, BreakpointForPropositionCls

# The architectures whose layers take a cache of keys and values, as some encoders' do too.
CACHING_BACKBONES = (*CAUSAL_LAYER_PATHS, "bert", "electra", "roberta", "t5", "xlm-roberta")


class BeliefStream:
    """One story, read a sentence at a time. It starts with no sentence and no proposition.

    This class keeps nothing, and runs the model again on the story so far. So it suits any head, and a sentence's cost
    grows with the story. A head that can carry a state from one sentence to the next has a subclass.

    A stream is called without gradients, on a model in evaluation mode. A call that raises must change nothing.
    """

    def __init__(self, model: BreakpointForPropositionCls, inputs: HeadInputs) -> None:
        self.model = model
        self.inputs = inputs

    def read(self, sentences: Sequence[str], propositions: Sequence[str]) -> Tensor:
        """Read the last of `sentences`, which is new, and return the probabilities [P, 3] after it."""
        return self._read_again(sentences, propositions)[-1]

    def add_propositions(self, sentences: Sequence[str], propositions: Sequence[str], first_new: int) -> Tensor:
        """Follow the propositions from `first_new` on too, and return their probabilities [T, new P, 3] so far."""
        # An empty sentence stands in for an empty story, so that a proposition that the head refuses is refused now.
        probabilities = self._read_again(sentences or [""], propositions)
        return probabilities[: len(sentences), first_new:]

    def state_dict(self) -> dict[str, Tensor]:
        """What `load_state_dict` needs, beside the texts, to go on."""
        return {}

    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        """Make a new stream into the one that read these texts. The tensors are on the model's device."""

    def _read_again(self, sentences: Sequence[str], propositions: Sequence[str]) -> Tensor:
        batch = self.inputs.batch([{"sentences": list(sentences), "propositions": list(propositions)}])
        outputs = self.model(**move_to_device(batch, self.model.device), return_dict=True)
        return as_probabilities(outputs.logits[0])


class StreamEncoder:
    """Gives each new sentence the states that it has when the whole story is encoded at once.

    A sentence attends only to its own window. In strict mode the earlier sentences there do not change, so a backbone
    that takes a cache encodes only the new tokens. Any other encodes the last window again, and never more.
    """

    def __init__(self, encoder: BreakpointEncoder, packer: WindowPacker) -> None:
        self.encoder = encoder
        self.packer = packer
        self._window: list[Sentence] = []
        self._can_cache = encoder.is_strict and encoder.backbone.config.model_type in CACHING_BACKBONES
        self._cache = DynamicCache()
        self._cached_ids: list[int] | None = None

    @property
    def device(self) -> torch.device:
        return self.encoder.breakpoint.weight.device

    def tokenize(self, sentences: Sequence[str]) -> Sentence:
        """The last of the story's sentences, if it fits a window."""
        return self.packer.tokenize(sentences[-1:], "sentence", first_index=len(sentences) - 1)[0]

    def encode(self, sentence: Sentence) -> WordStates:
        """The states of the next sentence, as a batch of one. It is not part of the story until `append`."""
        window = self._window_ending_with(sentence)
        input_ids, segment_ids, _ = self.packer.frame(window)
        start = segment_ids.index(len(window))
        end = start + len(sentence.ids)

        if self._can_cache:
            token_states = self._encode_with_cache(input_ids[:end], segment_ids[:end], start)
        elif self.encoder.is_strict:
            token_states = self._encode_window(input_ids[:end], segment_ids[:end])[start:end]
        else:
            token_states = self._encode_window(input_ids, segment_ids)[start:end]

        word_of_token = torch.tensor(sentence.word_of_token, device=self.device)
        word_counts = torch.tensor([len(sentence.keys)], device=self.device)
        return average_words(token_states, word_of_token, word_counts, max_words=len(sentence.keys))

    def append(self, sentence: Sentence) -> None:
        self._window = self._window_ending_with(sentence)

    def skip(self, texts: Sequence[str]) -> list[Sentence]:
        """Start after these sentences without encoding them, and return them tokenized."""
        sentences = self.packer.tokenize(texts, "sentence")
        if sentences:
            self._window = sentences[self.packer.split(sentences)[-1].start :]
        return sentences

    def encode_propositions(self, texts: Sequence[str], first_index: int) -> tuple[list[Sentence], WordStates]:
        """The propositions' tokens and states. `first_index` is the number of the first, for errors."""
        propositions = self.packer.tokenize(texts, "proposition", first_index)
        inputs = move_to_device(self.packer.pack_propositions(propositions), self.device)
        return propositions, self.encoder(**inputs, reuse=True)

    def _window_ending_with(self, sentence: Sentence) -> list[Sentence]:
        sentences = [*self._window, sentence]
        return sentences[self.packer.split(sentences)[-1].start :]

    def _encode_window(self, input_ids: list[int], segment_ids: list[int]) -> Tensor:
        """The token states [K, D] of one window without padding."""
        window = torch.tensor([input_ids, segment_ids], device=self.device).T  # [K, 2]
        return self.encoder.encode_windows(window[None])[0]

    def _encode_with_cache(self, input_ids: list[int], segment_ids: list[int], start: int) -> Tensor:
        """The states of the tokens from `start` on. The cache is used if it holds exactly the tokens before them."""
        num_cached = start
        if self._cached_ids != input_ids[:start]:
            self._cache = DynamicCache()
            num_cached = 0
        self._cached_ids = None  # A pass that fails leaves only some of the layers updated.

        segments = torch.tensor([segment_ids], device=self.device)
        mask = self.encoder.attention_mask(segments, num_cached)
        options: dict[str, Any] = self.encoder.position_options(segments, num_cached)
        layer_options = {self._cache_argument: self._cache}
        if self.encoder.is_causal:  # It hands the cache to its layers itself, where an encoder would drop it.
            options |= {"attention_mask": mask, **layer_options}
            layer_options = {}

        embeddings = self.encoder.embed(torch.tensor([input_ids[num_cached:]], device=self.device))
        states = self.encoder.run_stack(embeddings, lambda _layer, _mask: (mask, layer_options), **options)
        self._cached_ids = input_ids
        return states[0, start - num_cached :]

    @cached_property
    def _cache_argument(self) -> str:
        """transformers has renamed it, and an older layer would take the new name and ignore it."""
        first_layer = get_layers(self.encoder.backbone)[0]
        return "cache" if "cache" in inspect.signature(first_layer.forward).parameters else "past_key_values"


def as_probabilities(logits: Tensor) -> Tensor:
    """The softmax of logits [..., 3], in float32 as the model's own logits are."""
    probabilities = logits.float().softmax(-1)
    check_finite(probabilities)
    return probabilities

"""Beliefs about a story that arrives a sentence at a time."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NoReturn, Self

import torch
from torch import Tensor

from ...common.errors import InputError
from ...common.modeling import evaluating
from ...common.parts import load_part
from ...text.sentences import sentence_spans
from ..beliefs import BeliefRow, belief_rows, with_doubt
from ..encoding.cache import weights_version
from ..heads.inputs import HeadInputs
from ..modeling_breakpoint import BreakpointForPropositionCls
from ..structure import (
    UNREAD,
    check_proposition_languages,
    check_story_language,
    readable_sentences,
    unread_indices,
)
from ..texts import as_propositions, as_row, as_slots
from ..types import Belief, SlotValue
from .files import ModelDescription, TrackerState, describe_model, read_state, write_state
from .stream import BeliefStream
from .transcript import Transcript

logger = logging.getLogger(__name__)

STREAM_PREFIX = "stream."  # of the head's own tensors in a saved tracker
SLOTS_PREFIX = "slots."


class BeliefTracker:
    """Follows propositions and slots through a story as it arrives. A pipeline's `start` or `restore` makes one.

    Its beliefs are those of one call on the whole story, and so are its limits. A call that is refused leaves it as
    it was. One model can serve many trackers; each tracker is for one thread at a time.
    """

    def __init__(self, model: BreakpointForPropositionCls, inputs: HeadInputs, evidence: bool = False) -> None:
        if model.config.sees_later_sentences:
            raise InputError(
                "this model has lookahead=True: its belief after a sentence depends on the sentences that follow, so "
                "it cannot track a story as it arrives. Call the pipeline on the whole story, or train a model with "
                "lookahead=False"
            )
        self._model = model
        self._inputs = inputs
        self._evidence = evidence
        self._readable = Transcript()  # The sentences as the model is given them.
        self._unread: dict[int, str] = {}  # By index, the foreign ones, which it is not given.
        self._propositions: list[str] = []
        self._slot_reader: Any = None  # Its code is loaded with the first slot.
        self._num_characters = 0
        self._row = BeliefRow.before_the_story(0)
        self._weights_version = weights_version(model)
        with self._inference():
            self._stream = self._new_stream()

    @property
    def sentences(self) -> list[str]:
        """The story so far. A belief's `since` is an index into it."""
        return [self._unread.get(index, text) for index, text in enumerate(self._readable)]

    @property
    def unread(self) -> list[int]:
        """The indices of the sentences that were passed over, since the reader does not know their language."""
        return list(self._unread)

    @property
    def propositions(self) -> list[str]:
        """In the order in which they were given, which is that of every row of beliefs."""
        return list(self._propositions)

    @property
    def beliefs(self) -> list[Belief]:
        """The belief about each proposition after the latest sentence. Before the first, all are unknown."""
        return self._row.as_beliefs(self._propositions, self._evidence)

    @property
    def slots(self) -> list[str]:
        """In the order in which they were given, which is that of `values`."""
        return [value["slot"] for value in self.values]

    @property
    def values(self) -> list[SlotValue]:
        """For each slot, after the latest sentence: `slot`, `value`, `score` and `since`."""
        return [] if self._slot_reader is None else self._slot_reader.values

    def add(self, sentence: str | Mapping[str, Any]) -> list[Belief]:
        """Read the story's next sentence.

        Args:
            sentence: One line is taken as one sentence, as an item of a `story` given as a list is. Several lines are
                split as a `story` given as text is, so each line of a log or a chat is a sentence. A chat message,
                with `role`, `content` and perhaps `name`, is one sentence however many lines it has.

        Returns:
            For each proposition, after the last sentence: `proposition`, `label`, `score` and `since`. What fills
            the slots is in `values`.
        """
        text = as_row(sentence, "sentence")
        sentences = [text] if isinstance(sentence, Mapping) else self._split(text)
        self._check_limits(new_sentences=sentences)
        known_languages = self._model.config.known_languages
        readable = readable_sentences(sentences, known_languages)
        unread = [*self._unread.values(), *(sentences[index] for index in unread_indices(readable))]
        check_story_language(self._readable.extended(readable), unread, self._propositions, known_languages)
        self._read(sentences, readable)
        return self.beliefs

    def add_propositions(self, propositions: Sequence[str]) -> list[list[Belief]]:
        """Follow more propositions, as if they had been there from the start. They come last in later rows.

        Args:
            propositions: A list of texts.

        Returns:
            For each sentence so far, the beliefs about the new propositions.
        """
        propositions = as_propositions(propositions)
        self._check_statements(propositions)
        return self._follow(propositions) if propositions else [[] for _ in self._readable]

    def add_slots(self, slots: Sequence[str]) -> list[list[SlotValue]]:
        """Follow more slots, as if they had been there from the start. The story so far is read again for them.

        Args:
            slots: A list of statements with one gap each, such as "The parcel is in ___".

        Returns:
            For each sentence so far, the values of the new slots.
        """
        slots = as_slots(slots)
        self._check_statements(slots)
        if not slots:
            return [[] for _ in self._readable]
        with self._inference():
            reader, history = self._start_slots(slots).read_story(self._readable)
        self._slot_reader = reader if self._slot_reader is None else self._slot_reader.joined(reader)
        self._num_characters += sum(map(len, slots))
        return list(history)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tracker's state, which includes its texts and none of the model's weights.

        Args:
            path: The safetensors file to write. An earlier tracker there is replaced, and any other file is refused.
        """
        tensors = {"probabilities": self._row.probabilities, "since": self._row.since}
        with self._inference():
            for name, tensor in self._stream.state_dict().items():
                tensors[STREAM_PREFIX + name] = tensor
        slots, slot_tensors = ([], {}) if self._slot_reader is None else self._slot_reader.saved()
        tensors |= {SLOTS_PREFIX + name: tensor for name, tensor in slot_tensors.items()}
        state = TrackerState(self.sentences, self._propositions, self._evidence, tensors, self.unread, slots)
        write_state(path, state, self._model_description)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], model: BreakpointForPropositionCls, inputs: HeadInputs) -> Self:
        """What a pipeline's `restore` does."""
        state, difference = read_state(path, model, inputs.text.tokenizer)
        tracker = cls(model, inputs, state.evidence)
        if difference is None:
            tracker._load(state)
        else:
            logger.warning(f"{path} was saved with another model, which {difference}; its story is read again")
            tracker._read_again(state)
        return tracker

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._readable)} sentences, {len(self._propositions)} propositions>"

    def __reduce__(self) -> NoReturn:
        """A shallow copy would share the story's state, and a deep one or a pickle would take the model along."""
        raise TypeError("a tracker cannot be copied or pickled; `save` it, and `restore` the file as often as needed")

    @cached_property
    def _model_description(self) -> ModelDescription:
        """It takes a pass over all the weights, so a tracker that is saved after each sentence finds it once."""
        return describe_model(self._model, self._inputs.text.tokenizer)

    def _split(self, text: str) -> list[str]:
        if len(text.strip().splitlines()) == 1:
            return [text]
        self._check_limits(new_sentences=[text])  # Before splitting, so that a huge input is refused quickly.
        spans = sentence_spans(text, self._model.config.language, whole_messages=True)
        return [text[start:end] for start, end in spans]

    def _follow(self, propositions: list[str]) -> list[list[Belief]]:
        with self._inference():
            story, first_new = list(self._readable), len(self._propositions)
            probabilities = self._stream.add_propositions(story, self._propositions + propositions, first_new)
        history = belief_rows(with_doubt(probabilities, story))
        latest_row = history[-1] if history else BeliefRow.before_the_story(len(propositions))
        self._row = self._row.joined(latest_row)
        self._propositions += propositions
        self._num_characters += sum(map(len, propositions))
        return [row.as_beliefs(propositions, self._evidence) for row in history]

    def _read(self, sentences: Sequence[str], readable: Sequence[str]) -> None:
        slot_reader = self._slot_reader
        with self._inference():
            if slot_reader is not None:  # This changes nothing yet, so it goes first.
                slot_reader, _ = slot_reader.read_story(readable, self._readable)
            probabilities = with_doubt(self._read_all_or_none(readable).cpu(), readable)
        self._slot_reader = slot_reader
        self._row = belief_rows(probabilities, self._row, len(self._readable))[-1]
        self._unread |= {len(self._readable) + index: sentences[index] for index in unread_indices(readable)}
        self._readable = self._readable.extended(readable)
        self._num_characters += sum(map(len, sentences))

    def _read_again(self, state: TrackerState) -> None:
        """Start from the texts alone."""
        if state.propositions:
            self._follow(state.propositions)
        self.add_slots([slot for slot, *_ in state.slots])
        if state.sentences:
            self._read(state.sentences, readable_sentences(state.sentences, self._model.config.known_languages))

    def _load(self, state: TrackerState) -> None:
        """Go on from the tensors that this very model saved."""
        self._unread = {index: state.sentences[index] for index in state.unread}
        story = [UNREAD if index in self._unread else text for index, text in enumerate(state.sentences)]
        self._readable = Transcript().extended(story)
        with self._inference():
            self._stream.load_state_dict(self._tensors_under(STREAM_PREFIX, state), story, state.propositions)
            if state.slots:
                tensors = self._tensors_under(SLOTS_PREFIX, state)
                self._slot_reader = self._start_slots([]).restored(state.slots, tensors, self._readable)
        self._propositions = state.propositions
        self._num_characters = sum(map(len, state.sentences + state.propositions + self.slots))
        self._row = BeliefRow(state.tensors["probabilities"], state.tensors["since"])

    def _tensors_under(self, prefix: str, state: TrackerState) -> dict[str, Tensor]:
        names = [name for name in state.tensors if name.startswith(prefix)]
        return {name.removeprefix(prefix): state.tensors[name].to(self._model.device) for name in names}

    def _read_all_or_none(self, sentences: Sequence[str]) -> Tensor:
        """The probabilities [T, P, 3]. Several sentences go to a copy of the stream, since a later one may fail."""
        stream = self._stream
        if len(sentences) > 1:
            tensors = {name: tensor.clone() for name, tensor in stream.state_dict().items()}
            stream = self._new_stream()
            stream.load_state_dict(tensors, list(self._readable), self._propositions)
        story = self._readable
        rows = []
        for sentence in sentences:
            story = story.extended([sentence])
            rows.append(stream.read(story, self._propositions))
        self._stream = stream
        return torch.stack(rows)

    def _start_slots(self, slots: Sequence[str]) -> Any:
        return load_part(self._model.config.slot_part).start(self._model, self._inputs, slots)

    def _new_stream(self) -> BeliefStream:
        if self._model.config.placeholders:  # A new proposition may change every name's placeholder.
            return BeliefStream(self._model, self._inputs)
        stream_class: type[BeliefStream] = load_part(self._model.head.stream)
        return stream_class(self._model, self._inputs)

    def _check_statements(self, statements: Sequence[str]) -> None:
        self._check_limits(new_propositions=statements)
        check_proposition_languages(statements, self._model.config.known_languages)

    def _check_limits(self, new_sentences: Sequence[str] = (), new_propositions: Sequence[str] = ()) -> None:
        config = self._model.config
        num_sentences = len(self._readable) + len(new_sentences)
        num_propositions = len(self._propositions) + len(self.slots) + len(new_propositions)
        num_characters = self._num_characters + sum(map(len, [*new_sentences, *new_propositions]))
        config.check_limit("max_propositions", num_propositions, "propositions")
        config.check_limit("max_characters", num_characters, "characters")
        config.check_limit("max_sentences", num_sentences, "sentences")
        config.check_limit("max_beliefs", num_sentences * num_propositions, "beliefs")

    @contextmanager
    def _inference(self) -> Iterator[None]:
        """No gradients and no dropout, with the weights that read the story so far."""
        if weights_version(self._model) != self._weights_version:
            raise InputError(
                "the model's weights have changed since this tracker started, or its adapters; start a new one, and "
                "add this one's `sentences` to it"
            )
        with evaluating(self._model), torch.no_grad():
            yield

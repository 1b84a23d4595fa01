"""The processor's side of the entailment head: the tensors of a batch, and a story that arrives by the sentence."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..common.batches import pad
from .breakpoint_host import HostArray
from .breakpoint_inputs import HeadInputs, Story, numbered_in_one_run
from .breakpoint_stream import BeliefStream, as_probabilities
from .configuration_breakpoint import LABELS
from .entailment_head import Progress, Propositions
from .entailment_wording import in_plain_words


class EntailmentInputs(HeadInputs):
    """Each sentence and each proposition is a row of ids between the backbone's [CLS] and [SEP]."""

    def batch(self, stories: Sequence[Story]) -> dict[str, Any]:
        sentences = []
        propositions = []
        for story in stories:
            sentences += self.sentence_ids(story["sentences"])
            propositions += self.proposition_ids(story["propositions"])
        sentence_index = numbered_in_one_run(stories, "sentences")
        return {
            "stories": self._padded(sentences) | {"host_index": HostArray(sentence_index.numpy())},
            "propositions": self._padded(propositions),
            "sentence_index": sentence_index,
            "proposition_index": numbered_in_one_run(stories, "propositions"),
        }

    def count_windows(self, sentences: Sequence[str]) -> int:
        """One, which slides along the story."""
        return 1

    def start_stream(self, model: Any) -> BeliefStream:
        return EntailmentStream(model, self)

    def sentence_ids(self, texts: Sequence[str], first_index: int = 0) -> list[Tensor]:
        """`first_index` is the number of the first, for errors."""
        return self._framed_ids(texts, "sentence", first_index)

    def proposition_ids(self, texts: Sequence[str], first_index: int = 0) -> list[Tensor]:
        """Without a closing full stop, so that typing one or not makes no difference."""
        bare_texts = [text.strip().removesuffix(".") or text for text in texts]
        return self._framed_ids(bare_texts, "proposition", first_index)

    def _framed_ids(self, texts: Sequence[str], kind: str, first_index: int) -> list[Tensor]:
        rows = []
        for tokenized in self.packer.tokenize([in_plain_words(text) for text in texts], kind, first_index):
            without_breakpoint = tokenized.ids[:-1]  # Here [SEP] is the breakpoint.
            rows.append(torch.tensor(self.text.subwords.frame(without_breakpoint).ids))
        return rows

    def _padded(self, rows: Sequence[Tensor]) -> dict[str, Any]:
        input_ids = pad([row.tolist() for row in rows], self.text.subwords.pad_id)
        return {"input_ids": input_ids, "host_lengths": HostArray(np.array([len(row) for row in rows]))}


class EntailmentStream(BeliefStream):
    """Carries the head's `Progress` from one sentence to the next."""

    def __init__(self, model: Any, inputs: EntailmentInputs) -> None:
        self.encoder = model.encoder
        self.head = model.head
        self.device = model.device
        self.inputs = inputs
        self.num_sentences = 0
        self.propositions = Propositions(ids=[], states=[])
        self.progress: Progress = self.head.start(self.encoder, num_propositions=0)

    def read(self, sentence: str) -> Tensor:
        reading = self.head.read(
            self.encoder, self.progress, self._sentences([sentence], self.num_sentences), self.propositions
        )
        self.progress = reading.progress
        self.num_sentences += 1
        return as_probabilities(reading.logits[0])

    def add_propositions(self, propositions: Sequence[str], sentences: Sequence[str]) -> Tensor:
        """The memory holds only the story's end, so the story is read once more, for the new propositions alone."""
        added = self._encode(propositions)
        progress = self.head.start(self.encoder, len(propositions))
        probabilities = torch.zeros(len(sentences), len(propositions), len(LABELS), device=self.device)
        if sentences and propositions:
            reading = self.head.read(self.encoder, progress, self._sentences(sentences, 0), added)
            progress = reading.progress
            probabilities = as_probabilities(reading.logits)

        self.propositions = Propositions(self.propositions.ids + added.ids, self.propositions.states + added.states)
        self.progress = self.progress._replace(beliefs=torch.cat([self.progress.beliefs, progress.beliefs]))
        return probabilities

    def state_dict(self) -> dict[str, Tensor]:
        return self.progress._asdict()

    def load_state_dict(
        self, tensors: Mapping[str, Tensor], sentences: Sequence[str], propositions: Sequence[str]
    ) -> None:
        self.propositions = self._encode(propositions)
        self.progress = Progress(**tensors)
        self.num_sentences = len(sentences)

    def _sentences(self, texts: Sequence[str], first_index: int) -> list[Tensor]:
        return [ids.to(self.device) for ids in self.inputs.sentence_ids(texts, first_index)]

    def _encode(self, texts: Sequence[str]) -> Propositions:
        rows = [ids.to(self.device) for ids in self.inputs.proposition_ids(texts, len(self.propositions.ids))]
        return Propositions(rows, self.encoder.encode_propositions(rows))

"""The head for free-form propositions: skip what cannot matter, judge the rest by entailment, and keep the beliefs."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..common.errors import InputError
from .breakpoint_head import BeliefBatch, BeliefHead, Inputs, Judgement, upload_sample
from .breakpoint_host import Array, upload, upload_indices
from .breakpoint_sampling import Sample
from .configuration_breakpoint import LABELS, BreakpointConfig
from .entailment_encoder import EntailmentEncoder
from .entailment_relevance import RelevanceGate
from .entailment_update import BeliefUpdate, initial_beliefs

# These bound the memory of one pass, whatever the length of the story and the number of propositions.
PASS_TOKENS = 1024
GATE_PAIRS = 1024
NUM_FRAME_TOKENS = 2  # [CLS] and [SEP]


class Progress(NamedTuple):
    """All that is carried from one sentence to the next. Its size does not grow with the story.

    Attributes:
        memory: The encoder's keys and values of the last tokens.
        context_ids: [context_tokens], the ids of the last tokens, and -1 before the story's start.
        beliefs: [P, 3].
    """

    memory: Tensor
    context_ids: Tensor
    beliefs: Tensor


class Propositions(NamedTuple):
    """Each proposition's token ids, with [CLS] and [SEP], and its states from `encode_propositions`."""

    ids: list[Tensor]
    states: list[Tensor]


class Reading(NamedTuple):
    """What T sentences said of P propositions.

    Attributes:
        logits: [T, P, 3], the beliefs after each sentence.
        verdict_logits: [T, P, 3], each sentence's own verdict, and zero where it was skipped.
        is_judged: [T, P], false where it was skipped.
        hidden_states: [T, P, layers, D], if they were asked for.
        progress: Where the next sentence starts.
    """

    logits: Tensor
    verdict_logits: Tensor
    is_judged: Tensor
    hidden_states: Tensor | None
    progress: Progress


class EntailmentHead(BeliefHead):
    """After each sentence, keeps each belief or replaces it with that sentence's verdict."""

    encoder_class: ClassVar[Any] = EntailmentEncoder

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        self.relevance = RelevanceGate((config.backbone or {}).get("embedding_size", encoder_size))
        self.update = BeliefUpdate(config.change_threshold)
        self.skip_threshold = config.skip_threshold

    def apply_freezing(self) -> None:
        """Skipping is a hard choice, so no loss reaches the gate."""
        self.relevance.requires_grad_(False)

    def start(self, encoder: EntailmentEncoder, num_propositions: int) -> Progress:
        """The progress before a story's first sentence."""
        memory = encoder.empty_memory()
        context_ids = torch.full((encoder.context_tokens,), -1, device=memory.device)
        return Progress(memory, context_ids, initial_beliefs(num_propositions, memory.device))

    def read(
        self,
        encoder: EntailmentEncoder,
        progress: Progress,
        sentences: Sequence[Tensor],
        propositions: Propositions,
        output_hidden_states: bool = False,
    ) -> Reading:
        """Read one or more sentences, each given as ids with [CLS] and [SEP]."""
        contexts = story_contexts(progress.context_ids, sentences)
        is_judged = self._select_pairs(encoder, contexts[:-1], sentences, propositions.ids)
        is_judged[[len(ids) == NUM_FRAME_TOKENS for ids in sentences]] = False  # An empty sentence says nothing.

        memory = progress.memory
        pass_logits = []
        pass_states = []
        for first, columns_by_sentence, ends_sentence in _passes(encoder, sentences, propositions.ids, is_judged):
            judged_states = [[propositions.states[column] for column in columns] for columns in columns_by_sentence]
            verdicts = encoder(sentences[first : first + len(judged_states)], judged_states, memory)
            if ends_sentence:
                memory = verdicts.memory
            pass_logits.append(verdicts.logits)
            if output_hidden_states:
                pass_states.append(torch.stack(verdicts.hidden_states, dim=1))

        verdict_logits = _scatter_pairs(torch.cat(pass_logits), is_judged)
        hidden_states = _scatter_pairs(torch.cat(pass_states), is_judged) if output_hidden_states else None
        judged_mask = upload(is_judged, memory.device)
        logits, beliefs = self.update(progress.beliefs, verdict_logits, judged_mask)
        return Reading(logits, verdict_logits, judged_mask, hidden_states, Progress(memory, contexts[-1], beliefs))

    @torch.compiler.disable  # No two passes are packed alike, so each would be compiled anew.
    def judge(self, encoder: EntailmentEncoder, batch: BeliefBatch) -> Judgement:
        if batch.output_attentions:
            raise InputError("the entailment head gives no attention weights; ask for hidden states instead")
        sentence_index = batch.stories["host_index"].values
        proposition_index = batch.propositions["host_index"].values
        sample = self.draw_sample(batch) if self.training else Sample(proposition_index >= 0, None)

        device = batch.layout.sentence_index.device
        table_shape = (*sentence_index.shape, proposition_index.shape[1])  # [B, T, P]
        logits = torch.zeros(*table_shape, len(LABELS), dtype=torch.float32, device=device)
        hidden_states = None
        # A story's pairs already fill passes of `PASS_TOKENS`, so the stories take turns.
        for story, sentence_rows in enumerate(sentence_index):
            sentences = _texts_of(batch.stories, sentence_rows[sentence_rows >= 0])
            proposition_ids = _texts_of(batch.propositions, proposition_index[story, sample.is_asked[story]])
            propositions = Propositions(proposition_ids, encoder.encode_propositions(proposition_ids))
            progress = self.start(encoder, len(proposition_ids))
            reading = self.read(encoder, progress, sentences, propositions, batch.output_hidden_states)

            columns = upload_indices(np.flatnonzero(sample.is_asked[story]), device)
            logits[story, : len(sentences), columns] = reading.logits
            if reading.hidden_states is not None:
                if hidden_states is None:
                    hidden_states = reading.hidden_states.new_zeros(*table_shape, *reading.hidden_states.shape[2:])
                hidden_states[story, : len(sentences), columns] = reading.hidden_states

        is_asked, is_drawn = upload_sample(sample, device)
        layer_states = None if hidden_states is None else hidden_states.unbind(3)
        return Judgement(logits, is_asked, hidden_states=layer_states, is_drawn=is_drawn)

    @torch.no_grad()
    def _select_pairs(
        self, encoder: EntailmentEncoder, contexts: Tensor, sentences: Sequence[Tensor], propositions: list[Tensor]
    ) -> Array:
        """[T, P]: the pairs that are worth reading. Training reads them all."""
        if self.training or not self.skip_threshold or not propositions:
            return np.ones((len(sentences), len(propositions)), bool)

        is_judged = torch.empty(len(sentences), len(propositions), dtype=torch.bool, device=contexts.device)
        embeddings = encoder.backbone.get_input_embeddings()
        num_sentences = max(1, GATE_PAIRS // len(propositions))
        for first in range(0, len(sentences), num_sentences):
            rows = slice(first, first + num_sentences)
            for first_column in range(0, len(propositions), GATE_PAIRS):
                columns = slice(first_column, first_column + GATE_PAIRS)
                relevance = self.relevance(embeddings, contexts[rows], sentences[rows], propositions[columns])
                is_judged[rows, columns] = relevance.sigmoid() >= self.skip_threshold
        return is_judged.cpu().numpy()


def story_contexts(context_ids: Tensor, sentences: Sequence[Tensor]) -> Tensor:
    """[T + 1, C]: the last C token ids before each sentence, and after the last."""
    contexts = [context_ids]
    for ids in sentences:
        contexts.append(torch.cat([contexts[-1], ids[1:-1]])[-len(context_ids) :])
    return torch.stack(contexts)


def _texts_of(inputs: Inputs, rows: Array) -> list[Tensor]:
    """Some rows of padded `input_ids`, each cut to its length."""
    lengths = inputs["host_lengths"].values
    return [inputs["input_ids"][row, : lengths[row]] for row in rows.tolist()]


def _passes(
    encoder: EntailmentEncoder, sentences: Sequence[Tensor], propositions: Sequence[Tensor], is_judged: Array
) -> Iterator[tuple[int, list[list[int]], bool]]:
    """Share the judged pairs, in order, among passes of about `PASS_TOKENS`.

    Yields:
        A pass's first sentence, the propositions to judge after each of its sentences, and whether it finishes them.
        Only a sentence with too many propositions for one pass is left unfinished, and it is then alone in its pass.
    """
    first = 0
    columns_by_sentence: list[list[int]] = []
    num_tokens = 0
    for number, (sentence, row) in enumerate(zip(sentences, is_judged, strict=True)):
        columns = np.flatnonzero(row).tolist()
        pair_lengths = [encoder.pair_length(len(sentence), len(propositions[column])) for column in columns]
        sentence_tokens = len(sentence) + sum(pair_lengths)
        if columns_by_sentence and num_tokens + sentence_tokens > PASS_TOKENS:
            yield first, columns_by_sentence, True
            first = number
            columns_by_sentence = []
            num_tokens = 0

        if sentence_tokens > PASS_TOKENS and columns:
            pairs_per_pass = max(1, PASS_TOKENS // max(pair_lengths))
            while len(columns) > pairs_per_pass:
                yield number, [columns[:pairs_per_pass]], False
                columns = columns[pairs_per_pass:]
        columns_by_sentence.append(columns)
        num_tokens += sentence_tokens
    yield first, columns_by_sentence, True


def _scatter_pairs(values: Tensor, is_judged: Array) -> Tensor:
    """From a row for each judged pair to [T, P, ...], with zeros for the others."""
    table = values.new_zeros(is_judged.size, *values.shape[1:])
    table.index_copy_(0, upload_indices(np.flatnonzero(is_judged), values.device), values)
    return table.view(*is_judged.shape, *values.shape[1:])

"""The head for free-form propositions: skip what cannot matter, judge the rest by entailment, and keep the beliefs."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor

from ..common.errors import InputError
from .breakpoint_head import BeliefBatch, BeliefHead, Inputs, Judgement
from .configuration_breakpoint import LABELS, BreakpointConfig
from .entailment_encoder import EntailmentEncoder
from .entailment_relevance import RelevanceGate
from .entailment_update import BeliefUpdate, initial_beliefs

# These bound the memory of one pass, whatever the length of the story and the number of propositions.
PASS_TOKENS = 1024
GATE_PAIRS = 1024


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
        self.train_propositions = config.train_propositions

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
        logits, beliefs = self.update(progress.beliefs, verdict_logits, is_judged)
        return Reading(logits, verdict_logits, is_judged, hidden_states, Progress(memory, contexts[-1], beliefs))

    def judge(self, encoder: EntailmentEncoder, batch: BeliefBatch) -> Judgement:
        if batch.output_attentions:
            raise InputError("the entailment head gives no attention weights; ask for hidden states instead")
        sentence_index = batch.layout.sentence_index
        proposition_index = batch.layout.proposition_index
        is_asked = self._asked_propositions(proposition_index)

        table_shape = (*sentence_index.shape, proposition_index.shape[1])  # [B, T, P]
        logits = torch.zeros(*table_shape, len(LABELS), dtype=torch.float32, device=sentence_index.device)
        hidden_states = None
        for story, sentence_rows in enumerate(sentence_index):
            sentences = texts_of(batch.stories, sentence_rows[sentence_rows >= 0])
            proposition_ids = texts_of(batch.propositions, proposition_index[story, is_asked[story]])
            propositions = Propositions(proposition_ids, encoder.encode_propositions(proposition_ids))
            progress = self.start(encoder, len(proposition_ids))
            reading = self.read(encoder, progress, sentences, propositions, batch.output_hidden_states)

            logits[story, : len(sentences), is_asked[story]] = reading.logits
            if reading.hidden_states is not None:
                if hidden_states is None:
                    hidden_states = reading.hidden_states.new_zeros(*table_shape, *reading.hidden_states.shape[2:])
                hidden_states[story, : len(sentences), is_asked[story]] = reading.hidden_states
        return Judgement(logits, is_asked, hidden_states=None if hidden_states is None else hidden_states.unbind(3))

    def _asked_propositions(self, proposition_index: Tensor) -> Tensor:
        """[B, P]: all that are not padding, or in training a random `train_propositions` of them."""
        is_real = proposition_index >= 0
        if not (self.training and self.train_propositions):
            return is_real
        draws = torch.rand(is_real.shape, device=is_real.device) + ~is_real
        return is_real & (draws.argsort().argsort() < self.train_propositions)

    @torch.no_grad()
    def _select_pairs(
        self, encoder: EntailmentEncoder, contexts: Tensor, sentences: Sequence[Tensor], propositions: list[Tensor]
    ) -> Tensor:
        """[T, P]: the pairs that are worth reading. Training reads them all."""
        is_judged = torch.ones(len(sentences), len(propositions), dtype=torch.bool, device=contexts.device)
        if self.training or not self.skip_threshold or not propositions:
            return is_judged

        embeddings = encoder.backbone.get_input_embeddings()
        num_sentences = max(1, GATE_PAIRS // len(propositions))
        for first in range(0, len(sentences), num_sentences):
            rows = slice(first, first + num_sentences)
            for first_column in range(0, len(propositions), GATE_PAIRS):
                columns = slice(first_column, first_column + GATE_PAIRS)
                relevance = self.relevance(embeddings, contexts[rows], sentences[rows], propositions[columns])
                is_judged[rows, columns] = relevance.sigmoid() >= self.skip_threshold
        return is_judged


def story_contexts(context_ids: Tensor, sentences: Sequence[Tensor]) -> Tensor:
    """[T + 1, C]: the last C token ids before each sentence, and after the last."""
    contexts = [context_ids]
    for ids in sentences:
        contexts.append(torch.cat([contexts[-1], ids[1:-1]])[-len(context_ids) :])
    return torch.stack(contexts)


def texts_of(inputs: Inputs, rows: Tensor) -> list[Tensor]:
    """Some rows of padded `input_ids`, each cut to its length."""
    lengths = inputs["lengths"][rows].tolist()
    return [ids[:length] for ids, length in zip(inputs["input_ids"][rows], lengths, strict=True)]


def _passes(
    encoder: EntailmentEncoder, sentences: Sequence[Tensor], propositions: Sequence[Tensor], is_judged: Tensor
) -> Iterator[tuple[int, list[list[int]], bool]]:
    """Share the judged pairs, in order, among passes of about `PASS_TOKENS`.

    Yields:
        A pass's first sentence, the propositions to judge after each of its sentences, and whether it finishes them.
        Only a sentence with too many propositions for one pass is left unfinished, and it is then alone in its pass.
    """
    first = 0
    columns_by_sentence: list[list[int]] = []
    num_tokens = 0
    for number, (sentence, row) in enumerate(zip(sentences, is_judged.cpu(), strict=True)):
        columns = row.nonzero()[:, 0].tolist()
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


def _scatter_pairs(values: Tensor, is_judged: Tensor) -> Tensor:
    """From a row for each judged pair to [T, P, ...], with zeros for the others."""
    table = values.new_zeros(*is_judged.shape, *values.shape[1:])
    table[is_judged] = values
    return table

"""The head for free-form propositions.

A gate skips the pairs of a sentence and a proposition that cannot matter. The encoder reads the others for entailment.
An update then keeps each belief or replaces it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn

from ....common.errors import InputError
from ...batch import Array, BeliefBatch, indices_to_device, to_device
from ...configuration_breakpoint import FALSE, LABELS, NO_LABEL, TRUE, UNKNOWN, BreakpointConfig
from ...encoding.backbone import Encoder
from ...english.subjects import FULLY, NOT_AT_ALL, ONLY_TO_END_IT, TO_UNKNOWN
from ...sampling import draw_sample, sample_to_device
from ..base import BeliefHead, HeadOutput
from ..initialization import ZeroStartLinear
from .calibration import MIN_GATE_RECALL, MIN_LABELS, LabelledStory, refit, threshold_for_recall
from .encoder import EntailmentEncoder
from .inputs import EntailmentInputs, RuleTables, TokenRows

# A pronoun or a description mostly points back no further than a long sentence.
RECENT_TOKENS = 24
# What a token is, such as a name, a pronoun or a function word, as far as that bears on relevance.
WORD_KIND_SIZE = 4
HIDDEN_SIZE = 24

# The middle of a pair's three logits leaves the belief as it was.
KEEP = UNKNOWN
# No belief is certain, and a logarithm needs that.
MIN_PROBABILITY = 0.02
RULED_OUT = -100.0  # A logit. It is finite, so that it can be scaled.

# These bound the memory of one pass, whatever the length of the story and the number of propositions.
PASS_TOKENS = 1024
GATE_PAIRS = 1024
NUM_FRAME_TOKENS = 2  # [CLS] and [SEP]


class TokenMatches(NamedTuple):
    """The highest cosine [T, P, L] of each proposition's token with one of the story, in the order of the weights."""

    in_sentence: Tensor
    in_recent_tokens: Tensor
    in_context: Tensor


class RelevanceGate(nn.Module):
    """A cheap guess at whether a sentence can matter to a proposition, so that most pairs need not be read.

    It compares the word embeddings of the proposition with those of the sentence and its context. No layer is run.
    """

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.word_kind = nn.Linear(embedding_size, WORD_KIND_SIZE)
        self.token_evidence = nn.Sequential(
            nn.Linear(len(TokenMatches._fields) + WORD_KIND_SIZE, HIDDEN_SIZE), nn.Tanh()
        )
        self.classifier = nn.Sequential(
            nn.Linear(2 * HIDDEN_SIZE + WORD_KIND_SIZE, HIDDEN_SIZE), nn.GELU(), nn.Linear(HIDDEN_SIZE, 1)
        )

    def forward(
        self, embeddings: nn.Module, context: Tensor, sentences: Sequence[Tensor], propositions: Sequence[Tensor]
    ) -> Tensor:
        """The log-odds [T, P] that each sentence changes the belief in each proposition.

        Args:
            embeddings: The backbone's word embeddings.
            context: [T, C], the ids of the tokens before each sentence, and -1 before the story's start.
            sentences: Each one's ids.
            propositions: Each one's ids.
        """
        proposition_ids = nn.utils.rnn.pad_sequence(list(propositions), batch_first=True, padding_value=-1)  # [P, L]
        sentence_ids = nn.utils.rnn.pad_sequence(list(sentences), batch_first=True, padding_value=-1)  # [T, S]
        proposition_vectors = self._unit_vectors(embeddings, proposition_ids)
        sentence_vectors = self._unit_vectors(embeddings, sentence_ids)
        context_vectors = self._unit_vectors(embeddings, context)

        sentence_matches = torch.einsum("pld,tsd->tpls", proposition_vectors, sentence_vectors)
        context_matches = torch.einsum("pld,tcd->tplc", proposition_vectors, context_vectors)
        matches = TokenMatches(
            in_sentence=sentence_matches.amax(-1),
            in_recent_tokens=context_matches[..., -RECENT_TOKENS:].amax(-1),
            in_context=context_matches.amax(-1),
        )
        best_matches = torch.stack(matches, dim=-1).clamp(min=0)  # [T, P, L, 3]

        proposition_kinds = self.word_kind(proposition_vectors).expand(len(sentences), -1, -1, -1)
        evidence = self.token_evidence(torch.cat([best_matches, proposition_kinds], dim=-1))  # [T, P, L, hidden]
        is_padding = (proposition_ids < 0)[..., None]
        mean_evidence = evidence.masked_fill(is_padding, 0).sum(2) / (~is_padding).sum(1)
        best_evidence = evidence.masked_fill(is_padding, -1).amax(2)

        sentence_kinds = self.word_kind(sentence_vectors).masked_fill((sentence_ids < 0)[..., None], -torch.inf)
        sentence_kinds = sentence_kinds.amax(1)[:, None].expand(-1, len(propositions), -1)
        logits: Tensor = self.classifier(torch.cat([mean_evidence, best_evidence, sentence_kinds], dim=-1))
        return logits[..., 0].float()

    def _unit_vectors(self, embeddings: nn.Module, ids: Tensor) -> Tensor:
        """The tokens' embeddings at length 1, and zero in the padding."""
        vectors = nn.functional.normalize(embeddings(ids.clamp(min=0)).detach(), dim=-1)
        return vectors * (ids >= 0)[..., None]


class BeliefUpdate(nn.Module):
    """Keeps a belief or replaces it, as far as a sentence entails or contradicts it. Untrained, it corrects nothing.

    Args:
        change_threshold: Below this probability an entailment or a contradiction changes nothing. Without that, the
            small doubts of a hundred idle sentences would add up to a change.
    """

    def __init__(self, change_threshold: float) -> None:
        super().__init__()
        self.change_threshold = change_threshold
        self.verdict_correction = ZeroStartLinear(2 * len(LABELS), len(LABELS))
        self.calibration = ZeroStartLinear(len(LABELS), len(LABELS))

    def follow(
        self, beliefs: Tensor, entailment_logits: Tensor, is_read: Tensor, bearings: Tensor | None = None
    ) -> Tensor:
        """Follow P beliefs through T sentences.

        Args:
            beliefs: [P, 3], the probabilities before the first of the sentences.
            entailment_logits: [T, P, 3]: the sentence makes the proposition false, leaves it, or makes it true.
            is_read: [T, P], false where a sentence was skipped.
            bearings: [T, P], by which the rules let a sentence only end a belief, or put it in doubt.

        Returns:
            [T, P, 3], the beliefs after each sentence, before calibration.
        """
        dtype = self.verdict_correction.weight.dtype
        labels = torch.arange(len(LABELS), device=beliefs.device)
        in_doubt = torch.where(labels == UNKNOWN, 0.5, 0.25)
        history = []
        for step, logits in enumerate(entailment_logits):
            # It takes more to overturn a belief than to form one.
            evidence = torch.cat([logits.log_softmax(-1), beliefs], dim=-1)
            probabilities = (logits + self.verdict_correction(evidence.to(dtype))).softmax(-1)
            replacement = self._above_threshold(probabilities) * (labels != KEEP) * is_read[step, :, None]
            if bearings is not None:
                ending = replacement * (labels == FALSE) * beliefs[:, TRUE, None]
                replacement = torch.where(bearings[step, :, None] == ONLY_TO_END_IT, ending, replacement)
                replacement = torch.where(bearings[step, :, None] == TO_UNKNOWN, in_doubt, replacement)
            beliefs = replacement + (1 - replacement.sum(-1, keepdim=True)) * beliefs
            history.append(beliefs)
        return torch.stack(history)

    def calibrated_logits(self, beliefs: Tensor) -> Tensor:
        """From beliefs [..., 3] to logits whose softmax is each label's probability of being right."""
        log_beliefs = (beliefs + MIN_PROBABILITY).log()
        logits: Tensor = log_beliefs + self.calibration(log_beliefs.to(self.calibration.weight.dtype))
        return logits

    def _above_threshold(self, probabilities: Tensor) -> Tensor:
        """In training the gradient passes as if nothing were cut, or it could never mend a change that was missed."""
        above = (probabilities - self.change_threshold).relu() / (1 - self.change_threshold)
        if not self.training:
            return above
        return above.detach() + (probabilities - probabilities.detach())


def initial_beliefs(num_propositions: int, device: torch.device) -> Tensor:
    """[P, 3]: before a story starts, everything is unknown."""
    beliefs = torch.zeros(num_propositions, len(LABELS), dtype=torch.float32, device=device)
    beliefs[:, UNKNOWN] = 1
    return beliefs


def with_negations(logits: Tensor, is_negated: Array) -> Tensor:
    """From logits [..., P, 3] of what the model was asked to those of the propositions, some of which deny it."""
    return torch.where(to_device(is_negated, logits.device)[:, None], logits.flip(-1), logits)


def affirmative_labels(labels: Tensor, is_negated: Array) -> Tensor:
    """From labels [T, P] of the propositions to those of what the model is asked."""
    is_turned = to_device(is_negated, labels.device) & (labels != NO_LABEL)
    return torch.where(is_turned, TRUE + FALSE - labels, labels)


class StoryState(NamedTuple):
    """All that is carried from one sentence to the next. Its size does not grow with the story.

    Attributes:
        memory: The encoder's keys and values of the last tokens.
        context_ids: [context_tokens], the ids of the last tokens, and -1 before the story's start.
        beliefs: [P, 3].
    """

    memory: Tensor
    context_ids: Tensor
    beliefs: Tensor


class EncodedPropositions(NamedTuple):
    """Each proposition's token ids, with [CLS] and [SEP], and its states from `encode_propositions`."""

    ids: list[Tensor]
    states: list[Tensor]


class StoryOutput(NamedTuple):
    """What T sentences said of P propositions.

    Attributes:
        logits: [T, P, 3], the beliefs after each sentence.
        beliefs: [T, P, 3], the same as probabilities, before calibration.
        entailment_logits: [T, P, 3], what each sentence itself says, and zero where it was skipped.
        is_read: [T, P], false where it was skipped.
        hidden_states: [T, P, layers, D], if they were asked for.
        state: Where the next sentence starts.
    """

    logits: Tensor
    beliefs: Tensor
    entailment_logits: Tensor
    is_read: Tensor
    hidden_states: Tensor | None
    state: StoryState


def verdict_logits(output: StoryOutput, bearings: Array) -> Tensor:
    """[T, P, 3]: what each sentence itself says. It leaves a pair that it skipped, and obeys its `bearings` [T, P]."""
    labels = torch.arange(len(LABELS), device=output.is_read.device)
    only_ends = to_device(bearings == ONLY_TO_END_IT, labels.device)
    is_ruled_out = (~output.is_read[..., None] & (labels != KEEP)) | (only_ends[..., None] & (labels == TRUE))
    is_ruled_out = torch.where(
        to_device(bearings == TO_UNKNOWN, labels.device)[..., None], labels != FALSE, is_ruled_out
    )
    return output.entailment_logits.float().masked_fill(is_ruled_out, RULED_OUT)


class EntailmentHead(BeliefHead):
    """After each sentence, keeps each belief or replaces it with what that sentence entails or contradicts."""

    inputs_class = EntailmentInputs
    stream = "breakpoint.heads.entailment.stream.EntailmentStream"
    slot_reader = "breakpoint.slots.reader.SlotReader"
    encoder_class = EntailmentEncoder
    settings = frozenset({
        "context_tokens", "separate_layers", "skip_threshold", "change_threshold", "slot_calibration", "english_rules",
        "train_propositions", "labels_per_sentence", "true_weight", "constraint_loss_weight",
    })  # fmt: skip

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        self.relevance = RelevanceGate((config.backbone or {}).get("embedding_size", encoder_size))
        self.update = BeliefUpdate(config.change_threshold)
        self.skip_threshold = config.skip_threshold

    @torch.compiler.disable  # No two passes are packed alike, so each would be compiled anew.
    def predict(self, encoder: Encoder, batch: BeliefBatch) -> HeadOutput:
        assert isinstance(encoder, EntailmentEncoder)
        if batch.output_attentions:
            raise InputError("the entailment head gives no attention weights; ask for hidden states instead")
        device = batch.sentence_index.device
        is_proposition = batch.host_layout.proposition_index >= 0
        is_asked = is_drawn = None
        if self.training:
            sample = draw_sample(batch, self.train_propositions, self.labels_per_sentence)
            is_proposition = sample.is_asked
            is_asked, is_drawn = sample_to_device(sample, device)

        table_shape = (*batch.sentence_index.shape, is_proposition.shape[1])  # [B, T, P]
        logits = torch.zeros(*table_shape, len(LABELS), dtype=torch.float32, device=device)
        hidden_states = None
        # A story's pairs already fill passes of `PASS_TOKENS`, so the stories take turns.
        for story, is_column in enumerate(is_proposition):
            sentences, propositions = _story_ids(batch, story, is_column)
            is_negated, bearings = _story_rules(batch, story, len(sentences), is_column)
            output = self.read_story(encoder, sentences, propositions, bearings, batch.output_hidden_states)
            columns = indices_to_device(np.flatnonzero(is_column), device)
            logits[story, : len(sentences), columns] = with_negations(output.logits, is_negated)
            if output.hidden_states is not None:
                if hidden_states is None:
                    hidden_states = output.hidden_states.new_zeros(*table_shape, *output.hidden_states.shape[2:])
                hidden_states[story, : len(sentences), columns] = output.hidden_states

        layer_states = None if hidden_states is None else hidden_states.unbind(3)
        return HeadOutput(logits, hidden_states=layer_states, is_asked=is_asked, is_drawn=is_drawn)

    def read_story(
        self,
        encoder: EntailmentEncoder,
        sentences: Sequence[Tensor],
        propositions: list[Tensor],
        bearings: Array | None = None,
        output_hidden_states: bool = False,
    ) -> StoryOutput:
        """Read a whole story. Each text is given as ids with [CLS] and [SEP]."""
        encoded = EncodedPropositions(propositions, encoder.encode_propositions(propositions))
        state = self.start(encoder, len(propositions))
        return self.read(encoder, state, sentences, encoded, bearings, output_hidden_states)

    def start(self, encoder: EntailmentEncoder, num_propositions: int) -> StoryState:
        """The state before a story's first sentence."""
        memory = encoder.empty_memory()
        context_ids = torch.full((encoder.context_tokens,), -1, device=memory.device)
        return StoryState(memory, context_ids, initial_beliefs(num_propositions, memory.device))

    def read(
        self,
        encoder: EntailmentEncoder,
        state: StoryState,
        sentences: Sequence[Tensor],
        propositions: EncodedPropositions,
        bearings: Array | None = None,
        output_hidden_states: bool = False,
    ) -> StoryOutput:
        """Read the next sentences: skip the pairs that cannot matter, encode the rest, and update the beliefs."""
        contexts = _story_contexts(state.context_ids, sentences)
        is_read = self._select_pairs(encoder, contexts[:-1], sentences, propositions.ids)
        is_read[[len(ids) == NUM_FRAME_TOKENS for ids in sentences]] = False  # An empty sentence says nothing.
        if bearings is None or self.training:  # In training, the model is to learn what the rules stand in for.
            bearings = np.full(is_read.shape, FULLY)
        is_read &= bearings != NOT_AT_ALL

        memory = state.memory
        pass_logits = []
        pass_states = []
        for first, columns_by_sentence, ends_sentence in _passes(encoder, sentences, propositions.ids, is_read):
            asked_states = [[propositions.states[column] for column in columns] for columns in columns_by_sentence]
            pairs = encoder(sentences[first : first + len(asked_states)], asked_states, memory)
            if ends_sentence:
                memory = pairs.memory
            pass_logits.append(pairs.logits)
            if output_hidden_states:
                pass_states.append(torch.stack(pairs.hidden_states, dim=1))

        entailment_logits = _scatter_pairs(torch.cat(pass_logits), is_read)
        hidden_states = _scatter_pairs(torch.cat(pass_states), is_read) if output_hidden_states else None
        is_read_on_device = to_device(is_read, memory.device)
        beliefs = self.update.follow(
            state.beliefs, entailment_logits, is_read_on_device, to_device(bearings, memory.device)
        )
        logits = self.update.calibrated_logits(beliefs)
        next_state = StoryState(memory, contexts[-1], beliefs[-1])
        return StoryOutput(logits, beliefs, entailment_logits, is_read_on_device, hidden_states, next_state)

    def relevance_logits(
        self, encoder: EntailmentEncoder, sentences: Sequence[Tensor], propositions: Sequence[Tensor]
    ) -> Tensor:
        """[T, P]: the gate's log-odds that each sentence of a whole story changes each belief."""
        contexts = _story_contexts(self.start(encoder, len(propositions)).context_ids, sentences)
        return self._gate_logits(encoder, contexts[:-1], sentences, propositions)

    def apply_freezing(self) -> None:
        """Skipping is a hard choice, so no loss reaches the gate."""
        self.relevance.requires_grad_(False)

    @torch.no_grad()
    def calibrate(self, encoder: Encoder, batches: Iterable[BeliefBatch], config: BreakpointConfig) -> bool:
        """Open the gate further if it skips too many changes, and then refit the scores as a user will get them."""
        assert isinstance(encoder, EntailmentEncoder)
        stories = list(_labelled_stories(batches))
        if sum(int((story.labels != NO_LABEL).sum()) for story in stories) < MIN_LABELS:
            return False

        relevance = [self.relevance_logits(encoder, story.sentences, story.propositions) for story in stories]
        threshold = threshold_for_recall(relevance, stories, MIN_GATE_RECALL)
        if threshold is not None and threshold < self.skip_threshold:
            config.skip_threshold = self.skip_threshold = threshold

        beliefs_by_story = []
        for story in stories:
            output = self.read_story(encoder, story.sentences, story.propositions, story.bearings)
            beliefs_by_story.append(output.beliefs.flatten(0, 1))
        beliefs = torch.cat(beliefs_by_story)
        labels = torch.cat([story.labels.flatten() for story in stories])
        refit(self.update.calibration, lambda: self.update.calibrated_logits(beliefs), labels)
        return True

    @torch.no_grad()
    def _select_pairs(
        self, encoder: EntailmentEncoder, contexts: Tensor, sentences: Sequence[Tensor], propositions: list[Tensor]
    ) -> Array:
        """[T, P]: the pairs that are worth reading. Training reads them all."""
        if self.training or not self.skip_threshold or not propositions:
            return np.ones((len(sentences), len(propositions)), bool)
        relevance = self._gate_logits(encoder, contexts, sentences, propositions).sigmoid()
        return (relevance >= self.skip_threshold).cpu().numpy()

    def _gate_logits(
        self, encoder: EntailmentEncoder, contexts: Tensor, sentences: Sequence[Tensor], propositions: Sequence[Tensor]
    ) -> Tensor:
        """[T, P], found for at most `GATE_PAIRS` at a time."""
        logits = torch.empty(len(sentences), len(propositions), dtype=torch.float32, device=contexts.device)
        embeddings = encoder.backbone.get_input_embeddings()
        num_sentences = max(1, GATE_PAIRS // len(propositions))
        for first in range(0, len(sentences), num_sentences):
            rows = slice(first, first + num_sentences)
            for first_column in range(0, len(propositions), GATE_PAIRS):
                columns = slice(first_column, first_column + GATE_PAIRS)
                logits[rows, columns] = self.relevance(
                    embeddings, contexts[rows], sentences[rows], propositions[columns]
                )
        return logits


def _story_contexts(context_ids: Tensor, sentences: Sequence[Tensor]) -> Tensor:
    """[T + 1, C]: the last C token ids before each sentence, and after the last."""
    contexts = [context_ids]
    for ids in sentences:
        contexts.append(torch.cat([contexts[-1], ids[1:-1]])[-len(context_ids) :])
    return torch.stack(contexts)


def _story_ids(batch: BeliefBatch, story: int, is_column: Array) -> tuple[list[Tensor], list[Tensor]]:
    """The ids of one story's sentences, and of its propositions in some columns."""
    sentence_rows = batch.host_layout.sentence_index[story]
    proposition_rows = batch.host_layout.proposition_index[story, is_column]
    sentences = _unpadded(cast(TokenRows, batch.stories), sentence_rows[sentence_rows >= 0])
    return sentences, _unpadded(cast(TokenRows, batch.propositions), proposition_rows)


def _story_rules(batch: BeliefBatch, story: int, num_sentences: int, is_column: Array) -> tuple[Array, Array]:
    """One story's part of the `RuleTables`, in some columns."""
    tables = cast(RuleTables, batch.head_tensors)
    bearings = tables["bearings"].values[story, :num_sentences]
    return tables["is_negated"].values[story, is_column], bearings[:, is_column]


def _labelled_stories(batches: Iterable[BeliefBatch]) -> Iterator[LabelledStory]:
    for batch in batches:
        for story, is_column in enumerate(batch.host_layout.proposition_index >= 0):
            sentences, propositions = _story_ids(batch, story, is_column)
            if batch.labels is not None and propositions:
                labels = batch.labels["beliefs"][story, : len(sentences), : len(propositions)]
                is_negated, bearings = _story_rules(batch, story, len(sentences), is_column)
                yield LabelledStory(sentences, propositions, affirmative_labels(labels, is_negated), bearings)


def _unpadded(inputs: TokenRows, rows: Array) -> list[Tensor]:
    """Some rows of padded `input_ids`, each cut to its length."""
    lengths = inputs["host_lengths"].values
    return [inputs["input_ids"][row, : lengths[row]] for row in rows.tolist()]


def _passes(
    encoder: EntailmentEncoder, sentences: Sequence[Tensor], propositions: Sequence[Tensor], is_read: Array
) -> Iterator[tuple[int, list[list[int]], bool]]:
    """Share the pairs to read, in order, among passes of about `PASS_TOKENS`.

    Yields:
        A pass's first sentence, the propositions to read after each of its sentences, and whether it finishes them.
        Only a sentence with too many propositions for one pass is left unfinished, and it is then alone in its pass.
    """
    first = 0
    columns_by_sentence: list[list[int]] = []
    num_tokens = 0
    for number, (sentence, row) in enumerate(zip(sentences, is_read, strict=True)):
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


def _scatter_pairs(values: Tensor, is_read: Array) -> Tensor:
    """From a row for each pair that was read to [T, P, ...], with zeros for the others."""
    table = values.new_zeros(is_read.size, *values.shape[1:])
    table.index_copy_(0, indices_to_device(np.flatnonzero(is_read), values.device), values)
    return table.view(*is_read.shape, *values.shape[1:])

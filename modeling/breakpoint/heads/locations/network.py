"""The layers of the locations head. Each subject reads the encoded story with its own names marked.

Shapes: E subjects, T sentences of up to L words, M mentions of K places, and the head's width H.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...losses import MASKED_LOGIT
from .chain import ChainScores, Change, normalize_changes
from .inputs import LocationTensors, Role

INPUT_DROPOUT = 0.3
DROPOUT = 0.2
MAX_OFFSET = 3  # Sentences farther from the one in question all count as this far.
MAX_MENTION_LENGTH = 4


class SentenceFeatures(NamedTuple):
    """Where a sentence stands in the story, and among those that name the subject. Each is [E, T].

    The order is that of the checkpoints' weights.
    """

    names_subject: Tensor
    has_part_of_name: Tensor
    is_first_to_name: Tensor
    is_last_to_name: Tensor
    is_named_so_far: Tensor
    is_named_later: Tensor
    names_other_subject: Tensor
    is_first: Tensor
    is_second: Tensor
    is_last: Tensor


class BidirectionalLstm(nn.Module):
    """Reads padded rows [N, T, input size] to [N, T, size]. Padding changes no output, and comes out as zeros."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, size // 2, batch_first=True, bidirectional=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        # Packing would read the lengths on the host. So each row is read twice: for the forward direction as it is,
        # and for the backward one with its padding moved to the front.
        width = inputs.shape[1]
        positions = torch.arange(width, device=inputs.device)
        padded_in_front = _take_positions(inputs, (positions + lengths[:, None]) % width)
        states, _ = self.lstm(torch.cat([inputs, padded_in_front]))

        size = self.lstm.hidden_size
        forward_states = states[: len(inputs), :, :size]
        backward_states = _take_positions(states[len(inputs) :, :, size:], (positions - lengths[:, None]) % width)
        is_real = positions < lengths[:, None]
        return torch.cat([forward_states, backward_states], dim=-1) * is_real[..., None]


class LocationNetwork(nn.Module):
    """Scores what each sentence does to each subject, and where the subject would arrive."""

    def __init__(self, encoder_size: int, size: int) -> None:
        super().__init__()
        self.input_dropout = nn.Dropout(INPUT_DROPOUT)
        self.dropout = nn.Dropout(DROPOUT)
        self.word_projection = nn.Linear(encoder_size, size)
        self.role_embeddings = nn.Embedding(len(Role), size)
        self.word_reader = BidirectionalLstm(size, size)
        self.word_attention = nn.Linear(size, 1)

        self.sentence_projection = nn.Linear(3 * size, size)
        self.feature_projection = nn.Linear(len(SentenceFeatures._fields), size)
        self.others_projection = nn.Linear(size, size)
        self.story_reader = BidirectionalLstm(size, size)
        self.change_classifier = nn.Linear(2 * size, len(Change))

        mention_size = size // 2
        self.first_word_projection = nn.Linear(size, mention_size)
        self.last_word_projection = nn.Linear(size, mention_size)
        self.length_embeddings = nn.Embedding(MAX_MENTION_LENGTH, mention_size)
        self.offset_embeddings = nn.Embedding(2 * MAX_OFFSET + 1, mention_size)
        self.query_projection = nn.Linear(2 * size, mention_size)
        self.mention_classifier = nn.Linear(mention_size, 1)
        self.offset_classifier = nn.Linear(2 * size, 2 * MAX_OFFSET + 1)
        self.somewhere_classifier = nn.Linear(2 * size, 1)

    def forward(
        self, word_states: Tensor, word_counts: Tensor, sentence_index: Tensor, tensors: LocationTensors
    ) -> ChainScores:
        """Read the batch's encoded sentences [S, L, D] once for each subject."""
        roles = tensors["roles"]
        sentence_rows = sentence_index[tensors["story_of_subject"]]  # [E, T]
        place_mentions = tensors["place_mentions"][tensors["story_of_subject"]]  # [E, M, 4]
        is_sentence = sentence_rows >= 0
        words = self._read_words(
            word_states, word_counts, sentence_rows, tensors["real_sentences"], roles
        )  # [E, T, L, H]
        sentences = self._summarize_sentences(words, word_counts[sentence_rows], roles, is_sentence)  # [E, T, H]
        sentences = sentences + self.others_projection(_max_of_others(sentences, tensors["subject_pairs"]))
        in_story = self.story_reader(self.dropout(sentences), is_sentence.sum(1))
        sentence_states = self.dropout(torch.cat([sentences, in_story], dim=-1))  # [E, T, 2H]

        place_logits = self._score_places(
            words, sentence_states, place_mentions, tensors["sizes"].num_places
        )  # [E, T, K]
        arrival_logits = torch.cat([self.somewhere_classifier(sentence_states), place_logits], dim=-1)
        return ChainScores(normalize_changes(self.change_classifier(sentence_states)), arrival_logits.log_softmax(-1))

    def _read_words(
        self, word_states: Tensor, word_counts: Tensor, sentence_rows: Tensor, real_sentences: Tensor, roles: Tensor
    ) -> Tensor:
        normed_words = nn.functional.layer_norm(word_states, word_states.shape[-1:])
        projected = self.word_projection(self.input_dropout(normed_words))  # [S, L, H]

        rows = sentence_rows.flatten()[real_sentences]
        sentence_roles = roles.flatten(0, 1)  # [E × T, L]
        marked_words = projected[rows] + self.role_embeddings(sentence_roles[real_sentences])
        read_words = self.word_reader(marked_words, word_counts[rows])  # [real sentences, L, H]
        words: Tensor = read_words.new_zeros(*sentence_roles.shape, read_words.shape[-1])
        return words.index_copy(0, real_sentences, read_words).view(*roles.shape, -1)

    def _summarize_sentences(self, words: Tensor, word_counts: Tensor, roles: Tensor, is_sentence: Tensor) -> Tensor:
        is_word = torch.arange(words.shape[2], device=words.device) < word_counts[..., None]  # [E, T, L]
        attention_logits = self.word_attention(words).squeeze(-1).masked_fill(~is_word, MASKED_LOGIT)
        is_name = (roles >= Role.PART_OF_NAME).float()
        weightings = torch.stack([attention_logits.softmax(-1), _as_mean(is_name), _as_mean(is_word.float())], dim=2)
        summaries = (weightings @ words).flatten(2)  # [E, T, 3H]

        features = _sentence_features(roles, is_sentence)
        return torch.relu(self.sentence_projection(self.dropout(summaries)) + self.feature_projection(features))

    def _score_places(self, words: Tensor, sentence_states: Tensor, place_mentions: Tensor, num_places: int) -> Tensor:
        """A place has the summed weight of its mentions, each scored by its words and by how far away it is."""
        sentence, first_word, last_word, place = place_mentions.clamp(min=0).unbind(-1)  # [E, M]
        subject = torch.arange(len(words), device=words.device)[:, None]
        mentions = (
            self.first_word_projection(self.dropout(words[subject, sentence, first_word]))
            + self.last_word_projection(self.dropout(words[subject, sentence, last_word]))
            + self.length_embeddings((last_word - first_word).clamp(max=MAX_MENTION_LENGTH - 1))
        )  # [E, M, H / 2]

        sentence_numbers = torch.arange(sentence_states.shape[1], device=sentence_states.device)
        offsets = (sentence[:, None, :] - sentence_numbers[:, None]).clamp(-MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET
        pairs = mentions[:, None] + self.query_projection(sentence_states)[:, :, None] + self.offset_embeddings(offsets)
        mention_logits = self.mention_classifier(torch.relu(pairs)).squeeze(-1)  # [E, T, M]
        mention_logits = mention_logits + self.offset_classifier(sentence_states).gather(-1, offsets)

        is_mention = place_mentions[:, None, :, 0] >= 0
        mention_logits = mention_logits.masked_fill(~is_mention, MASKED_LOGIT)
        return _logsumexp_by_group(mention_logits, place[:, None].expand_as(mention_logits), num_places)


def _take_positions(rows: Tensor, positions: Tensor) -> Tensor:
    """`rows` [N, T, size] in the order of `positions` [N, T]."""
    return rows.gather(1, positions[..., None].expand_as(rows))


def _as_mean(mask: Tensor) -> Tensor:
    return mask / mask.sum(-1, keepdim=True).clamp(min=1)


def _sentence_features(roles: Tensor, is_sentence: Tensor) -> Tensor:
    """The `SentenceFeatures`, side by side in the last dimension."""
    has_name = (roles == Role.NAME).any(-1)
    has_part = (roles >= Role.PART_OF_NAME).any(-1)
    # A subject whose whole name stands nowhere goes by the parts of it.
    is_named = torch.where(has_name.any(1, keepdim=True), has_name, has_part)
    named_so_far = is_named.cumsum(1)
    named_later = named_so_far[:, -1:] - named_so_far
    number = is_sentence.cumsum(1)
    features = SentenceFeatures(
        names_subject=is_named,
        has_part_of_name=has_part,
        is_first_to_name=is_named & (named_so_far == 1),
        is_last_to_name=is_named & (named_later == 0),
        is_named_so_far=named_so_far > 0,
        is_named_later=named_later > 0,
        names_other_subject=(roles == Role.OTHER_SUBJECT).any(-1),
        is_first=number == 1,
        is_second=number == 2,
        is_last=number == number[:, -1:],
    )
    return torch.stack(features, dim=-1).float()


def _max_of_others(sentences: Tensor, subject_pairs: Tensor) -> Tensor:
    """[E, T, H]: what each sentence does to the story's other subjects. One's end is often another's beginning."""
    subject, other = subject_pairs.unbind(1)
    targets = subject[:, None, None].expand(-1, *sentences.shape[1:])
    return torch.zeros_like(sentences).scatter_reduce(0, targets, sentences[other], reduce="amax")


def _logsumexp_by_group(logits: Tensor, groups: Tensor, num_groups: int) -> Tensor:
    """Over the last dimension. An empty group gets `MASKED_LOGIT`."""
    peaks = logits.new_full((*logits.shape[:-1], num_groups), MASKED_LOGIT)
    peaks = peaks.scatter_reduce(-1, groups, logits.detach(), reduce="amax")
    sums = torch.zeros_like(peaks).scatter_add(-1, groups, (logits - peaks.gather(-1, groups)).exp())
    return peaks + (sums + (sums == 0)).log()

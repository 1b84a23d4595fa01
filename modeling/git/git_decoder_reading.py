"""Read with a T5 backbone: its decoder chooses among the text's own phrases, the titles, yes and no."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import regex
import torch
from torch import Tensor

from ..common.backbones import group_by_length, masked_mean, max_group_tokens
from ..common.batches import move_to_device
from ..common.subwords import SubwordTokenizer
from .configuration_git import GITConfig
from .git_answer_search import PrefixScorer, Run, rival_probability, search_distinct
from .git_mentions import find_mention
from .git_question_forms import is_yes_no, may_be_yes_no
from .git_reader_inputs import reader_inputs
from .git_readings import Answer, Place, Reading, distinct_answers, quote
from .git_sentence_features import sentence_features
from .git_windows import SentenceId, Window
from .graph.paragraphs import subject_of

# An answer starts at a word, at a sign that belongs to one, as in "$5" or ".NET", or at a symbol, as in "< 5 mg".
_ANSWER_START = regex.compile(r"(?<!\w)\w|(?<!\S)(?:[^\w\s](?=\w)|(?!\|)[\p{Sm}\p{Sc}\p{So}])")
_CHARACTERS_PER_TOKEN = 6  # More than English has, so that a run is not cut short of `max_answer_tokens`.


class EncodedWindow(NamedTuple):
    window: Window
    token_states: Tensor  # [1, tokens, size]
    sentence_states: Tensor  # [sentences, size]


class _Source(NamedTuple):
    """Where a run of tokens comes from: the text from `place.start` on, or a fixed `phrase`."""

    paragraph: int
    place: Place | None = None
    token_ends: Sequence[int] = ()
    phrase: str = ""


def encode_windows(model: Any, windows: Sequence[Window], subwords: SubwordTokenizer) -> list[EncodedWindow]:
    encoded = {}
    for group in group_by_length([len(window.ids) for window in windows], max_group_tokens(model.device)):
        inputs = move_to_device(reader_inputs([windows[index] for index in group], subwords), model.device)
        sentence_mask = inputs.pop("sentence_mask")
        token_states = model.git(**inputs, check_graph=False, return_dict=True).last_hidden_state
        support_states = model.support_states(token_states, inputs["node_mask"], inputs["edges"])
        sentence_states = masked_mean(support_states, sentence_mask)
        for row, index in enumerate(group):
            window = windows[index]
            unpadded = token_states[row : row + 1, : len(window.ids)], sentence_states[row, : len(window.sentences)]
            encoded[index] = EncodedWindow(window, *unpadded)
    return [encoded[index] for index in range(len(windows))]


def decode_answers(
    model: Any, encoded: Sequence[EncodedWindow], subwords: SubwordTokenizer, config: GITConfig, top_k: int
) -> Reading:
    """One question's reading, from all of its windows."""
    no_answer_ids = tuple(subwords.split([config.no_answer_text])[0].ids)
    answers = []
    no_answer = 1.0
    for window, token_states, _ in encoded:
        scorer = PrefixScorer(model.decoder, model.get_input_embeddings(), token_states)
        scorer.score([no_answer_ids])
        no_answer = min(no_answer, math.exp(scorer.log_probability(no_answer_ids)))
        answers += _window_answers(scorer, window, subwords, config, top_k)

    sentence_states: dict[SentenceId, Tensor] = {}
    for window, _, states in encoded:
        sentence_states.update(zip(window.sentences, states, strict=True))
    best_text = max(answers, key=lambda answer: answer.probability).text if answers else ""
    support = score_sentences(model, encoded[0].window.example, sentence_states, best_text)

    def rank(answer: Answer) -> tuple[float, float]:
        """Of the mentions of one answer, that in the best supporting sentence comes first."""
        sentence_score = support.get(answer.place[:2], 0.0) if answer.place else -1.0
        return -answer.probability, -sentence_score

    answers = distinct_answers(sorted(answers, key=rank), top_k)
    return Reading(answers, no_answer, support, len(encoded), sentence_states)


def score_sentences(
    model: Any, example: Mapping[str, Any], sentence_states: Mapping[SentenceId, Tensor], answer: str
) -> dict[SentenceId, float]:
    """The chance that each of these sentences supports `answer`."""
    if not sentence_states:
        return {}
    states = torch.stack(list(sentence_states.values()))
    features = torch.from_numpy(sentence_features(example, list(sentence_states), answer))
    scores = model.citations(states, features.to(states.device)).sigmoid().tolist()
    return dict(zip(sentence_states, scores, strict=True))


def _window_answers(
    scorer: PrefixScorer, window: Window, subwords: SubwordTokenizer, config: GITConfig, top_k: int
) -> list[Answer]:
    question = window.example["question"]
    if is_yes_no(question):
        return _yes_and_no(scorer, subwords)

    candidates = [*_text_runs(window, subwords, config.max_answer_tokens), *_title_runs(window, subwords)]
    runs = [run for run, _ in candidates]
    rival = rival_probability(scorer, runs)  # Before the search for alternatives, so that `top_k` cannot change it.
    matches = search_distinct(scorer, runs, top_k)

    answers = _yes_and_no(scorer, subwords) if may_be_yes_no(question) else []
    for log_probability, index, length in matches:
        _, source = candidates[index]
        answer = _as_answer(window, source, length, math.exp(log_probability))
        answers.append(answer._replace(rival=rival))
    return answers


def _yes_and_no(scorer: PrefixScorer, subwords: SubwordTokenizer) -> list[Answer]:
    """Each is one token of T5's, and is taken to end there. A tokenizer that splits them costs one more pass."""
    answers = []
    for word in ("yes", "no"):
        spellings = {tuple(tokens.ids) for tokens in subwords.split([word, word.title()])}
        unscored = [ids for ids in sorted(spellings) if ids[:-1] not in scorer.after]
        if unscored:
            scorer.score(unscored)
        probability = sum(math.exp(scorer.log_probability(ids)) for ids in sorted(spellings))
        answers.append(Answer(word, probability))
    return answers


def _text_runs(window: Window, subwords: SubwordTokenizer, max_tokens: int) -> Iterator[tuple[Run, _Source]]:
    """A run from each word to the end of its sentence.

    Each is tokenized by itself, since a word after a quotation mark has other tokens than it has in an answer.
    """
    context = window.example["context"]
    places = []
    for (index, number), mask in zip(window.sentences, window.sentence_masks(), strict=True):
        _, _, starts, ends = window.places[mask].T
        for match in _ANSWER_START.finditer(context[index]["text"], int(starts.min()), int(ends.max())):
            end = min(int(ends.max()), match.start() + max_tokens * _CHARACTERS_PER_TOKEN)
            places.append(Place(index, number, match.start(), end))

    texts = [context[place.paragraph]["text"][place.start : place.end] for place in places]
    for place, tokens in zip(places, subwords.split(texts), strict=True):
        text = context[place.paragraph]["text"]
        token_ends = [place.start + end for _, end in tokens.spans[: max_tokens + 1]]
        # The tokens of a spelt-out character all end where it does, and an answer must have every one of them.
        length_by_end = {end: length for length, end in enumerate(token_ends, start=1)}
        lengths = [
            length
            for end, length in length_by_end.items()
            if length <= max_tokens and _ends_word(text, place.start, end)
        ]
        if lengths:
            yield (
                Run(tuple(tokens.ids[: max(lengths)]), frozenset(lengths)),
                _Source(place.paragraph, place, token_ends),
            )


def _ends_word(text: str, start: int, end: int) -> bool:
    if end <= start or text[end - 1].isspace():
        return False
    return not (text[end - 1].isalnum() and text[end : end + 1].isalnum())


def _title_runs(window: Window, subwords: SubwordTokenizer) -> Iterator[tuple[Run, _Source]]:
    """A title is often the only place where a note names its subject, or does so without middle names."""
    for index in window.paragraphs:
        subject = subject_of(window.example["context"][index]["title"]).strip()
        ids = subwords.split([subject])[0].ids
        if subject and ids:
            yield Run(tuple(ids), frozenset([len(ids)])), _Source(index, phrase=subject)


def _as_answer(window: Window, source: _Source, length: int, probability: float) -> Answer:
    if source.place is not None:
        return quote(window.example, source.place._replace(end=source.token_ends[length - 1]), probability)
    place = find_mention(source.phrase, window.example, source.paragraph)
    if place is None:
        return Answer(source.phrase, probability, paragraph=source.paragraph)
    return quote(window.example, place, probability)

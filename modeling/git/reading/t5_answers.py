"""What a T5 may answer in one window: yes, no, a title, a phrase of the text, or a list of such phrases."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import regex

from ...text.subwords import SubwordTokenizer, SubwordTokens
from ..configuration_git import GITConfig
from ..graph.labels import list_items
from ..graph.paragraphs import subject_of
from ..terms import is_yes_no, may_be_yes_no
from ..types import LIST_SEPARATOR, Answer, SentenceSpan, Window
from .reader import quote, quote_name
from .t5_decoder import Match, Prefix, PrefixScorer, TokenRun, agreement_with_best, search_distinct

# An answer starts at a word, at a sign that belongs to one, as in "$5" or ".NET", or at a symbol, as in "< 5 mg".
_ANSWER_START = regex.compile(r"(?<!\w)\w|(?<!\S)(?:[^\w\s]{1,2}(?=\w)|(?!\|)[\p{Sm}\p{Sc}\p{So}])")
_MAX_CHARACTERS_PER_TOKEN = 6  # More than English has, so that a run is not cut short of `max_answer_tokens`.


class _Candidate(NamedTuple):
    """A run of tokens, and where it comes from: the text from `span.start` on, or a fixed `phrase`."""

    run: TokenRun
    paragraph: int
    span: SentenceSpan | None = None
    token_ends: Sequence[int] = ()  # In characters from `span.start`.
    phrase: str = ""


def separator_id(subwords: SubwordTokenizer, config: GITConfig) -> int | None:
    """The token between the items of a list, if the model gives lists."""
    return subwords.split([LIST_SEPARATOR.strip()])[0].ids[-1] if config.max_answer_items > 1 else None


def answer_tokens(answer: str, subwords: SubwordTokenizer, config: GITConfig) -> list[int]:
    """The items of a list are tokenized apart, as the search does, since ");" would otherwise be one token."""
    separator = separator_id(subwords, config)
    if separator is None:
        return subwords.split([answer])[0].ids
    ids = []
    for tokens in subwords.split(list_items(answer) or [answer]):
        ids += [*tokens.ids, separator]
    return ids[:-1]


def window_answers(
    scorer: PrefixScorer, window: Window, subwords: SubwordTokenizer, config: GITConfig, top_k: int
) -> list[Answer]:
    """Yes and no where the question allows them, and every mention of the `top_k` likeliest phrases."""
    question = window.example["question"]
    answers = []
    if not is_yes_no(question):
        answers += _likeliest_phrases(scorer, window, subwords, config, top_k)
    if may_be_yes_no(question):
        answers += _yes_and_no(scorer, subwords)
    return answers


def _likeliest_phrases(
    scorer: PrefixScorer, window: Window, subwords: SubwordTokenizer, config: GITConfig, top_k: int
) -> list[Answer]:
    """Only the likeliest can go on as a list, which then stands in place of its mentions."""
    candidates = [*_text_candidates(window, subwords, config), *_title_candidates(window, subwords)]
    runs = [candidate.run for candidate in candidates]
    # This comes before the search for alternatives, so that `top_k` cannot change it.
    rival, alike = agreement_with_best(scorer, runs)
    matches = search_distinct(scorer, runs, top_k)
    if not matches:
        return []

    def quoted(mentions: Sequence[Match]) -> list[Answer]:
        return [_quoted(window, candidates[match.run], match)._replace(rival=rival, alike=alike) for match in mentions]

    best_matches = [match for match in matches if match.ids == matches[0].ids]
    best = quoted(best_matches)
    alternatives = quoted(matches[len(best_matches) :])

    later_items, probability_of_rest = _rest_of_list(scorer, runs, matches[0].ids, config.max_answer_items)
    if later_items:
        best = [_joined([best, *map(quoted, later_items)], probability_of_rest)]
    # A list is less likely than its first item, and no alternative may overtake it.
    return best + [answer for answer in alternatives if answer.probability < best[0].probability]


def _quoted(window: Window, candidate: _Candidate, match: Match) -> Answer:
    probability = math.exp(match.log_probability)
    if candidate.span is None:
        return quote_name(window.example, candidate.phrase, candidate.paragraph, probability)
    end = candidate.span.start + candidate.token_ends[len(match.ids) - 1]
    return quote(window.example, candidate.span._replace(end=end), probability)


def _rest_of_list(
    scorer: PrefixScorer, runs: Sequence[TokenRun], first_item: Prefix, max_items: int
) -> tuple[list[list[Match]], float]:
    """The mentions of each item that follows the first, and the probability that the list goes on just so."""
    items = [first_item]
    mentions_by_item: list[list[Match]] = []
    probability = 1.0
    while True:
        goes_on = scorer.probability_of_more(items[-1])
        probability *= max(goes_on, 1 - goes_on)
        if goes_on <= 0.5 or len(items) == max_items:
            break
        scorer = scorer.for_item_after(items[-1])
        mentions = search_distinct(scorer, runs, 1)
        if not mentions or mentions[0].ids in items:
            break
        items.append(mentions[0].ids)
        mentions_by_item.append(mentions)
        probability *= math.exp(mentions[0].log_probability)
    return mentions_by_item, probability


def _joined(mentions_by_item: Sequence[Sequence[Answer]], probability_of_rest: float) -> Answer:
    """A list. Each item is quoted from the paragraph that holds the most of them."""
    counts = Counter(index for mentions in mentions_by_item for index in {each.paragraph for each in mentions})
    items = tuple(max(mentions, key=lambda each: counts[each.paragraph]) for mentions in mentions_by_item)
    first = mentions_by_item[0][0]
    return first._replace(
        text=LIST_SEPARATOR.join(item.text for item in items),
        probability=first.probability * probability_of_rest,
        span=None,
        paragraph=items[0].paragraph,
        items=items,
    )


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


def _text_candidates(window: Window, subwords: SubwordTokenizer, config: GITConfig) -> Iterator[_Candidate]:
    """A run from each word to the end of its sentence.

    Each is tokenized by itself, since a word after a quotation mark has other tokens than it has in an answer.
    """
    context = window.example["context"]
    spans = list(_spans_from_each_word(window, config))
    texts = [context[span.paragraph]["text"][span.start : span.end] for span in spans]
    for span, tokens in zip(spans, subwords.split(texts), strict=True):
        for ids, ends in _spellings(tokens, config.max_answer_tokens, subwords):
            may_end = partial(_ends_word, context[span.paragraph]["text"], span.start, ends)
            longest = min(len(ids), config.max_answer_tokens)
            while longest and not may_end(longest):
                longest -= 1
            if longest:
                yield _Candidate(TokenRun(tuple(ids[:longest]), may_end), span.paragraph, span, ends)


def _spans_from_each_word(window: Window, config: GITConfig) -> Iterator[SentenceSpan]:
    """Where there are lists, their separator ends a span in the text too."""
    for (index, number), mask in zip(window.sentences, window.sentence_masks(), strict=True):
        text = window.example["context"][index]["text"]
        _, _, starts, ends = window.places[mask].T
        sentence_end = int(ends.max())
        for match in _ANSWER_START.finditer(text, int(starts.min()), sentence_end):
            end = min(sentence_end, match.start() + config.max_answer_tokens * _MAX_CHARACTERS_PER_TOKEN)
            separator = text.find(LIST_SEPARATOR, match.start(), end) if config.max_answer_items > 1 else -1
            yield SentenceSpan(index, number, match.start(), end if separator < 0 else separator)


def _spellings(
    tokens: SubwordTokens, max_tokens: int, subwords: SubwordTokenizer
) -> Iterator[tuple[list[int], list[int]]]:
    """The ids with their ends. Where a token such as ")," ends in a stop, also the ids up to that stop."""
    ids = tokens.ids[: max_tokens + 1]
    ends = [end for _, end in tokens.spans[: max_tokens + 1]]
    yield ids, ends
    for position, token_id in enumerate(ids):
        if token_id in subwords.without_stop:
            yield [*ids[:position], subwords.without_stop[token_id]], [*ends[:position], ends[position] - 1]


def _ends_word(text: str, start: int, token_ends: Sequence[int], length: int) -> bool:
    """Whether a word ends with the first `length` tokens of the text from `start` on."""
    # The tokens of a spelt-out character all end where it does, and an answer must have every one of them.
    if token_ends[length - 1] in token_ends[length:]:
        return False
    end = start + token_ends[length - 1]
    if end <= start or text[end - 1].isspace():
        return False
    return not (text[end - 1].isalnum() and text[end : end + 1].isalnum())


def _title_candidates(window: Window, subwords: SubwordTokenizer) -> Iterator[_Candidate]:
    """A title is often the only place where a note names its subject, or does so without middle names."""
    for index in window.paragraphs:
        subject = subject_of(window.example["context"][index]["title"]).strip()
        ids = subwords.split([subject])[0].ids
        if subject and ids:
            yield _Candidate(TokenRun(tuple(ids), {len(ids)}.__contains__), index, phrase=subject)

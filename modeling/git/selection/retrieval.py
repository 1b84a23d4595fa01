"""Gather paragraphs hop by hop, from the caller's retriever or from a context that is too large to score whole."""

import heapq
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ...common.errors import InputError
from ...common.inputs import as_list, describe
from ...text.entities import load_finder
from ...text.words import split_words
from ..configuration_git import GITConfig
from ..graph.builders import with_sentence_graph
from ..graph.paragraphs import read_paragraph, sentences_of, split_paragraph
from ..terms import ContextWords, terms_of, words_of
from ..types import Example, Paragraph, Selection

# A function of a query and a count, or an object with one of `_SEARCH_METHODS`. No library's class is imported for it.
Retriever = Callable[[str, int], Iterable[Any]] | object
# From a query to the paragraphs that no earlier query has found.
Search = Callable[[str], list[Paragraph]]
# From an example, and the selection for its first paragraphs, to the selection for all of them.
Select = Callable[[Example, Selection], Selection]

# Those of the retrievers of LangChain, LlamaIndex and Haystack.
_SEARCH_METHODS = ("invoke", "retrieve", "run")
# What those take after the query, in place of a count.
_NOT_A_COUNT = ("config", "filters")
# The way to the next paragraph is nearly always in one of the sentences that best match the question.
_SENTENCES_IN_QUERY = 3
_MAX_NAMES_IN_QUERY = 12
# The search goes on while a needed paragraph is missing with this probability.
_LIKELY_MISSING = 0.5
_SURE_OF_ONE_HOP = 0.7


def gather(question: str, search: Search, select: Select, config: GITConfig) -> tuple[Selection, list[str]]:
    """Search once a hop: first with the question, then with the names in each paragraph that the selector chooses.

    Returns:
        The selection among all that was found, which is empty if nothing was, and the queries.
    """
    paragraphs: list[Paragraph] = []
    selection = Selection({})
    followed: list[int] = []
    queries = [question]
    while True:
        found = search(queries[-1])
        if found:
            paragraphs += found
            selection = select(with_sentence_graph(question, paragraphs, config), selection)

        chosen = selection.best()
        has_searched_enough = len(queries) >= min(config.max_hops, _num_searches(selection, config))
        unfollowed = [index for index in selection.marginals() if index in chosen and index not in followed]
        if has_searched_enough or not unfollowed:
            return selection, queries
        followed.append(unfollowed[0])
        queries.append(next_query(question, [paragraphs[index] for index in followed], config))


def _num_searches(selection: Selection, config: GITConfig) -> int:
    """The selector cannot choose a bridge that it has not seen, so only one that is sure saves the second search."""
    needs_one = sum(probability for members, probability in selection.sets.items() if len(members) == 1)
    if config.can_find_missing and needs_one - selection.missing >= _SURE_OF_ONE_HOP:
        return 1
    return max(2, len(selection.best()) + (selection.missing > _LIKELY_MISSING))


def next_query(question: str, found: Sequence[Paragraph], config: GITConfig) -> str:
    """What the question asks that `found` has not, with the new names in the last of those paragraphs."""
    words = ContextWords(question, found)
    found_terms = set().union(*(paragraph.terms for paragraph in words.paragraphs))
    still_asked = []
    for word in split_words(question):
        if terms_of(words_of(word.text)) - found_terms:
            still_asked.append(word.text)

    sentences = sentences_of(found[-1])
    relevance = words.sentence_relevance[-1]
    best_numbers = heapq.nlargest(_SENTENCES_IN_QUERY, range(len(sentences)), key=relevance.__getitem__)
    best_sentences = [sentences[number] for number in best_numbers]
    names = []
    for entities in load_finder(config.entity_finder)(best_sentences):
        names += [name for name in entities if not terms_of(words_of(name)) <= words.question_terms]
    names = list(dict.fromkeys(names))[:_MAX_NAMES_IN_QUERY]
    return " ".join([*still_asked, *(names or best_sentences[:1])])


def _as_function(retriever: Retriever, count: int) -> Callable[[str], Any]:
    """From a query to what the retriever finds. One that takes no count finds as many as it was set up to."""
    candidates = [retriever, *(getattr(retriever, name, None) for name in _SEARCH_METHODS)]
    function = next(filter(callable, candidates), None)
    if function is None:
        raise InputError(
            "retriever must be a function of a query and a count, or a retriever of LangChain, Haystack or LlamaIndex; "
            f"got {describe(retriever)}"
        )
    return (lambda query: function(query, count)) if _takes_a_count(function) else function


def _takes_a_count(function: Callable[..., Any]) -> bool:
    try:
        arguments = inspect.signature(function).bind_partial("query", 1).arguments
    except TypeError:
        return False
    except ValueError:  # A compiled function may have no signature.
        return True
    if "query_embedding" in arguments:
        raise InputError("this retriever takes an embedding; give a function that embeds the query and calls it")
    return arguments.keys().isdisjoint(_NOT_A_COUNT)


class RetrieverSearch:
    """A `Search` over the caller's retriever. `items` has each paragraph as the retriever returned it."""

    def __init__(self, retriever: Retriever, given: object, config: GITConfig) -> None:
        """The paragraphs in `given` count as found by the first search."""
        self.retrieve = _as_function(retriever, config.retrieval_size)
        self.config = config
        self.items: list[Any] = []
        self._given = [given] if isinstance(given, str) else as_list(given, "context")
        config.check_limit("max_paragraphs", len(self._given), "paragraphs")
        self._seen: set[tuple[str | None, str]] = set()
        self._num_characters = 0

    def __call__(self, query: str) -> list[Paragraph]:
        returned = self.retrieve(query)
        if isinstance(returned, Mapping):  # Haystack's components name their outputs.
            returned = returned.get("documents", returned)
        if returned is None:
            returned = []
        if isinstance(returned, str | bytes | Mapping) or not isinstance(returned, Iterable):
            raise InputError(f"the retriever must return a list of paragraphs; got {describe(returned)}")

        paragraphs = []
        for number, item in enumerate(self._given):
            paragraphs += self._add(item, f"context[{number}]", keep_any=True)
        self._given = []
        for number, item in enumerate(returned):
            self.config.check_limit("max_paragraphs", number + 1, "retrieved paragraphs")
            paragraphs += self._add(item, f"retrieved[{number}]")
        return paragraphs

    def _add(self, item: Any, field: str, keep_any: bool = False) -> list[Paragraph]:
        """The item as a paragraph, unless it is blank or was found before."""
        given = read_paragraph(item, field)
        text = "".join(given.body)
        if not keep_any and (not text.strip() or (given.title, text) in self._seen):
            return []
        self._num_characters += len(text)
        self.config.check_limit("max_characters", self._num_characters, "characters")
        self._seen.add((given.title, text))
        self.items.append(item)
        return [split_paragraph(given, self.config.language)]


class ContextSearch:
    """A `Search` over an example's own paragraphs, by the rarity of the terms that they share with the query."""

    def __init__(self, example: Example, config: GITConfig) -> None:
        self.context = example["context"]
        self.words = ContextWords(example["question"], self.context)
        self.size = config.retrieval_size
        self.indices: list[int] = []  # Of the paragraphs found so far.

    def __call__(self, query: str) -> list[Paragraph]:
        terms = terms_of(words_of(query))
        scores = {}
        for index, paragraph in enumerate(self.words.paragraphs):
            if index not in self.indices:
                in_title = self.words.weighted_share(terms, paragraph.title_terms)
                scores[index] = self.words.weighted_share(terms, paragraph.terms) + in_title
        best = heapq.nlargest(self.size, scores, key=scores.__getitem__)
        self.indices += best
        return [self.context[index] for index in best]

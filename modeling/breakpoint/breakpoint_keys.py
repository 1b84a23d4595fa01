"""The numbers by which a head matches the words and names of propositions with those of a story."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..common.errors import InputError
from ..common.inputs import describe
from ..text.words import fold, fold_text, is_name, split_words
from .breakpoint_text import CACHED_TEXTS
from .configuration_breakpoint import BreakpointConfig

NO_KEY = -1


class RelationQuery(NamedTuple):
    """A proposition for the relations head: two folded names, and an index into the config's `relations`."""

    first_name: str
    second_name: str
    relation: int


def number_keys(keys: Iterable[str | None], numbers: dict[str, int]) -> list[int]:
    """The number of each key, or -1 for None. A key that is new to `numbers` is added with the next number."""
    numbered = []
    for key in keys:
        if key:
            numbered.append(numbers.setdefault(key, len(numbers)))
        else:
            numbered.append(NO_KEY)
    return numbered


@lru_cache(maxsize=CACHED_TEXTS)
def names_of_words(sentence: str) -> tuple[str | None, ...]:
    """For each word and then the breakpoint: the folded name that it is, or None."""
    names = [fold(word.text) if is_name(word.text) else None for word in split_words(sentence)]
    return (*names, None)


def check_name_limits(config: BreakpointConfig, num_sentences: int, num_names: int) -> None:
    """The relations head holds a belief about every two names, whatever the propositions are."""
    config.check_limit("max_names", num_names, "names")
    config.check_limit("max_beliefs", num_sentences * num_names**2, "beliefs about pairs of names")


def relation_queries(propositions: Iterable[str], relations: Sequence[str]) -> list[RelationQuery]:
    """Parse propositions, each of which must have the wording of one of `relations`."""
    index_of_relation = {fold_text(relation): index for index, relation in enumerate(relations)}
    queries = []
    for proposition in propositions:
        wording, first_name, second_name = _parse_proposition(proposition)
        relation = index_of_relation.get(fold_text(wording))
        if relation is None:
            raise InputError(
                f"the proposition {describe(proposition)} is none of the config's relations: {', '.join(relations)}"
            )
        queries.append(RelationQuery(first_name, second_name, relation))
    return queries


def relations_in(propositions: Iterable[str]) -> list[str]:
    """The distinct wordings of some propositions, for the config's `relations`."""
    wordings = {}
    for proposition in propositions:
        wording, _, _ = _parse_proposition(proposition)
        wordings[fold_text(wording)] = wording
    return sorted(wordings.values())


@lru_cache(maxsize=CACHED_TEXTS)
def _parse_proposition(proposition: str) -> tuple[str, str, str]:
    """From "Omar is Ana's son." to "X is Y's son", "omar" and "ana"."""
    names = [word for word in split_words(proposition) if is_name(word.text)]
    if len(names) != 2:
        raise InputError(
            f"the proposition {describe(proposition)} has {len(names)} capitalised names; "
            'the relations head needs two, as in "Omar is Ana\'s son"'
        )
    first, second = names
    before = proposition[: first.start]
    between = proposition[first.end : second.start]
    after = proposition[second.end :]
    wording = " ".join(f"{before}X{between}Y{after}".split())
    return wording.removesuffix("."), fold(first.text), fold(second.text)

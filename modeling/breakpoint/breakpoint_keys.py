"""The distinct propositions of a batch, and the numbers by which a head matches their words with the stories'."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..common.errors import InputError
from ..common.inputs import describe
from ..text.words import fold, fold_text, is_name, split_words
from .breakpoint_text import Sentence, TextEncoder
from .configuration_breakpoint import BreakpointConfig

Stories = Sequence[Mapping[str, Any]]


class Keyed(NamedTuple):
    """The lists behind `breakpoint_heads.Layout`."""

    propositions: list[Sentence]
    proposition_index: list[list[int]]
    sentence_keys: list[list[int]]
    proposition_keys: list[list[int]]


def keyed_by_words(stories: Stories, text: TextEncoder) -> Keyed:
    """Content words are numbered through the whole batch, so that stories can share a proposition."""
    distinct, numbers = dict[str, int](), dict[str, int]()
    index = [[distinct.setdefault(each, len(distinct)) for each in story["propositions"]] for story in stories]
    propositions = [text.sentence(each) for each in distinct]
    sentence_keys = [_numbered(text.sentence(each).keys, numbers) for story in stories for each in story["sentences"]]
    return Keyed(propositions, index, sentence_keys, [_numbered(each.keys, numbers) for each in propositions])


def keyed_by_names(stories: Stories, config: BreakpointConfig) -> Keyed:
    """Each story's names are numbered as they appear. A proposition is not encoded: its keys say all of it."""
    keyed, relations = Keyed([], [], [], []), {fold_text(each): n for n, each in enumerate(config.relations)}
    for story in stories:
        numbers: dict[str, int] = {}
        keyed.sentence_keys.extend(_numbered(_names(each), numbers) for each in story["sentences"])
        config.check_limit("max_names", len(numbers), "names")
        config.check_limit("max_beliefs", len(story["sentences"]) * len(numbers) ** 2, "beliefs about pairs of names")
        keyed.proposition_index.append([len(keyed.proposition_keys) + n for n in range(len(story["propositions"]))])
        for proposition in story["propositions"]:
            relation, names = _split_relation(proposition)
            if fold_text(relation) not in relations:
                raise InputError(
                    f"the proposition {describe(proposition)} is none of the config's relations: "
                    + ", ".join(config.relations)
                )
            keyed.proposition_keys.append([*_numbered(names, numbers), relations[fold_text(relation)]])
    return keyed


def relations_in(propositions: Iterable[str]) -> list[str]:
    """The distinct wordings, for the config's `relations`."""
    relations = (_split_relation(proposition)[0] for proposition in propositions)
    return sorted({fold_text(relation): relation for relation in relations}.values())


@lru_cache(maxsize=1 << 16)
def _split_relation(proposition: str) -> tuple[str, tuple[str, str]]:
    """From "Omar is Ana's son." to "X is Y's son" and the two names."""
    names = [word for word in split_words(proposition) if is_name(word.text)]
    if len(names) != 2:
        raise InputError(
            f"the proposition {describe(proposition)} has {len(names)} capitalised names; "
            'the relations head needs two, as in "Omar is Ana\'s son"'
        )
    first, second = names
    relation = f"{proposition[: first.start]}X{proposition[first.end : second.start]}Y{proposition[second.end :]}"
    return " ".join(relation.split()).removesuffix("."), (fold(first.text), fold(second.text))


@lru_cache(maxsize=1 << 16)
def _names(sentence: str) -> list[str | None]:
    """One for each word, and for the breakpoint."""
    return [*(fold(word.text) if is_name(word.text) else None for word in split_words(sentence)), None]


def _numbered(keys: Sequence[str | None], numbers: dict[str, int]) -> list[int]:
    return [numbers.setdefault(key, len(numbers)) if key else -1 for key in keys]

"""The inputs of the relations head: each proposition's names and relation, and the pairs of names to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypedDict

import torch
from torch import Tensor, nn

from ....common.batches import pad
from ....common.errors import InputError
from ....common.inputs import describe
from ....text.words import fold, fold_text, is_name, split_words
from ...batch import HostData, TensorGroup
from ...encoding.tokens import CACHED_TEXTS, NO_KEY, number_keys
from ...encoding.windows import WindowPacker
from ...types import StoryTexts
from ..inputs import FEW_NAMES, HeadInputs, number_in_one_run, number_sentences

SENTENCES_READ = 2  # A statement may span two: "Ana has a son. His name is Omar."
MAX_PATHS_AT_ONCE = 262_144  # Paths through three names that are composed together, which bounds the memory.

# What a word is to the pair of names that is being read.
NUM_ROLES = 4
OTHER_WORD, OTHER_NAME, FIRST_NAME, SECOND_NAME = range(NUM_ROLES)


class RelationQuery(NamedTuple):
    """A proposition for the relations head: two folded names, and an index into the config's `relations`."""

    first_name: str
    second_name: str
    relation: int


@dataclass(frozen=True, eq=False)
class RelationSizes(HostData):
    """The sizes that decide the head's loops.

    Attributes:
        num_names: N, the most in a story, and at least 1.
        steps_in_group: For each group of `composed_steps`, how many it has.
        names_in_group: And how many names have appeared by each of them.
    """

    num_names: int
    steps_in_group: tuple[int, ...]
    names_in_group: tuple[int, ...]


class RelationTensors(TypedDict):
    """C passages of up to K words, each with one pair of names marked, and what is asked about the names.

    A story's names are numbered as they appear. A step is the place of a sentence in its story.
    """

    places: Tensor  # [C, 4] of story, step, first name and second name
    words: Tensor  # [C, K], as places in the flattened [S, L], and -1 in the padding
    roles: Tensor  # [C, K], what each word is to the pair, and which of the passage's sentences it is in
    composed_steps: Tensor  # [steps, 2] of story and step, group after group
    queries: Tensor  # [B, P, 3] of two names and a relation
    sizes: RelationSizes


class RelationInputs(HeadInputs):
    """A proposition is not encoded: two names and a relation say all of it."""

    @cached_property
    def packer(self) -> WindowPacker:
        """Encoded apart, a late sentence of a long story reads as those of the short training stories did."""
        return WindowPacker(self.config, self.text, sentences_apart=self.config.masks_later_sentences)

    def proposition_inputs(self, stories: Sequence[StoryTexts]) -> TensorGroup:
        return self.packer.pack_propositions([])

    def head_tensors(self, stories: Sequence[StoryTexts]) -> RelationTensors:
        sentence_names = []
        queries = []
        for story in stories:
            name_numbers: dict[str, int] = {}
            for sentence in story["sentences"]:
                sentence_names.append(number_keys(names_of_words(sentence), name_numbers))
            self._check_limits(len(story["sentences"]), len(name_numbers))
            for query in relation_queries(story["propositions"], self.config.relations):
                names = number_keys([query.first_name, query.second_name], name_numbers)
                queries.append([*names, query.relation])

        word_counts = torch.tensor([len(names) for names in sentence_names])
        query_index = number_in_one_run([len(story["propositions"]) for story in stories])
        padded_queries = pad(queries)[query_index]
        return _mark_passages(word_counts, number_sentences(stories), pad(sentence_names, NO_KEY), padded_queries)

    def padded_shape(self, story: StoryTexts) -> list[int]:
        """There is a table of every two names."""
        names = {name for sentence in story["sentences"] for name in names_of_words(sentence)}
        return [*super().padded_shape(story), max(FEW_NAMES, len(names)) ** 2]

    def _check_limits(self, num_sentences: int, num_names: int) -> None:
        """The head holds a belief about every two names, whatever the propositions are."""
        self.config.check_limit("max_names", num_names, "names")
        self.config.check_limit("max_beliefs", num_sentences * num_names**2, "beliefs about pairs of names")


@lru_cache(maxsize=CACHED_TEXTS)
def names_of_words(sentence: str) -> tuple[str | None, ...]:
    """For each word and then the breakpoint: the folded name that it is, or None."""
    names = [fold(word.text) if is_name(word.text) else None for word in split_words(sentence)]
    return (*names, None)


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


def _mark_passages(
    word_counts: Tensor, sentence_index: Tensor, name_of_word: Tensor, queries: Tensor
) -> RelationTensors:
    """List a passage for each pair of names that a sentence may relate. `name_of_word` is [S, L]."""
    is_sentence = sentence_index >= 0
    sentence_names = name_of_word[sentence_index].masked_fill(~is_sentence[..., None], NO_KEY)  # [B, T, L]
    num_names = max(1, int(sentence_names.max()) + 1)
    words, names, parts = _passages(word_counts, sentence_index, sentence_names)  # [B, T, K]
    places = (_candidate_pairs(names, parts, num_names) & is_sentence[..., None, None]).nonzero()

    stories, steps, first, second = places.unbind(1)
    names = names[stories, steps]
    roles = torch.where(names >= 0, OTHER_NAME, OTHER_WORD)
    roles[names == first[:, None]] = FIRST_NAME
    roles[names == second[:, None]] = SECOND_NAME

    groups, names_in_group = _steps_with_equally_many_names(sentence_names, is_sentence)
    return {
        "places": places,
        "words": words[stories, steps],
        "roles": NUM_ROLES * parts[stories, steps] + roles,
        "composed_steps": torch.cat([places.new_zeros(0, 2), *groups]),
        "queries": queries,
        "sizes": RelationSizes(num_names, tuple(map(len, groups)), tuple(names_in_group)),
    }


def _steps_with_equally_many_names(names: Tensor, is_sentence: Tensor) -> tuple[list[Tensor], list[int]]:
    """Names are numbered as they appear, so such steps can be composed together, without padding."""
    names_so_far = (names.amax(-1) + 1).cummax(1).values * is_sentence  # [B, T]
    groups = []
    names_in_group = []
    for num_names in names_so_far[names_so_far > 1].unique().tolist():
        steps_at_once = max(1, MAX_PATHS_AT_ONCE // num_names**3)
        for group in (names_so_far == num_names).nonzero().split(steps_at_once):
            groups.append(group)
            names_in_group.append(num_names)
    return groups, names_in_group


def _passages(word_counts: Tensor, sentence_index: Tensor, names: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each sentence joined to the one before it, with the padding moved to the end.

    Returns:
        Three of [B, T, K]: each word's place in the flattened [S, L] or -1; its name's number or -1; and its part of
        the passage, which is 0 for the earlier sentence and 1 for the later.
    """
    max_words = names.shape[-1]
    positions = torch.arange(max_words, device=names.device)
    is_word = (positions < word_counts[sentence_index, None]) & (sentence_index[..., None] >= 0)
    words = (sentence_index[..., None] * max_words + positions).where(is_word, -1)  # [B, T, L]

    words = _with_earlier_sentences(words)
    names = _with_earlier_sentences(names)
    longest = int((words >= 0).sum(-1).max())
    order = (words < 0).argsort(dim=-1, stable=True)[..., :longest]
    return words.gather(-1, order), names.gather(-1, order), order // max_words


def _with_earlier_sentences(values: Tensor) -> Tensor:
    """[B, T, L] to [B, T, SENTENCES_READ × L], with -1 before the story's start."""
    padded = nn.functional.pad(values, (0, 0, SENTENCES_READ - 1, 0), value=-1)
    return padded.unfold(1, SENTENCES_READ, 1).mT.flatten(2)


def _candidate_pairs(names: Tensor, parts: Tensor, num_names: int) -> Tensor:
    """[B, T, N, N]: the pairs of names that each passage may relate, each once, in the order of the text.

    A statement spans the two sentences only if one has too few names to stand alone. With more freedom the head
    learns to state the ends of short chains outright, and never learns the rules.
    """
    is_mention = names[..., None] == torch.arange(num_names, device=names.device)  # [B, T, K, N]
    in_earlier = (is_mention & (parts == 0)[..., None]).any(2)  # [B, T, N]
    in_later = (is_mention & (parts == 1)[..., None]).any(2)
    needs_both = (in_earlier.sum(-1, keepdim=True) < 2) | (in_later.sum(-1, keepdim=True) < 2)
    is_involved = in_later | (in_earlier & needs_both)

    first_position = is_mention.byte().argmax(2)
    is_in_order = first_position[..., :, None] < first_position[..., None, :]
    return is_involved[..., :, None] & is_involved[..., None, :] & is_in_order

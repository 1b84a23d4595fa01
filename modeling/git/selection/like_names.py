"""Keep the Vireo 5 apart from the Vireo 5 Pro, and the KX-200 from the KX-200S. To an encoder they are all but one."""

from collections import Counter
from dataclasses import replace

import regex

from ...text.amounts import MONTH
from ...text.words import FUNCTION_WORDS, fold_text
from ..types import Example, Selection

_EDITION = "pro|plus|max|mini|lite|ultra|air|sport|se|x[lsr]|i{2,3}|iv|(?-i:[B-HJ-Z])"
_CODE = r"\d\w*(?:[-.]\w*\d\w*)*\+?"
# A family, and then which member of it: by a code, by an edition, or by both.
_NAME = regex.compile(
    rf"""(?<![\w-]) (?!{MONTH}\b) (?P<family>\p{{L}}+)
    (?P<member> (?: [-\ ]?{_CODE} )? (?: \ (?:{_EDITION})(?![\w'’-]) )* ) (?!\w)""",
    regex.VERBOSE | regex.IGNORECASE,
)

Name = tuple[str, str]  # The family and the member, which is empty for the bare name.


def _names_in(text: str, any_case: bool = False) -> set[Name]:
    names = set()
    for match in _NAME.finditer(text):
        family = fold_text(match["family"])
        is_joined = match["member"][:1] not in ("", " ")  # As in "v2.1".
        if family not in FUNCTION_WORDS and (any_case or is_joined or match["family"][0].isupper()):
            names.add((family, regex.sub(r"[- ]", "", fold_text(match["member"]))))
    return names


def without_namesakes(example: Example, selection: Selection) -> Selection:
    """Rule out the paragraphs that speak only of other members of a family than the one that is asked about.

    One stays in a set whose other paragraphs link the two, since a question may ask for a thing's successor. Nothing is
    ruled out unless some paragraph has the very name.
    """
    names = {}
    for index in selection.marginals():
        paragraph = example["context"][index]
        names[index] = _names_in(f"{paragraph['title'] or ''}: {paragraph['text']}")
    alike = _like_names(set().union(*names.values()))
    asked = _names_in(example["question"], any_case=True) & alike
    families = {family for family, _ in asked}
    others = {name for name in alike - asked if name[0] in families}

    def has_namesake(members: tuple[int, ...]) -> bool:
        linked = set().union(*(names[index] for index in members if names[index] & asked))
        return any(names[index] & others and names[index].isdisjoint(linked & (others | asked)) for index in members)

    kept = {members: probability for members, probability in selection.sets.items() if not has_namesake(members)}
    if len(kept) == len(selection.sets) or not sum(kept.values()):
        return selection
    scale = sum(selection.sets.values()) / sum(kept.values())
    return replace(selection, sets={members: probability * scale for members, probability in kept.items()})


def _like_names(names: set[Name]) -> set[Name]:
    """Those whose family has several members. Where they have codes the bare name is none, as it may stand for any."""
    with_codes = {family for family, member in names if member[:1].isdigit()}
    members = {(family, member) for family, member in names if member or family not in with_codes}
    sizes = Counter(family for family, _ in members)
    return {name for name in members if sizes[name[0]] > 1}

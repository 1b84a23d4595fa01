"""The names of what a paragraph is about, from its first sentence. They stand in for a title that it lacks.

A text opens with a full name, such as "Heather Miriam Watson", where questions and other texts use a shorter one.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..text.words import FUNCTION_WORDS
from .git_terms import ContextWords, as_phrase, words_of
from .graph.paragraphs import Paragraph, sentences_of

_END_OF_OPENING_NAME = re.compile(r"\s*[(,;:]|\s(?:is|was|are|were)\s")
_MAX_NAME_WORDS = 8
_ARTICLES = ("The", "A", "An")
_AFTER_SURNAME = re.compile(r"[JS]r\.?|[A-Z]{2,}")  # "Jr.", "III" and "MBE".
_ALIAS = re.compile(
    r"\b(?:known (?:\w+ )?as|called|(?:stage|pen|ring) name|stylized as|shortened to|or(?: simply)?),? (?:the )?"
    r"[\"“]?([A-Z][\w.'’-]*(?: (?:of |the )*[A-Z][\w.'’-]*)*)"
)
# "Sam" and "Andy" are taken for short forms of "Samuel" and "Andrew".
_SHORT_FORM_LETTERS = 2


def subject_names(paragraph: Paragraph) -> list[str]:
    """What the paragraph's subject may be called. The first is the name that it opens with."""
    name = _without_article(_opening_name(paragraph).split())
    description = _without_article(_opening_words(paragraph))
    names = [" ".join(name)]
    if len(description) <= _MAX_NAME_WORDS:
        names.append(" ".join(description))

    personal_name = _personal_name(paragraph)
    for given_name in personal_name[:-1]:
        names.append(f"{given_name} {personal_name[-1]}")
    if personal_name:  # A second surname, or a married name, may be left off.
        names += [f"{personal_name[0]} {surname}" for surname in personal_name[1:-1]]

    first_sentence = next(iter(sentences_of(paragraph)), "")
    names += _ALIAS.findall(first_sentence)
    return [name for name in dict.fromkeys(names) if name]


def usual_names(paragraphs: Sequence[Paragraph], words: ContextWords) -> list[str]:
    """For each paragraph, the name of its subject that the question uses, or else that the other paragraphs do."""
    question = as_phrase(words.question)
    texts = ["|".join(map(as_phrase, paragraph.sentences)) for paragraph in words.paragraphs]
    chosen = []
    for index, paragraph in enumerate(paragraphs):
        other_texts = "|".join(texts[:index] + texts[index + 1 :])
        usage = {}
        for name in [*subject_names(paragraph), *_familiar_names(paragraph, words.question)]:
            name_words = words_of(name)
            if not FUNCTION_WORDS.issuperset(name_words):
                phrase = as_phrase(name_words)
                usage[name] = (len(name_words) * (phrase in question), len(name_words) * (phrase in other_texts))
        chosen.append(max(usage, key=usage.__getitem__, default=""))
    return chosen


def _opening_words(paragraph: Paragraph) -> list[str]:
    """Those before the first "is", comma or bracket."""
    first_sentence = next(iter(sentences_of(paragraph)), "")
    return _END_OF_OPENING_NAME.split(first_sentence.strip(), maxsplit=1)[0].split()


def _opening_name(paragraph: Paragraph) -> str:
    """The name that a paragraph starts with."""
    opening = _opening_words(paragraph)
    name = []
    for word in opening[:_MAX_NAME_WORDS]:
        if word.islower() and word not in FUNCTION_WORDS:
            break
        name.append(word)
    while name and name[-1].lower() in FUNCTION_WORDS:
        name.pop()
    if not name and len(opening) <= _MAX_NAME_WORDS:  # Such as "The billing service".
        name = opening
    return " ".join(name)


def _without_article(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _personal_name(paragraph: Paragraph) -> list[str]:
    """The words of an opening name that could be a person's, with the surname last. Otherwise none."""
    name = [word.strip('"“”') for word in _opening_name(paragraph).split()]
    while len(name) > 2 and _AFTER_SURNAME.fullmatch(name[-1]):
        name.pop()
    could_be_person = len(name) > 1 and name[0] not in _ARTICLES and all(word[:1].isupper() for word in name)
    return name if could_be_person else []


def _familiar_names(paragraph: Paragraph, question: list[str]) -> list[str]:
    """Where the question has the subject's surname after a short form of a given name."""
    name = words_of(" ".join(_personal_name(paragraph)))
    found = []
    for first, second in pairwise(question):
        is_short_form = any(given.startswith(first[:_SHORT_FORM_LETTERS]) for given in name[:-1])
        if is_short_form and second == name[-1] and first not in FUNCTION_WORDS:
            found.append(f"{first} {second}")
    return found

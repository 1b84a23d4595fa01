"""The lines of a chat or a transcript, each with the speaker that opens it, as in "Ilka: …" and "<bram> …"."""

from typing import NamedTuple

from ..words import SENTENCE_ENDS, is_content_word, word_set
from .lexicon import FIELD_LABELS, FIRST_NAMES, PERSON_NOUNS, ROLES_IN_CHATS
from .phrases import Entity, Phrase, TaggedText

_PRECEDES_A_LINE = SENTENCE_ENDS | word_set("] ) * am pm")
_LONGEST_TIME = 12  # Tokens of a date and a time before the first line's speaker.
_LONGEST_NOTE = 5  # Tokens of a bracket between the name and its colon, as in "Ilka (host):".


class Line(NamedTuple):
    """From the token `start` to the next line, "I" is the `speaker`, and "you" the `hearer` if the text shows one."""

    start: int
    speaker: Entity
    hearer: Entity | None = None


def find_lines(text: TaggedText, phrases: list[Phrase]) -> list[Line]:
    """The lines, or none if the text is no transcript. A nickname that was not taken for a name joins `phrases`."""
    phrase_at = {index: each for each in phrases if each.kind != "group" for index in range(each.start, each.end)}
    openings = _openings(text, phrase_at)
    if not openings or (len(openings) == 1 and openings[0][0] > _LONGEST_TIME):
        return []

    entities: dict[tuple[str, ...], Entity] = {}

    def person_at(index: int) -> Entity:
        if index not in phrase_at:
            phrase_at[index] = Phrase(index, index + 1, "name")
            phrase_at[index].join(Entity("person"))
            phrases.append(phrase_at[index])
        phrase = phrase_at[index]
        phrase.start += text.words[phrase.start] in ("<", "@")  # The tagger may take the mark for an adjective.
        entity = entities.setdefault(tuple(text.words[phrase.start : phrase.end]), phrase.entity)
        if phrase.entity is not entity:  # A nickname may be tagged as a noun in one line and as a name in the next.
            phrase.entity.phrases.remove(phrase)
            phrase.join(entity)
        return entity

    lines = []
    for name, first in openings:
        addressee = _addressee(text, first)
        lines.append(Line(first, person_at(name), None if addressee is None else person_at(addressee)))
    return _with_hearers(lines)


def _addressee(text: TaggedText, first: int) -> int | None:
    """The token of the name that opens a message, as in "<ilka> bram: …" and "@bram …"."""
    if text.word(first - 1) == ">" and text.word(first + 1) == ":" and _may_be_nick(text.word(first)):
        return first
    if text.word(first) == "@" and _may_be_nick(text.word(first + 1)):
        return first + 1
    return None


def _openings(text: TaggedText, phrase_at: dict[int, Phrase]) -> list[tuple[int, int]]:
    """For each line, the last token of its speaker's name, and the first token of what they say."""
    openings: list[tuple[int, int]] = []
    for index, word in enumerate(text.words):
        if word == ">" and text.word(index - 2) == "<" and text.word(index - 1).isalnum():
            is_tag = text.words[index - 1] in ("b", "i", "p", "a", "br", "em", "li", "td", "div", "span")
            if not is_tag:
                openings.append((index - 1, index + 1))
        elif word == ":" and not (openings and index - openings[-1][1] <= 1):
            name = _before_note(text, index - 1)
            start = phrase_at[name].start if name in phrase_at else name
            if name >= 0 and _opens_a_line(text, start, name, is_transcript=bool(openings)):
                openings.append((name, index + 1))
    return openings


def _before_note(text: TaggedText, index: int) -> int:
    if text.word(index) == ")":
        return next((each - 1 for each in range(index, index - _LONGEST_NOTE, -1) if text.word(each) == "("), index)
    return index


def _opens_a_line(text: TaggedText, start: int, last: int, is_transcript: bool) -> bool:
    """Tokens keep no line breaks. Once one line is found, the next may follow it without a full stop."""
    head = text.words[last]
    is_role = start == last and head in PERSON_NOUNS | ROLES_IN_CHATS
    is_rare = head not in text.common_words or head in FIRST_NAMES
    is_name = is_rare and all(token[:1].isupper() or not text.is_cased for token in text.tokens[start : last + 1])
    if not (_may_be_nick(head) and (is_role or is_name)):
        return False
    before = text.word(start - 1)
    follows_without_stop = is_transcript and text.part_of_speech(start - 1) not in ("preposition", "determiner")
    return before in _PRECEDES_A_LINE or before[:1].isdigit() or follows_without_stop


def _may_be_nick(word: str) -> bool:
    return is_content_word(word) and word not in FIELD_LABELS


def _with_hearers(lines: list[Line]) -> list[Line]:
    """A line that names nobody is said to the last other speaker, and the first lines to whoever replies."""
    other = next((line.speaker for line in lines if line.speaker is not lines[0].speaker), None)
    completed: list[Line] = []
    for line in lines:
        if completed and completed[-1].speaker is not line.speaker:
            other = completed[-1].speaker
        completed.append(line._replace(hearer=line.hearer or other))
    return completed

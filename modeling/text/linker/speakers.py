"""Where the quotations are, and who their "I", "you" and "we" are.

Outside them, these are the speaker and the hearer of a transcript's line, or else narrator and reader.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..mentions import CLASS_OF_PRONOUN
from ..words import SENTENCE_ENDS, word_set
from .lexicon import PLURAL, SPEECH_VERBS
from .phrases import Entity, Phrase, TaggedText
from .transcripts import Line

_OPENING_MARKS = word_set("“ `` ‘ ` «")
_CLOSING_MARKS = word_set("” '' ’ »")
_SINGLE_MARKS = word_set("' ‘ ’ `")
_MARKS = _OPENING_MARKS | _CLOSING_MARKS | {'"', "'"}
_ENDS_A_SPEECH = SENTENCE_ENDS | word_set(", ; : -- — - …")
_LONGEST_QUOTATION = 600  # Tokens. A mark that is never closed must not swallow the rest of a book.
_LONGEST_TAG = 12  # Tokens from a quotation to the speaker's name, as in "said the old man at last".
_LONGEST_PAUSE = 80  # Tokens of narration after which a conversation is taken to have ended.
_PRECEDES_AN_ADDRESS = SENTENCE_ENDS | word_set(", \" ' ` oh dear hello hi hey my thanks please")
_FOLLOWS_AN_ADDRESS = SENTENCE_ENDS | word_set(", ; -- — :")
_PRECEDES_A_HEARER = word_set("to at asked asks told tells begged warned promised answered urged")


class Quotation(NamedTuple):
    """The positions of its two marks. One that the text's start or end cuts off lies just outside the text."""

    opening: int
    closing: int


def find_quotations(text: TaggedText) -> list[Quotation]:
    """The outermost quotations, in order."""
    quotations: list[Quotation] = []
    opening = None
    is_first_mark = True
    for index, token in enumerate(text.tokens):
        if token not in _MARKS:
            continue
        if opening is not None and index - opening > _LONGEST_QUOTATION:
            opening = None
        is_single = token in _SINGLE_MARKS
        if opening is None:
            if _opens(text, index):
                opening = index
            elif is_first_mark and not is_single and text.word(index - 1) in _ENDS_A_SPEECH:
                quotations.append(Quotation(-1, index))
        elif is_single == (text.tokens[opening] in _SINGLE_MARKS) and _closes(text, index):
            quotations.append(Quotation(opening, index))
            opening = None
        is_first_mark = is_first_mark and is_single
    if opening is not None and len(text.tokens) - opening <= _LONGEST_QUOTATION:
        quotations.append(Quotation(opening, len(text.tokens)))
    return quotations


def _opens(text: TaggedText, index: int) -> bool:
    token = text.tokens[index]
    before = text.word(index - 1)
    after = text.word(index + 1)
    if token in _OPENING_MARKS or token in _CLOSING_MARKS:
        return token in _OPENING_MARKS
    if token == "'":  # Otherwise it is the apostrophe of "the boys' room".
        return (before in _ENDS_A_SPEECH or before in SPEECH_VERBS or before == "'") and after[:1].isalpha()
    is_inch_mark = before[:1].isdigit()
    precedes_speech_tag = before in _ENDS_A_SPEECH and after in SPEECH_VERBS and text.tokens[index + 1].islower()
    return not is_inch_mark and not precedes_speech_tag


def _closes(text: TaggedText, index: int) -> bool:
    token = text.tokens[index]
    if token in _OPENING_MARKS:  # A speech of several paragraphs opens each anew.
        return False
    if token in _SINGLE_MARKS:
        return text.word(index - 1) in _ENDS_A_SPEECH or not text.word(index - 1).endswith(("s", "in"))
    return True


@dataclass(slots=True)
class _Turn:
    quotation: Quotation
    speaker: Entity | None = None
    hearer: Entity | None = None


class SpeakerLinker:
    """Links the pronouns of the first and second person, once all other phrases have their entities."""

    def __init__(self, text: TaggedText, phrases: list[Phrase], quotations: list[Quotation], lines: list[Line]) -> None:
        self.text = text
        self.phrases = sorted((phrase for phrase in phrases if phrase.kind != "group"), key=lambda phrase: phrase.start)
        self.starts = [phrase.start for phrase in self.phrases]
        self.quotations = quotations
        self.lines = lines
        self.groups: dict[Entity, Entity] = {}  # Each speaker's "we".

    def link(self) -> None:
        self._link_narration()
        turns = [_Turn(quotation) for quotation in self.quotations]
        for index, turn in enumerate(turns):
            self._read_tags(turn, *self._narration_around(index))
        for conversation in _conversations(turns):
            self._fill_in(conversation)
        for turn in turns:
            speaker = turn.speaker or Entity("person")
            hearer = turn.hearer or Entity("person")
            for phrase in self._between(turn.quotation.opening, turn.quotation.closing):
                self._link_pronoun(phrase, speaker, hearer)

    def _link_narration(self) -> None:
        narrator = Entity("person")
        reader = Entity("person")
        line_starts = [line.start for line in self.lines]
        starts = [0, *(quotation.closing for quotation in self.quotations)]
        ends = [*(quotation.opening for quotation in self.quotations), len(self.text.words)]
        for start, end in zip(starts, ends, strict=True):
            phrases = self._between(start, end)
            addressed = {self.text.sentence_ids[each.start]: each.entity for each in phrases if self._is_address(each)}
            for phrase in phrases:
                if self._role_of(phrase) == "hearer":
                    reader = addressed.get(self.text.sentence_ids[phrase.start], reader)
                if num_lines := bisect_right(line_starts, phrase.start):
                    line = self.lines[num_lines - 1]
                    self._link_pronoun(phrase, line.speaker, line.hearer or reader)
                else:
                    self._link_pronoun(phrase, narrator, reader)

    def _link_pronoun(self, phrase: Phrase, speaker: Entity, hearer: Entity) -> None:
        role = self._role_of(phrase)
        if role == "speaker":
            phrase.join(speaker)
        elif role == "hearer":
            phrase.join(hearer)
        elif role == "speakers":
            phrase.join(self.groups.setdefault(speaker, Entity("person", PLURAL)))

    def _role_of(self, phrase: Phrase) -> str | None:
        return CLASS_OF_PRONOUN[self.text.words[phrase.start]] if phrase.kind == "pronoun" else None

    def _between(self, start: int, end: int) -> list[Phrase]:
        return self.phrases[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def _narration_around(self, index: int) -> tuple[int, int]:
        start = self.quotations[index - 1].closing if index else 0
        is_last = index + 1 == len(self.quotations)
        return start, len(self.text.words) if is_last else self.quotations[index + 1].opening

    def _read_tags(self, turn: _Turn, narration_start: int, narration_end: int) -> None:
        """What the text says outright: "said Ilka to Bram", or "Bram," within the speech."""
        text = self.text
        opening, closing = turn.quotation
        after = self._between(closing, min(narration_end, closing + _LONGEST_TAG))
        after = [phrase for phrase in after if text.sentence_ids[phrase.start] == text.sentence_ids[closing]]
        tag = after
        speaker = self._speaker_after(after, closing)
        if speaker is None and text.word(opening - 1) not in SENTENCE_ENDS and opening - 1 > narration_start:
            before = self._between(max(narration_start, opening - _LONGEST_PAUSE), opening)
            tag = [phrase for phrase in before if text.sentence_ids[phrase.start] == text.sentence_ids[opening]]
            speaker = self._speaker_before(tag)

        if speaker is not None:
            turn.speaker = speaker.entity
            for phrase in tag:
                is_spoken_to = phrase.start > speaker.start and text.word(phrase.start - 1) in _PRECEDES_A_HEARER
                if is_spoken_to and self._may_speak(phrase) and phrase.entity is not turn.speaker:
                    turn.hearer = phrase.entity
        for phrase in self._between(opening, closing):
            if phrase.kind == "name" and self._is_address(phrase) and phrase.entity is not turn.speaker:
                turn.hearer = phrase.entity
                break

    def _speaker_after(self, phrases: list[Phrase], closing: int) -> Phrase | None:
        text = self.text
        for phrase in phrases:
            if self._is_owner(phrase):
                continue
            is_inverted = text.word(closing + 1) in SPEECH_VERBS or text.part_of_speech(closing + 1) == "verb"
            verb = phrase.end + (text.part_of_speech(phrase.end) in ("adverb", "auxiliary"))
            goes_on = text.word(closing - 1) == "," or text.tokens[closing + 1].islower()
            is_tag = is_inverted or text.word(verb) in SPEECH_VERBS or (goes_on and text.is_subject(phrase))
            return phrase if is_tag and self._may_speak(phrase, is_certain=True) else None
        return None

    def _speaker_before(self, phrases: list[Phrase]) -> Phrase | None:
        """The last who is said to speak, or else the sentence's first subject."""
        text = self.text
        for phrase in reversed(phrases):
            is_inverted = text.word(phrase.start - 1) in SPEECH_VERBS - _PRECEDES_A_HEARER
            if (text.word(phrase.end) in SPEECH_VERBS or is_inverted) and self._may_speak(phrase, is_certain=True):
                return phrase
        subjects = [phrase for phrase in phrases if text.is_subject(phrase) and self._may_speak(phrase)]
        return subjects[0] if subjects else None

    def _is_owner(self, phrase: Phrase) -> bool:
        return "possessive" in (self.text.parts_of_speech[phrase.start], self.text.part_of_speech(phrase.end))

    def _may_speak(self, phrase: Phrase, is_certain: bool = False) -> bool:
        """In a tale, even a kettle speaks if the text says so."""
        category = phrase.entity.category
        if is_certain:
            return category != "time"
        return category in ("person", "animal") or (category == "unknown" and phrase.kind != "noun")

    def _is_address(self, phrase: Phrase) -> bool:
        if phrase.kind != "name" or not self._may_speak(phrase):
            return False
        text = self.text
        return text.word(phrase.start - 1) in _PRECEDES_AN_ADDRESS and text.word(phrase.end) in _FOLLOWS_AN_ADDRESS

    def _fill_in(self, turns: list[_Turn]) -> None:
        """An untagged speech goes on from its tag, or is that of who acts just before it. Otherwise two take turns."""
        for index, turn in enumerate(turns):
            previous = turns[index - 1] if index else None
            if turn.speaker is None:
                turn.speaker = self._implied_speaker(turn, previous) or Entity("person")
            if turn.hearer is None and previous is not None:
                turn.hearer = previous.hearer if previous.speaker is turn.speaker else previous.speaker

        for turn, following in zip(turns[-2::-1], turns[:0:-1], strict=True):
            if turn.hearer is None:
                turn.hearer = following.hearer if following.speaker is turn.speaker else following.speaker
        stranger = Entity("person")
        for turn in turns:
            turn.hearer = turn.hearer or stranger

    def _implied_speaker(self, turn: _Turn, previous: _Turn | None) -> Entity | None:
        text = self.text
        opening = turn.quotation.opening
        start = previous.quotation.closing if previous else max(0, opening - _LONGEST_PAUSE)
        if previous is not None and opening > start + 1:
            is_one_sentence = text.sentence_ids[opening - 1] == text.sentence_ids[start]
            if is_one_sentence and self._speaker_after(self._between(start, opening), start):
                return previous.speaker

        actors = [each for each in self._between(start, opening) if text.is_subject(each) and self._may_speak(each)]
        if actors and text.sentence_ids[opening] - text.sentence_ids[actors[-1].start] <= 1:
            last_sentence = text.sentence_ids[actors[-1].start]
            actor = next(each for each in actors if text.sentence_ids[each.start] == last_sentence)
            if actor.entity is not turn.hearer:
                return actor.entity
        if previous is not None and previous.hearer is not turn.hearer:
            return previous.hearer
        return None


def _conversations(turns: list[_Turn]) -> Iterator[list[_Turn]]:
    conversation: list[_Turn] = []
    for turn in turns:
        if conversation and turn.quotation.opening - conversation[-1].quotation.closing > _LONGEST_PAUSE:
            yield conversation
            conversation = []
        conversation.append(turn)
    if conversation:
        yield conversation

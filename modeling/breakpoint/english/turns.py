"""The turns of a chat, worded as a report of them. An entailment model has never learnt who "I" and "you" are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...text.linker.lexicon import FIELD_LABELS, PERSON_NOUNS, ROLES_IN_CHATS
from ...text.mentions import SPEECH_VERBS
from ...text.words import FUNCTION_WORDS, is_name, word_set
from .verbs import AUXILIARIES, PAST_FORMS, third_person

RECENT_TURNS = 8  # "You" is sought among the speakers of this many earlier rows.

_NAME = r"[^\W\d][\w.'’-]{0,30}"
_TIME = r"\[[^\]]{1,40}\] | \(?\d[\d:./+TZ-]*\)? (?:\s\d[\d:.+]*)? (?i:\s?(?:[ap]m|utc))?"
_TURN = re.compile(
    rf"""
    \s* (?:[-*•]\s+)? (?P<time> (?:{_TIME}) \s+ (?:-\s)? )?
    (?: <[@+ ]?(?P<nick>[^\s<>]{{1,30}})>
      | [*@]{{0,2}} (?P<name>{_NAME} (?:\ (?:{_NAME}|\d{{1,3}})){{0,2}}) (?P<note>\ [(\[][^)\]]{{1,30}}[)\]])?
        \*{{0,2}} : \*{{0,2}} )
    \s+ (?P<text>\S.*)
    """,
    re.VERBOSE | re.DOTALL,
)
_ADDRESS = re.compile(rf"(?P<at>@)?(?P<name>{_NAME})(?P<mark>[:,]?)\s+(?=\S)")
_PRONOUN = re.compile(
    r"""
      "[^"]*" | “[^”]*” | `[^`]*`                # Quotations and code stay as they are.
    | (?<![\w./@-]) (?<!\ba\ ) (?<!\bthe\ ) (?<!thank\ )
      (?P<pronoun>i(?!\.\w)|me|my|mine|you|your|yours) (?:['’](?P<clitic>m|re|ve|d|ll))? (?![\w/@-])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ADVERB = r"also|just|still|never|already|always|now|(?!reply|apply|supply|fly)\w+ly"
_NEXT_VERB = re.compile(rf"(?P<gap> (?:(?:{_ADVERB}) )?)(?P<verb>[a-z]+(?:['’]t)?)\b")
_OPENING_AUXILIARY = re.compile(r"\b(?:am|are|were|have|do)(?:n['’]t)?(?= $)", re.IGNORECASE)  # as in "Are you"
_LAST_WORD = re.compile(r"(\w+) $")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)\s+")
# A request says what its speaker wants, as "Is there anything at noon?" does, and "Why is it locked?" takes its facts
# for granted. Neither waits for a reply.
_REQUEST_OR_OPEN_QUESTION = re.compile(
    r"\b(?:(?:can|could|will|would) you(?! like| want| prefer)|please|(?:can|could|may) i(?! help| assist))\b"
    r"|^(?:\w+, )?(?:who|where|when|why|which|(?:what|how)(?! about))\b"
    r"|^(?:\w+, )?(?:(?:is|are) there |do you have )?any(?:thing)?\b",
    re.IGNORECASE,
)
_PROPOSAL = re.compile(r"\b(?:how|what) about (?P<offer>[^?]+)\?$", re.IGNORECASE)
_ASSENT = re.compile(
    r"(?:(?:that|this|it)(?:['’]s| is| will| would)? (?:be )?)?(?:(?:sounds|looks) )?"
    r"(?:yes|yeah|yep|ok|okay|sure|fine|good|great|perfect|works|agreed|alright|deal)\b"
    r"(?!.*(?:\b(?:no|not|but|though|instead|else|other|another|about)\b|n['’]t))",
    re.IGNORECASE | re.DOTALL,
)

_CLITICS = {"m": "is", "re": "is", "ve": "has", "d": "would", "ll": "will"}
_THIRD_PERSON = {
    "am": "is", "are": "is", "aren't": "isn't", "were": "was", "weren't": "wasn't", "have": "has",
    "haven't": "hasn't", "do": "does", "don't": "doesn't",
}  # fmt: skip
_PRECEDES_A_SUBJECT = word_set("and but so if that when because since once as now then")
_NO_NAMES = FUNCTION_WORDS | SPEECH_VERBS | FIELD_LABELS


class Turn(NamedTuple):
    """A line such as `[10:02] <ana> bo: it works`. Its `text` lacks the time, the speaker and the `addressee`.

    Attributes:
        note: What stands in brackets after the speaker's name, such as a role, with those brackets.
    """

    time: str
    speaker: str
    note: str
    addressee: str | None
    text: str


def parse_turn(row: str, earlier_speakers: Sequence[str] = ()) -> Turn | None:
    """The parts of a row that opens with a speaker, or None for any other.

    Args:
        row: One row of a story.
        earlier_speakers: A word before a comma is an addressee only if it is one of these.

    Example:
        >>> parse_turn("[10:02] <ana> bo: it works")
        Turn(time='[10:02] ', speaker='ana', note='', addressee='bo', text='it works')
    """
    match = _TURN.fullmatch(row)
    if match is None or (match["name"] and not _may_be_speaker(match["name"])):
        return None
    text = match["text"].strip()
    addressee = None
    if address := _ADDRESS.match(text):
        has_spoken = address["name"].lower() in map(str.lower, earlier_speakers)
        is_nick = match["nick"] and address["mark"] == ":" and _may_be_speaker(address["name"])
        if address["at"] or is_nick or (has_spoken and address["mark"]):
            addressee, text = address["name"], text[address.end() :]
    return Turn(match["time"] or "", match["nick"] or match["name"], match["note"] or "", addressee, text)


def turn_at(rows: Sequence[str], index: int) -> Turn | None:
    """That row as a turn. Unless it names an addressee, this is the last other speaker."""
    turn = parse_turn(rows[index]) if index >= 0 else None
    if turn is None:
        return None
    earlier_turns = map(parse_turn, reversed(rows[max(0, index - RECENT_TURNS) : index]))
    others = [each.speaker for each in earlier_turns if each and each.speaker.lower() != turn.speaker.lower()]
    turn = parse_turn(rows[index], others) or turn
    return turn._replace(addressee=turn.addressee or next(iter(others), None))


def turns_read_at(rows: Sequence[str], index: int) -> list[Turn]:
    """What is read at a row that is a turn: any question that ended the turn before, and the turn less its own.

    A question or an offer settles nothing, and its reply means nothing without it. So the two are read together.
    """
    turn = turn_at(rows, index)
    if turn is None:
        return []
    turns = [turn._replace(text=_split_off_question(turn.text)[0])]
    if previous := turn_at(rows, index - 1):
        addressee = previous.addressee if previous.speaker.lower() == turn.speaker.lower() else turn.speaker
        question = _split_off_question(previous.text)[1]
        turns.insert(0, previous._replace(text=question, addressee=previous.addressee or addressee))
    return turns


def as_report(rows: Sequence[str], index: int) -> str:
    """One row of a story as the model reads it. It depends only on that row and a few before it.

    Example:
        >>> rows = ["Clerk: Shall I book it?", "Ana: Yes, I need my seat."]
        >>> as_report(rows, 0), as_report(rows, 1)
        ('', "The clerk: Shall the clerk book it? Ana: Yes, Ana needs Ana's seat.")
    """
    turns = turns_read_at(rows, index)
    if not turns:
        return rows[index]
    reports = []
    for turn in turns:
        if turn.text:
            speaker = reference_to(turn.speaker)
            text = in_third_person(turn.text, turn)
            reports.append(f"{turn.time}{speaker[0].upper()}{speaker[1:]}{turn.note}: {text}")
    proposal = _PROPOSAL.search(turns[0].text)
    if proposal and turns[0].speaker.lower() != turns[-1].speaker.lower() and _ASSENT.match(turns[-1].text):
        reports.append(f"So it is {in_third_person(proposal['offer'], turns[0])}.")  # "Sounds good" names nothing.
    return " ".join(reports)


def in_third_person(text: str, turn: Turn) -> str:
    """Some words of a turn, with its speaker's name for "I" and its addressee's for "you"."""
    parts = []
    end = 0
    for match in _PRONOUN.finditer(text):
        pronoun = (match["pronoun"] or "").lower()
        person = turn.addressee if pronoun.startswith("you") else turn.speaker
        is_abbreviation = match[0] in ("ME", "MY") and not text.isupper()  # as in "Portland, ME"
        if not pronoun or is_abbreviation or person is None or match.start() < end:
            continue
        before = text[end : match.start()]
        if pronoun in ("i", "you"):
            before = _OPENING_AUXILIARY.sub(lambda verb: _agreeing(verb[0].lower()), before)
        parts += [before, reference_to(person)]
        end = match.end()
        if match["clitic"]:
            parts.append(f" {_CLITICS[match['clitic'].lower()]}")
        elif pronoun not in ("i", "me", "you"):
            parts.append("'s")
        elif (verb := _NEXT_VERB.match(text, end)) and _is_subject(pronoun, text[: match.start()][-20:]):
            parts.append(verb["gap"] + _agreeing(verb["verb"]))
            end = verb.end()
    return "".join([*parts, text[end:]])


def reference_to(name: str) -> str:
    """A speaker as a sentence names them: "the customer", or "Ana"."""
    is_bare_role = _is_role(name) and (" " not in name or name.split()[-1].islower())
    return f"the {name.lower()}" if is_bare_role else name[0].upper() + name[1:]


def _may_be_speaker(name: str) -> bool:
    """Any word may stand before a colon, as in "Note: …" and "She wrote: …"."""
    words = name.split()
    if any(word.lower() in _NO_NAMES and word not in ("A", "Will", "May") for word in words):
        return False
    are_alike = name.islower() or all(is_name(word) or not word.islower() for word in words)
    return are_alike or _is_role(name)


def _is_role(name: str) -> bool:
    return name.split()[-1].lower() in PERSON_NOUNS | ROLES_IN_CHATS


def _split_off_question(text: str) -> tuple[str, str]:
    """A turn's statements, and the questions at its end that wait for a yes or a no."""
    sentences = _SENTENCE_END.split(text)
    cut = len(sentences)
    while cut and sentences[cut - 1].endswith("?") and not _REQUEST_OR_OPEN_QUESTION.search(sentences[cut - 1]):
        cut -= 1
    return " ".join(sentences[:cut]), " ".join(sentences[cut:])


def _is_subject(pronoun: str, text_before: str) -> bool:
    """Whether the verb after the pronoun agrees with it, as it does not in "Shall I go" or "let you know"."""
    last_word = _LAST_WORD.search(text_before.lower())
    if pronoun == "i":
        return last_word is None or last_word[1] not in AUXILIARIES
    return pronoun == "you" and (last_word is None or last_word[1] in _PRECEDES_A_SUBJECT)


def _agreeing(verb: str) -> str:
    """The verb after "I" or "you" as it is after a name."""
    verb = verb.replace("’", "'")
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    is_past = verb in PAST_FORMS or (verb.endswith("ed") and not verb.endswith("eed")) or verb == "agreed"
    is_no_main_verb = verb.endswith(("'t", "not")) or (verb in FUNCTION_WORDS and verb != "like")
    return verb if is_past or is_no_main_verb else third_person(verb)

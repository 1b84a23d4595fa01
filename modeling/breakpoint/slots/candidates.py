"""The words of a sentence that could fill a slot: dates, times, numbers, names and short phrases."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ...text.linker.lexicon import PERSON_NOUNS
from ...text.words import DETERMINERS, FUNCTION_WORDS, MONTHS, fold_text, folded_words, singular, word_set
from ..english.verbs import FORMS_OF_BE, IRREGULAR_PAST, PAST_FORMS
from ..texts import GAP

Kind = Literal["date", "time", "number", "name", "phrase", "speaker"]

MAX_PHRASE_WORDS = 4
MAX_CHARACTERS = 80

_NUMBER_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_LARGE_NUMBER_WORD = rf"{_NUMBER_WORD}|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
_MONTH = "|".join(sorted(MONTHS - {"may"})) + "|(?-i:May)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_HOUR = rf"(?:(?:half|quarter)\ (?:past|to)\ )?(?:\d\d?(?::\d\d)?|{_NUMBER_WORD})"
_PART_OF_DAY = "(?:morning|afternoon|evening|night)"
_TYPED_VALUE = re.compile(
    rf"""
    (?<![\w:/.-]) (?:
      (?P<date> \d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}
        | (?: (?:{_MONTH})\ (?:the\ )?{_DAY} | (?:the\ )?{_DAY}\ (?:of\ )?(?:{_MONTH}|(?:this|next)\ month) )
          (?:,?\ \d{{4}})?
        | (?:(?:next|this|last)\ )? (?:mon|tues|wednes|thurs|fri|satur|sun)day (?:\ (?:next|this|last)\ week)?
        | (?:the\ )?day\ (?:after\ tomorrow|before\ yesterday) | (?:later\ )?today | tomorrow | yesterday | tonight
        | (?:next|last)\ (?:week|month|year) | the\ \d\d?(?:st|nd|rd|th) | {_MONTH} )
    | (?P<time> {_HOUR} (?:\ ?[ap]\.?m\b | (?:\ o['’"]?\ ?clock)?\ (?:in\ the|at)\ {_PART_OF_DAY} | \ o['’"]?\ ?clock)
        | {_PART_OF_DAY}\ {_HOUR} | \d\d?:\d\d(?::\d\d)? | (?:half|quarter)\ (?:past|to)\ {_HOUR} | noon | midnight )
    | (?P<number> (?: [$€£]?\d+(?:[.,]\d+)*%? | (?:{_LARGE_NUMBER_WORD})(?:[ -](?:and\ )?(?:{_LARGE_NUMBER_WORD}))* )
        (?:\ (?:dollars|euros|pounds|bucks|percent))? (?!\ (?-i:[A-Z][a-z])) )
    ) (?![\w:/-]|[.,]\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r'["“]([^"“”]{1,60}?)[.,]?["”]')
_WORD = re.compile(r"[#@]?\w+(?:[-./:&'’@]\w+)*|\S")
_CAPITALISED = r"(?!I\b)(?:[A-Z]\.|(?:Mrs?|Ms|Dr|St)\.|[^\W\d_a-zß-öø-ÿ][\w&-]*(?:['’.]\w+)*)"
_NAME = re.compile(
    rf"""
    (?<![\w'’-]) (?:\d+\ )? {_CAPITALISED}
    (?: (?:\ (?:of|the|de|la|van|von|vs|&)){{0,2}} \ {_CAPITALISED} | \ \d+\b(?![:.]\d) )*
    (?: ,\ {_CAPITALISED} (?= [.!?] | $ | ,\ (?!and\b|or\b)[a-z] | \ (?:on|at|to|from|for)\b ) )?   # Porto, Portugal
    """,
    re.VERBOSE,
)

_VERBS = word_set("""
    want need look search help try book check use work sound seem wish prefer plan move stay start go know like love
    travel arrive depart return visit watch listen play pick change confirm reserve call ask wait show include provide
""") | frozenset(IRREGULAR_PAST)
_SUBJECT_PRONOUNS = word_set("i we you they he she")
_FILLERS = word_set("""
    thanks thank sure great good fine nice perfect right correct alright hello hi sorry actually really exactly
    certainly bye goodbye excellent awesome wonderful cool yep nope lot thing things possible specific particular
    welcome enjoy able ahead called named titled located
""")
_SORTS = word_set("type kind category subcategory class genre colour color")
_NAMED_THINGS = word_set("name title city town country place location destination origin artist")
_KINDS_OF_HEAD: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(word_set("date day deadline month"), ("date",)),
    **dict.fromkeys(word_set("time hour"), ("time",)),
    **dict.fromkeys(word_set("number amount count size total quantity rating year age price cost"), ("number",)),
    **dict.fromkeys(_SORTS | _NAMED_THINGS, ("name", "phrase")),
}
_GAP_OF_A_DOER = re.compile(rf"(?:^\s*|\b(?:by|with|(?:assigned|belongs) to) )(?:{GAP.pattern})")
_ENDS_A_SUBJECT = word_set("of for in on at to from by with where when which that whose") | FORMS_OF_BE


class Candidate(NamedTuple):
    """Some words of a text, exactly as they are written there."""

    text: str
    kind: Kind


def find_candidates(text: str) -> list[Candidate]:
    """The candidates in a text. No two overlap, but for a quotation and what it holds.

    Example:
        >>> [each.text for each in find_candidates("Please send two crates to Port Ellis on Friday, by the old road.")]
        ['two', 'Friday', 'Port Ellis', 'crates', 'the old road']
    """
    candidates = [Candidate(match[1], "name") for match in _QUOTED.finditer(text)]

    def take_typed(match: re.Match[str]) -> str:
        kind: Kind = "date" if match["date"] else "time" if match["time"] else "number"
        candidates.append(Candidate(match[0], kind))
        return ","

    def take_name(match: re.Match[str]) -> str:
        name = _name_in(match)
        if name is None:
            return match[0]
        candidates.append(Candidate(name, "name"))
        return ","

    rest = _NAME.sub(take_name, _TYPED_VALUE.sub(take_typed, text))
    candidates += [Candidate(phrase, "phrase") for phrase in _phrases(rest)]
    return [each for each in candidates if each.text.strip() and len(each.text) <= MAX_CHARACTERS]


def candidates_for(slot: str, candidates: list[Candidate]) -> list[str]:
    """The values to try in a slot. The head of its subject says of what kind, as in "The date of the visit is ___".

    Example:
        >>> candidates_for("The ticket is for ___", find_candidates("Two tickets for Friday, please."))
        ['Two', 'Friday']
        >>> candidates_for("The class is ___", find_candidates("Two economy tickets for Friday, please."))
        ['economy tickets', 'economy']
    """
    words = folded_words(slot)
    head_end = next((index for index, word in enumerate(words) if index and word in _ENDS_A_SUBJECT), 0)
    head = singular(words[head_end - 1]) if head_end else ""
    own_words = set(map(singular, words)) | DETERMINERS
    kinds = _KINDS_OF_HEAD.get(head, ("date", "time", "number", "name", "phrase"))
    if head in PERSON_NOUNS or _GAP_OF_A_DOER.search(slot):
        kinds = (*kinds, "speaker")
    values = []
    for text, kind in candidates:
        if kind not in kinds or own_words.issuperset(map(singular, folded_words(text))):
            continue
        if kind != "phrase":
            values.append(text)
            continue
        *modifiers, noun = (word for word in _WORD.finditer(text) if fold_text(word[0]) not in DETERMINERS)
        repeats_the_slot = singular(fold_text(noun[0])) in own_words  # as "my savings account" does "The account is"
        if not repeats_the_slot:
            values.append(text)
        if modifiers and (repeats_the_slot or head in _SORTS):
            values.append(text[modifiers[0].start() : modifiers[-1].end()])
    return values


def _name_in(match: re.Match[str]) -> str | None:
    """A sentence's first word has a capital in any case, so it is a name only as part of a longer one."""
    name = match[0]
    if match.string[: match.start()].rstrip(" \"“'(")[-1:] in ("", ".", "!", "?", ":"):
        first_word, _, others = name.partition(" ")
        if not others:
            return None
        if first_word != "The" and not _is_content(fold_text(first_word.rstrip(",")), previous=""):
            name = re.sub(r"^(?:[a-z]+ )*", "", others)
    return re.sub(r"['’]s$", "", name)


def _phrases(text: str) -> Iterator[str]:
    """Each run of nouns and adjectives, with its determiner."""
    words = list(_WORD.finditer(text))
    folded = ["", *(fold_text(word[0]) for word in words)]
    is_content = [_is_content(folded[index + 1], folded[index]) for index in range(len(words))]
    for is_run, run in groupby(range(len(words)), key=is_content.__getitem__):
        indices = list(run)[-MAX_PHRASE_WORDS:]
        if is_run:
            first = indices[0] - (folded[indices[0]] in DETERMINERS)
            yield text[words[first].start() : words[indices[-1]].end()]


def _is_content(word: str, previous: str) -> bool:
    """A word that looks like a verb counts after a determiner, as in "the book", and as a state, as in "is closed"."""
    stem, _, clitic = word.partition("'")
    if stem in FUNCTION_WORDS or clitic in ("t", "ll", "ve", "d") or not word[-1].isalnum() or word in _FILLERS:
        return False
    if previous in DETERMINERS:
        return True
    if word.endswith("ed") and not word.endswith("eed") and len(word) > len("shed"):
        return previous in FORMS_OF_BE or previous in ("been", "now", "as", "to", ":")
    stems = {word[:-3], word[:-3] + "e"} if word.endswith("ing") else {word, word.removesuffix("s")}
    is_adverb = word.endswith("ly") and len(word) > len("monthly")
    return not (is_adverb or previous in _SUBJECT_PRONOUNS or word in PAST_FORMS) and _VERBS.isdisjoint(stems)

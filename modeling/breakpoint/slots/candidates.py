"""The words of a sentence that could fill a slot: dates, times, numbers, names and short phrases."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ...text.linker.lexicon import PERSON_NOUNS
from ...text.words import DETERMINERS, FUNCTION_WORDS, MONTHS, fold_text, folded_words, singular, word_set
from ..english.verbs import FORMS_OF_BE, IRREGULAR_PAST, PAST_FORMS
from ..texts import GAP

Kind = Literal["date", "time", "number", "measure", "code", "name", "phrase", "state", "speaker"]

MAX_PHRASE_WORDS = 4
MAX_CHARACTERS = 80

_NUMBER_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_LARGE_NUMBER_WORD = (
    rf"zero|{_NUMBER_WORD}|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
)
_MONTH = "|".join(sorted(MONTHS - {"may"})) + "|(?-i:May)"
_SHORT_MONTH = "|".join(sorted(month[:3] for month in MONTHS - {"may"})) + "|sept"
_ORDINAL = r"(?:(?:twenty|thirty)-)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|\w*ten|twelf|\w+(?:een|ie))th)"
_DAY = rf"(?:\d\d?(?:st|nd|rd|th)?|{_ORDINAL})"
_HOUR = rf"(?:(?:half|quarter)\ (?:past|to)\ )?(?:\d\d?(?::\d\d)?|{_NUMBER_WORD})"
_PART_OF_DAY = "(?:morning|afternoon|evening|night)"
_TYPED_VALUE = re.compile(
    rf"""
    (?<![\w:/.-]) (?:
      (?P<date> \d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}
        | (?: (?:{_MONTH}|{_SHORT_MONTH})\ (?:the\ )?{_DAY}
            | (?:the\ )?{_DAY}\ (?:of\ )?(?:{_MONTH}|{_SHORT_MONTH}|(?:this|next)\ month) )
          (?:,?\ \d{{4}})?
        | (?:(?:next|this|last)\ )? (?:mon|tues|wednes|thurs|fri|satur|sun)day (?:\ (?:next|this|last)\ week)?
        | (?:the\ )?day\ (?:after\ tomorrow|before\ yesterday) | (?:later\ )?today | tomorrow | yesterday | tonight
        | (?:next|last)\ (?:week|month|year) | the\ \d\d?(?:st|nd|rd|th) | {_MONTH} )
    | (?P<time> {_HOUR} (?:\ ?[ap]\.?m\b | (?:\ o['’"]?\ ?clock)?\ (?:in\ the|at)\ {_PART_OF_DAY} | \ o['’"]?\ ?clock)
        | {_PART_OF_DAY}\ {_HOUR} | \d\d?:\d\d(?::\d\d)? | (?:half|quarter)\ (?:past|to)\ {_HOUR} | noon | midnight )
    | (?P<number> (?: [$€£]?\d+(?:[.,]\d+)*(?:[%k]|\ [mb]illion)?
        | (?:{_LARGE_NUMBER_WORD})(?:[ -](?:and\ )?(?:{_LARGE_NUMBER_WORD}))* )
        (?:\ (?:dollars|euros|pounds|bucks|percent))? (?!\ (?-i:[A-Z][a-z])) )
    ) (?![\w:/-]|[.,]\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNIT = re.compile(r" (°?[^\W\d]+(?:/\w+)?)\b(?![-=:])")
_LABEL = re.compile(r"\b([^\W\d]+) $")
_CODE = re.compile(r"(?<![\w:/.-])(?=[\w/.-]*\d)(?=[\w/.-]*[^\W\d_])\w+(?:[-/.]\w+)*+(?!:\d)")  # v2.1, 9L and db-2
_STATE = re.compile(r"\b(?:(?:in|on|under) (?:progress|hold|review|transit)|(?i:[a-z-]{3,}(?:ed|ing))|[A-Z]{3,})\b")
_QUOTED = re.compile(r'["“]([^"“”]{1,60}?)[.,]?["”]')
_WORD = re.compile(r"[#@]?\w+(?:[-./:&'’@]\w+)*|\S")
_CAPITALISED = r"(?!I\b)(?:[A-Z]\.|(?:Mrs?|Ms|Dr|St)\.|[^\W\d_a-zß-öø-ÿ][\w&-]*(?:['’.]\w+)*)(?![\w=])"
_NAME = re.compile(
    rf"""
    (?<![\w'’-]) (?:\d+\ )? {_CAPITALISED}
    (?: (?:\ (?:of|the|de|la|van|von|vs|&)){{0,2}} \ {_CAPITALISED} | \ \d+\b(?![:.]\d) )*
    (?: ,\ [A-Z]{{2}}\b      # Salem, OR and Porto, Portugal
      | ,\ {_CAPITALISED} (?= [.!?] | $ | ,\ (?!and\b|or\b)[a-z] | \ (?:on|at|to|from|for)\b ) )?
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
    **dict.fromkeys(word_set("number count year"), ("number", "code")),
    **dict.fromkeys(word_set("amount size total quantity age price cost"), ("number", "measure", "code")),
    **dict.fromkeys(word_set("status state"), ("name", "phrase", "state")),
    **dict.fromkeys(_SORTS | _NAMED_THINGS, ("name", "phrase", "code")),
}
_USUAL_KINDS: tuple[Kind, ...] = ("date", "time", "number", "measure", "code", "name", "phrase")
_GAP_OF_A_DOER = re.compile(rf"(?:^\s*|\b(?:by|with|(?:assigned|belongs) to) )(?:{GAP.pattern})")
_ENDS_A_SUBJECT = word_set("of for in on at to from by with where when which that whose") | FORMS_OF_BE


class Candidate(NamedTuple):
    """Some words of a text, exactly as they are written there."""

    text: str
    kind: Kind


def find_candidates(text: str) -> list[Candidate]:
    """The candidates in a text. Some overlap, as a number does with itself and its unit.

    Example:
        >>> [each.text for each in find_candidates("Please send two crates to Port Ellis on Friday, by the old road.")]
        ['two', 'two crates', 'Friday', 'Port Ellis', 'crates', 'the old road']
    """
    candidates = [Candidate(match[1], "name") for match in _QUOTED.finditer(text)]

    def take_typed(match: re.Match[str]) -> str:
        kind: Kind = "date" if match["date"] else "time" if match["time"] else "number"
        candidates.append(Candidate(match[0], kind))
        label = _LABEL.search(text, max(0, match.start() - MAX_CHARACTERS), match.start())
        unit = _UNIT.match(text, match.end())
        if kind == "number" and unit and (unit[1].isupper() or _is_content(fold_text(unit[1]), previous="")):
            candidates.append(Candidate(match[0] + unit[0], "measure"))
        elif match[0].isdecimal() and label and _is_content(fold_text(label[1]), previous=""):  # as in "axle 212"
            candidates.append(Candidate(label[0] + match[0], "name"))
        return ","

    def take_name(match: re.Match[str]) -> str:
        name = _name_in(match)
        if name is None:
            return match[0]
        owner = re.sub(r"['’]s$", "", name)
        candidates.append(Candidate(owner, "name"))
        if owner != name:  # "Dvorak's barn" is a place, and so is "St Luke's".
            owned = _UNIT.match(match.string, match.end())
            is_noun = owned and _is_content(fold_text(owned[1]), previous="")
            candidates.append(Candidate(name + (owned[0] if owned and is_noun else ""), "name"))
        if number := re.match(r"\d+(?= )", name):
            candidates.append(Candidate(number[0], "number"))
        return ","

    untyped = _TYPED_VALUE.sub(take_typed, text)
    rest = _NAME.sub(take_name, untyped)
    candidates += [Candidate(code, "code") for code in _CODE.findall(untyped)]
    candidates += [Candidate(phrase, "phrase") for phrase in _phrases(rest)]
    candidates += [Candidate(state, "state") for state in _STATE.findall(untyped)]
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
    kinds = _USUAL_KINDS if "takes place" in slot else _KINDS_OF_HEAD.get(head, _USUAL_KINDS)
    is_doer = head in PERSON_NOUNS or (head.endswith(("er", "or", "ee", "person")) and head not in _KINDS_OF_HEAD)
    if is_doer or _GAP_OF_A_DOER.search(slot):
        kinds = (*kinds, "speaker")
    values = []
    for text, kind in candidates:
        if kind not in kinds or own_words.issuperset(map(singular, folded_words(text))):
            continue
        if kind == "measure" and singular(folded_words(text)[-1]) in own_words:  # as "2 star" for "The star rating"
            continue
        if kind != "phrase":
            values.append(text)
            continue
        parts = [word for word in _WORD.finditer(text) if fold_text(word[0]) not in DETERMINERS]
        is_own = [singular(fold_text(word[0])) in own_words for word in parts]
        if not is_own[-1]:
            values.append(text)
        # Of "my savings account", only "savings" is news to "The account is ___".
        num_modifiers = is_own.index(True) if any(is_own) else len(parts) - 1 if head in _SORTS else 0
        if num_modifiers:
            values.append(text[parts[0].start() : parts[num_modifiers - 1].end()])
    return list(dict.fromkeys(values))


def _name_in(match: re.Match[str]) -> str | None:
    """A sentence's first word has a capital in any case, so it is a name only as part of a longer one."""
    name = match[0]
    if match.string[: match.start()].rstrip(" \"“'(")[-1:] in ("", ".", "!", "?", ":"):
        first_word, _, others = name.partition(" ")
        if not others:
            return None
        if first_word != "The" and not _is_content(fold_text(first_word.rstrip(",.")), previous=""):
            name = re.sub(r"^(?:[a-z]+ )*", "", others)
    return name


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

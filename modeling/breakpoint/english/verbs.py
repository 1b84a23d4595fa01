"""The forms of English verbs, for rewording a sentence without making it ungrammatical."""

import re

from ...text.words import word_set

MODALS = word_set("will would shall should can could may might must")
FORMS_OF_BE = word_set("am is are was were")
FORMS_OF_HAVE = word_set("has have had")
FORMS_OF_DO = word_set("do does did")
AUXILIARIES = MODALS | FORMS_OF_BE | FORMS_OF_HAVE | FORMS_OF_DO

_PAIRS = """
    arise arose  be was  bear bore  become became  begin began  bend bent  bite bit  bleed bled  blow blew  break broke
    bring brought  build built  buy bought  catch caught  choose chose  come came  deal dealt  dig dug  do did
    draw drew  drink drank  drive drove  eat ate  fall fell  feed fed  feel felt  fight fought  find found  flee fled
    fly flew  forbid forbade  forget forgot  forgive forgave  freeze froze  get got  give gave  go went  grow grew
    hang hung  have had  hear heard  hide hid  hold held  keep kept  know knew  lay laid  lead led  leave left
    lend lent  light lit  lose lost  make made  mean meant  meet met  override overrode  overwrite overwrote  pay paid
    rebuild rebuilt  repay repaid  rerun reran  resend resent  rewrite rewrote  ride rode  ring rang  rise rose  run ran
    say said  see saw  seek sought  sell sold  send sent  shake shook  shine shone  shoot shot  shrink shrank  sing sang
    sink sank  sit sat  sleep slept  slide slid  speak spoke  spend spent  spin spun  stand stood  steal stole
    stick stuck  strike struck  swear swore  sweep swept  swim swam  swing swung  take took  teach taught  tear tore
    tell told  think thought  throw threw  understand understood  undo undid  wake woke  wear wore  weep wept  win won
    withdraw withdrew  write wrote
""".split()
_UNCHANGED = word_set("beat bet burst cost cut hit hurt let put quit read reset set shut split spread upset")
IRREGULAR_PAST = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True)) | {verb: verb for verb in _UNCHANGED}
PAST_FORMS = frozenset(IRREGULAR_PAST.values())

# A last consonant is doubled after a stressed short vowel: in a word of one syllable, and in these longer ones.
_DOUBLES_ITS_END = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]|.*(?:mit|(?<!f)fer|cur|trol|plug|gret|quip)")
_ENDS_IN_CONSONANT_AND_Y = re.compile(r".*[^aeiou]y")


def third_person(verb: str) -> str:
    """The present tense that goes with "she".

    Example:
        >>> [third_person(verb) for verb in ("need", "try", "go", "have")]
        ['needs', 'tries', 'goes', 'has']
    """
    if verb == "have":
        return "has"
    if _ENDS_IN_CONSONANT_AND_Y.fullmatch(verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"


def past_tense(verb: str) -> str:
    """The simple past.

    Example:
        >>> [past_tense(verb) for verb in ("open", "stop", "reply", "take")]
        ['opened', 'stopped', 'replied', 'took']
    """
    if verb in IRREGULAR_PAST:
        return IRREGULAR_PAST[verb]
    if _ENDS_IN_CONSONANT_AND_Y.fullmatch(verb):
        return f"{verb[:-1]}ied"
    if _DOUBLES_ITS_END.fullmatch(verb):
        return f"{verb}{verb[-1]}ed"
    return f"{verb.removesuffix('e')}ed"

"""Every format that the builders read. The first that matches wins, and each method's own layout comes last."""

from . import babi, babi_beliefs, belief_tables, cloze_corpora, cloze_tables, clutrr, conll, multihop, text_cloze, trip

FORMATS = (
    multihop.TWO_WIKI,
    multihop.HOTPOTQA,
    multihop.HOTPOTQA_HUB,
    multihop.MUSIQUE,
    multihop.SHEET,
    multihop.OWN,
    cloze_corpora.CBT,
    babi_beliefs.BELIEFS,
    clutrr.CLUTRR,
    trip.TRIP,
    belief_tables.AUTHORS,
    belief_tables.SHEET,
    belief_tables.OWN,
    babi.CLOZE,
    cloze_corpora.CNN,
    conll.CONLL,
    text_cloze.LAMBADA,
    text_cloze.TEXT,
    cloze_tables.OWN,
)

COLUMNS = frozenset(name for each in FORMATS for field in each.fields for name in field.split("|"))
CREDITS = {each.name: each.credit for each in FORMATS if each.credit}

"""Every format that the builders read. The first that matches wins, and each method's own layout comes last."""

from . import (
    babi,
    babi_beliefs,
    belief_tables,
    cloze_corpora,
    cloze_tables,
    clutrr,
    conll,
    multihop,
    openpi,
    propara,
    text_cloze,
    trip,
)
from .format import Format

FORMATS = (
    multihop.TWO_WIKI,
    multihop.HOTPOTQA,
    multihop.HOTPOTQA_HUB,
    multihop.MUSIQUE,
    multihop.PARAGRAPH_ROWS,
    multihop.MULTI_HOP,
    cloze_corpora.CBT,
    babi_beliefs.BABI_BELIEFS,
    clutrr.CLUTRR,
    propara.PROPARA,
    trip.TRIP,
    openpi.OPENPI,
    belief_tables.AUTHORS_LAYOUT,
    belief_tables.SENTENCE_ROWS,
    belief_tables.BELIEFS,
    babi.BABI_CLOZE,
    cloze_corpora.CNN,
    conll.CONLL,
    text_cloze.LAMBADA,
    text_cloze.PLAIN_TEXT,
    cloze_tables.CLOZE,
)

CREDITS = {layout.name: layout.credit for layout in FORMATS if layout.credit}


def format_named(name: str | None) -> Format | None:
    """The format that a built row names as its `source`, if there is one.

    Example:
        >>> format_named("2wiki").evaluation
        'hotpotqa'
    """
    for layout in FORMATS:
        if layout.name == name:
            return layout
    return None

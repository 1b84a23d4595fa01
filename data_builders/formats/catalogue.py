"""Every format that the builders read. The first that matches wins, and each method's own layout comes last."""

from .base.format import Format
from .beliefs import babi as babi_beliefs
from .beliefs import clutrr, openpi, propara, sgd, trip
from .beliefs import tables as belief_tables
from .cloze import babi, coreference, corpora, running_text
from .cloze import tables as cloze_tables
from .multi_hop.catalogue import MULTI_HOP_FORMATS

FORMATS = (
    *MULTI_HOP_FORMATS,
    *coreference.CLOZE_FORMATS,
    corpora.CBT,
    babi_beliefs.BABI_BELIEFS,
    clutrr.CLUTRR,
    propara.PROPARA,
    propara.PROPARA_TEXT,
    trip.TRIP,
    openpi.OPENPI,
    sgd.SGD,
    belief_tables.AUTHORS_LAYOUT,
    belief_tables.AUTHORS_ONE_STEP,
    belief_tables.SENTENCE_ROWS,
    belief_tables.BELIEFS,
    babi.BABI_CLOZE,
    corpora.CNN,
    cloze_tables.BABILONG,
    cloze_tables.RECORD,
    cloze_tables.RECORD_IN_AN_OBJECT,
    cloze_tables.RECORD_HUB,
    cloze_tables.WIKIHOP,
    cloze_tables.CBT_HUB,
    running_text.LAMBADA,
    running_text.PLAIN_TEXT,
    cloze_tables.CLOZE,
)

CREDITS = {layout.name: layout.credit for layout in FORMATS if layout.credit}


def format_named(name: str | None) -> Format | None:
    """The format that a built row names as its `source`, if there is one.

    Example:
        >>> format_named("2wiki").evaluation
        '2wiki'
    """
    for layout in FORMATS:
        if layout.name == name:
            return layout
    return None

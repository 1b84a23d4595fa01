"""The multi-hop formats, apart from the others, since `edgewise score` reads them without torch."""

from . import hotpotqa as multihop
from . import retrieval_sets, squad

MULTI_HOP_FORMATS = (
    retrieval_sets.LONGBENCH_V2,
    multihop.TWO_WIKI,
    multihop.TWO_WIKI_HUB,
    multihop.HOTPOTQA,
    multihop.HOTPOTQA_HUB,
    multihop.MUSIQUE,
    retrieval_sets.FLASHRAG_OUTPUT,
    retrieval_sets.FLASHRAG,
    retrieval_sets.FLASHRAG_MUSIQUE,
    retrieval_sets.IRCOT,
    retrieval_sets.HIPPORAG,
    retrieval_sets.LONGBENCH,
    retrieval_sets.FID,
    squad.SQUAD,
    squad.SQUAD_ARTICLES,
    squad.SQUAD_ROWS_IN_AN_OBJECT,
    squad.MRQA,
    squad.MRQA_ROWS,
    squad.SQUAD_ROWS,
    multihop.PARAGRAPH_ROWS,
    multihop.MULTI_HOP,
)

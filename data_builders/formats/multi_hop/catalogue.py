"""The multi-hop formats, apart from the others, since `edgewise score` reads them without torch."""

from . import hotpotqa, retrieval_sets, squad

MULTI_HOP_FORMATS = (
    retrieval_sets.LONGBENCH_V2,
    hotpotqa.TWO_WIKI,
    hotpotqa.TWO_WIKI_HUB,
    hotpotqa.HOTPOTQA,
    hotpotqa.HOTPOTQA_HUB,
    hotpotqa.MUSIQUE,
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
    hotpotqa.PARAGRAPH_ROWS,
    hotpotqa.MULTI_HOP,
)

"""The names of the edge types in each builder's graph."""

SAME_PARAGRAPH = "same-paragraph"
QUESTION_ENTITY = "question-entity"
SHARED_ENTITY = "shared-entity"
SAE_EDGE_TYPES = (SAME_PARAGRAPH, QUESTION_ENTITY, SHARED_ENTITY)

SAME_SENTENCE = "same-sentence"
SAME_ENTITY = "same-entity"
TITLE_ENTITY = "title-entity"
DFGN_EDGE_TYPES = (SAME_SENTENCE, SAME_ENTITY, TITLE_ENTITY)

QUESTION_PARAGRAPH = "question-paragraph"
PARAGRAPH_PARAGRAPH = "paragraph-paragraph"
PARAGRAPH_SENTENCE = "paragraph-sentence"
SENTENCE_LINK = "sentence-link"
NEXT_SENTENCE = "next-sentence"
SENTENCE_ENTITY = "sentence-entity"
SELF_LOOP = "self-loop"
HGN_EDGE_TYPES = (
    QUESTION_PARAGRAPH,
    QUESTION_ENTITY,
    PARAGRAPH_PARAGRAPH,
    PARAGRAPH_SENTENCE,
    SENTENCE_LINK,
    NEXT_SENTENCE,
    SENTENCE_ENTITY,
    SELF_LOOP,
)

EDGE_TYPES_BY_BUILDER: dict[str, tuple[str, ...]] = {
    "sae": SAE_EDGE_TYPES,
    "dfgn": DFGN_EDGE_TYPES,
    "hgn": HGN_EDGE_TYPES,
    "none": (),
}

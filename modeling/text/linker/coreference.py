"""The linker on plain text, for use outside the cloze reader."""

from ...common.inputs import as_text
from ..words import Span, split_words
from .ranker import load_linker


def find_coreference(text: str) -> list[list[Span]]:
    """Find the mentions in English text that refer to the same entity, with the cloze reader's default linker.

    It needs no download, and its time is linear in the text. It goes by form and position, so it is often wrong where
    two people of one gender could be meant.

    Args:
        text: In any letter case.

    Returns:
        A chain for each entity that is mentioned more than once, in the order of their first mentions. A chain lists
        the `(start, end)` of its mentions in characters, in the order of the text. One mention may lie within another,
        as "Ana" does in "Ana and Omar".

    Example:
        >>> find_coreference("Ana left. She ran.")
        [[(0, 3), (10, 13)]]
    """
    words = split_words(as_text(text, "text", allow_blank=True))
    chains = []
    for chain in load_linker()([word.text for word in words]):
        if len(chain) > 1:
            chains.append([(words[start].start, words[end - 1].end) for start, end in chain])
    return sorted(chains)

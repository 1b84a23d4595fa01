"""Finds the titles that stand verbatim in a text, in any script."""

from collections import defaultdict
from collections.abc import Iterable

import regex

# Words of these scripts have no spaces between them, or in Korean none before their particles.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Tibetan}\p{Line_Break=Complex_Context}ー"
_INSIDE_A_WORD = regex.compile(rf"(?<=[\w--[{_UNSPACED}]])[\w--[{_UNSPACED}]]", regex.V1)
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_WORD = regex.compile(rf"[{_UNSPACED}]{{1,2}}|[\p{{L}}--\p{{Latin}}][\w--\p{{Latin}}]*", regex.V1)


def is_mostly_latin(text: str) -> bool:
    """Whether most of the text's words are in the Latin script. Two letters of an unspaced script count as a word."""
    return text.isascii() or len(_LATIN_WORD.findall(text)) >= len(_OTHER_WORD.findall(text))


class TitleFinder:
    """Searches a text for many titles, in a time that does not grow with their number.

    Example:
        >>> TitleFinder(["长河", "周文"]).titles_in("这本书是周文写的。")
        ['周文']
    """

    def __init__(self, titles: Iterable[str]) -> None:
        self.titles = {title.strip() for title in titles if any(map(str.isalpha, title))}
        self.lengths_by_initial: dict[str, list[int]] = defaultdict(list)
        for initial, length in sorted({(title[0], len(title)) for title in self.titles}):
            self.lengths_by_initial[initial].append(length)

    def titles_in(self, text: str) -> list[str]:
        """Each mention of a title that is not part of a longer word, in the order of the text."""
        found = []
        for start, character in enumerate(text):
            for length in self.lengths_by_initial.get(character, ()):
                end = start + length
                if end > len(text) or text[start:end] not in self.titles:
                    continue
                if not _INSIDE_A_WORD.match(text, start) and not _INSIDE_A_WORD.match(text, end):
                    found.append(text[start:end])
        return found

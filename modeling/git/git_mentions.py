"""Find where a paragraph's text names something, so that an answer can be a slice of it."""

import re
from collections.abc import Mapping
from typing import Any

from .git_readings import Place

# Up to this many middle names or nicknames may stand between a name's first word and its last.
_MAX_WORDS_BETWEEN = 3


def find_mention(name: str, example: Mapping[str, Any], index: int) -> Place | None:
    """The first mention of `name` in the paragraph at `index`: in any case, and failing that with words added."""
    words = [re.escape(word) for word in name.split()]
    if not words:
        return None
    patterns = [r"(?i:" + r"\s+".join(words) + ")"]
    if len(words) > 1:
        patterns.append(rf"{words[0]}(?:\s+[^\sa-z(]\S*){{0,{_MAX_WORDS_BETWEEN}}}?\s+{words[-1]}")

    paragraph = example["context"][index]
    for pattern in patterns:
        whole_words = re.compile(rf"(?<!\w){pattern}(?!\w)")
        for number, (start, end) in enumerate(paragraph["sentence_spans"]):
            match = whole_words.search(paragraph["text"], start, end)
            if match:
                return Place(index, number, match.start(), match.end())
    return None

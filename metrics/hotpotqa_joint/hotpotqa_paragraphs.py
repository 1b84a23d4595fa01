"""What scoring needs of a reference's paragraphs: the name that each is cited by, and which are marked."""

import hashlib
import math
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

_STRAIGHT_QUOTES = str.maketrans("’‘“”", "''\"\"")
_TRUE_WORDS = ("true", "yes", "1")


class Paragraphs:
    """A paragraph is cited by its title, or without one by its number. Chunks that share a title have both.

    Args:
        context: In any layout that the pipeline takes, or None.

    Example:
        >>> chunks = [{"title": "Guide", "text": "One."}, {"title": "Guide", "text": "Two."}]
        >>> Paragraphs([*chunks, "Three.", ["Oslo", ["Four."]]]).names
        ['Guide [0]', 'Guide [1]', '2', 'Oslo']
    """

    def __init__(self, context: Any) -> None:
        paragraphs = outline(context)
        self.titles = [paragraph["title"] or str(index) for index, paragraph in enumerate(paragraphs)]
        self.marked = [index for index, paragraph in enumerate(paragraphs) if paragraph["is_supporting"]]

        # Some data sets repeat a paragraph, and its copies have one name.
        first_copies: dict[str, dict[str, int]] = defaultdict(dict)
        for index, (title, paragraph) in enumerate(zip(self.titles, paragraphs, strict=True)):
            first_copies[title].setdefault(paragraph["text"], index)
        self.names = []
        for title, paragraph in zip(self.titles, paragraphs, strict=True):
            is_shared = len(first_copies[title]) > 1
            self.names.append(f"{title} [{first_copies[title][paragraph['text']]}]" if is_shared else title)

    def title_like(self, typed_title: str) -> str:
        """The title that a label means, which may be typed in another case or spacing, as the builder allows."""
        if typed_title in self.titles:
            return typed_title
        similar = [title for title in self.titles if _folded(title) == _folded(typed_title)]
        return similar[0] if similar else typed_title


def outline(context: Any) -> list[dict[str, Any]]:
    """Each paragraph's `title`, its `is_supporting`, and a digest as its `text`. An outline is a context too."""
    if context is None:
        return []
    if isinstance(context, Mapping) and isinstance(context.get("title"), list):  # the Hub's layout
        context = list(zip(context["title"], context.get("sentences") or [], strict=False))
    paragraphs = []
    for item in context if isinstance(context, list | tuple) else [context]:
        fields = _paragraph_fields(item)
        body = fields.get("sentences") or fields.get("text") or ""
        text = "".join(map(str, body)) if isinstance(body, list | tuple) else str(body)
        letters = "".join(text.split()).encode(errors="replace")
        paragraphs.append(
            {
                "title": as_label_text(fields.get("title")),
                "text": hashlib.sha256(letters).hexdigest(),
                "is_supporting": is_true(fields.get("is_supporting")),
            }
        )
    return paragraphs


def as_label_text(value: Any) -> str | None:
    """Spreadsheets and JSON writers turn ids, titles and years into numbers, and a blank into NaN."""
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value)


def is_true(flag: Any) -> bool:
    return str(flag).strip().lower() in _TRUE_WORDS


def _paragraph_fields(item: Any) -> Mapping[str, Any]:
    if isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[1], list | tuple):
        return {"title": item[0], "sentences": item[1]}
    if not isinstance(item, Mapping):
        return {"text": item}
    if "text" in item or "sentences" in item:
        return item
    # A document of LangChain's or Haystack's.
    metadata = item.get("metadata") or item.get("meta")
    text = item.get("page_content") or item.get("content")
    return {**item, **(metadata if isinstance(metadata, Mapping) else {}), "text": text, "sentences": None}


def _folded(title: str) -> str:
    folded = unicodedata.normalize("NFKC", title).casefold().translate(_STRAIGHT_QUOTES)
    return " ".join(folded.split())

"""HTML: the text that a browser would show, without the page's menus.

The standard library's parser builds no tree, so its time does not grow with the depth of the page.
"""

from collections.abc import Iterator
from html.parser import HTMLParser

from edgewise.data_builders import DataError

from ..blocks import TOP_LEVEL, Block, DocumentFile, reword_row
from .plain_text import text_of

_UNSEEN_TAGS = frozenset("nav noscript script select style svg template".split())
_HEADING_LEVELS = {"title": TOP_LEVEL, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_LIST_TAGS = frozenset(["dl", "ol", "ul"])
_BLOCK_TAGS = frozenset(
    """address article aside blockquote body button caption dd details div dt fieldset figcaption figure footer form
    header hr legend li main p pre section summary table tr""".split()
).union(_HEADING_LEVELS, _LIST_TAGS)
_OWN_PAGE = {"name": "generator", "content": "edgewise"}


def read_html(file: DocumentFile) -> Iterator[Block]:
    return split_html(text_of(file))


def split_html(html: str) -> Iterator[Block]:
    """The blocks of a page, or of a piece of one. Each has its white space folded, as in a browser."""
    parser = _BlockParser()
    parser.feed(html)
    parser.close()
    return iter(parser.blocks)


class _BlockParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.window_title: Block | None = None
        self.unseen_depth = 0
        self.list_depth = 0
        self.heading_level = 0
        self.continues = False
        self.column_headers: list[str] = []

        # The block that is being read. Outside a table it has one cell.
        self.cells: list[list[str]] = [[]]
        self.cell_tags: set[str] = set()
        self.line: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "meta" and dict(attrs) == _OWN_PAGE:
            raise DataError("it is an evidence page, which would repeat an earlier answer")
        if tag in _UNSEEN_TAGS:
            self.unseen_depth += 1
        if self.unseen_depth:
            return
        if tag in _BLOCK_TAGS:
            self._end_block()
            self.heading_level = _HEADING_LEVELS.get(tag, 0)
        if tag == "h1" and self.blocks and self.blocks[-1] is self.window_title:  # The heading says it better.
            self.blocks.pop()
        if tag in _LIST_TAGS:
            self.list_depth += 1
        elif tag == "table":
            self.column_headers = []
        elif tag in ("td", "th"):
            if self.cell_tags:
                self.cells.append([])
            self.cell_tags.add(tag)
        elif tag == "br":
            self.cells[-1].append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN_TAGS:
            self.unseen_depth = max(0, self.unseen_depth - 1)
        elif tag in _BLOCK_TAGS and not self.unseen_depth:
            self._end_block()
            self.heading_level = 0
            if tag == "title" and self.blocks:
                self.window_title = self.blocks[-1]
            if tag in _LIST_TAGS:
                self.list_depth = max(0, self.list_depth - 1)
                self.continues = self.continues and self.list_depth > 0

    def handle_data(self, data: str) -> None:
        if self.unseen_depth:
            return
        self.cells[-1].append(data)
        if self.line is None and data.strip():
            leading_space = data[: len(data) - len(data.lstrip())]
            self.line = self.getpos()[0] + leading_space.count("\n")

    def close(self) -> None:
        super().close()
        self._end_block()

    def _end_block(self) -> None:
        cells = [" ".join("".join(cell).split()) for cell in self.cells]
        if any(cells):
            text = " ".join(filter(None, cells))
            block = Block(text, line=self.line, heading_level=self.heading_level, continues=self.continues)
            if len(cells) > 1 and self.cell_tags == {"th"}:
                self.column_headers = cells
            elif len(cells) > 1:
                block.reworded = reword_row(cells, self.column_headers)
            self.blocks.append(block)
            self.continues = self.list_depth > 0
        self.cells = [[]]
        self.cell_tags = set()
        self.line = None

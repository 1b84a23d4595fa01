"""HTML, through turbohtml's HTML5 parser: the text that a browser would show, without the page's menus."""

import re
from collections.abc import Iterator

from turbohtml import Document, Element, Node, Text, parse

from edgewise.data_builders import DataError
from edgewise.data_builders.io.decoding import encoding_of

from ..model import BOLD_LEVEL, TITLE_LEVEL, TOP_LEVEL, Block, Cell, DocumentFile, Kind, Row, Table, plain, superscript
from .html_styles import apply_styles

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form header hgroup hr legend li main menu ol p pre section summary table td th tr ul""".split()
).union(_HEADINGS)
_SPACED = frozenset(["br", "button", "img", "input", "label", "option", "textarea"])
_TITLE_CLASS = "p.title:not(div *), p.MsoTitle"  # As Google Docs and Word export it.

_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
_EMPTY_IN_XHTML = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>\n]*/>")
_UNCLOSED = ("eof-in-comment", "eof-in-tag")
_NOT_READ = "del, iframe, s, script, strike, style"
_NOTE_NUMBER = re.compile(r"\[?\d{1,3}\]?")
_FILLED_FIELD = "input[value]:is(:not([type]), [type=text], [type=number], [type=date], [type=email], [type=tel])"
_MAX_NAME_LENGTH = 60  # Of a column.


def read(file: DocumentFile) -> Iterator[Block | Table]:
    page = _parse(file)
    if page.select_one('meta[name="generator"][content="edgewise"]'):
        raise DataError("it is an evidence page, which would repeat an earlier answer")
    for element in _unclosed(page, "nav, option"):
        element.tag = "div"
    if any(error.code in _UNCLOSED for error in page.errors) or _unclosed(page, _NOT_READ):
        file.omissions.append("its end, which lies in a tag or a comment that is never closed")
    title = page.select_one("head > title")
    elements = page_elements(page)
    if title and title.text.strip():
        yield from _title(Block(plain(title.text), "heading", TITLE_LEVEL, title.source_line), elements)
    yield from elements


def _unclosed(page: Document, selector: str) -> list[Element]:
    """Those of these elements that have no end tag, and so take in the rest of the page."""
    found = []
    last: Node | None = page.select_one("body")
    while isinstance(last, Element):
        if last.matches(selector) and not (last.source_location and last.source_location.end_tag):
            found.append(last)
        last = next((child for child in reversed(last.children) if not _is_blank(child)), None)
    return found


def _is_blank(node: Node) -> bool:
    return not isinstance(node, Element) and not node.text.strip()


def _title(title: Block, elements: list[Block | Table]) -> Iterator[Block]:
    """The page's title stands above its headings, unless it only repeats the first at the top level."""
    headings = (each for each in elements if isinstance(each, Block) and each.kind == "heading")
    top = next((heading.text.lower() for heading in headings if heading.level <= TOP_LEVEL), None)
    if top is None or not (top in title.text.lower() or title.text.lower() in top):
        yield title


def _parse(file: DocumentFile) -> Document:
    """A declared encoding holds, unless the page has since been saved as Unicode."""
    if encoding_of(file.data, [file.data], "ascii") == "ascii":  # Its bytes do not show that it is Unicode.
        in_xml = _XML_ENCODING.match(file.data)
        page = parse(file.data, encoding=in_xml[1].decode() if in_xml else None, source_locations=True)
        if page.encoding_confidence == "certain" and not str(page.encoding).startswith("UTF"):
            return page
    return parse(_EMPTY_IN_XHTML.sub("", file.text()), source_locations=True)


def page_elements(page: Document, first_line: int = 1) -> list[Block | Table]:
    """The blocks of a page, or of a piece of one. Each has its white space folded, as in a browser."""
    reader = _Reader(page, first_line - 1)
    for body in page.select("body"):
        reader.visit(body)
    return reader.elements


class _Reader:
    """Walks a page, and gathers its text into blocks."""

    def __init__(self, page: Document, line_offset: int) -> None:
        self.elements: list[Block | Table] = []
        self.bold, self.raised = apply_styles(page)
        self.titles = set(page.select(_TITLE_CLASS))
        self.line_offset = line_offset
        self.kind: Kind = "paragraph"
        self.level = 0
        self.line = 1
        self.in_one_piece = False  # In a heading or a cell, a block's tag is only a space.
        self.in_bold = False
        self.in_jump = False  # In a link to a place on the same page.
        self._start_block()

    def _start_block(self) -> None:
        self.pieces: list[str] = []
        self.links: list[str] = []
        self.first_line = 0  # It is set by the first visible character.
        self.is_bold = self.is_jump = True
        self.follows_break = False

    def _end_block(self) -> None:
        if self.in_one_piece:
            self.pieces.append(" ")
        elif self.first_line:
            line = self.first_line + self.line_offset
            text = "".join(self.pieces).strip() if self.kind == "code" else plain("".join(self.pieces))
            block = Block(text, self.kind, self.level, line, is_bold=self.is_bold, is_jump=self.is_jump)
            block.links = self.links or ()
            self.elements.append(block)
            self._start_block()

    def _add_text(self, text: str) -> None:
        visible = text.lstrip()
        if visible:
            if self.follows_break and not visible[0].islower() and self.kind != "code":
                self._end_block()
            self.follows_break = False
            self.is_bold = self.is_bold and self.in_bold
            self.is_jump = self.is_jump and self.in_jump
            self.first_line = self.first_line or self.line + text.count("\n", 0, len(text) - len(visible))
        self.pieces.append(text)
        self.line += text.count("\n")

    def visit(self, element: Element) -> None:
        tag = element.tag
        self.line = element.source_line or self.line
        outer = self.kind, self.level, self.in_one_piece, self.in_bold, self.in_jump
        if tag in _BLOCKS:
            self._end_block()
            if not self.in_one_piece and self._read_as_table(element):
                return
            self._enter_block(element)
        elif element in self.raised:
            self._add_superscript(element)
            return
        elif tag == "a" and (target := element.attr("href")):
            if "#" in target and self._is_note_number(element):
                return
            self.links.append(target)
            self.in_jump = target.startswith("#") and len(target) > 1
        elif tag in _SPACED:
            self.pieces.append(" ")
            self.follows_break = tag == "br"
            if tag == "input" and element.matches(_FILLED_FIELD):
                self._add_text(f"{element.attr('value')} ")
        self.in_bold = self.in_bold or element in self.bold

        num_before = len(self.elements)
        for child in element.children:
            if isinstance(child, Text):
                self._add_text(child.text)
            elif isinstance(child, Element):
                self.visit(child)

        if tag in _BLOCKS:
            self.in_one_piece = outer[2]
            self._end_block()
        if tag == "aside":
            self._close_headings(num_before)
        self.kind, self.level, self.in_one_piece, self.in_bold, self.in_jump = outer

    def _close_headings(self, start: int) -> None:
        """The headings of a side bar hold for it alone, and the section around it goes on below."""
        blocks = [each for each in self.elements[start:] if isinstance(each, Block)]
        headings = [block for block in blocks if block.kind == "heading" or block.is_bold]
        for heading in headings:
            if heading.kind == "heading" and heading.level < BOLD_LEVEL:
                heading.level += BOLD_LEVEL
        if headings:
            self.elements.append(Block("", "heading", BOLD_LEVEL))

    def _is_note_number(self, link: Element) -> bool:
        """Whether a link is a number that touches the word before it. A style sheet elsewhere raises it."""
        before = "".join(self.pieces[-3:])[-1:]
        return (before.isalnum() or before in tuple(".,;%”")) and _NOTE_NUMBER.fullmatch(link.text) is not None

    def _enter_block(self, element: Element) -> None:
        tag = element.tag
        if self.in_one_piece:
            if tag in ("li", "tr") and self.first_line:
                while not self.pieces[-1].strip():
                    self.pieces.pop()
                last = self.pieces.pop().rstrip()
                self.pieces.append(f"{last}, " if last[-1].isalnum() else f"{last} ")
        elif tag in _HEADINGS or element in self.titles:
            self.kind, self.level, self.in_one_piece = "heading", _HEADINGS.get(tag, TITLE_LEVEL), True
        elif tag in ("li", "dt", "dd"):
            self.kind, self.level = "item", self.level + 1 + (tag == "dd")
        elif tag == "pre":
            self.kind = "code"

    def _add_superscript(self, element: Element) -> None:
        if not element.select_one("a[href]") and not element.closest("a[href*='#']"):
            self._add_text(superscript("".join(self.pieces[-3:]), element.text))

    def _read_as_table(self, element: Element) -> bool:
        """Tables of data are read so, and lists of short definitions. Other tables only lay out their content."""
        if element.tag == "table" and element.attr("role") != "presentation" and not _lays_out_page(element):
            rows = [self._row(row, _children(row, "td", "th")) for row in _table_rows(element)]
            caption = " ".join(self._cell(each, []).text for each in _children(element, "caption"))
            self.elements.append(Table(rows, caption))
            return True
        entries = _children(element, "dt", "dd") if element.tag == "dl" else []
        is_paired = entries and [entry.tag for entry in entries] == ["dt", "dd"] * (len(entries) // 2)
        if is_paired and not element.select_one("dd :is(p + *, dl, ul, ol, pre, table)"):
            self.elements.append(Table([self._row(entries[n], entries[n : n + 2]) for n in range(0, len(entries), 2)]))
            return True
        return False

    def _row(self, row: Element, cells: list[Element]) -> Row:
        links: list[str] = []
        line = (row.source_line or self.line) + self.line_offset
        return Row([self._cell(cell, links) for cell in cells], line, links=links or ())

    def _cell(self, element: Element, links: list[str]) -> Cell:
        self._start_block()
        self.in_one_piece = True
        self.visit(element)
        self.in_one_piece = False
        parent = element.parent.parent if element.parent else None
        is_header = (
            element.tag in ("th", "dt") or self.is_bold or (isinstance(parent, Element) and parent.tag == "thead")
        )
        text = "".join(self.pieces) if self.first_line or self.links else _icon_text(element)
        cell = Cell(text, _span(element, "rowspan"), _span(element, "colspan"), is_header)
        links += self.links
        self._start_block()
        return cell


def _children(element: Element, *tags: str) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element) and child.tag in tags]


def _icon_text(cell: Element) -> str:
    """What a tick box or a picture stands for, in a cell that has nothing else."""
    icon = cell.select_one("input[type=checkbox], img[alt]") if cell.children else None
    if icon is None:
        return ""
    if icon.tag == "img":
        return icon.attr("alt") or ""
    return "yes" if icon.checked else "no"


def _table_rows(table: Element) -> list[Element]:
    """A browser shows the head first and the foot last, wherever they stand."""
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in _children(table, tag)]
    return [row for group in groups for row in _children(group, "tr")]


def _lays_out_page(table: Element) -> bool:
    rows = _table_rows(table)
    if any(_children(row, "th") for row in rows[:2]) and any(_children(row, "td") for row in rows[:5]):
        return False
    cells = [_children(row, "td", "th") for row in rows]
    if max(map(len, cells), default=0) <= 1:
        return True
    names = [cell.text.strip() for cell in cells[0]]
    if len(rows) > 1 and len(names) == len(cells[1]) > 1 and all(0 < len(name) < _MAX_NAME_LENGTH for name in names):
        return False
    return any(row.select_one("table, h1, h2, h3, h4, pre, p + p + p + p") for row in rows)


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()[:5]
    if not value.isdecimal():
        return 1
    return int(value) or (99_999 if name == "rowspan" else 1)  # No rows means all that are left.

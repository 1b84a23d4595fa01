"""Markdown, through pyromark, which says where each piece stands. A block keeps its source, with the markup masked."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pyromark
from pyromark import Options
from turbohtml import parse

from ..model import MASK, Block, Cell, DocumentFile, Kind, Row, Table, masked_except, plain, superscript
from .front_matter import read_front_matter
from .html import page_elements
from .plain_text import LABEL

_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
_OPTIONS |= Options.ENABLE_TASKLISTS | Options.ENABLE_WIKILINKS
_INLINE = frozenset(["Emphasis", "Strong", "Strikethrough", "Link", "Image"])

# The comments of Obsidian, Jekyll and MDX, outside code.
_COMMENT = re.compile(
    r"""(?P<code>```(?s:.*?)(?:```|\Z) | `[^`\n]*`) | (?<![\w%])%%(?:.*?%%|(?=\s)(?s:.*?)%%)
    | \{%-?\ ?comment\ ?-?%\} (?s:(?!\{%-?\ ?comment).)*? endcomment\ ?-?%\} | \{/\* (?s:(?!\{/\*).)*? \*/\}""",
    re.VERBOSE,
)
# Obsidian's highlights, call-outs and block ids, a heading's id, admonitions, and MDX's and Jekyll's directives.
_EXTENSIONS = re.compile(
    r"""(?<![\w=])==(?P<shown>[^\s=](?:[^=\n]*[^\s=])?)== | \A\[![\w-]+\][+-]? | \s\^[a-zA-Z\d-]{4,}\Z | \{\#[\w-]+\}\Z
    | \A(?:!!!|\?\?\?\+?)\ \w+ | ^:::\w* | \{[\w:-]+\}(?=\0) | \Aimport\ .*\ from\ ['"](?s:.*)
    | \{%-?\ ?(?:include\ [^%]{1,500}|\w+\ ?-?)%\}""",
    re.VERBOSE | re.MULTILINE,
)
_TEMPLATED_TARGET = re.compile(r"\]\(\{[{%][^\n)]{1,300}\)")  # As Jekyll and Hugo write one.
_CONTENTS_ENTRY = re.compile(r"\[[^\]]*\]\(#[^)]+\)")
_RAW_TAGS = [case(tag) for tag in ("pre", "script", "style", "textarea") for case in (str.lower, str.upper)]
_RAW_ENDS = {"<!--": "-->", "<![CDATA[": "]]>", "<!": ">", "<?": "?>", **{f"<{tag}": f"</{tag}>" for tag in _RAW_TAGS}}
_ESCAPED_BRACKET = "\ue000"  # It hides from the parser a "<" that would open a block which never ends.
_FILLER = "\ue001"  # It stands for what the parser is not to see, since the parser replaces `MASK`.
_TAG = re.compile(r"\s*<(/?)([a-zA-Z][\w-]*)")

Event = tuple[str, str, Any, int, int]  # "Start", "End" or "", the name, its details, and the span of bytes.


def read(file: DocumentFile) -> Iterator[Block | Table]:
    text = file.text()
    elements, body_start = read_front_matter(text)
    yield from elements
    yield from _Reader(text[body_start:], 1 + text.count("\n", 0, body_start)).elements()


def _prepared(text: str) -> str:
    """The text at the same length, without comments, and without the openings that would swallow the rest of it."""
    text = _TEMPLATED_TARGET.sub(lambda match: match[0].replace(" ", "_"), text.replace(MASK, _FILLER))
    if any(mark in text for mark in ("%%", "endcomment", "{/*")):
        text = _COMMENT.sub(lambda match: match["code"] or re.sub(".", _FILLER, match[0]), text)
    for opening, closing in _RAW_ENDS.items():
        if opening in text:
            last = max(0, text.rfind(closing), text.rfind(closing.swapcase()))
            text = text[:last] + text[last:].replace(opening, _ESCAPED_BRACKET + opening[1:])
    return text


def _events(text: str) -> Iterator[Event]:
    """The parser's events, which are strings and nested dictionaries, in one form."""
    event: Any
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        edge = ""
        if type(event) is dict and ("Start" in event or "End" in event):
            ((edge, event),) = event.items()
        ((name, details),) = event.items() if type(event) is dict else ((event, None),)
        yield edge, name, details, span["start"], span["end"]


class _Inline:
    """The text of a paragraph, a heading or a cell as it is gathered, with `MASK` for all that is not shown."""

    def __init__(self, data: bytes, start: int) -> None:
        self.data = data
        self.start = self.end = start
        self.pieces: list[str] = []
        self.links: list[str] = []
        self.hard_breaks: list[int] = []  # How many pieces lie before each.
        self.open_tags: dict[str, int] = {}  # The same, for each open tag that hides or raises its text.
        self.task = ""
        self.is_bold = True
        self.in_bold = False
        self.opens_with_bold_line = False

    def add(self, event: Event) -> None:
        edge, name, details, start, end = event
        if edge:
            position = start if edge == "Start" else end
            self._show("", position, position)
            self._mark(edge, name, details)
        elif name in ("Text", "Code"):
            self._show(details, start, end)
            self.is_bold = self.is_bold and self.in_bold
        elif name in ("SoftBreak", "HardBreak") or (name == "InlineHtml" and details.lower().startswith("<br")):
            self._show("\n", start, end)
            ends_bold_line = self.is_bold and not self.in_bold and not self.hard_breaks
            ends_call_out_title = not self.hard_breaks and self.data.startswith(b"[!", self.start)
            self.opens_with_bold_line |= ends_bold_line
            if name != "SoftBreak" or ends_bold_line or ends_call_out_title:
                self.hard_breaks.append(len(self.pieces))
        else:
            self._show("", start, end)
            if name == "TaskListMarker":
                self.task = "Done" if details else "To do"
            elif name == "InlineHtml":
                self._add_tag(details)

    def _show(self, shown: str, start: int, end: int) -> None:
        if start > self.end:
            self.pieces.append(MASK * len(self.data[self.end : start].decode()))
        if end > self.end:
            written = self.data[max(start, self.end) : end].decode()
            self.pieces.append(shown if shown == written else shown.center(len(written), MASK)[: len(written)])
            self.end = end

    def _mark(self, edge: str, name: str, details: Any) -> None:
        if name == "Strong":
            self.in_bold = edge == "Start"
        elif name == "Link" and edge == "Start":
            self.links.append(details["dest_url"])
        elif name in ("Strikethrough", "Image") and edge == "Start":
            self.open_tags.setdefault(name, len(self.pieces))
        elif name in self.open_tags:
            self._replace_since(name, "")

    def _add_tag(self, html: str) -> None:
        tag = _TAG.match(html)
        if not tag:
            return
        is_closing, name = bool(tag[1]), tag[2].lower()
        if is_closing and name in self.open_tags:
            first = self.open_tags[name]
            before = plain("".join(self.pieces[max(0, first - 5) : first]))
            raised = plain("".join(self.pieces[first:]))
            self._replace_since(name, superscript(before, raised) if name == "sup" else "")
        elif not is_closing and (name == "sup" or _hides_text(html)):
            self.open_tags.setdefault(name, len(self.pieces))

    def _replace_since(self, name: str, shown: str) -> None:
        first = self.open_tags.pop(name)
        masks = [MASK * len(piece) for piece in self.pieces[first:]]
        self.pieces[first:] = [shown.ljust(sum(map(len, masks)), MASK), *[""] * (len(masks) - 1)]

    def masked(self) -> str:
        masked = "".join(self.pieces).replace(_FILLER, MASK).replace(_ESCAPED_BRACKET, "<")
        return _EXTENSIONS.sub(lambda match: masked_except(match, "shown"), masked)

    def entry_starts(self, masked: str) -> list[int]:
        """Where a line stands alone: after a hard break or a bold line, and among lines such as "Born: Porto"."""
        starts = {sum(map(len, self.pieces[:count])) for count in self.hard_breaks[:1000]}
        starts = {start for start in starts if not masked[start : start + 50].lstrip(" \n\0")[:1].islower()}
        if "\n" in masked and LABEL.match(masked):
            starts.update(each.end() for each in re.finditer("\n", masked) if LABEL.match(masked, each.end()))
        return sorted(starts)


def _hides_text(html: str) -> bool:
    """Whether text that follows this piece of HTML would not be shown."""
    return not any("shown" in each.text for each in page_elements(parse(f"{html}shown")) if isinstance(each, Block))


def _element_left_open(html: str) -> str | None:
    """The tag of a table, or of a hidden element, that this block of HTML opens and does not close."""
    if html.count("<table") > html.count("</table"):
        return "table"
    tag = _TAG.match(html)
    if tag and _hides_text(html) and (tag[2] == "table" or f"</{tag[2]}>" not in html):
        return tag[2]
    return None


class _Reader:
    """Turns the parser's events into blocks, and its offsets in bytes into those of characters and lines."""

    def __init__(self, text: str, first_line: int) -> None:
        prepared = _prepared(text)
        self.text = text
        self.data = prepared.encode()
        self.events = _events(prepared)
        self.byte = self.character = 0
        self.line = first_line
        self.never_closed: set[str] = set()

    def elements(self) -> Iterator[Block | Table]:
        inline = None
        heading_level = list_depth = skipped_end = 0
        for event in self.events:
            edge, name, details, start, end = event
            if start < skipped_end:
                continue
            if name in _INLINE or not (edge or name == "Rule"):
                inline = inline or _Inline(self.data, start)
                inline.add(event)
                continue
            if inline:
                kind: Kind = "heading" if heading_level else "item" if list_depth else "paragraph"
                yield from self._blocks(inline, kind, heading_level or list_depth)
                inline = None
            if name == "Heading":
                heading_level = int(details["level"][1]) if edge == "Start" else 0
            elif name == "Item":
                list_depth += 1 if edge == "Start" else -1
            elif name == "Table" and edge == "Start":
                yield Table(self._rows())
            elif name == "CodeBlock" and edge == "Start":
                yield from self._code()
            elif name == "HtmlBlock" and edge == "Start":
                html, skipped_end = self._html(start, end)
                self._source(start, start)
                self._skip_to("HtmlBlock")
                yield from page_elements(parse(html.replace(_ESCAPED_BRACKET, "&lt;")), self.line)

    def _source(self, start: int, end: int) -> str:
        """Move on to a span of bytes, and give the file's own text for it."""
        passed = self.data[self.byte : start]
        self.byte = start
        self.character += len(passed.decode())
        self.line += passed.count(b"\n")
        return self.text[self.character : self.character + len(self.data[start:end].decode())]

    def _blocks(self, inline: _Inline, kind: Kind, level: int) -> Iterator[Block]:
        source = self._source(inline.start, inline.end)
        masked = inline.masked()
        line = self.line
        starts = inline.entry_starts(masked) if kind != "heading" else []
        for start, end in pairwise([0, *starts, len(source)]):
            block = Block(source[start:end], kind, level, line, links=inline.links or ())
            block.is_bold = inline.is_bold or (inline.opens_with_bold_line and not start and bool(starts))
            block.is_jump = _CONTENTS_ENTRY.fullmatch(source) is not None
            block.masked = None if masked == source else masked[start:end]
            if inline.task and not start:
                block.reworded = f"{inline.task}: {block.plain_text}"
            yield block
            line += source.count("\n", start, end)

    def _skip_to(self, name: str) -> list[Event]:
        """The events up to the end of an element that holds no other like it."""
        events = []
        for event in self.events:
            if event[1] == name:
                break
            events.append(event)
        return events

    def _code(self) -> Iterator[Block]:
        events = self._skip_to("CodeBlock")
        if events:
            source = self._source(events[0][3], events[-1][4])
            yield Block(source, "code", line=self.line)

    def _rows(self) -> Iterator[Row]:
        is_form = False  # Markdown has no table without a header, so that of a form is left blank.
        for _, name, _, start, end in self.events:
            if name == "Table":
                return
            cells: list[Cell] = []
            links: list[str] = []
            inline = _Inline(self.data, start)
            for event in self._skip_to(name):
                if event[1] != "TableCell":
                    inline.add(event)
                elif event[0] == "Start":
                    inline = _Inline(self.data, event[3])
                else:
                    is_header = name == "TableHead" or inline.is_bold or (is_form and not cells)
                    cells.append(Cell(inline.masked(), is_header=is_header))
                    links += inline.links
            if name == "TableHead":
                is_form = [cell.text for cell in cells] == ["", ""]
            source = self._source(start, end).strip()
            yield Row(cells, self.line, text=source, links=links or ())

    def _html(self, start: int, end: int) -> tuple[str, int]:
        """A block of HTML and its end. A table or a hidden element goes on past blank lines, to its closing tag."""
        html = self.data[start:end].decode()
        name = _element_left_open(html)
        if not name or name in self.never_closed:
            return html, start
        closing = self.data.find(f"</{name}>".encode(), end)
        if closing < 0:
            self.never_closed.add(name)
            return html, start
        return pyromark.html(self.data[start:closing].decode(), options=_OPTIONS), closing

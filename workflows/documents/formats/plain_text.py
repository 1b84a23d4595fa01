"""Plain text, whose paragraphs, lists, headings and tables show only in its line breaks and spaces."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..model import BOLD_LEVEL, TITLE_LEVEL, TOP_LEVEL, Block, Cell, DocumentFile, Row, Table, ends_a_sentence
from ..passages import as_heading, reads_like_heading

# The widths at which editors and mail programs wrap text.
_NARROWEST_WRAP = 35
_WIDEST_WRAP = 160
# A wrapped line, with the first word of the next, is at least this share of its paragraph's longest line.
_FULL_LINE = 0.85

LABEL = re.compile(r"[\s\0]*[^\W\d_a-z][\w .'’/-]{0,30}\0*:\0*\s")  # As in "Approved by: Ana".
_BULLET = re.compile(r"(\s*)(?:[-*+•◦▪–]|\d{1,3}[.)])[^\S\n]+(?=\S)")
_UNDERLINE = re.compile(r"\s*([-=~_*#^+])\1{2,}\s*")
_TABLE_RULE = re.compile(r"(?=.*[-=─]{2})[-=+|:\s─-╿]+")
_HASH_HEADING = re.compile(r"(#{1,6}) +(?=\S)")
_COLUMN_BREAKS = [re.compile(r"[|│]"), re.compile(r"\t"), re.compile(r"\s{2,}")]


def read(file: DocumentFile) -> Iterator[Block | Table]:
    return text_elements(file.text())


def text_elements(text: str, has_title: bool = False) -> Iterator[Block | Table]:
    """The whole of a text, with the headings that are marked and those that only stand like one."""
    underlines: list[str] = []
    elements: list[Block | Table] = []
    for first_line, lines in paragraphs(text.split("\n")):
        headings = list(_marked_headings(lines, first_line, underlines))
        elements += headings
        num_used = next((number for number, line in enumerate(lines) if line), len(lines))
        elements += paragraph_elements(lines[num_used:], first_line + num_used)

    for number, element in enumerate(elements):
        below = elements[number + 1] if number + 1 < len(elements) else None
        if isinstance(element, Block) and below and _stands_like_heading(element, below):
            yield from as_heading(element, BOLD_LEVEL if number or has_title else TITLE_LEVEL)
        else:
            yield element


def paragraphs(lines: Sequence[str], first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines between blank ones, with the number of its first."""
    for has_text, run in groupby(lines, key=lambda line: bool(line.strip())):
        run_lines = list(run)
        if has_text:
            yield first_line, run_lines
        first_line += len(run_lines)


def paragraph_elements(lines: Sequence[str], first_line: int) -> Iterator[Block | Table]:
    """A table, or else paragraphs and the items of lists. Lines that were only wrapped stay together."""
    for num_above in (0, 1):  # A caption may stand right above a table.
        table = _table(lines[num_above:], first_line + num_above)
        if table:
            yield from _blocks(lines[:num_above], first_line)
            yield table
            return
    yield from _blocks(lines, first_line)


def _marked_headings(lines: list[str], first_line: int, underlines: list[str]) -> Iterator[Block]:
    """The heading that opens a paragraph, whose lines are blanked. Each new style of underline is one level deeper."""
    start = int(_UNDERLINE.fullmatch(lines[0]) is not None)
    underline = _UNDERLINE.fullmatch(lines[start + 1]) if start + 1 < len(lines) else None
    hashes = _HASH_HEADING.match(lines[0])
    if underline and not _table(lines, first_line):
        style = underline[1] * (start + 1)
        if style not in underlines:
            underlines.append(style)
        yield Block(lines[start].strip(), "heading", TOP_LEVEL + underlines.index(style), first_line + start)
        lines[: start + 2] = [""] * (start + 2)
    elif hashes and not any(line.startswith("#") for line in lines[1:2]):  # Two in a row are comments.
        yield Block(lines[0][hashes.end() :], "heading", len(hashes[1]), first_line)
        lines[0] = ""


def _table(lines: Sequence[str], first_line: int) -> Table | None:
    """Lines that bars, tabs or aligned gaps cut into the same number of cells."""
    if len(lines) < 2:
        return None
    for column_break in _COLUMN_BREAKS:
        if not column_break.search(lines[-1].strip()) and not column_break.search(lines[-2].strip()):
            continue
        numbered = [(n, line) for n, line in enumerate(lines, first_line) if not _TABLE_RULE.fullmatch(line)]
        cells = [column_break.split(line.strip(" ").strip("|│")) for _, line in numbered]
        if len(cells) < 2 or not _is_table(cells, [line for _, line in numbered], column_break):
            continue
        num_above_rule = next((n for n, line in enumerate(lines[1:-1], 1) if _TABLE_RULE.fullmatch(line)), 0)
        return Table(
            Row(
                [Cell(text, is_header=number - first_line < num_above_rule) for text in texts],
                number,
                text=line.strip(),
            )
            for (number, line), texts in zip(numbered, cells, strict=True)
        )
    return None


def _is_table(cells: Sequence[list[str]], lines: Sequence[str], column_break: re.Pattern[str]) -> bool:
    if len(cells[0]) < 2 or any(len(texts) != len(cells[0]) for texts in cells) or _BULLET.match(lines[-1]):
        return False
    if column_break is _COLUMN_BREAKS[0]:
        return True
    last_cell_starts = {line.rindex(texts[-1]) for line, texts in zip(lines, cells, strict=True)}
    is_aligned = len(last_cell_starts) == 1 or len({len(line.rstrip()) for line in lines}) == 1
    is_prose = any(ends_a_sentence(texts[0]) for texts in cells)  # Typists put two spaces after a stop.
    return bool(cells[-1][0]) and not is_prose and (is_aligned or column_break is _COLUMN_BREAKS[1])


def _blocks(lines: Sequence[str], first_line: int) -> Iterator[Block]:
    width = max(map(len, lines), default=0)
    start = 0
    for end in range(1, len(lines) + 1):
        if end < len(lines) and _is_wrapped(lines[start], lines[end - 1], lines[end], width):
            continue
        text = "\n".join(lines[start:end])
        bullet = _BULLET.match(text)
        if bullet:
            yield Block(text[bullet.end() :], "item", 1 + len(bullet[1]), first_line + start)
        elif LABEL.match(text) and end - start < len(lines):
            yield Block(text, "item", 1, first_line + start)
        elif not _UNDERLINE.fullmatch(text):
            yield Block(text, line=first_line + start)
        start = end


def _is_wrapped(opening: str, line: str, next_line: str, width: int) -> bool:
    if _BULLET.match(next_line) or _UNDERLINE.fullmatch(next_line) or _UNDERLINE.fullmatch(line):
        return False
    next_word = next_line.split(maxsplit=1)[0]
    is_full = len(line) + 1 + len(next_word) >= _FULL_LINE * width and _NARROWEST_WRAP <= width <= _WIDEST_WRAP
    if LABEL.match(next_line) and (not is_full or LABEL.match(opening) or ends_a_sentence(line)):
        return False
    bullet = _BULLET.match(opening)
    is_hanging = bullet is not None and next_line[: bullet.end()].isspace()
    return is_full or is_hanging or next_word[0].islower()


def _stands_like_heading(block: Block, below: Block | Table) -> bool:
    """A short line with no stop, above sentences, a list or a table."""
    if block.kind != "paragraph" or "\n" in block.text or not reads_like_heading(block.text.strip()):
        return False
    if LABEL.match(block.text) or (isinstance(below, Block) and below.kind == "heading"):
        return False
    if isinstance(below, Table) or below.kind == "item":
        return True
    return ends_a_sentence(below.text) or below.text.rstrip().endswith(":") or ". " in below.text

"""Plain text, whose paragraphs, lists, headings and tables show only in its line breaks and spaces."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from ..model import BOLD_LEVEL, TITLE_LEVEL, TOP_LEVEL, Block, Cell, DocumentFile, Row, Table, ends_a_sentence
from ..passages import as_heading, reads_like_heading

# The widths at which editors and mail programs wrap text.
_NARROWEST_WRAP = 35
_WIDEST_WRAP = 160
_WIDEST_TABLE = 500
# A wrapped line, with the first word of the next, is at least this share of its paragraph's longest line.
_FULL_LINE = 0.85

LABEL = re.compile(r"[\s\0]*[^\W\d_a-z][\w .'’/-]{0,30}\0*:\0*\s")  # As in "Approved by: Ana".
_BULLET = re.compile(r"(\s*)(?:[-*+•◦▪–]|\d{1,3}[.)])[^\S\n]+(?=\S)")
_UNDERLINE = re.compile(r"\s*([-=~_*#^+])\1{2,}\s*")
_TABLE_RULE = re.compile(r"(?=.*[-=─]{2})[-=+|:\s─-╿]+")
_HASH_HEADING = re.compile(r"(#{1,6}|={2,6}) +(?=\S)")
_COLUMN_BREAK = re.compile(r"[|│]|\S(?:\t|  )")
_EDGES = ("|", "+-", "+=", *"│┌├└")  # How the lines of a drawn table start.


def read(file: DocumentFile) -> Iterator[Block | Table]:
    return text_elements(file.text())


def text_elements(text: str, has_title: bool = False) -> Iterator[Block | Table]:
    """The whole of a text, with the headings that are marked and those that only stand like one."""
    lines = text.split("\n")
    underlines: list[str] = []
    elements: list[Block | Table] = []
    for first_line, paragraph in paragraphs(lines):
        elements += _with_marked_headings(paragraph, first_line, underlines)

    is_item = [isinstance(element, Block) and element.kind == "item" for element in elements]
    for number, (element, below) in enumerate(pairwise(elements)):
        if isinstance(element, Table):
            yield element
            continue
        follows_item = number > 0 and is_item[number - 1]
        is_lone_item = is_item[number] and not (follows_item or is_item[number + 1])
        if is_lone_item and "\n" not in element.text:
            line = lines[(element.line or 1) - 1].strip()
            if line[0].isdecimal():  # As "2. Terms", whose number is no bullet.
                element = Block(line, line=element.line)
        if _stands_like_heading(element, below):
            yield from as_heading(element, BOLD_LEVEL if number or has_title else TITLE_LEVEL)
        else:
            yield element
    yield from elements[-1:]


def paragraphs(lines: Sequence[str], first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines between blank ones, with the number of its first."""
    for has_text, run in groupby(lines, key=lambda line: bool(line.strip())):
        run_lines = list(run)
        if has_text:
            yield first_line, run_lines
        first_line += len(run_lines)


def paragraph_elements(lines: Sequence[str], first_line: int) -> Iterator[Block | Table]:
    """A table, or else paragraphs and the items of lists. Lines that were only wrapped stay together."""
    for _, run in groupby(enumerate(lines, first_line), key=lambda each: each[1].lstrip().startswith(_EDGES)):
        numbers, texts = zip(*run, strict=True)
        # A caption may stand right above a table.
        num_above = int(not (_COLUMN_BREAK.search(texts[0].strip()) or _TABLE_RULE.fullmatch(texts[0])))
        table = _table(texts[num_above:], numbers[0] + num_above)
        yield from _blocks(texts[:num_above] if table else texts, numbers[0])
        if table:
            yield table


def _with_marked_headings(lines: list[str], first_line: int, underlines: list[str]) -> Iterator[Block | Table]:
    """A run of lines, cut at its headings. Each new style of underline is one level deeper."""
    start = 0
    hashes = _HASH_HEADING.match(lines[0])
    if hashes and not any(line.startswith("#") for line in lines[1:2]):  # Two in a row are comments.
        yield Block(lines[0][hashes.end() :].removesuffix(f" {hashes[1]}"), "heading", len(hashes[1]), first_line)
        start = 1
    rules = {number: rule[1] for number, line in enumerate(lines) if (rule := _UNDERLINE.fullmatch(line))}
    if rules and _table(lines, first_line):  # They are the table's, and underline nothing.
        rules = {}
    for end, character in rules.items():
        number = end - 1
        has_overline = number - 1 in rules and number > start
        is_first = number - has_overline == 0
        text = lines[number].strip()
        if number < start or number in rules or not (is_first or (reads_like_heading(text) and text[0].isupper())):
            continue
        style = character * (1 + has_overline)
        if style not in underlines:
            underlines.append(style)
        yield from paragraph_elements(lines[start:number], first_line + start)
        yield Block(text, "heading", TOP_LEVEL + underlines.index(style), first_line + number)
        start = end + 1
    yield from paragraph_elements(lines[start:], first_line + start)


def _table(lines: Sequence[str], first_line: int) -> Table | None:
    """Lines that bars, tabs or aligned gaps cut into the same number of cells."""
    if len(lines) < 2 or _BULLET.match(lines[-1]) or not any(_COLUMN_BREAK.search(line) for line in lines[-2:]):
        return None
    numbered = {number: line for number, line in enumerate(lines, first_line) if not _TABLE_RULE.fullmatch(line)}
    rows = _cells(list(numbered.values()), may_be_aligned=len(lines) > 2) if len(numbered) > 1 else None
    if not rows:
        return None
    header_end = first_line + next((n for n, line in enumerate(lines[1:-1], 1) if _TABLE_RULE.fullmatch(line)), 0)
    return Table(
        Row([Cell(text, is_header=number < header_end) for text in texts], number, text=line.strip())
        for (number, line), texts in zip(numbered.items(), rows, strict=True)
    )


def _cells(lines: Sequence[str], may_be_aligned: bool) -> list[list[str]] | None:
    """Two lines alone have a gap in the same place too often by chance."""
    barred = [re.split("[|│]", line.strip().strip("|│")) for line in lines]
    if len(barred[0]) > 1 and all(len(texts) == len(barred[0]) for texts in barred):
        return barred
    rows = [line.split("\t") for line in lines]
    if len(rows[0]) == 1 or any(len(texts) != len(rows[0]) for texts in rows):
        if not may_be_aligned:
            return None
        rows = _aligned_cells([line.expandtabs() for line in lines])
    is_prose = any(ends_a_sentence(texts[0]) for texts in rows)  # Typists put two spaces after a stop.
    is_filled = [bool(texts[0].strip() and "".join(texts[1:]).strip()) for texts in rows]
    return rows if not is_prose and 2 * sum(is_filled) > len(rows) else None


def _aligned_cells(lines: Sequence[str]) -> list[list[str]]:
    """The lines, cut at the gaps that run through all of them. A cell on the left may not be blank."""
    width = max(map(len, lines))
    if width > _WIDEST_TABLE:
        return [[line] for line in lines]
    outline = "".join("x" if "".join(column).strip() else " " for column in zip_longest(*lines, fillvalue=" "))
    cuts = [gap.end() for gap in re.finditer("(?<=x)  +(?=x)", outline)]
    rows = [[line[start:end] for start, end in pairwise([0, *cuts, width])] for line in lines]
    return rows if all(texts[0].strip() for texts in rows[1:]) else [[line] for line in lines]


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
    text = block.text.strip()
    if _BULLET.match(text) and text.istitle():  # As "2. Basic Terms."
        text = text.removesuffix(".")
    if block.kind != "paragraph" or "\n" in text or not reads_like_heading(text):
        return False
    if LABEL.match(block.text) or (isinstance(below, Block) and below.kind == "heading"):
        return False
    if isinstance(below, Table) or below.kind == "item":
        return True
    is_prose = ends_a_sentence(below.text) or below.text.rstrip().endswith(":") or ". " in below.text
    return is_prose and not below.text.lstrip()[0].islower()

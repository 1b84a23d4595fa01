"""From a PDF's pages to one run of blocks, in which a paragraph goes on across columns and pages."""

import gc
import os
import pickle
import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from liteparse import ParsedPage
from pypdfium2 import PdfDocument

from edgewise.data_builders import DataError

from ...model import TOP_LEVEL, Block, Row, Table, ends_a_sentence
from ..office import some
from .alignment import aligned_tables
from .characters import DRAWING, PICTURE, TEXT, Characters
from .columns import columns_of
from .forms import with_fields
from .grids import FoundTable, ruled_tables, rules_of
from .hyphens import WORD, join_lines
from .layout import PageTable, Paragraph, body_of, lay_out
from .margins import running_words
from .parsing import parse_in_batches
from .words import Word, shown_words

_SCAN = "pages with no text to extract, which need OCR"
_GARBLED = "pages whose letters may be wrong, since their fonts do not name them"
_TURNED = "text that lies at an angle to the rest, on pages"
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_UNKNOWN = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STAMP_WORDS = 25  # A scan may bear a few words of text, such as a stamp.
_WRAPPED_LENGTH = 30


class _Column(NamedTuple):
    """`words` includes those of the tables."""

    words: list[Word]
    tables: list[FoundTable]


def serve() -> None:
    """The worker's loop. It answers each path on its input with the result of `read_path`, or with the error."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that a library prints may reach the answers.
    gc.set_threshold(100_000)  # A batch's words are many small objects with no cycles among them.
    while True:
        path = pickle.load(sys.stdin.buffer)
        try:
            output.write(pickle.dumps(read_path(path)))
        except Exception as error:
            output.write(pickle.dumps(error))
        output.flush()


def read_path(path: Path) -> tuple[list[Block | Table], list[str]]:
    """The blocks and tables, and what was left out."""
    parts: list[Paragraph | PageTable] = []
    unread: dict[str, list[int]] = defaultdict(list)
    for result, document in parse_in_batches(path):
        parts += _parts_of(result.pages, document, unread)
        unread["damaged pages"] += [error.page_num for error in result.page_errors]
    if not parts and unread[_SCAN]:
        raise DataError("it has no text that can be extracted; a scan needs OCR first")

    paragraphs = [part for part in parts if isinstance(part, Paragraph)]
    spellings = {word for part in paragraphs for word in WORD.findall(" ".join(part.lines).lower())}
    ranks = sorted({_rank(part) for part in paragraphs if part.kind == "heading"})
    elements = [
        Table(list(_rows(each, spellings))) if isinstance(each, PageTable) else _block(each, ranks, spellings)
        for each in _joined(parts)
    ]
    return elements, [f"{cause}: {some(pages)}" for cause, pages in unread.items() if pages]


def _parts_of(
    pages: list[ParsedPage], document: PdfDocument, unread: dict[str, list[int]]
) -> Iterator[Paragraph | PageTable]:
    """The pages' paragraphs and tables. `unread` gains the numbers of pages that are not read whole, by cause."""
    contents = [_columns(page, document, unread) for page in pages]
    words = [[word for column in columns for word in column.words] for columns in contents]
    tables = [table for columns in contents for column in columns for table in column.tables]
    # What has fewer rows may be a running head in two parts.
    in_tables = {word for table in tables if len(table.cells) > 2 for word in table.words}
    everything = list(chain.from_iterable(words))
    prose = [word for word in everything if word not in in_tables]
    body = body_of(prose if len(prose) > _STAMP_WORDS else everything)
    running = running_words(words, [page.height for page in pages], in_tables, body.size)
    for page, columns in zip(pages, contents, strict=True):
        for column in columns:
            tables = [table for table in column.tables if running.isdisjoint(table.words)]
            taken = {word for table in tables for word in table.words}
            rest = [word for word in column.words if word not in taken and word not in running]
            yield from lay_out(rest, tables, page.page_num, body)


def _columns(page: ParsedPage, document: PdfDocument, unread: dict[str, list[int]]) -> list[_Column]:
    rules = rules_of(page)
    characters = Characters(document, page.page_num)
    words = with_fields(shown_words(page, rules, characters), page)
    if _is_scan(page, words, characters):
        unread[_SCAN].append(page.page_num)
    elif _is_garbled(page.text):
        unread[_GARBLED].append(page.page_num)

    # A grid takes its place in the reading order as one wide word.
    grids = {_stand_in(table): table for table in ruled_tables(rules, words)}
    taken = {word for table in grids.values() for word in table.words}
    words = [word for word in words if word not in taken]
    if any(word.is_turned for word in words):
        unread[_TURNED].append(page.page_num)
    columns = []
    for column in columns_of([*grids, *(word for word in words if not word.is_turned)], rules):
        ruled = [grids[word] for word in column if word in grids]
        loose = [word for word in column if word not in grids]
        in_grids = [word for table in ruled for word in table.words]
        columns.append(_Column(loose + in_grids, [*ruled, *aligned_tables(loose, rules)]))
    return columns


def _stand_in(table: FoundTable) -> Word:
    left, right = min(word.left for word in table.words), max(word.right for word in table.words)
    return replace(table.words[0], left=left, right=right, top=table.top, bottom=table.top + table.words[0].height)


def _is_scan(page: ParsedPage, words: Sequence[Word], characters: Characters) -> bool:
    """Whether the page shows its text as a picture, as outlines, or in a font that yields none."""
    if len(words) >= _STAMP_WORDS:
        return False
    if not words and not page.text_items:
        return characters.share_covered(TEXT, PICTURE) > 0 or characters.count(DRAWING) > _STAMP_WORDS
    return characters.share_covered(PICTURE) > 0.5


def _is_garbled(text: str) -> bool:
    """A font that numbers its letters in its own way yields unknown characters, or letters with hardly a vowel."""
    letters = text.encode("ascii", "ignore").lower().translate(None, _NOT_LETTERS)
    lacks_vowels = len(letters) > 300 and len(letters.translate(None, b"aeiouy")) > 0.85 * len(letters)
    return lacks_vowels or len(_UNKNOWN.findall(text)) > len(letters) / 3 + 10


def _joined(parts: Sequence[Paragraph | PageTable]) -> list[list[Paragraph] | PageTable]:
    """With the pieces of each paragraph together. Footnotes, and a table at a page's turn, may lie between them."""
    joined: list[list[Paragraph] | PageTable] = []
    open_pieces: list[list[Paragraph]] = []  # The last paragraph, and the last that is no aside.
    for part in parts:
        if isinstance(part, PageTable):
            joined.append(part)
            open_pieces = [pieces for pieces in open_pieces if len(pieces[-1].lines) > 1 or pieces[-1].is_full]
            continue
        for pieces in open_pieces:
            if _goes_on(pieces[-1], part, is_adjacent=pieces is joined[-1]):
                pieces.append(part)
                break
        else:
            pieces = [part]
            joined.append(pieces)
            open_pieces = [pieces, *open_pieces[-1:]] if part.is_aside else [pieces]
    return joined


def _goes_on(above: Paragraph, below: Paragraph, is_adjacent: bool) -> bool:
    if above.kind == below.kind == "heading":  # A title in several lines.
        is_numbered = any(each.lines[0][0].isdigit() for each in (above, below))
        return below.page == 1 and above.size == below.size and not is_numbered
    if above.kind not in ("paragraph", "item") or below.kind != "paragraph" or below.page > above.page + 1:
        return False

    end, start = above.lines[-1], below.lines[0]
    has_other_type = above.is_aside != below.is_aside or abs(above.size - below.size) > 0.5
    if has_other_type or ends_a_sentence(end) or end.endswith(":"):
        return False
    if start[:1].islower():
        return True
    if above.is_bold != below.is_bold:
        return False
    has_turned = below.page > above.page or below.top < above.bottom
    if has_turned:
        return len(end) >= _WRAPPED_LENGTH or (len(above.lines) > 1 and end.rpartition(" ")[2].islower())
    is_close = is_adjacent and below.top - above.bottom < 2.5 * above.size
    return is_close and above.is_full and ": " not in start[:30]


def _rank(heading: Paragraph) -> tuple[int, int]:
    """Larger type comes first, and then "2.1" before "2.1.1"."""
    return -round(heading.size), len(re.findall(r"\.\d", heading.lines[0].partition(" ")[0]))


def _block(pieces: list[Paragraph], ranks: list[tuple[int, int]], spellings: Container[str]) -> Block:
    first = pieces[0]
    block = Block("", first.kind, int(first.kind == "item"), place={"page": first.page}, is_bold=first.is_bold)
    if first.kind == "heading":
        block.level = TOP_LEVEL + ranks.index(_rank(first))
    page = first.page
    for piece in pieces:
        text = _text(piece.lines, spellings)
        block.text = join_lines(block.text, text, spellings)
        if piece.page != page:
            page = piece.page
            block.later_places = [*block.later_places, (len(block.text) - len(text), {"page": page})]
    return block


def _rows(table: PageTable, spellings: Container[str]) -> Iterator[Row]:
    for cells in table.cells:
        joined = [cell._replace(text=_text(cell.text.split("\n"), spellings)) for cell in cells]
        yield Row(joined, place={"page": table.page})


def _text(lines: Sequence[str], spellings: Container[str]) -> str:
    return reduce(lambda text, line: join_lines(text, line, spellings), lines)

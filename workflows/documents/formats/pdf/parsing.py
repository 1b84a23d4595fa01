"""Running liteparse, with no OCR and no model."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from liteparse import LiteParse, ParsedPage, ParseError, ParseResult
from pypdfium2 import PdfDocument

from edgewise.data_builders import DataError

MAX_PAGES = 10_000
BATCH_PAGES = 250  # Only one batch's words are held in memory.


def parse_in_batches(path: Path) -> Iterator[tuple[ParseResult, PdfDocument]]:
    """Runs of upright pages, each with the document, for what only its single characters tell. `path` is rewritten."""
    result = _parse(path, first_page=1)
    if result.total_pages > MAX_PAGES:
        raise DataError(f"it has over {MAX_PAGES:,} pages")
    with closing(PdfDocument(path.read_bytes())) as document:
        for first_page in range(1, result.total_pages + 1, BATCH_PAGES):
            if first_page > 1:
                result = _parse(path, first_page)
            if _turn_upright(result.pages, document):
                document.save(path)
                result = _parse(path, first_page)
            yield result, document


def _parse(path: Path, first_page: int) -> ParseResult:
    parser = LiteParse(
        target_pages=f"{first_page}-{first_page + BATCH_PAGES - 1}",
        ocr_enabled=False,
        ocr_backend="tesseract",  # With the other, it would look for a model of tables even without OCR.
        quiet=True,
        continue_on_page_error=True,
        emit_word_boxes=True,
        extract_blocks=True,  # Only then does a raised mark get a box of its own.
        extract_annotations=True,
        extract_form_fields=True,
        extract_text_metadata=True,
        extract_vector_graphics=True,
        extract_links=False,
    )
    try:
        return parser.parse(path)
    except ParseError as error:
        if "password" in str(error).lower():
            raise DataError("it is encrypted; save a copy without the password") from None
        raise DataError("it is damaged, or is no PDF") from None


def _turn_upright(pages: list[ParsedPage], document: PdfDocument) -> bool:
    """Turn each page on which most of the text lies sideways or upside down, and say whether there was one."""
    has_turned = False
    for page in pages:
        lengths: Counter[int] = Counter()
        for item in page.text_items:
            lengths[round(item.rotation) % 360] += len(item.text)
        angle = max(lengths, key=lengths.__getitem__, default=0)
        if angle in (90, 180, 270):
            source = document[page.page_num - 1]
            source.set_rotation((source.get_rotation() - angle) % 360)
            has_turned = True
    return has_turned

"""What Word, Excel and PowerPoint files share: a ZIP archive of XML parts, and text in runs of one style."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import fromstring
from zipfile import BadZipFile, ZipFile

from edgewise.data_builders import DataError

from ..model import superscript

Loaded = TypeVar("Loaded")

MAX_UNPACKED_BYTES = 250_000_000
TOO_LARGE = f"it unpacks to over {MAX_UNPACKED_BYTES // 1_000_000} MB"
NUMBER = re.compile(r"\W*\d[^a-zA-Z]*[a-zA-Z]{0,3}")  # A cell that holds one, with any sign or unit.
ON = ("1", "true")  # How an attribute says yes.
_PLACES_TO_NAME = 10
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # How both encrypted files and those of Office 97 to 2003 start.


class Run(NamedTuple):
    text: str
    is_raised: bool = False
    is_bold: bool = False


def opened(data: bytes, load: Callable[[io.BytesIO], Loaded]) -> Loaded:
    """What a library's `load` makes of the file, once that is known to be whole and safe to unpack."""
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise DataError("it is encrypted; save a copy without the password")
        raise DataError("it has the format of Office 97 to 2003; save it in today's")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise DataError(TOO_LARGE)
            if damaged := archive.testzip():  # It also finds a part that is larger than it claims.
                raise DataError(f"its part {damaged} is damaged")
            if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
                raise DataError('it has the format "Strict Open XML"; save it in the ordinary one')
    except (BadZipFile, KeyError):
        raise DataError("it is damaged, or is no Office file") from None
    try:
        return load(io.BytesIO(data))
    except SyntaxError as error:  # The XML parsers' own. lxml stops at 256 levels.
        raise DataError("it is nested too deeply" if "depth" in str(error) else "its XML is damaged") from None


def text_of(runs: Iterable[Run]) -> str:
    """With raised text as it reads: a power, or nothing if it marks a note."""
    text = ""
    for is_raised, group in groupby(runs, attrgetter("is_raised")):
        part = "".join(run.text for run in group)
        text += superscript(text, part) + " " * part.endswith(" ") if is_raised else part
    return text.strip()


def is_bold(runs: Iterable[Run]) -> bool:
    return {run.is_bold for run in runs if run.text.strip()} == {True}


def diagram_texts(data: bytes) -> list[str]:
    """The texts in the data part of a SmartArt diagram."""
    paragraphs = fromstring(data).iterfind(".//{*}pt/{*}t/{*}p")
    return list(filter(None, ("".join(paragraph.itertext()).strip() for paragraph in paragraphs)))


def some(places: Sequence[object]) -> str:
    """The first few of many pages, slides or cells."""
    return ", ".join(map(str, places[:_PLACES_TO_NAME])) + ", ..." * (len(places) > _PLACES_TO_NAME)

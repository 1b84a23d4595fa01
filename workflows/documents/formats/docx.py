"""Word, through python-docx, as it reads with all changes accepted and without what is hidden or struck out."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part, XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from docx.package import Package
from lxml.etree import XPath, _Element

from ..model import TITLE_LEVEL, TOP_LEVEL, Block, Cell, DocumentFile, Place, Row, Table
from .office import NUMBER, Run, diagram_texts, is_bold, opened, text_of

Properties = dict[str, str]  # Of a paragraph or a run, by tag without its namespace.

_NAMES = {
    **nsmap,
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "o": "urn:schemas-microsoft-com:office:office",
}
_NOT_SHOWN = XPath(
    """.//w:del[not(parent::w:rPr)] | .//w:moveFrom | .//w:tr[w:trPr/w:del] | .//w:tc[w:tcPr/w:cellDel]
    | .//mc:Fallback | .//w:rt | .//w:sdt[w:sdtPr/w:showingPlcHdr]//w:r""",
    namespaces=_NAMES,
)
_UNREAD = {
    "charts": XPath(".//c:chart", namespaces=_NAMES),
    "embedded files": XPath(".//o:OLEObject | .//w:altChunk", namespaces=_NAMES),
}
_P, _R, _TBL, _TR, _TC, _VAL = map(qn, ["w:p", "w:r", "w:tbl", "w:tr", "w:tc", "w:val"])
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {"F06D": "µ", "F0A3": "≤", "F0B3": "≥", "F0B1": "±", "F0B0": "°", "F0B4": "×", "F02D": "−", "F0FC": "✓"}
_CODE_STYLE = re.compile(r"source code|code( block)?|html preformatted|preformatted text")
_BODY_TEXT_LEVEL = 9
_OFF = ("0", "false", "off")


class _Document(NamedTuple):
    """`notes` has the footnotes and endnotes by kind and id, and `cited` those that wait to be read."""

    part: Part
    styles: dict[str, Properties]
    notes: dict[tuple[str, str], _Element]
    cited: list[_Element]
    counts: Counter[str]


def read(file: DocumentFile) -> Iterator[Block | Table]:
    part = opened(file.data, Package.open).main_document_part
    body = _shown(part)
    related = {relation.reltype: relation.target_part for relation in part.rels.values() if not relation.is_external}
    styles = _styles(_shown(related[RELATIONSHIP_TYPE.STYLES])) if RELATIONSHIP_TYPE.STYLES in related else {}
    note_parts = [
        related[kind] for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES) if kind in related
    ]
    notes = {
        (f"{_name(note)}Reference", note.get(qn("w:id"), "")): note for each in note_parts for note in _shown(each)
    }
    document = _Document(part, styles, notes, [], Counter())
    file.omissions += [f"its {what}: {count}" for what, find in _UNREAD.items() if (count := len(find(body)))]

    for element in _elements(body, document):
        if isinstance(element, Block) and element.kind == "heading":
            yield from _cited_notes(document)
        yield element
    yield from _cited_notes(document)


def _shown(part: Part) -> _Element:
    root = part.element if isinstance(part, XmlPart) else parse_xml(part.blob)
    for element in _NOT_SHOWN(root):
        element.getparent().remove(element)
    return root


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _properties(element: _Element, tag: str) -> Properties:
    found = element.find(qn(tag))
    if found is None:
        return {}
    properties = {_name(child): child.get(_VAL, "1") for child in found}
    return properties | _properties(found, "w:numPr")


def _styles(root: _Element) -> dict[str, Properties]:
    """Each style's properties, with those that it inherits."""
    own = {}
    for style in root.iterchildren(qn("w:style")):
        properties = {_name(child): child.get(_VAL, "") for child in style}
        if heading := re.fullmatch(r"heading ([1-9])", properties.get("name", "").lower()):
            properties["outlineLvl"] = str(int(heading[1]) - 1)
        own[style.get(qn("w:styleId"), "")] = properties | _properties(style, "w:pPr") | _properties(style, "w:rPr")
    styles = {}
    for name, properties in own.items():
        lineage = [name]
        while (base := own[lineage[-1]].get("basedOn")) in own and base not in lineage:
            lineage.append(base)
            properties = own[base] | properties
        styles[name] = properties
    return styles


def _children(element: _Element, *tags: str) -> Iterator[_Element]:
    """The outermost elements with these tags, through whatever wraps them: links, fields, controls and insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        else:
            yield from _children(child, *tags)


def _elements(container: _Element, document: _Document) -> Iterator[Block | Table]:
    carried: list[Run] = []
    for element in _children(container, _P, _TBL):
        if element.tag == _TBL:
            yield from _table(element, document)
            continue
        properties = _properties(element, "w:pPr")
        style = document.styles.get(properties.get("pStyle", ""), {})
        runs = carried + list(_runs(element, style, document))
        # A paragraph whose mark is deleted goes on in the next.
        carried = runs if element.find("w:pPr/w:rPr/w:del", nsmap) is not None and element.getnext() is not None else []
        if not carried and text_of(runs) and not style.get("name", "").lower().startswith("toc"):
            yield _block(runs, style | properties, _place("paragraph", document))
        for box in _children(element, qn("w:txbxContent")):
            yield from _elements(box, document)
        for diagram in element.iter(qn("dgm:relIds")):
            for text in diagram_texts(document.part.related_parts[diagram.get(qn("r:dm"))].blob):
                yield Block(text, "item", 1, place={"paragraph": max(1, document.counts["paragraph"])})
    if text_of(carried):
        yield Block(text_of(carried), place=_place("paragraph", document))


def _place(what: str, document: _Document) -> Place:
    document.counts[what] += 1
    return {what: document.counts[what]}


def _runs(paragraph: _Element, style: Properties, document: _Document) -> Iterator[Run]:
    for run in _children(paragraph, _R, qn("m:r")):
        own = _properties(run, "w:rPr")
        properties = style | document.styles.get(own.get("rStyle", ""), {}) | own
        if any(properties.get(name, "0") not in _OFF for name in ("vanish", "strike", "dstrike")):
            continue
        for child in run:
            if (key := (_name(child), child.get(qn("w:id"), ""))) in document.notes:
                document.cited.append(document.notes.pop(key))
        text = "".join(map(_characters, run))
        is_raised = properties.get("vertAlign") == "superscript"
        yield Run(text if run.tag == _R else f" {text} ", is_raised, properties.get("b", "0") not in _OFF)


def _characters(element: _Element) -> str:
    name = _name(element)
    if name == "t":
        return element.text or ""
    if name == "sym":
        return _SYMBOLS.get(element.get(qn("w:char"), "").upper(), " ")
    if name == "ruby":
        return "".join(text.text or "" for text in element.iter(qn("w:t")))
    if name == "fldChar" and len(element):
        box, choice = _properties(element[0], "w:checkBox"), _properties(element[0], "w:ddList")
        if box:
            return "☐" if box.get("checked", box.get("default", "0")) in _OFF else "☒"
        if "listEntry" in choice:
            entries: list[str] = [entry.get(_VAL, "") for entry in element.iter(qn("w:listEntry"))]
            return entries[int(choice.get("result", choice.get("default", 0)))]
    return _CHARACTERS.get(name, "")


def _block(runs: list[Run], properties: Properties, place: Place) -> Block:
    text = text_of(runs)
    name = properties.get("name", "").lower()
    level = int(properties.get("outlineLvl", _BODY_TEXT_LEVEL))
    if name == "title" or level < _BODY_TEXT_LEVEL:
        return Block(text, "heading", TITLE_LEVEL if name == "title" else TOP_LEVEL + level, place=place)
    if properties.get("numId", "0") != "0":
        depth_in_name = re.search(r"list \w+ (\d)", name)
        depth = int(depth_in_name[1]) if depth_in_name else 1 + int(properties.get("ilvl", 0))
        return Block(text, "item", depth, place=place)
    return Block(text, "code" if _CODE_STYLE.fullmatch(name) else "paragraph", place=place, is_bold=is_bold(runs))


def _cited_notes(document: _Document) -> Iterator[Block]:
    """A section's notes come at its end, under its heading."""
    while document.cited:
        note = document.cited.pop(0)
        if text := _cell(note, document).text:
            yield Block(text, place=_place(_name(note), document))


def _table(table: _Element, document: _Document) -> Iterator[Block | Table]:
    rows = {row: list(_children(row, _TC)) for row in _children(table, _TR)}
    cells = [cell for row in rows.values() for cell in row]
    holds_passages = any(len(list(cell.iter(_P))) > 2 for cell in cells)
    if len(cells) == 1 or (holds_passages and len(rows) in (1, len(cells))):  # It only frames or places text.
        for cell in cells:
            yield from _elements(cell, document)
        return

    place = _place("table", document)
    grid: list[list[Cell]] = []
    origins: dict[int, tuple[int, int]] = {}  # By column: where in the grid the cell above stands.
    for row, row_cells in rows.items():
        properties = _properties(row, "w:trPr")
        column = int(properties.get("gridBefore", 0))
        above, origins = origins, {}
        grid.append([Cell("", colspan=column)] if column else [])
        for cell in row_cells:
            merges = _properties(cell, "w:tcPr")
            colspan = int(merges.get("gridSpan", 1))
            if merges.get("vMerge", "restart") != "restart" and column in above:
                number, index = origins[column] = above[column]
                grid[number][index] = grid[number][index]._replace(rowspan=len(grid) - number)
            else:
                origins[column] = (len(grid) - 1, len(grid[-1]))
                content = _cell(cell, document)
                is_header = content.is_header or properties.get("tblHeader", "0") not in _OFF
                grid[-1].append(Cell(content.text, 1, colspan, is_header))
            column += colspan
    numbered = enumerate(grid, start=1)
    yield Table([Row(part, place={**place, "row": number}) for number, row in numbered for part in _unstacked(row)])


def _unstacked(row: list[Cell]) -> list[list[Cell]]:
    """One row may be made to look like several, with a stack of names beside stacks of numbers that end level."""
    stacks = [cell.text.split("\n") for cell in row]
    height = max(map(len, stacks), default=0)
    has_numbers = any(sum(map(bool, map(NUMBER.fullmatch, stack))) > 0.7 * height for stack in stacks[1:])
    if (
        not has_numbers
        or any(len(stack) < max(3, height - 1) for stack in stacks)
        or any(cell.rowspan > 1 for cell in row)
    ):
        return [row]
    padded = [[""] * (height - len(stack)) + stack for stack in stacks]
    return [
        [cell._replace(text=text) for cell, text in zip(row, line, strict=True)] for line in zip(*padded, strict=True)
    ]


def _cell(container: _Element, document: _Document) -> Cell:
    """All the text within, that of inner tables too."""
    runs = []
    for paragraph in container.iter(_P):
        style = document.styles.get(_properties(paragraph, "w:pPr").get("pStyle", ""), {})
        runs += [*_runs(paragraph, style, document), Run("\n")]
    return Cell(text_of(runs), is_header=is_bold(runs))

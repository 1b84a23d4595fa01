"""PowerPoint, through python-pptx: each slide's title, its shapes from the top down, and its speaker's notes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lxml.etree import _Element
from pptx import Presentation
from pptx.chart.chart import Chart
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide
from pptx.table import _Cell
from xlfmt import format_value

from ..model import TITLE_LEVEL, TOP_LEVEL, Block, Cell, DocumentFile, Place, Row, Table
from .office import ON, Run, diagram_texts, is_bold, opened, some, text_of

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_RUNNING = (PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.SLIDE_NUMBER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_BULLETS = (qn("a:buChar"), qn("a:buAutoNum"))
_NO_BULLET = qn("a:buNone")
_LINE_HEIGHT = 250_000  # In EMU. Shapes whose tops are this near stand side by side.


def read(file: DocumentFile) -> Iterator[Block | Table]:
    unread: dict[str, list[int]] = defaultdict(list)
    for number, slide in enumerate(opened(file.data, Presentation).slides, start=1):
        if slide.element.get("show", "1") not in ON:
            unread["hidden slides"].append(number)
            continue
        causes: set[str] = set()
        elements = list(_slide_elements(slide, {"slide": number}, causes))
        if len(elements) == 1 and slide.element.xpath(".//p:pic"):
            causes.add("slides with only pictures")
        for cause in sorted(causes):
            unread[cause].append(number)
        yield from elements
    file.omissions += [f"{cause}: {some(numbers)}" for cause, numbers in unread.items()]


def _slide_elements(slide: Slide, place: Place, unread: set[str]) -> Iterator[Block | Table]:
    for wrapped in slide.element.findall(".//{*}AlternateContent/{*}Choice/{*}sp"):
        wrapped.getparent().getparent().addprevious(wrapped)  # python-pptx would pass over a shape that has a formula.
    shapes = list(_shown(slide.shapes))
    title = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    heading = " ".join(map(text_of, _paragraphs(title.element).values())).strip() if title else ""
    is_cover = heading and place["slide"] == 1 and title and _role(title) == PP_PLACEHOLDER.CENTER_TITLE
    # A slide without a title still ends the one before it.
    yield Block(heading or f"Slide {place['slide']}", "heading", TITLE_LEVEL if is_cover else TOP_LEVEL, place=place)
    for shape in shapes:
        if isinstance(shape, GraphicFrame):
            yield from _frame_elements(shape, place, unread)
        elif isinstance(shape, Shape) and shape is not title and _role(shape) not in _RUNNING:
            yield from _blocks(shape.element, place, has_bullets=_role(shape) in _BULLETED)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder):
        yield from _blocks(notes.element, {**place, "part": "notes"}, has_bullets=False)


def _shown(shapes: Iterable[BaseShape]) -> Iterator[BaseShape]:
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // _LINE_HEIGHT, shape.left or 0)):
        if shape.element[0][0].get("hidden") not in ON:
            yield from _shown(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _role(shape: BaseShape) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _paragraphs(element: _Element) -> dict[_Element, list[Run]]:
    return {paragraph: list(_runs(paragraph)) for paragraph in element.iter(qn("a:p"))}


def _runs(paragraph: _Element) -> Iterator[Run]:
    for run in paragraph.iterchildren(qn("a:r"), qn("a:fld"), qn("a:br")):
        style = dict(found.attrib) if (found := run.find(qn("a:rPr"))) is not None else {}
        if style.get("strike", "noStrike") == "noStrike":
            is_raised = float(style.get("baseline", "0").rstrip("%")) > 0
            yield Run(run.findtext(qn("a:t"), "\n"), is_raised, style.get("b") in ON)


def _blocks(element: _Element, place: Place, has_bullets: bool) -> Iterator[Block]:
    for paragraph, runs in _paragraphs(element).items():
        if not (text := text_of(runs)):
            continue
        settings = paragraph.find("{*}pPr")
        tags = set() if settings is None else {setting.tag for setting in settings}
        if not tags.isdisjoint(_BULLETS) or (has_bullets and _NO_BULLET not in tags):
            yield Block(text, "item", 1 + (0 if settings is None else int(settings.get("lvl", 0))), place=place)
        else:
            yield Block(text, place=place)


def _frame_elements(frame: GraphicFrame, place: Place, unread: set[str]) -> Iterator[Block | Table]:
    if frame.has_table:
        rows = []
        for number, row in enumerate(frame.table.rows):
            is_header = number == 0 and frame.table.first_row
            rows.append(Row([_cell(cell, is_header) for cell in row.cells if not cell.is_spanned], place=place))
        yield Table(rows)
    elif frame.has_chart and frame.chart.element.xpath(".//c:ser/c:cat"):
        yield _chart_table(frame.chart, place)
    elif ids := frame.element.xpath(".//*[local-name() = 'relIds']/@r:dm"):
        yield from (Block(text, "item", 1, place=place) for text in diagram_texts(frame.part.related_part(ids[0]).blob))
    else:
        unread.add("embedded files, and charts without categories, on slides")


def _cell(cell: _Cell, is_header: bool) -> Cell:
    runs = [run for runs in _paragraphs(cell._tc).values() for run in [*runs, Run("\n")]]
    return Cell(text_of(runs), cell.span_height, cell.span_width, is_header or is_bold(runs))


def _chart_table(chart: Chart, place: Place) -> Table:
    """A row for each category and a column for each series, with the values that the file stores."""
    columns = []
    for series in chart.element.xpath(".//c:ser[c:cat]"):
        columns.append(("".join(series.xpath("c:tx//c:v/text()")), _points(series, "cat"), _points(series, "val")))
    rows = [[Cell(""), *(Cell(name, is_header=True) for name, _, _ in columns)]]
    for index, category in columns[0][1].items():
        rows.append([Cell(category), *(Cell(values.get(index, "")) for _, _, values in columns)])
    caption = "".join(chart.element.xpath("c:chart/c:title//a:t/text()"))
    return Table([Row(cells, place=place) for cells in rows], caption)


def _points(series: _Element, axis: str) -> dict[str, str]:
    """By index. Dates are stored as numbers."""
    number_format = "".join(series.xpath(f"c:{axis}//c:formatCode/text()")[:1])
    points: dict[str, str] = {}
    for point in series.xpath(f"c:{axis}//c:pt[c:v/text()]"):
        text = point.findtext(qn("c:v"))
        is_number = number_format and not text.startswith("#")
        points.setdefault(point.get("idx"), format_value(float(text), number_format) if is_number else text)
    return points

import datetime
import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from sample_tables import CREW, CREW_ROWS, MERGED, MERGED_ROWS, texts, worded

from edgewise.workflows.documents.formats import office, xlsx
from edgewise.workflows.documents.reading import read_document
from edgewise.workflows.documents.tables import reword

MERGES = [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]
BOX = (0, 3_000_000, 5_000_000, 1_000_000)


@pytest.fixture
def read(tmp_path):
    def read(ending, source):
        path = tmp_path / f"a.{ending}"
        path.write_bytes(source if isinstance(source, bytes) else saved(source))
        return read_document(path, path.name)

    return read


def saved(source):
    source.save(stream := io.BytesIO())
    return stream.getvalue()


def replaced(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new))
    return stream.getvalue()


def blocks(document):
    return [block for passage in document.passages for block in passage.blocks]


def quotes(document):
    return [block.text for block in blocks(document)]


def word_file(body=""):
    document = docx.Document()
    for element in parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"):
        document.element.body[-1].addprevious(element)
    return document


def run(words, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def cell(*lines):
    return "<w:tc>" + "".join(f"<w:p>{run(line)}</w:p>" for line in lines) + "</w:tc>"


def fill(table, rows, merges=()):
    for first, last in merges:
        table.cell(*first).merge(table.cell(*last))
    for number, row in enumerate(rows):
        for column, words in enumerate(row):
            if words:
                table.cell(number, column).text = words


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book, book.active


def slide_file(title):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    return deck, slide


def test_merged_cells_reach_all_that_they_cover(read):
    word = docx.Document()
    fill(word.add_table(4, 3), MERGED, MERGES)
    deck, slide = slide_file("Traffic")
    fill(slide.shapes.add_table(4, 3, *BOX).table, MERGED, MERGES)
    book, sheet = workbook(MERGED)
    for cells_range in ("A1:A2", "B1:C1", "A3:A4"):
        sheet.merge_cells(cells_range)

    places = {"docx": {"table": 1, "row": 4}, "pptx": {"slide": 1}, "xlsx": {"sheet": "Sheet", "cell": "B4"}}
    for ending, source in {"docx": word, "pptx": deck, "xlsx": book}.items():
        document = read(ending, source)
        assert (texts(document), blocks(document)[-1].place) == (MERGED_ROWS, places[ending])


def test_word_is_read_with_its_changes_accepted_and_without_what_is_hidden(read):
    parts = [
        run("The keeper is "),
        "<w:del><w:r><w:delText>Bo Falk</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('Ida Roe')}</w:moveFrom>",
        run("Piet Lomm", "<w:strike/>") + run("a spy", "<w:vanish/>") + run("a ghost", '<w:rStyle w:val="Unseen"/>'),
        f"<w:ins>{run('Una Brae', '<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>')}</w:ins>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>",
    ]
    rest = run(", at 320") + run("4", '<w:vertAlign w:val="superscript"/>') + run(" a month.", '<w:strike w:val="0"/>')
    word = word_file(f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{''.join(parts)}</w:p><w:p>{rest}</w:p>")
    word.styles.add_style("Secret", 2).font.hidden = True
    word.styles.add_style("Unseen", 2).base_style = word.styles["Secret"]
    word.add_comment(word.paragraphs[1].runs[0], "She has left.")
    word.sections[0].header.paragraphs[0].text = "Canal board"
    assert texts(read("docx", word)) == ["The keeper is Una Brae, at 320 a month."]


def test_a_word_table_keeps_its_columns_whatever_its_rows_are_like(read):
    rows = [
        cell("Part") + cell("Count") + cell("Cost"),
        f'<w:trPr><w:gridBefore w:val="1"/></w:trPr>{cell("2")}{cell("30")}',
        f"<w:trPr><w:del/></w:trPr>{cell('Hinge')}{cell('9')}{cell('99')}",
        cell("Oak", "Iron", "Tar") + cell("1", "2", "3") + cell("10", "20", "30"),
    ]
    document = read("docx", word_file("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"))
    stacked = worded(["Part", "Count", "Cost"], ["Oak", 1, 10], ["Iron", 2, 20], ["Tar", 3, 30])
    assert texts(document) == [reword([("Count", "2"), ("Cost", "30")], has_header=False), *stacked]


def test_a_word_footnote_stays_in_its_section_and_a_text_box_is_read(read):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Mind the step.')}</w:p></w:txbxContent></w:pict></w:r>"
    word = word_file(
        f'<w:p>{run("It opened in 1874.")}<w:r><w:footnoteReference w:id="2"/></w:r>{box}</w:p><w:altChunk/>'
    )
    note = f'<w:footnote w:id="2"><w:p>{run("Or a year later.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), word.part.package)
    word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    word.add_heading("Tolls")
    word.add_paragraph("There are none.")
    document = read("docx", word)
    assert [(block.plain_text, block.place) for block in blocks(document)] == [
        ("It opened in 1874.", {"paragraph": 1}),
        ("Mind the step.", {"paragraph": 2}),
        ("Or a year later.", {"footnote": 1}),
        ("There are none.", {"paragraph": 4}),
    ]
    assert document.omissions == ["its embedded files: 1"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.256, "0.0%", "25.6%"),
        (-1234.5, "#,##0.00 [$€-407];(#,##0.00)", "(1,234.50)"),
        (1234.5, openpyxl.styles.numbers.BUILTIN_FORMATS[44], "$1,234.50"),
        (42, "00000", "00042"),
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (datetime.date(2024, 3, 5), "d mmm yyyy", "5 Mar 2024"),
        (datetime.date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (1.5, "[h]:mm", "36:00"),
        (False, "General", "FALSE"),
    ],
)
@pytest.mark.parametrize("year", [1900, 1904])
def test_a_cell_reads_as_it_is_shown(read, value, number_format, shown, year):
    book, sheet = workbook([["Value:", value]])
    sheet["B1"].number_format = number_format
    if year == 1904:
        book.epoch = datetime.datetime(1904, 1, 1)
    assert quotes(read("xlsx", book)) == [f"Value: | {shown}"]


def test_what_a_workbook_hides_or_has_not_computed_is_left_out_and_named(read):
    book, sheet = workbook(
        [[*CREW[0], "Pay"], [*CREW[1], 900], ["Bo Falk", "Auk", "1980"], CREW[2], ["Ida Roe", "Loon", "=C2+1"]]
    )
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["D"].hidden = True
    sheet["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "Gull "), "Skua")
    sheet["B5"].font = Font(strike=True)
    sheet["A2"].comment = openpyxl.comments.Comment("She has left.", "Clerk")
    book.create_sheet("Old").append(["The keeper is Bo Falk."])
    book["Old"].sheet_state = "veryHidden"
    document = read("xlsx", book)
    assert quotes(document) == [*map(" | ".join, CREW[1:]), "Ida Roe"]
    assert document.omissions == [
        "hidden sheets: Old",
        "hidden rows in sheet Sheet: 3",
        "hidden columns in sheet Sheet: D",
        "formulas with no stored value in sheet Sheet: C5",
    ]


def test_a_formula_gives_its_stored_value_unless_that_is_a_stand_in(read):
    data = saved(workbook([["Due:", "=3*4"]])[0])
    assert quotes(read("xlsx", replaced(data, b"</f><v></v>", b"</f><v>12</v>"))) == ["Due: | 12"]
    zero = replaced(data, b"</f><v></v>", b"</f><v>0</v>")
    assert read("xlsx", zero).omissions == ["formulas with no stored value in sheet Sheet: B1"]
    assert quotes(read("xlsx", replaced(zero, b'fullCalcOnLoad="1"', b""))) == ["Due: | 0"]


def test_a_sheets_tables_are_told_apart(read):
    locks = [["Lock", "Gates"], ["Upper", 2], ["Middle", 4], ["Lower", 6], ["Sea", 8]]
    book, sheet = workbook([[*lock, None, *crew] for lock, crew in zip(locks, [*CREW, [], []], strict=True)])
    sheet.title = "Canal"
    document = read("xlsx", book)
    assert texts(document) == [*worded(*locks), *CREW_ROWS]
    assert {passage.title for passage in document.passages} == {"Canal"}

    book, sheet = workbook([["Kept", "by", "hand"], ["since", "last", "May"], *CREW])
    sheet.add_table(Table(displayName="Crew", ref="A3:C5"))
    assert texts(read("xlsx", book))[-2:] == CREW_ROWS


def test_a_defined_table_takes_in_no_cell_beyond_a_blank_column(read):
    book, sheet = workbook([[*row, None, note] for row, note in zip(CREW, ["Checked", "in May", "by Bo"], strict=True)])
    sheet.add_table(Table(displayName="Crew", ref="A1:C3"))
    assert texts(read("xlsx", book))[:2] == CREW_ROWS


def test_a_text_counts_towards_the_unpacked_size_in_each_cell_that_shows_it(read, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", 1000)
    assert read("xlsx", workbook([["oak " * 100]] * 3)[0]).omissions == [office.TOO_LARGE]


def test_a_shape_that_only_newer_programs_can_show_is_read(read):
    deck, slide = slide_file("Flow")
    slide.placeholders[1].text = "The lock fills in nine minutes."
    shape = slide.placeholders[1].element
    namespace = "http://schemas.openxmlformats.org/markup-compatibility/2006"
    shape.addprevious(wrapper := shape.makeelement(f"{{{namespace}}}AlternateContent"))
    wrapper.append(shape.makeelement(f"{{{namespace}}}Choice"))
    wrapper[0].append(shape)
    assert texts(read("pptx", deck)) == ["The lock fills in nine minutes."]


def test_slides_give_their_charts_and_notes_and_nothing_hidden(read):
    deck, slide = slide_file("Traffic")
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    for words, attributes in [
        ("The toll is ", {}),
        ("30", {"strike": "sngStrike"}),
        ("75", {}),
        ("2", {"baseline": "30000"}),
    ]:
        added = paragraph.add_run()
        added.text = words
        added.font._element.attrib.update(attributes)
    hidden = slide.shapes.add_textbox(*BOX)
    hidden.text = "The toll is nothing."
    hidden.element[0][0].set("hidden", "1")
    data = CategoryChartData(number_format="0%")
    data.categories = ["May", "June"]
    data.add_series("Late", [0.25, 0.5])
    slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *BOX, data)
    slide.notes_slide.notes_text_frame.text = "June was wet."
    deck.slides.add_slide(deck.slide_layouts[1]).element.set("show", "0")
    deck.slides[1].placeholders[1].text = "The toll is 5."

    document = read("pptx", deck)
    assert texts(document) == [
        "The toll is 75",
        *worded(["", "Late"], ["May", "25%"], ["June", "50%"]),
        "June was wet.",
    ]
    assert blocks(document)[-1].place == {"slide": 1, "part": "notes"}
    assert document.omissions == ["hidden slides: 2"]


@pytest.mark.parametrize("ending", ["docx", "xlsx", "pptx"])
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, ending, monkeypatch):
    data = saved({"docx": docx.Document, "xlsx": openpyxl.Workbook, "pptx": pptx.Presentation}[ending]())
    compound = b"\xd0\xcf\x11\xe0"
    causes = {
        compound + "EncryptedPackage".encode("utf-16-le"): "it is encrypted",
        compound: "Office 97 to 2003",
        data[:-100]: "it is damaged",
        replaced(data, b"schemas.openxmlformats.org/officeDocument", b"purl.oclc.org/ooxml"): "Strict Open XML",
    }
    for bad, cause in causes.items():
        assert cause in read(ending, bad).omissions[0]
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 1000)
    assert "it unpacks to over" in read(ending, data).omissions[0]


def test_a_file_that_is_nested_too_deeply_is_refused(read):
    data = replaced(saved(word_file("<w:altChunk/>")), b"<w:altChunk/>", b"<w:sdt>" * 300 + b"</w:sdt>" * 300)
    assert read("docx", data).omissions == ["it is nested too deeply"]

"""One document with headings, a list and a table, saved in every format and in every usual way."""

import csv
import io
import json

import docx
import openpyxl
import pptx
import pytest
from pdf_files import cells, make_pdf, text

from edgewise.workflows.documents.tables import reword

TITLE, HEADING, CAPTION = "Canal", "Zoë Brae", "Table 1: Boats"
LINES = ["She keeps the upper lock, which lies to the north of the", "town. Her duties are:"]
PROSE = " ".join(LINES)
ITEMS = ["Opening the gates", "Counting boats"]
BOATS = [["Boat", "Owner", "Built"], ["Skua", "Zoë Lomm", "1991"], ["Tern", "Ada Voss", "2003"]]
ROWS = [reword(list(zip(BOATS[0], cells, strict=True))) for cells in BOATS[1:]]
PASSAGES = [
    f"[Zoë Brae (Canal)] {PROSE} ¶ Opening the gates ¶ Counting boats",
    *(f"[Zoë Brae (Canal, {CAPTION})] {row}" for row in ROWS),
]

BODY = "\n".join([*LINES, "", *(f"- {item}" for item in ITEMS), "", ""])
SECTION = f"{HEADING}\n--------\n\n{BODY}"
HEAD = f"{TITLE}\n=====\n\n{SECTION}"
BARRED = "| Boat | Owner | Built |\n|---|---|---|\n| Skua | Zoë Lomm | 1991 |\n| Tern | Ada Voss | 2003 |\n"
TEXTS = {
    "a.txt": f"{HEAD}{CAPTION}\n\n{BARRED}",
    "tabs.txt": f"{HEAD}{CAPTION}\n\n" + "\n".join(map("\t".join, BOATS)),
    "spaces.txt": f"{HEAD}{CAPTION}\n" + "\n".join("{:8}{:12}{}".format(*row) for row in BOATS),
    "a.md": f"# {TITLE}\n\n## {HEADING}\n\n{BODY}{BARRED}\n{CAPTION}",
    "a.org": f"#+TITLE: {TITLE}\n* {HEADING} :staff:\n{BODY}#+CAPTION: {CAPTION}\n{BARRED}",
    "a.rst": f"{HEAD}.. csv-table:: {CAPTION}\n   :header-rows: 1\n" + "".join(f"\n   {','.join(r)}" for r in BOATS),
    "a.html": f"""<title>{TITLE}</title><h1>{TITLE}</h1><h2>{HEADING}</h2><p>{PROSE}
        <ul><li>Opening the gates<li><p>Counting boats</ul><table><caption>{CAPTION}</caption>
        <tr><td><p><b>Boat</b><td><p><b>Owner</b><td><p><b>Built</b>
        <tr><td><p>Skua<td><p>Zoë Lomm<td>1991<tr><td>Tern<td>Ada<br>Voss<td>2003</table>""",
    "a.json": json.dumps({"title": TITLE, "text": f"{SECTION}{CAPTION}\n\n{BARRED}"}, indent=1, ensure_ascii=False),
}
WAYS_TO_SAVE = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\r\n")]


def saved(source):
    source.save(stream := io.BytesIO())
    return stream.getvalue()


def fill(table):
    for number, row in enumerate(BOATS):
        for column, words in enumerate(row):
            table.cell(number, column).text = words


def word_file():
    document = docx.Document()
    document.add_heading(TITLE, 1)
    document.add_heading(HEADING, 2)
    document.add_paragraph(PROSE)
    for item in ITEMS:
        document.add_paragraph(item, "List Bullet")
    document.add_paragraph(CAPTION, "Caption")
    fill(document.add_table(3, 3))
    return saved(document)


def slide_file():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = TITLE
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = HEADING
    slide.shapes.add_textbox(0, 1_400_000, 5_000_000, 100_000).text = PROSE
    slide.placeholders[1].text = "\n".join(ITEMS)
    slide.shapes.add_textbox(0, 6_200_000, 5_000_000, 100_000).text = CAPTION
    fill(slide.shapes.add_table(3, 3, 0, 6_400_000, 5_000_000, 400_000).table)
    return saved(deck)


def pdf_file():
    page = text(60, 780, TITLE, 22) + text(60, 745, HEADING, 16) + text(60, 715, LINES[0]) + text(60, 701, LINES[1])
    page += text(70, 677, f"• {ITEMS[0]}") + text(70, 663, f"• {ITEMS[1]}")
    return make_pdf([page + text(60, 630, CAPTION) + cells(BOATS, y=605)])


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(("encoding", "line_end"), WAYS_TO_SAVE)
def test_each_text_format_gives_the_passages_however_it_was_saved(name, encoding, line_end, passages_of):
    assert passages_of(name, TEXTS[name].replace("\n", line_end).encode(encoding), "cp1252") == PASSAGES


@pytest.mark.parametrize(("name", "write"), [("a.docx", word_file), ("a.pptx", slide_file), ("a.pdf", pdf_file)])
def test_each_binary_format_gives_the_passages(name, write, passages_of):
    assert passages_of(name, write()) == PASSAGES


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(("encoding", "line_end"), WAYS_TO_SAVE)
def test_a_delimited_file_gives_the_rows_however_it_was_saved(separator, encoding, line_end, passages_of):
    csv.writer(stream := io.StringIO(), delimiter=separator, lineterminator=line_end).writerows([[TITLE], [], *BOATS])
    assert passages_of("a.csv", stream.getvalue().encode(encoding), "cp1252") == [f"[Canal] {row}" for row in ROWS]


def test_a_workbook_gives_the_rows(passages_of):
    book = openpyxl.Workbook()
    for row in [[TITLE], [], BOATS[0], *([boat, owner, int(year)] for boat, owner, year in BOATS[1:])]:
        book.active.append(row)
    assert passages_of("a.xlsx", saved(book)) == [f"[Canal] {row}" for row in ROWS]

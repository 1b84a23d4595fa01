import os
import subprocess
import sys

import pytest
from pdf_files import LOCKED, SCAN, Page, cells, make_pdf, paragraphs, rule, text
from sample_tables import CREW, CREW_ROWS, MERGED, MERGED_ROWS, texts, worded

from edgewise.workflows.documents.formats.pdf import parsing, worker
from edgewise.workflows.documents.formats.pdf.hyphens import join_lines
from edgewise.workflows.documents.formats.pdf.reading import read_path
from edgewise.workflows.documents.reading import read_document

SENTENCES = ["The lock was built by Una Brae.", "Its gates are of oak."]
LEFT = [
    "The canal was dug in four years by men",
    "who came from the hills, and who were",
    "paid by the yard of earth that they had",
    "moved. Its last lock was drawn by",
]
RIGHT = [
    "Una Brae, who had never seen one. It",
    "has stood for a century and is still used",
    "by the boats that carry gravel down to",
    "the coast in the summer months.",
]


@pytest.fixture
def read(tmp_path):
    def read(*pages, data=None):
        (tmp_path / "a.pdf").write_bytes(data or make_pdf(pages))
        return read_document(tmp_path / "a.pdf", "a.pdf")

    return read


def test_headings_are_told_by_size_and_by_bold_type(read):
    page = text(60, 780, "Locks", 20) + text(60, 740, "Upper lock", font="B") + text(60, 726, "It has two gates.")
    page += b"BT /B 11 Tf 60 690 Td (Keeper: ) Tj /F 11 Tf (Una Brae) Tj ET\n" + text(60, 660, "She lives beside it.")
    document = read(page)
    assert texts(document) == ["It has two gates.", "Keeper: Una Brae", "She lives beside it."]
    assert all("Locks" in passage.title and "Upper lock" in passage.title for passage in document.passages)


def test_a_sentence_goes_on_past_a_footnote_a_page_number_and_a_running_head(read):
    head = text(60, 810, "Canal history", 9)
    first = paragraphs([(11, ["After the flood the board met twice,", "and the new lock was then drawn up by"])], y=700)
    first += text(60, 150, "From the minutes.", 8) + text(290, 40, "Page 1 of 2", 9)
    second = paragraphs([(11, ["Una Brae, who was thirty."])], y=700) + text(290, 40, "Page 2 of 2", 9)
    document = read(head + first, head + second)
    assert texts(document) == [
        "After the flood the board met twice, and the new lock was then drawn up by Una Brae, who was thirty.",
        "From the minutes.",
    ]
    block = document.passages[0].blocks[0]
    start = block.plain_text.index("Una")
    assert [block.quote(0, 5).place, block.quote(start, start + 3).place] == [{"page": 1}, {"page": 2}]


def test_a_line_at_the_top_that_differs_on_each_page_is_kept(read):
    pages = [
        paragraphs([(11, [f"Order {number}"]), (11, [sentence])])
        for number, sentence in zip((17, 52), SENTENCES, strict=True)
    ]
    document = read(*pages)
    said = " ".join([*texts(document), *(passage.title for passage in document.passages)])
    assert "Order 17" in said
    assert "Order 52" in said


@pytest.mark.parametrize("y", [700, 694], ids=["level", "offset"])
def test_two_columns_are_read_in_turn_and_are_no_table(read, y):
    opening = "This history of the canal was written for its hundredth year, and was paid for by the board."
    page = text(60, 730, opening) + paragraphs([(11, LEFT)], y=700) + paragraphs([(11, RIGHT)], x=320, y=y)
    assert texts(read(page + text(60, 600, opening))) == [opening, " ".join(LEFT + RIGHT), opening]


def test_a_table_in_one_column_takes_in_nothing_from_the_other(read):
    page = paragraphs([(11, LEFT + RIGHT)], y=700) + cells(CREW, y=690, xs=(320, 400, 470))
    assert texts(read(page)) == [" ".join(LEFT + RIGHT), *CREW_ROWS]


def test_a_note_in_the_margin_stays_out_of_the_text(read):
    page = paragraphs([(9, ["Canal Board", "Mill Lane"])], y=670) + paragraphs([(11, LEFT + RIGHT)], x=200, y=700)
    assert " ".join(LEFT + RIGHT) in texts(read(page))


def test_cells_of_one_length_are_not_taken_for_a_column_of_prose(read):
    uses = [
        "carries gravel to the sea",
        "carries timber to the mill",
        "carries barley to the inn",
        "carries oil to the quay",
    ]
    rows = [["Ship", "Use"], *zip(["Skua", "Tern", "Loon", "Auk"], uses, strict=True)]
    assert texts(read(cells(rows))) == worded(*rows)


@pytest.mark.parametrize("pitch", [13, 17, 24])
def test_an_indent_starts_a_paragraph_at_any_spacing(read, pitch):
    lines = [(0, line) for line in LEFT + RIGHT] + [(15, LEFT[0]), (0, "who came from the hills.")]
    page = b"".join(text(60 + indent, 700 - pitch * n, line) for n, (indent, line) in enumerate(lines))
    assert texts(read(page)) == [" ".join(LEFT + RIGHT), f"{LEFT[0]} who came from the hills."]


def test_numbered_and_capital_headings_at_the_bodys_size(read):
    page = text(60, 720, "1. Digging", font="B") + paragraphs([(11, LEFT + RIGHT)], y=700)
    page += text(60, 560, "LATER YEARS") + paragraphs([(11, LEFT + RIGHT)], y=540)
    assert [passage.title for passage in read(page).passages] == ["1. Digging", "LATER YEARS"]


def test_a_small_number_beside_large_type_is_no_footnotes_mark(read):
    assert "125" in " ".join(texts(read(text(60, 600, "Amount that is due", 16) + text(400, 604, "125", 9))))


def test_leaders_are_left_out_and_a_loose_accent_joins_its_letter(read):
    page = text(60, 700, "Paid by Fern´andez . . . . . . . . in May.")
    assert texts(read(page)) == ["Paid by Fernández in May."]


def test_a_running_head_that_states_a_fact_is_read_once(read):
    pages = [
        text(60, 810, "Order no.: 17") + text(60, 500, sentence) + text(60, 40, f"Canal board {number}", 9)
        for number, sentence in zip(["ii", "iii"], SENTENCES, strict=True)
    ]
    assert texts(read(*pages)) == ["Order no.: 17", *SENTENCES]


@pytest.mark.parametrize(
    ("start", "end", "whole"),
    [
        ("a steam-", "driven pump", "a steam-driven pump"),
        ("a baro-", "meter", "a barometer"),
        ("Fernán-", "dez", "Fernández"),
        ("Mc-", "Gruder", "McGruder"),
        ("Brae-", "Lomm", "Brae-Lomm"),
        ("UNI-", "CEF", "UNICEF"),
        ("form B-", "12", "form B-12"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("to re-", "cover it", "to re-cover it"),
        ("a gate -", "oak", "a gate - oak"),
        ("運河の", "水門", "運河の水門"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_belongs_to_the_word(start, end, whole):
    assert join_lines(start, end, spellings={"re-cover"}) == whole


@pytest.mark.parametrize("size", [6, 9])
def test_raised_type_is_a_power_or_the_mark_of_a_note(read, size):
    def raised(mark):
        return f"/F {size} Tf 4 Ts ({mark}) Tj /F 11 Tf 0 Ts"

    page = f"BT /F 11 Tf 60 700 Td (The toll was 320) Tj {raised(4)} ( pence for 10) Tj {raised(3)} ( bricks.) Tj ET"
    assert texts(read(page.encode())) == ["The toll was 320 pence for 10^3 bricks."]


def test_struck_and_white_text_is_left_out_and_underlined_text_is_not(read):
    page = text(60, 700, "The toll is") + text(120, 700, "3075 pence.") + rule(120, 703.5, 132, 703.5)
    page += text(60, 670, "Pay at the gate.") + rule(60, 668, 135, 668)
    page += text(60, 640, "Pay twice.") + b"1 g " + text(60, 610, "Pay nothing.")
    page += b"0 g 50 570 200 24 re f 1 g " + text(60, 578, "Mind the step.")
    note = b"/Annots [<< /Subtype /StrikeOut /Rect [58 636 130 652] /QuadPoints [58 652 130 652 58 636 130 636] >>]"
    assert " ".join(texts(read(Page(page, note)))) == "The toll is 75 pence. Pay at the gate. Mind the step."


def test_overprinted_bold_is_read_once(read):
    assert texts(read(text(60, 700, "The toll is 75 pence.") + text(60.3, 700, "The toll is 75 pence."))) == [
        "The toll is 75 pence."
    ]


@pytest.mark.parametrize(
    ("matrix", "rotation"), [("1 0 0 1 0 0", 90), ("1 0 0 1 0 0", 180), ("0 1 -1 0 595 0", 0), ("0 -1 1 0 0 842", 0)]
)
def test_a_turned_page_is_read_upright(read, matrix, rotation):
    content = f"{matrix} cm\n".encode() + paragraphs([(11, SENTENCES)], y=500) + cells(CREW, y=400)
    document = read(Page(content, b"/Rotate %d" % rotation))
    assert (texts(document), document.omissions) == ([" ".join(SENTENCES), *CREW_ROWS], [])


def test_a_scanned_page_and_a_stamp_in_the_margin_are_named(read):
    stamp = b"BT /F 18 Tf 0 1 -1 0 30 300 Tm (Draft 7) Tj ET\n"
    document = read(paragraphs([(11, SENTENCES)]) + stamp, SCAN, b"")
    assert texts(document) == [" ".join(SENTENCES)]
    assert document.omissions == [
        "text that lies at an angle to the rest, on pages: 1",
        "pages with no text to extract, which need OCR: 2",
    ]


def test_a_forms_fields_stand_with_their_labels(read):
    fields = [
        "/FT /Tx /T (a) /V (Una Brae) /Rect [150 695 300 713]",
        "/FT /Tx /T (b) /V (Skua) /Rect [60 630 300 648]",
        "/FT /Btn /T (c) /V /Off /AS /Off /Rect [60 578 72 590]",
    ]
    widgets = "".join(f"<< /Type /Annot /Subtype /Widget /F 4 {field} >>" for field in fields)
    labels = text(60, 700, "Applicant:") + text(60, 652, "Boat") + text(78, 580, "Lives aboard")
    document = read(Page(labels, f"/Annots [{widgets}]".encode()))
    assert texts(document) == ["Applicant: Una Brae", "Boat: Skua", "☐ Lives aboard"]


def test_a_table_without_rules_keeps_its_rows_across_pages(read):
    later = [CREW[0], ["Ida Roe", "Auk", "2010"], ["Bo Falk", "Loon", "2015"]]
    document = read(cells(CREW, y=100), cells(later, y=780))
    assert texts(document) == CREW_ROWS + worded(*later)
    assert document.passages[-1].blocks[0].place == {"page": 2}


def test_a_wrapped_cell_stays_in_its_row(read):
    rows = [
        ["Ship", "Use", "Built"],
        ["Skua", "Carries gravel", "1991"],
        ["", "in the summer", ""],
        ["Tern", "Spare", "2003"],
    ]
    assert texts(read(cells(rows))) == worded(rows[0], ["Skua", "Carries gravel in the summer", "1991"], rows[3])


def test_sums_keep_their_labels_and_a_list_is_no_table(read):
    sums = cells([["Oak", "90.00"], ["Iron", "35.50"], ["Due", "125.50"]], xs=(60, 450))
    steps = cells([["1.", "Close the gate."], ["2.", "Open the sluice."]], y=500, xs=(60, 85))
    rows = [block.text for passage in read(sums + steps).passages for block in passage.blocks]
    assert rows == ["Oak | 90.00", "Iron | 35.50", "Due | 125.50", "Close the gate.", "Open the sluice."]


def test_a_grids_merged_cells_reach_all_that_they_cover(read):
    grid = [rule(55, y, 400, y) for y in (714, 674, 634)] + [rule(175, y, 400, y) for y in (694, 654)]
    grid += [rule(x, 634, x, 714) for x in (55, 175, 400)] + [rule(295, 634, 295, 694)]
    assert texts(read(cells(MERGED, pitch=20) + b"".join(grid))) == MERGED_ROWS


def test_a_grid_with_few_rules_keeps_its_rows_and_its_header_apart(read):
    grid = [rule(55, y, 400, y) for y in (712, 697, 666)] + [rule(x, 666, x, 712) for x in (55, 400)]
    grid += [rule(x, 666, x, 697) for x in (175, 295)]
    assert texts(read(cells(CREW) + b"".join(grid))) == CREW_ROWS


@pytest.mark.parametrize("has_header", [True, False])
def test_names_that_stand_above_a_grid_are_its_header(read, has_header):
    rows = [["Name", "Ship", "Berth"], ["Una Brae", "Skua", "4"], ["Piet Lomm", "Tern", "9"]]
    top = 694 if has_header else 714
    grid = [rule(55, y, 400, y) for y in range(654, top + 1, 20)] + [rule(x, 654, x, top) for x in (55, 175, 295, 400)]
    other_line = b"" if has_header else cells([["Port: Leith", "Year: 1991", "Sheet: A"]], y=720)
    document = read(other_line + cells(rows, pitch=20) + b"".join(grid))
    assert texts(document)[-2:] == worded(*rows)


def test_three_rows_between_two_rules_stay_apart(read):
    rows = [["Name", "Ship"], ["Una Brae", "Skua"], ["Piet Lomm", "Tern"], ["Ida Roe", "Auk"]]
    grid = [rule(55, y, 300, y) for y in (712, 697, 652)] + [rule(x, 652, x, 712) for x in (55, 175, 300)]
    assert texts(read(cells(rows) + b"".join(grid))) == worded(*rows)


def test_pages_keep_their_numbers_and_their_sentences_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "BATCH_PAGES", 2)
    lines = ["One.", "The second page ends with", "the third.", "Four.", "Five."]
    (tmp_path / "a.pdf").write_bytes(make_pdf([text(60, 500, line) for line in lines]))
    blocks, _ = read_path(tmp_path / "a.pdf")
    assert [(block.place["page"], block.text) for block in blocks] == [
        (1, "One."),
        (2, "The second page ends with the third."),
        (4, "Four."),
        (5, "Five."),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (make_pdf([[(11, SENTENCES)]], LOCKED), "it is encrypted"),
        (make_pdf([[(11, SENTENCES)]])[:200], "it is damaged"),
        (b"<html>A page that was saved under the wrong name</html>", "it is damaged, or is no PDF"),
        (make_pdf([SCAN]), "a scan needs OCR"),
        (make_pdf([b""] * (parsing.MAX_PAGES + 1)), "it has over 10,000 pages"),
    ],
    ids=["encrypted", "cut off", "no PDF", "scan", "too long"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, data, cause):
    document = read(data=data)
    assert not document.passages
    assert cause in document.omissions[0]


def test_a_script_with_no_main_guard_runs_once_where_processes_are_spawned(tmp_path):
    (tmp_path / "a.pdf").write_bytes(make_pdf([[(11, SENTENCES)]]))
    (tmp_path / "script.py").write_text(
        "import multiprocessing, pathlib\n"
        "from edgewise.workflows.documents.reading import read_document\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print(read_document(pathlib.Path('a.pdf'), 'a.pdf').passages[0].text)\n"
    )
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (result.stdout.splitlines(), result.stderr) == ([" ".join(SENTENCES)], "")


def test_a_crash_or_a_hang_of_the_parser_costs_one_file(read, monkeypatch):
    page = [(11, SENTENCES)]
    worker._worker(os.getpid()).kill()
    assert read(page).omissions == ["it crashes the PDF parser"]
    with monkeypatch.context() as patch:
        patch.setattr(worker, "_PROGRAM", "import time; time.sleep(60)")
        patch.setattr(worker, "SECONDS", 0.1)
        assert read(page).omissions == ["it takes over 0.1 seconds to read"]
    assert texts(read(page)) == [" ".join(SENTENCES)]

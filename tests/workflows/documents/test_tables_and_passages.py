import csv
import io

import pytest

from edgewise.workflows.documents.model import MAX_PASSAGE_LENGTH, Block, Cell, Row, Table
from edgewise.workflows.documents.passages import Passage, make_passages, title_from_headings
from edgewise.workflows.documents.tables import reword


def row(fields, title="a"):
    """The passage of a row, from "name=text|name=text"."""
    return f"[{title}] " + reword([field.partition("=")[::2] for field in fields.split("|")])


def table(lines, page=None):
    return Table([Row([Cell(text) for text in line.split(",")], place={"page": page}) for line in lines.split("/")])


def shown(*elements):
    return [f"[{each.title}] " + each.text.replace("\n\n", " ¶ ") for each in make_passages(elements, "a")]


TOLLS = [["Boat", "Toll", "Note"], ["Skua", "4,50", 'Pays "later"; rarely'], ["Zoë", "12,00", "Two\nlines"]]
TOLL_ROWS = [row('Boat=Skua|Toll=4,50|Note=Pays "later"; rarely'), row("Boat=Zoë|Toll=12,00|Note=Two lines")]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("margin", [[], ["", ""]])
def test_a_csv_gives_the_same_rows_with_any_separator(separator, line_end, margin, passages_of):
    rows = [margin + cells + margin for cells in [TOLLS[0], TOLLS[1], ["", "", ""], TOLLS[2]]]
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end).writerows(rows)
    assert passages_of("a.csv", text.getvalue()) == TOLL_ROWS


def test_a_csv_row_is_cited_whole_and_a_stray_quotation_mark_costs_nothing(document_of):
    passages = document_of("a.csv", 'sep=;\nBoat;Note\nSkua;"Two\nlines"\n"Old Tern;Sold\nAuk;New').passages
    cited = [(passage.blocks[0].line, passage.quote(0, 3).text) for passage in passages]
    assert cited == [(3, 'Skua;"Two\nlines"'), (5, '"Old Tern;Sold'), (6, "Auk;New")]


@pytest.mark.parametrize(
    ("lines", "passages"),
    [
        ("Locks//Name,Gates/Upper,2", [row("Name=Upper|Gates=2", "Locks")]),
        (",Locks//Name,Gates/Upper,2", [row("Name=Upper|Gates=2", "Locks")]),
        ("Saved,3 May/Name,Gates,Keys/Upper,2,1", ["[a] The Saved is 3 May.", row("Name=Upper|Gates=2|Keys=1")]),
        (
            "Lock,2023,,2024,/,Up,Down,Up,Down/Upper,1,2,3,4",
            [row("Lock=Upper|2023 Up=1|2023 Down=2|2024 Up=3|2024 Down=4")],
        ),
        (",,Season/,2023,2024/,€m,€m/Tolls,7,8", [row("=Tolls|Season 2023 €m=7|Season 2024 €m=8")]),
        ("Lock,2024,/,Up,Down/Upper,7,8", [row("Lock=Upper|2024 Up=7|2024 Down=8")]),
        ("Lock,1–9,10–19/Upper,7,8", [row("Lock=Upper|1–9=7|10–19=8")]),
        ("Boat,Built/,1991/Tern,2003", [row("Built=1991"), row("Boat=Tern|Built=2003")]),
        ("Subtotal,40.00/Total,48.00", ["[a] The Subtotal is 40.00.", "[a] The Total is 48.00."]),
        ("Type,Barge/Keel,oak/Year,1991", ["[a] The Type is Barge. ¶ The Keel is oak. ¶ The Year is 1991."]),
        ("Owner,Ada/Home port,Ghent/Made by,Bo", ["[a] The Owner is Ada. ¶ The Home port is Ghent. ¶ Made by Bo."]),
        ("LK,Lock keeper/TB,Toll barge", ["[a] The LK is Lock keeper. ¶ The TB is Toll barge."]),
        ("-q,Say less./-v,Say more.", ["[a] -q: Say less. ¶ -v: Say more."]),
        ("Role,Lock manager/Name,Ada", ["[a] The Role is Lock manager. ¶ The Name is Ada."]),
        ("Skua,Ada,sold/Tern,Bo,sold", ["[a] Skua; Ada; sold ¶ Tern; Bo; sold"]),
        ("Item,Price/Oar,9/Tar,free", [row("Item=Oar|Price=9"), row("Item=Tar|Price=free")]),
        ("Size,10 kg,20 kg/Small,5,6", [row("Size=Small|10 kg=5|20 kg=6")]),
        ("Who,,Tolls,/Boat,Flag,Up,Down/Skua,NL,4,7", [row("Who Boat=Skua|Who Flag=NL|Tolls Up=4|Tolls Down=7")]),
        ("# Saved today/Boat,Toll/Skua,4", ["[a] # Saved today", row("Boat=Skua|Toll=4")]),
        ("Boat,Toll/Tern,/Skua,4", [row("Boat=Tern"), row("Boat=Skua|Toll=4")]),
        ("Field,Value/Type,Barge/Owner,Ada", ["[a] The Type is Barge. ¶ The Owner is Ada."]),
        (
            "Boat,Up,Down/Skua,4,7/,4,7",
            ["[a] For Skua (Boat), the Up is 4, and the Down is 7.", "[a] The Up is 4, and the Down is 7."],
        ),
        ("Skua,Ada,1991/Tern,Bo,2003", ["[a] Skua; Ada; 1991 ¶ Tern; Bo; 2003"]),
        (
            "Boat,Toll/North:/Skua,4/Total,4/Total of all,9",
            [
                row("Boat=Skua|Toll=4", "a (North)"),
                row("Boat=Total|Toll=4", "a (North)"),
                row("Boat=Total of all|Toll=9"),
            ],
        ),
        (
            "Boat,Toll/Skua,4//Keepers/Name,Lock/Ada,Upper",
            [row("Boat=Skua|Toll=4"), row("Name=Ada|Lock=Upper", "a (Keepers)")],
        ),
        ("Boat,Toll/Skua,4//,Name,Lock/,Ada,Upper", [row("Boat=Skua|Toll=4"), row("Name=Ada|Lock=Upper")]),
        ("Boat,Toll/Skua,4//Tern,-", [row("Boat=Skua|Toll=4"), row("Boat=Tern|Toll=-")]),
    ],
)
def test_titles_headers_and_forms_are_told_by_their_cells(lines, passages):
    assert shown(table(lines)) == passages


def test_merged_cells_stand_in_each_row_and_column(passages_of):
    source = """<table><tr><th rowspan=2>Lock<th colspan=2>Boats<tr><th>Up<th>Down
        <tr><td rowspan=2>Upper<td>4<td>7<tr><td colspan=2>shut<tr><td colspan=3>South<tr><td>Lower<td hidden>0<td>1"""
    assert passages_of("a.html", source) == [
        row("Lock=Upper|Boats Up=4|Boats Down=7"),
        row("Lock=Upper|Boats Up=shut|Boats Down=shut"),
        row("Lock=Lower|Boats Down=1", "a (South)"),
    ]
    form = "<table><tr><th>Type<td>Barge<th>Flag<td>Dutch<tr><th>Crew<td colspan=3><ul><li>Ada<li>Bo</ul></table>"
    assert passages_of("a.html", form) == ["[a] The Type is Barge. The Flag is Dutch. ¶ The Crew is Ada, Bo."]


@pytest.mark.parametrize(
    ("name", "source", "passages"),
    [
        ("a.html", "<table><th>Boat<th>Flag</table><table><td>Skua<td>NL</table>", [row("Boat=Skua|Flag=NL")]),
        ("a.html", "<table><th>Boat<td>Skua<td>Tern<tr><th>Flag<td>NL<td>BE", [row("Boat=Flag|Skua=NL|Tern=BE")]),
        ("a.html", "<table><td>Boat<td>Log<tr><td>Skua<td><h4>May</h4><p>Sold.", [row("Boat=Skua|Log=May Sold.")]),
        (
            "a.html",
            "<table><th>Boat<th>Paid<th>Sold<tr><td>Skua<td><img alt=Yes><td><input type=checkbox>",
            [row("Boat=Skua|Paid=Yes|Sold=no")],
        ),
        ("a.md", "<table><th>Boat<th>Flag\n\n<tr><td>\n\n*Skua*\n\n<td>NL</table>", [row("Boat=Skua|Flag=NL")]),
        ("a.md", "| | |\n|-|-|\n|Keel|Oak|\n|Mast|Pine|", ["[a] The Keel is Oak. ¶ The Mast is Pine."]),
        (
            "a.txt",
            "Boat  Flag  Built\nSkua        1991\nTern  BE    2003",
            [row("Boat=Skua|Built=1991"), row("Boat=Tern|Flag=BE|Built=2003")],
        ),
        (
            "a.org",
            "See this.\nAnd this.\n| Boat | Flag |\n|--+--|\n| Skua | NL |\nEnd.",
            ["[a] See this. ¶ And this.", row("Boat=Skua|Flag=NL"), "[a] End."],
        ),
    ],
)
def test_each_way_of_setting_a_table_keeps_its_rows(name, source, passages, passages_of):
    assert passages_of(name, source) == passages


@pytest.mark.parametrize("second_page", ["Tern,5", "Boat,Toll/Tern,5"])
def test_a_table_goes_on_over_a_page_and_its_caption_holds_for_it_alone(second_page):
    elements = [table("Boat,Toll/Skua,4", 1), table(second_page, 2), Block("Table 2. Tolls"), Block("Pay there.")]
    title = "a (Table 2. Tolls)"
    assert shown(*elements) == [row("Boat=Skua|Toll=4", title), row("Boat=Tern|Toll=5", title), "[a] Pay there."]


def test_a_short_lead_in_is_a_tables_caption_and_a_long_caption_is_read_whole():
    rows = table("Boat,Toll/Skua,4")
    assert shown(Block("Last year:"), rows) == ["[a] Last year:", row("Boat=Skua|Toll=4", "a (Last year)")]
    caption = "Table 1: " + "Tolls of the canal " * 10 + "in May"
    first, second = shown(Block(caption), rows)
    assert first == f"[a] {caption}" and second.startswith("[a (Table 1: Tolls of")


def test_a_column_name_that_is_too_long_to_repeat_is_read_whole_once():
    name = "Say how it went " * 30 + "today"
    assert [name in passage for passage in shown(table(f"Boat,Toll,{name}/Skua,4,well"))] == [True, False]


def test_each_part_of_a_long_row_keeps_the_rows_header():
    passages = list(make_passages([table(f"Boat,Log,Toll/Skua,{'It sailed on. ' * 300},4")], "a"))
    assert all("Skua" in each.text and len(each.text) <= MAX_PASSAGE_LENGTH for each in passages)
    assert sum(each.text.count("It sailed on") for each in passages) == 300 and "Toll" in passages[-1].text


@pytest.mark.parametrize("text", ["Ana ran far. " * 900, "word " * 2000, "x" * 5000, "東京に行きました。" * 600])
def test_a_long_paragraph_is_cut_and_nothing_is_lost(text):
    texts = [passage.text for passage in make_passages([Block(text)], "a")]
    assert max(map(len, texts)) <= MAX_PASSAGE_LENGTH
    assert "".join(texts).replace(" ", "") == text.replace(" ", "")
    assert {piece[-1] for piece in texts} == {text.strip()[-1]}


def test_short_paragraphs_are_joined_and_long_ones_are_not():
    long = "It rained all day. " * 10 + "So."
    assert shown(Block(long), Block("It cleared."), Block(long)) == [f"[a] {long} ¶ It cleared.", f"[a] {long}"]


def test_each_part_of_a_long_list_keeps_what_leads_to_it(passages_of):
    items = "".join(f"  - Boat number {number}\n" for number in range(200))
    _, *later = passages_of("a.md", f"It is busy. These may pass:\n\n- By day\n{items}")
    assert later and all(passage.startswith("[a] These may pass: ¶ By day ¶ Boat number") for passage in later)


def test_a_line_that_may_be_a_heading_or_a_fact_is_both(passages_of):
    assert passages_of("my_notes.txt", "It rained.\n\nAna keeps the spare key\n\nIt opens the shed.") == [
        "[my notes] It rained.",
        "[my notes (Ana keeps the spare key)] Ana keeps the spare key ¶ It opens the shed.",
    ]


def test_passages_keep_their_relations(document_of):
    source = "# Canal\nOld.\n## Locks\nSee [[Ada]].\n\nA|B\n-|-\nx|[1](u.md)\ny|2\n\n## Tolls\nNone.\n# Road\n"
    passages = [Passage.from_json(passage.to_json()) for passage in document_of("a.md", source).passages]
    assert [(each.number, each.parent, each.table, each.links) for each in passages] == [
        (0, None, None, []),
        (1, 0, None, ["Ada"]),
        (2, 1, 0, ["u.md"]),
        (3, 1, 0, []),
        (4, 0, None, []),
        (5, None, None, []),
    ]


@pytest.mark.parametrize(
    ("headings", "title"),
    [
        (["Ines Duarte", "Early Life"], "Ines Duarte (Early Life)"),
        (["Heron Press", "Contact Details"], "Heron Press (Contact Details)"),
        (["Products", "Legacy"], "Legacy (Products)"),
        (["people", "Ines Duarte"], "Ines Duarte (people)"),
        (["Mercury (planet)", "Its orbit"], "Mercury (planet) (Its orbit)"),
        (["Heron", "1. Scope"], "Heron (1. Scope)"),
        (["Heron", "Heron"], "Heron"),
        (["Heron", "sail(speed)"], "Heron (sail speed)"),
    ],
)
def test_a_title_leads_with_its_subject(headings, title):
    assert title_from_headings(headings) == title


def test_a_total_in_bold_is_no_header(passages_of):
    page = "<table><tr><td><b>Total</b><td><b>25.16</b><tr><td>Fuel<td>20.00<tr><td>Dues<td>5.16</table>"
    assert passages_of("a.html", page) == ["[a] The Total is 25.16.", "[a] The Fuel is 20.00.", "[a] The Dues is 5.16."]

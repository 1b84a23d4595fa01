"""Users' own tables: their names for fields, lists in cells, and rows that together make an example."""

import json
import re

import numpy as np
import pytest
import tiny
from datasets import Dataset, DatasetDict
from hypothesis import given
from hypothesis import strategies as st

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.formats.base.columns import renamed_fields
from edgewise.data_builders.io.cells import list_cell, text_or_list_cell

DOCUMENTS = [
    {"name": "Ede", "body": "Ede is a port.", "gold": True},
    {"name": "Zoë", "body": "Zoë sails.", "gold": False},
]
RECORD = {"key": 7, "query": "What is Ede?", "docs": DOCUMENTS, "labels": {"texts": ["a port", "port"]}}
COLUMNS = "id=key,question=query,answer=labels.texts,context.title=docs.name,context.text=docs.body"


@pytest.fixture
def build(tmp_path):
    def rows(method, text, **options):
        (tmp_path / "data").write_text(text, "utf-8")
        return build_dataset(method, tmp_path / "data", **options).to_list()

    return rows


def test_columns_reach_into_objects_and_lists(build):
    [row] = build("git", json.dumps(RECORD), columns=f"{COLUMNS},context.is_supporting=docs.gold")
    assert (row["id"], row["question"], row["answer"], row["answer_aliases"]) == (
        "7",
        "What is Ede?",
        "a port",
        ["port"],
    )
    assert [(each["title"], each["is_supporting"]) for each in row["context"]] == [("Ede", True), ("Zoë", False)]

    nested = {"text": "Ede is a port.", "asked": [{"q": "What?"}, {"q": "Where?"}]}
    rows = build_dataset("mage", [nested], columns={"each": "asked", "query": "q", "context": "text"})
    assert rows["query"] == ["What?", "Where?"]


@pytest.mark.parametrize("keys", [["0", "1"], ["a7", "b2"]])
def test_rows_may_stand_under_their_numbers_or_ids(keys, build):
    rows = {key: {"story": [f"Door {key} is red."], "asked": "What colour?", "label": "red"} for key in keys}
    columns = "context=story,query=asked,answer=label"
    for data, flag in [(rows, columns), ({"rows": rows, "version": 2}, f"each=rows,{columns}")]:
        built = build("mage", json.dumps(data), columns=flag)
        assert [(row["id"], row["context"]) for row in built] == [(key, [f"Door {key} is red."]) for key in keys]


def test_numbered_fields_are_paragraphs_with_their_own_titles_and_speakers(build):
    reply = {"who": "Bo", "said": "So it is."}
    record = {f"day_{number}": [{"who": "Ana", "said": f"It is day {number}."}, reply] for number in (10, 2)}
    record |= {"day_2_date": "2 May", "day_3_date": "3 May", "qa": [{"question": "What day is it?"}]}
    [row] = build("git", json.dumps(record), columns="each=qa,context.title=day_*_date,context.text=day_*.who+said")
    assert [(each["title"], each["text"]) for each in row["context"]] == [
        ("2 May", "Ana: It is day 2. Bo: So it is."),
        (None, "Ana: It is day 10. Bo: So it is."),
    ]
    assert "day_2" not in row
    with pytest.raises(DataError, match=r"names 'night_\*.said', which is not there"):
        build("git", json.dumps(record), columns="each=qa,context=night_*.said")


def test_columns_name_a_sheets_headers_and_may_swap_fields(build):
    sheet = "Story No;Line;Claim;Truth\n1;Ana ran.;Ana is out;yes\n;Ana sat.;Ana is out;no\n"
    [row] = build("breakpoint", sheet, columns="id=Story No,sentence=Line,proposition=Claim,label=Truth")
    assert row["stories"][0]["labels"] == [[2], [0]]
    [row] = build("mage", "context,query\nWho ran?,Ana ran.\n", columns="context=query,query=context")
    assert (row["context"], row["query"]) == (["Ana ran."], "Who ran?")


@pytest.mark.parametrize(
    ("method", "record", "flag"),
    [
        ("git", {"query": "Who?", "passages": [{"text": "Ana ran."}]}, "question=query,context=passages"),
        ("mage", {"Prompt": "Who?", "article": "Ana ran."}, "context=article,query=Prompt"),
    ],
)
def test_the_suggested_flag_reads_the_file(method, record, flag, build):
    with pytest.raises(DataError, match=f"as in --columns {flag}$"):
        build(method, json.dumps(record))
    [row] = build(method, json.dumps(record), columns=flag)
    [passage] = row["context"]
    assert (passage["text"] if method == "git" else passage) == "Ana ran."


def test_a_field_that_columns_name_is_never_passed_over_for_a_public_layouts(build):
    record = {"input": "Who?", "context": "Ana ran.", "answers": ["Bo"], "gold": "Ana"}
    assert build("git", json.dumps(record), columns="answers=gold")[0]["answer"] == "Ana"
    [row] = build("git", json.dumps(record), columns="question=input,answer=gold")
    assert (row["source"], row["answer"]) == ("multi-hop", "Ana")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (
            None,
            "'docs.body', 'docs.gold', 'labels.texts'. Say which is which, as in --columns question=query,con",
        ),
        ("question", "--columns: expected our name=your field"),
        ("query=question", "--columns: git reads no field 'query'. Our name goes before the equals sign"),
        ("question=query,question=key", "'question' stands twice"),
        ("context=docs,context.text=docs.body", "either whole or by its parts"),
        (
            COLUMNS.replace("texts", "text"),
            "names 'labels.text', which is not there; the fields are 'key', 'query', 'do",
        ),
        (f"{COLUMNS},context.page=labels.texts.5", "which is not there"),
    ],
)
def test_an_unknown_layout_or_a_wrong_flag_says_what_to_do(columns, message, build):
    with pytest.raises(DataError, match=re.escape(message)):
        build("git", json.dumps(RECORD), columns=columns)


def test_a_refusal_lists_only_the_records_own_fields(build):
    with pytest.raises(
        DataError, match=re.escape("line 2: field 'context' is missing; the fields are 'question'") + "$"
    ):
        build("git", '{"question": "Who?", "context": "Ana."}\n{"question": "Who?"}')
    with pytest.raises(DataError, match=r"'items.q', 'items.passage'\. .* --columns question=FIELD,context=FIELD"):
        build("git", json.dumps({"items": [{"q": "Who?", "passage": "Ana."}]}))


def test_the_suggested_flag_works_in_evaluate_and_score(checkpoint, run, tmp_path):
    data = tiny.write_jsonl(tmp_path / "data", [{"query": "Who ran?", "passages": ["Ana ran."], "answer": "Ana"}])
    flag = run("evaluate", checkpoint("git"), data, status=2).err.partition("as in ")[2].split()
    assert flag == ["--columns", "question=query,context=passages"]
    run("predict", checkpoint("git"), data, *flag, "--output", tmp_path / "out")
    scores = run("score", "hotpotqa", tmp_path / "out", data, *flag).json()
    assert run("evaluate", checkpoint("git"), data, *flag).json() == scores | {"examples": 1}


def test_a_column_that_looks_meant_for_a_missing_field_is_named_also_from_the_cache(build, caplog):
    for _ in range(2):
        caplog.clear()
        build("mage", "context,query,Choices,Anwser,Remark\nAna ran.,Who?,Ana|Bo,Ana,fine\n")
        assert re.findall(r"--columns (\S+)", caplog.text) == ["answer=anwser", "candidates=choices"]


@given(st.lists(st.tuples(st.text(alphabet="ab .|"), st.text(alphabet="ab .|")), max_size=4))
def test_a_list_of_objects_and_an_object_of_lists_read_alike(pairs):
    columns = {"context.title": "docs.t", "context.text": "docs.b"}
    as_rows = {"docs": [{"t": title, "b": body} for title, body in pairs]}
    as_lists = {"docs": {"t": [title for title, _ in pairs], "b": [body for _, body in pairs]}}
    expected = {"context": [{"title": title, "text": body} for title, body in pairs]}
    assert renamed_fields(as_rows, columns) == renamed_fields(as_lists, columns) == expected


TEXTS = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("'\"\\[]{}(),: \n"), max_size=12)
SCALARS = TEXTS | st.integers() | st.booleans() | st.none() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3))


@given(st.lists(VALUES, max_size=4), st.lists(TEXTS, min_size=1, max_size=9))
def test_a_cell_gives_back_what_json_python_or_numpy_printed(values, texts):
    assert list_cell(json.dumps(values), "x") == list_cell(repr(values), "x") == values
    array = np.array(texts, dtype=object)
    assert text_or_list_cell(str(array), "x") == text_or_list_cell(repr(tuple(texts)), "x") == texts
    assert text_or_list_cell(str({"text": array}), "x") == {"text": texts}


@pytest.mark.parametrize(
    "text", ["[1] It rained.", "['Tis so] he said.", "[[Oslo]] is a city.", '("No," he said.)', "a|b"]
)
def test_prose_that_starts_with_a_bracket_stays_prose(text):
    assert text_or_list_cell(text, "context") == text


@pytest.mark.parametrize(
    "text",
    ['["One.", "Tw', "['One.' 'Two.' ... 'Ten.']", "[Document(page_content='One.')]", "['a', exit(3), 'b', 'c']"],
)
def test_a_damaged_list_is_not_taken_for_prose(text):
    with pytest.raises(DataError, match="field 'context' is no Python list and not valid JSON"):
        text_or_list_cell(text, "context")


def test_lists_in_the_cells_of_each_method(build):
    [row] = build("breakpoint", "story,propositions,labels\n\"['Ana ran.', 'Bo sat.']\",a,\"[['yes'], [None]]\"\n")
    assert (row["stories"][0]["sentences"], row["stories"][0]["labels"]) == (["Ana ran.", "Bo sat."], [[2], [-1]])
    assert build("breakpoint", "story,propositions\nAna ran|Bo sat,a\n")[0]["length"] == 2
    assert build("breakpoint", '{"story": "Ana ran|Bo sat", "propositions": ["a"]}')[0]["length"] == 1
    [row] = build("mage", "context,query,answer\n['Ana|Bo ran.' 'Cy sat.'],Who?,['Ana' 'Bo']\n")
    assert (row["context"], row["answer"], row["answer_aliases"]) == (["Ana|Bo ran.", "Cy sat."], "Ana", ["Bo"])
    [row] = build("git", "question,text,supporting_sentences\nWho?,['Ana ran' 'Bo sat'],1\n")
    assert row["context"][0]["sentence_spans"] == [[0, 7], [8, 14]] and row["notes"] == []


def test_any_row_of_an_example_may_give_its_other_columns(build):
    header = "id,group,question,answer,answer_aliases,is_impossible,text\n"
    rows = build("git", header + "1,A,Who?,Ana,,,Ana ran.\n,,,,Ann|Annie,,Bo sat.\n2,A,Why?,,,yes,Bo sat.\n")
    assert [(row["group"], row["answer"], row["answer_aliases"]) for row in rows] == [
        ("A", "Ana", ["Ann", "Annie"]),
        ("A", "", []),
    ]
    header = "id,group,sentence,proposition,question,answer\n"
    [row] = build("breakpoint", header + "1,,Ana ran.,a,Who ran?,Ana\n1,B,Bo sat.,a,,\n")
    assert row["group"] == "B" and [each["sentence"] for each in row["stories"][0]["questions"]] == [0]
    with pytest.raises(DataError, match="line 3: field 'group' differs from the example's earlier rows"):
        build("breakpoint", header + "1,A,Ana ran.,a,,\n1,B,Bo sat.,a,,\n")


ROWS = [{"id": key, "question": f"Who is {key}?", "text": f"Part {part}."} for key in "abc" for part in (1, 2, 3)]


@pytest.mark.parametrize("broken", [3, 4, 5])
@pytest.mark.parametrize("damage", ["end lost", "start lost", "cell too many"])
def test_a_broken_row_costs_its_own_example_and_no_other(broken, damage, build, caplog):
    lines = [json.dumps(row) for row in ROWS]
    if damage == "cell too many":
        lines = [",".join(row.values()) for row in ROWS]
    lines[broken] = {"end lost": lines[broken][:20], "start lost": lines[broken][9:]}.get(damage, lines[broken] + ",x")
    header = ["id,question,text"] * (damage == "cell too many")
    rows = build("git", "\n".join(header + lines), skip_invalid=True)
    assert [(row["id"], len(row["context"])) for row in rows] == [("a", 3), ("c", 3)]
    assert re.search(r"in a row of the example '(Who is )?b", caplog.text)


def test_a_broken_row_without_a_name_is_reported_with_its_neighbours(build, caplog):
    lines = [json.dumps(row) for row in ROWS]
    lines[3] = lines[7] = '{"i'
    rows = build("git", "\n".join(lines), skip_invalid=True)
    assert [(row["id"], len(row["context"])) for row in rows] == [("a", 3), ("b", 2)]
    assert "the example 'a' or the example 'b' may be incomplete" in caplog.text


def test_a_file_that_is_empty_or_of_no_known_kind_can_be_skipped(tmp_path, caplog):
    tiny.write_jsonl(tmp_path / "a", tiny.examples("mage", 2))
    for name, content in {
        "b": b"",
        "c": b"Dear reader",
        "d": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "e": b'{"x": 1}',
    }.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match="b: the file is empty"):
        build_dataset("mage", tmp_path)
    assert len(build_dataset("mage", tmp_path, skip_invalid=True)) == 2
    assert "invalid records skipped: 4" in caplog.text


def test_what_save_to_disk_wrote_is_read_with_its_splits(checkpoint, run, tmp_path):
    rows = [row | {"id": str(number)} for number, row in enumerate(tiny.examples("mage", 3))]
    saved = tmp_path / "saved"
    DatasetDict(train=Dataset.from_list(rows), held_out=Dataset.from_list(rows[:2])).save_to_disk(saved)
    Dataset.load_from_disk(saved / "train").map(dict)  # It leaves a cache file beside the rows.
    assert build_dataset("mage", saved / "train").to_list() == build_dataset("mage", rows).to_list()
    assert run("evaluate", checkpoint("mage"), saved, "--split", "held_out").json()["examples"] == 2
    assert "splits use the same ids" in run("predict", checkpoint("mage"), saved, status=2).err

    [file] = (saved / "held_out").glob("*.arrow")
    file.write_bytes(file.read_bytes()[:-8])
    with pytest.raises(DataError, match="not valid Arrow: the file seems to be cut short"):
        build_dataset("mage", saved)

"""Public layouts in every container, the manual's table of them, and what is particular to each."""

import copy
import csv
import gzip
import io
import json
import re
import zipfile
from pathlib import Path

import layout_samples
import pandas as pd
import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_samples import CLUSTERS, COREFERENCE_WRITERS, GAP, TABLES, WORDS, summary

from edgewise.data_builders import DataError, build_dataset, read_conll
from edgewise.data_builders.formats.base.format import Format
from edgewise.data_builders.formats.catalogue import FORMATS
from edgewise.data_builders.io.word_vectors import load_word_vectors
from edgewise.data_builders.reading import DataFile, ExampleReader, ReadingOptions
from edgewise.data_builders.schemas import schema_of
from edgewise.modeling import BreakpointConfig, GITConfig, InputError, MageConfig

MANUAL = Path(__file__).parents[3] / "docs" / "data.md"
CONFIGS = {"git": GITConfig(), "breakpoint": BreakpointConfig(), "mage": MageConfig(linker="rules")}
# These have lists that mix text and numbers, which no Arrow type holds.
ONLY_AS_TEXT = ("hotpotqa", "2wiki", "trip", "openpi")
each_table = pytest.mark.parametrize("name", TABLES)


@pytest.fixture
def read(tmp_path):
    """The rows of a file, without the cost of a dataset's cache."""

    def rows(method, content, **options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        examples = ExampleReader(method, FORMATS, ReadingOptions(**options)).read_files([DataFile(path)])
        add_structure = schema_of(method).processor.add_structure
        return [add_structure(example, CONFIGS[method]) | {"source": example["source"]} for _, example in examples]

    return rows


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_table(records):
    return pyarrow.Table.from_struct_array(pyarrow.array(records))


def written_by(write):
    def content(records):
        stream = io.BytesIO()
        write(as_table(records), stream)
        return stream.getvalue()

    return content


def as_sheet_of_json(records):
    names = list(dict.fromkeys(name for record in records for name in record))
    cells = [[each.get(name) for name in names] for each in records]
    stream = io.StringIO()
    rows = [[json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row] for row in cells]
    csv.writer(stream).writerows([["Remark", "Note", *names], *(["", "", *row] for row in rows)])
    return stream.getvalue()


TEXT_CONTAINERS = {
    "array": lambda records: json.dumps(records, indent=1),
    "a frame's columns": lambda records: pd.DataFrame(records, dtype=object).to_json(),
    "gzip": lambda records: gzip.compress(as_lines(records).encode("utf-16")),
}
SHEETS = {
    "JSON in cells": as_sheet_of_json,
    "Python in cells": lambda records: pd.DataFrame(records).to_csv(),
    "flattened": lambda records: pd.json_normalize(records).to_csv(index=False),
}
ARROW_CONTAINERS = {
    "Parquet": written_by(pyarrow.parquet.write_table),
    "Feather": written_by(pyarrow.feather.write_feather),
}


@each_table
def test_a_layout_reads_alike_in_every_container(name, read):
    method, source, records, expected = TABLES[name]
    rows = read(method, as_lines(records))
    assert [summary(row) for row in rows] == expected and {row["source"] for row in rows} == {source}
    assert read(method, as_lines(records), format=source) == rows

    containers = TEXT_CONTAINERS if name in ONLY_AS_TEXT else TEXT_CONTAINERS | ARROW_CONTAINERS
    # A sheet is told from prose by two known columns, and these have one.
    if name not in ("squad", "squad-rows-in-an-object", "record-in-an-object", "babi-hub", "babi-hub-beliefs"):
        containers = containers | SHEETS
        if name not in (*ONLY_AS_TEXT, "trip-cgli"):  # NumPy leaves out the middle of a long array.
            containers["NumPy in cells"] = lambda records: as_table(records).to_pandas().to_csv()
    elif name.startswith("babi"):
        containers = containers | {"flattened": SHEETS["flattened"]}
    for container, write in containers.items():
        assert read(method, write(records)) == rows, container


def manual_rows():
    table = MANUAL.read_text("utf-8").partition("| `--format` |")[2].partition("\n\n")[0]
    for line in table.splitlines()[2:]:
        _, name, methods, *_ = (cell.strip(" `") for cell in line.split("|"))
        for method in methods.split(", "):
            yield name, method


def test_the_manual_lists_every_layout():
    assert set(manual_rows()) == {(layout.name, layout.method) for layout in FORMATS}


@pytest.mark.parametrize(("name", "method"), list(manual_rows()))
def test_a_sample_of_each_row_of_the_manual_loads(name, method, tmp_path):
    texts = {(sample.source, sample.method): as_lines(sample.records) for sample in TABLES.values()}
    texts["conllu", "mage"] = COREFERENCE_WRITERS["corefud"]()
    texts["text", "mage"] = " ".join(WORDS)
    own_files = {"paragraph-rows": "multi-hop.csv", "sentence-rows": "beliefs.csv"}
    file_name = own_files.get(name, name if name in samples.FILES else f"{name}.jsonl")
    (tmp_path / "data").write_text(texts.get((name, method)) or samples.FILES[file_name][1], "utf-8")
    rows = build_dataset(method, tmp_path / "data", format="text" if name == "text" else None)
    assert set(rows["source"]) == {name}


@each_table
def test_a_damaged_record_is_read_or_explained(name, read):
    method, _, records, _ = TABLES[name]
    values = [None, True, -1, 2**70, 0.5, "", "x", "['x", "²", [], [[]], [None], ["x"], [7], {}, {"a": 1}, [{}]]

    @settings(max_examples=30)
    @given(st.randoms(use_true_random=True))
    def check(rng):
        damaged = json.loads(json.dumps(records))
        holder, key = rng.choice(list(samples.places_in(damaged)))
        holder[key] = copy.deepcopy(rng.choice(values))
        if rng.random() < 0.2:
            del holder[key]
        try:
            assert all(row["length"] > 0 for row in read(method, json.dumps(damaged)))
        except DataError as error:
            assert "data" in str(error)
        except InputError as error:
            assert "field" in str(error)

    check()


@pytest.mark.parametrize("name", ["musique", "squad", "mrqa", "mrqa-hub", "babi-hub", "record", "ontonotes", "trip"])
@pytest.mark.parametrize("retype", [str, float])
def test_whole_numbers_may_be_text_or_floats(name, retype, read):
    method, _, records, _ = TABLES[name]
    retyped = json.loads(json.dumps(records), parse_int=retype)
    assert read(method, as_lines(retyped)) == read(method, as_lines(records))


@pytest.mark.parametrize("name", ["hotpotqa", "2wiki"])
@pytest.mark.parametrize("as_text", [json.dumps, repr])
def test_a_titles_sentences_may_be_the_text_of_a_list(name, as_text, read):
    [record] = TABLES[name].records
    context = [[title, as_text(sentences)] for title, sentences in record["context"]]
    facts = [[title, str(number)] for title, number in record["supporting_facts"]]
    table = ARROW_CONTAINERS["Parquet"]([record | {"context": context, "supporting_facts": facts}])
    assert read("git", table) == read("git", as_lines([record]))


def test_records_of_several_layouts_may_share_a_file(read):
    names = ["hotpotqa-hub", "musique", "longbench", "squad-hub"]
    records = [record for name in names for record in TABLES[name].records]
    expected = [row for name in names for row in TABLES[name].expected]
    assert [summary(row) for row in read("git", as_lines(records))] == expected


def test_a_question_of_squad_is_named_and_skipped_alone(tmp_path, caplog):
    [record] = copy.deepcopy(TABLES["squad"].records)
    record["data"][0]["paragraphs"][0]["qas"][0].pop("question")
    (tmp_path / "dev.json").write_text(json.dumps(record))
    assert build_dataset("git", tmp_path / "dev.json", skip_invalid=True)["id"] == ["s2"]
    assert "data[0].paragraphs[0].qas[0]: field 'question' is missing" in caplog.text


@pytest.mark.parametrize("answer", ["a pier", " a pier "])
def test_squads_answer_is_found_where_its_start_is_off(answer, read):
    record = layout_samples.SQUAD_ROWS[0] | {"answers": {"text": [answer], "answer_start": [3]}}
    [row] = read("git", as_lines([record]))
    assert row["notes"] == ["answer_not_at_its_start"] and row["context"][0]["supporting_sentences"] == [0]


@pytest.mark.parametrize("heading", [" Passage 1:\n", "Passage\xa01: \n", "\nPassage 1:\r\n"])
def test_longbenchs_headings_may_have_other_spaces(heading, read):
    [record] = TABLES["longbench"].records
    [row] = read("git", as_lines([record | {"context": f"{heading}Ede\nEde has a pier."}]))
    assert summary(row)[1] == [("Ede", "Ede has a pier.")]


def test_longbench_keeps_a_single_document_whole_and_refuses_multiple_choice(read):
    [record] = TABLES["longbench"].records
    [row] = read("git", as_lines([record | {"context": "One line.\nSee Passage 2:\nthere."}]))
    assert summary(row)[1] == [(None, "One line.\nSee Passage 2:\nthere.")]
    with pytest.raises(DataError, match="letters of choices"):
        read("git", as_lines([{"_id": "a", "question": "Who?", "context": "Ana.", "choice_A": "Ana", "answer": "A"}]))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [({"number": "3"}, "3"), ({"spans": ["a", "b"]}, "a, b"), ({"date": {"month": "May", "year": "1900"}}, "May 1900")],
)
def test_ircots_kinds_of_answer(answer, expected, read):
    [record] = TABLES["ircot"].records
    assert read("git", as_lines([record | {"answers_objects": [answer]}]))[0]["answer"] == expected


def test_only_an_unanswerable_twin_may_repeat_an_id():
    question, twin = TABLES["musique"].records
    assert build_dataset("git", [twin, question])["group"] == ["h", "h"]
    unlabelled = [{name: each[name] for name in ("id", "question", "paragraphs")} for each in (question, twin)]
    assert len(build_dataset("git", unlabelled)) == 2
    for records in ([question, question], [question, twin, twin]):
        with pytest.raises(DataError, match="which an earlier record has too"):
            build_dataset("git", records)


@pytest.mark.parametrize("name", COREFERENCE_WRITERS)
def test_coreference_files_give_back_what_was_written(name, read, tmp_path):
    write = COREFERENCE_WRITERS[name]
    assert [summary(row) for row in read("mage", write())] == GAP
    spans = st.tuples(st.integers(0, len(WORDS) - 4), st.integers(1, 4)).map(lambda span: [span[0], sum(span)])

    def can_be_bracketed(cluster):
        return not any(first[0] < second[0] < first[1] - 1 < second[1] - 1 for first in cluster for second in cluster)

    @given(st.lists(st.lists(spans, min_size=1, max_size=3).filter(can_be_bracketed), max_size=4))
    def check(clusters):
        (tmp_path / "two").write_text(write(WORDS, clusters) + "\n" + write(), "utf-8")
        first, second = read_conll(tmp_path / "two")
        assert first["context_tokens"] == WORDS and sorted(first["token_clusters"]) == sorted(map(sorted, clusters))
        assert sorted(second["token_clusters"]) == CLUSTERS

    check()


@pytest.mark.parametrize("name", ["ontonotes", "ontonotes-pieces", "ontonotes-hub"])
def test_read_conll_takes_ontonotes_tables(name, tmp_path):
    (tmp_path / "data").write_text(as_lines(TABLES[name].records))
    assert read_conll(tmp_path / "data") == [{"context_tokens": WORDS, "token_clusters": CLUSTERS}]


def test_conllu_contractions_empty_nodes_and_split_mentions(tmp_path):
    rows = [("1", "answers", "answer", "Entity=(e1[1/2]-x)"), ("2-3", "don't", "_", "_"), ("2", "do", "do", "_")]
    rows += [("3", "n't", "not", "_"), ("3.1", "_", "_", "Entity=(e1-x)"), ("4", "#", "#", "Entity=(e1[2/2]-x)")]
    text = "".join("\t".join([*row[:3], *"_" * 6, row[3]]) + "\n" for row in rows)
    (tmp_path / "data").write_text(text)
    [document] = read_conll(tmp_path / "data")
    assert document == {"context_tokens": ["answers", "do", "n't", "#"], "token_clusters": [[[0, 1], [3, 4]]]}


def test_a_treebank_without_coreference_goes_to_the_linker(read):
    [row] = read("mage", COREFERENCE_WRITERS["corefud"](WORDS, []))
    assert row["notes"] == ["no_coreference_marked"] and row["chains"]


def test_a_bare_number_may_stand_only_within_its_mention(tmp_path):
    text = "#begin document (a);\na\t1\tthe\t(3\na\t2\t1984\t3\na\t3\tflood\t3)\n#end document\n"
    (tmp_path / "data").write_text(text)
    assert read_conll(tmp_path / "data") == [{"context_tokens": ["the", "1984", "flood"], "token_clusters": [[[0, 3]]]}]
    (tmp_path / "data").write_text(text.replace("1984\t3", "1984\t4"))
    with pytest.raises(DataError, match="line 3: expected marks such as"):
        read_conll(tmp_path / "data")


@pytest.mark.parametrize("line", ["a\t{0}.0\t{1}\t{2}", "a\ts1_{0}\t{1}\t{2}", '"a"\t"{0}"\t"{1}"\t"{2}"'])
def test_marks_are_never_taken_for_the_words(line, tmp_path):
    lines = [line.format(number, *cells) for number, cells in enumerate([("Zoë", "(0)"), ("ran", "_"), (".", "-")])]
    (tmp_path / "data").write_text("\n".join(["#begin document (a);", *lines, "#end document"]), "utf-8")
    with pytest.raises(DataError, match="line 1: column 4 has marks, not words"):
        read_conll(tmp_path / "data")


@pytest.mark.parametrize("statement", ['Hugo said "who is it?" and hid.', "Hugo wondered, was it late?"])
def test_a_babi_statement_may_hold_a_question_mark(statement, read):
    [row] = read("mage", f"1 Zoë went to the attic.\n2 {statement}\n3 Where is Zoë?\tattic\t1\n")
    assert row["context"][0].endswith(statement) and row["notes"] == ["statement_with_a_question_mark"]


@pytest.mark.parametrize(
    ("ending", "answer"),
    [
        ("waited...Zoë", "Zoë"),
        ("waited—Zoë", "Zoë"),
        ('said,"Zoë', "Zoë"),
        ("slept.Zoë", "Zoë"),
        ("the Reeds'boat", "boat"),
        ("her mother-in-law", "mother-in-law"),
        ("Mr O'Dea", "O'Dea"),
        ("exactly 1,000.5", "1,000.5"),
    ],
)
def test_lambadas_last_word_ends_at_a_mark_between_words(ending, answer, read):
    [row] = read("mage", as_lines([{"text": f"Zoë came home. Hugo {ending}"}]))
    assert row["answer"] == answer and row["query"] == f"Hugo {ending.removesuffix(answer)}@placeholder"


def test_an_archive_of_word_vectors_gives_the_file_that_is_wide_enough(tmp_path):
    path = str(tmp_path / "vectors.zip")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("wide.txt", "barn 1.0 2.0 3.0 4.0\n")
        archive.writestr("narrow.txt", "barn 5.0 6.0\n")
    assert load_word_vectors(path, {"barn"}, width=2)["barn"].tolist() == [5, 6]
    assert load_word_vectors(path, {"barn"}, width=3)["barn"].tolist() == [1, 2, 3, 4]
    with pytest.raises(DataError, match=re.escape("wide.txt (width 4), narrow.txt (width 2)")):
        load_word_vectors(path, {"barn"})


def clutrr(read, story, edges, types, target, genders="Zoë:female,Hugo:male,Ines:female,Omar:male"):
    fields = {"story": story, "story_edges": edges, "edge_types": types, "target": target, "genders": genders}
    [row] = read("breakpoint", samples.as_csv([samples.CLUTRR_ROW | fields]))
    return row["stories"][0], row["notes"]


def test_clutrrs_noise_gets_no_labels_and_leaves_open_what_it_may_tell(read):
    chain = "[Zoë] baked with her son [Hugo]. [Hugo] sang with his sister [Ines]."
    types = ["son", "sister"]
    story, notes = clutrr(read, f"[Ines] hugged [Omar]. {chain}", [(0, 1), (1, 2), (2, 3)], types, "daughter")
    assert notes == ["edge_without_a_type"] and "Omar" not in " ".join(story["propositions"])

    detour = f"[Zoë] hugged [Omar]. [Omar] hugged [Ines]. {chain}"
    story, _ = clutrr(read, detour, [(0, 1), (1, 2), (0, 3), (3, 2)], types, "daughter")
    column = story["propositions"].index("Ines is Zoë's daughter")
    assert [labels[column] for labels in story["labels"]] == [1, -1, -1, 2]


def test_trips_states_may_be_objects_as_in_a_table(read):
    pair = samples.trip_official()
    for story in pair["stories"]:
        for states in story["states"]:
            states |= {name: [{"entity": who, "label": code} for who, code in each] for name, each in states.items()}
    assert read("breakpoint", ARROW_CONTAINERS["Parquet"]([pair])) == read(
        "breakpoint", as_lines(TABLES["trip"].records)
    )


ONE_STEP = {"id": "k", "text": "Noor locked the safe. She left.", "propositions": ["The safe is open", "Noor is out"]}


@pytest.mark.parametrize("outputs", [["no", "maybe"], [0, 1], [False, "unknown"]])
def test_a_flat_list_of_outputs_is_the_one_row_of_a_story_of_one_step(outputs, tmp_path):
    (tmp_path / "sheet").write_text(samples.as_csv([ONE_STEP | {"outputs": outputs}]))
    for data in ([ONE_STEP | {"outputs": outputs}], tmp_path / "sheet"):
        [row] = build_dataset("breakpoint", data)
        [story] = row["stories"]
        assert (row["id"], story["sentences"], story["labels"]) == ("k", [ONE_STEP["text"]], [[0, 1]])
    with pytest.raises(DataError, match="'outputs' has 1 labels for 2 propositions"):
        build_dataset("breakpoint", [ONE_STEP | {"outputs": outputs[:1]}])


def test_a_cloze_example_may_have_no_answer_in_its_passages(tmp_path):
    example = {"context": "Noor left.", "query": "Who sang?"}
    labelled = [example | {"answer": ""}, example | {"is_impossible": True}, example]
    assert build_dataset("mage", labelled)["answer"] == ["", "", None]
    (tmp_path / "sheet").write_text("context,query,answer,is_impossible\nNoor left.,Who?,,yes\nNoor left.,Who?,,\n")
    assert build_dataset("mage", tmp_path / "sheet")["answer"] == ["", None]


def test_a_format_that_nothing_tells_from_the_others_is_refused():
    with pytest.raises(ValueError, match="'gaps' would match any table"):
        Format(name="gaps", method="mage", columns={"context": "passage", "query": "gap"})

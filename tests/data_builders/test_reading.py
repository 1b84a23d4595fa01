"""The reading layer that all formats share: files as people really have them."""

import csv
import gzip
import io
import json
import re
import shutil
import tarfile
import tracemalloc
import unicodedata
import zipfile
from typing import ClassVar

import pyarrow
import pyarrow.parquet
import pytest
import samples
import tiny
from datasets import load_dataset
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.building import BUILDERS, StructureBuilder
from edgewise.data_builders.fingerprints import CODE_FOLDERS, code_digest
from edgewise.data_builders.io import json_files
from edgewise.data_builders.schemas import PROCESSORS
from edgewise.modeling import MageConfig
from edgewise.modeling.common.processing import ReaderProcessor

each_format = pytest.mark.parametrize("name", samples.FILES)
OWN = ["cloze", "multi-hop", "beliefs"]

SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.fixture
def read(tmp_path):
    def rows(method, content, name="data", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return build_dataset(method, tmp_path / name, **options).to_list()

    return rows


def without(rows, *names):
    return [{name: value for name, value in row.items() if name not in names} for row in rows]


@each_format
def test_however_a_file_is_saved_it_reads_as_the_clean_one(name, read):
    method, text = samples.FILES[name]
    clean = read(method, text)
    assert {way for way, save in SAVED_AS.items() if read(method, save(text)) != clean} == set()


@pytest.mark.parametrize("name", OWN)
def test_arrays_lines_and_sheets_hold_the_same(name, read):
    method, text = samples.FILES[f"{name}.jsonl"]
    clean, rows = read(method, text), [json.loads(line) for line in text.splitlines()]
    assert read(method, json.dumps(rows, indent=2), "array.jsonl") == read(method, text, "lines.json") == clean
    assert read(method, "".join(json.dumps(row, indent=2) for row in rows)) == clean
    assert read(method, re.sub(r'"(\d+)"', r"\1", text)) == clean
    assert without(read(method, samples.FILES[f"{name}.csv"][1]), "source", "group") == without(
        clean, "source", "group"
    )


@pytest.mark.parametrize("name", [*(f"{name}.csv" for name in OWN), "clutrr"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_sheet_may_have_a_title_and_other_columns_in_any_order(name, delimiter, read):
    method, text = samples.FILES[name]
    rows = [
        {"Remark": "fine", **{key.upper(): row[key] for key in reversed(row)}}
        for row in csv.DictReader(io.StringIO(text))
    ]
    sheet = f"My questions{delimiter * 3}\n\n{samples.as_csv(rows, delimiter=delimiter)}{delimiter * 3}\n"
    assert read(method, sheet) == [row | {"remark": "fine"} for row in read(method, text)]


def test_parquet_folders_patterns_and_archives(read, tmp_path):
    rows, folder = tiny.examples("mage", 4), tmp_path / "my data, [v2]"
    clean = build_dataset("mage", rows).to_list()
    folder.mkdir()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows[:2]), folder / "part [1].bin")
    tiny.write_jsonl(folder / "part [2].bin", rows[2:])
    (folder / "README.md").write_text("About these.")
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as tar, zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for path in sorted(folder.iterdir()):
            tar.add(path, f"../outside/{path.name}")
            archive.write(path, path.name)
    for given_as in (
        folder,
        tmp_path / "my*" / "*.bin",
        sorted(folder.glob("*.bin")),
        tmp_path / "a.tgz",
        tmp_path / "a.zip",
    ):
        assert build_dataset("mage", given_as).to_list() == clean
    assert [row["answer"] for row in clean] == [row["answer"] for row in rows]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tgz", "a.zip", "my data, [v2]"]


def test_labels_in_any_usual_spelling():
    spellings = ["True", True, " yes", False, "NO", "maybe", "Unknown", None, ""]
    example = {"story": "A.", "propositions": list("abcdefghi"), "labels": [spellings]}
    story = build_dataset("breakpoint", [example])[0]["stories"][0]
    assert story["labels"] == [[2, 2, 2, 0, 0, 1, 1, -1, -1]]


def test_composed_and_decomposed_accents_are_one_word():
    row = build_dataset("mage", [{"context": unicodedata.normalize("NFD", "😀\xa0Zoë’s café"), "query": "Zoë?"}])[0]
    assert row["tokens"] == ["😀", "Zoe\u0308", "’s", "cafe\u0301", "Zoë", "?"]
    assert row["token_starts"] == [0, 2, 6, 9, 0, 3]
    assert (row["edges"]["source"], row["edges"]["target"]) == ([1], [4])


@pytest.mark.parametrize("name", ["babi-beliefs", "clutrr"])
def test_names_are_matched_through_no_break_spaces_and_decomposed_accents(name, read):
    method, text = samples.FILES[name]
    retyped = text.replace("Zoë", "Zoe\u0308", 1).replace(" the ", "\xa0the\xa0").replace(" her ", "\xa0her\xa0")
    assert read(method, retyped) == read(method, text)


def test_a_damaged_row_of_a_built_dataset_is_named(read):
    row = build_dataset("mage", tiny.examples("mage", 1))[0]
    with pytest.raises(DataError, match="field 'chains' of a built dataset is damaged"):
        read("mage", json.dumps(row | {"chains": [3]}))


ROW = '{"id": "a", "context": "Ana ran.", "query": "Who?", "answer": "Ana"}\n'
OTHER = ROW.replace('"a"', '"b"')


@pytest.mark.parametrize(
    ("method", "content", "message"),
    [
        ("mage", "", ": the file is empty"),
        ("mage", "[]", ": there are no records"),
        ("mage", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ", line 1: this is not UTF-8 text"),
        ("mage", gzip.compress(ROW.encode(), mtime=0)[:-12], ": cannot be read"),
        ("mage", "Dear reader,\nhello.", ", line 1: expected JSON, JSON Lines, Parquet, CSV"),
        ("mage", f"[\n{ROW},{OTHER[:30]}", ", line 3: not valid JSON: the file seems to be cut short"),
        ("mage", f"[{ROW}", ", line 2: not valid JSON: the file seems to be cut short"),
        ("mage", ROW + OTHER[:30], ", line 2: not valid JSON"),
        ("mage", ROW + ROW, ", line 2: field 'id' is 'a', which an earlier record has too"),
        ("mage", ROW + '{"context": "A."}', ", line 2: field 'query' is missing"),
        (
            "mage",
            ROW + '{"context": "A.", "context": "B."}',
            ", line 2: not valid JSON: the key 'context' stands twice",
        ),
        ("mage", ROW + '{"context": ' + "[" * 100_000, ", line 2: not valid JSON: nested too deeply"),
        ("mage", ROW + OTHER.replace("Who?", "\\ud83d"), ", line 2: field 'query' has half of a surrogate pair"),
        ("mage", ROW.replace("Ana", "Zoë").encode() + "é".encode("cp1252"), ", line 2: this is not UTF-8 text"),
        ("mage", "context,query\nAna ran, fast,Who?\n", ", line 2: expected 2 cells, as in the header; found 3"),
        ("mage", 'context,query\n"Ana ran,Who?\nB,C\n', ", line 2: not valid CSV"),
        ("mage", "1 Ana ran.\n3 Who ran?\tAna\t1\n", ", line 2: expected the number 2"),
        ("mage", "1 Ana ran.\n2 Who ran? Ana 1\n", ", line 2: expected a question, a tab and its answer"),
        ("mage", samples.CONLL.replace("3)|2)", "3)"), ", line 5: a mention of entity 2 begins here and never ends"),
        ("mage", samples.CNN.replace("@placeholder", "who"), ", line 5: expected a query with @placeholder"),
        ("mage", '{"text": "A whole sentence."}', "for other text, pass --format text"),
        ("mage", samples.FILES["hotpotqa"][1], ": this is hotpotqa data, which is for the method git, not mage"),
        ("git", samples.BABI, ": this is babi data, which is for the method"),
        ("breakpoint", "1 Lily is a swan.\n", ", line 1: expected someone to move"),
        ("breakpoint", "id,sentence,proposition,label\n1,A.,b,true\n1,B.,b,1\n", ", line 3: field 'label' is '1'"),
        ("breakpoint", samples.FILES["trip-cgli"][1].splitlines()[0], "expected the pair's other story"),
        (
            "breakpoint",
            samples.as_csv([samples.CLUTRR_ROW | {"query": "exit(3)"}]),
            ", line 2: field 'query' must be a Python list",
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_one_message_and_nothing_is_written(method, content, message, run, tmp_path):
    path = tmp_path / "bad"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    result = run("build", "--method", method, path, "--output_dir", tmp_path / "out", status=2)
    assert result.err.startswith(f"edgewise: {path}") and message in result.err and result.err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_skip_invalid_reports_each_record_also_from_the_cache(checkpoint, run, tmp_path):
    path = tmp_path / "mixed.jsonl"
    path.write_text(ROW + '{"context": \n{"context": "A."}\n' + ROW + OTHER)
    for _ in range(2):
        result = run("predict", checkpoint("mage"), path, "--skip_invalid")
        assert [json.loads(line)["id"] for line in result.out.splitlines()] == ["a", "b"]
        assert re.findall(r"skipped \S+, line (\d)", result.err) == ["2", "3", "4"]


def test_a_failed_prediction_leaves_the_old_output(checkpoint, run, tmp_path):
    (tmp_path / "out").write_text("kept")
    rows = [*tiny.examples("breakpoint", 1), {"id": "long", "story": ["word " * 900], "propositions": ["a"]}]
    result = run(
        "predict",
        checkpoint("breakpoint"),
        tiny.write_jsonl(tmp_path / "a", rows),
        "--output",
        tmp_path / "out",
        status=2,
    )
    assert "id 'long'" in result.err and (tmp_path / "out").read_text() == "kept"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "out"]


@pytest.mark.parametrize("start", [ROW * 2, "[", "context,query\n"])
def test_a_record_over_the_limit_is_refused_before_it_is_in_memory(start, read):
    content = gzip.compress((start + '{"context": "').encode() + b"a" * 50_000_000, compresslevel=1)
    tracemalloc.start()
    with pytest.raises(DataError, match="over the limit of 1,000 characters; raise --max_record_size"):
        read("mage", content, max_record_size=1000, skip_invalid=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15_000_000


def test_a_changed_file_or_option_never_gets_a_stale_cache(read):
    assert read("mage", ROW)[0]["answer"] == "Ana" and read("mage", ROW.replace("Ana", "Ida"))[0]["answer"] == "Ida"
    assert read("mage", ROW)[0]["chains"] and not read("mage", ROW, config=MageConfig(linker="none"))[0]["chains"]


def test_a_changed_builder_never_gets_a_stale_cache(read, monkeypatch):
    read("mage", ROW)
    monkeypatch.setattr("edgewise.data_builders.fingerprints.code_digest", lambda folders: "edited")
    monkeypatch.setattr("edgewise.modeling.mage.structure.find_chains", lambda tokens, config: [])
    assert read("mage", ROW)[0]["chains"] == []


@pytest.mark.parametrize("edited_file", ["data_builders/formats/cloze/babi.py", "modeling/text/words.py"])
def test_the_fingerprint_sees_code_in_subfolders(edited_file, tmp_path):
    copies = (tmp_path / "data_builders", tmp_path / "modeling")
    for folder, copy in zip(CODE_FOLDERS, copies, strict=True):
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("__pycache__", "*.safetensors"))
    uncached_digest = code_digest.__wrapped__
    assert uncached_digest(copies) == uncached_digest(CODE_FOLDERS)
    (tmp_path / edited_file).write_text((tmp_path / edited_file).read_text("utf-8") + "# edited\n", "utf-8")
    assert uncached_digest(copies) != uncached_digest(CODE_FOLDERS)


def test_a_new_method_needs_only_its_processor(read, monkeypatch):
    class TallyConfig:
        method = "tally"
        structure_settings = ()

    class TallyProcessor(ReaderProcessor):
        config_class = TallyConfig
        dataset_columns: ClassVar = {"text": "string", "words": [{"word": "string", "size": "int32"}]}

        @staticmethod
        def add_structure(example, config):
            words = [{"word": word, "size": len(word)} for word in example["text"].split()]
            shared = {"id": example["id"], "group": None, "length": len(words), "notes": [], "format_version": 1}
            return {"text": example["text"], "words": words, **shared}

    monkeypatch.setitem(PROCESSORS, "tally", TallyProcessor)
    monkeypatch.setitem(BUILDERS, "tally", type("TallyBuilder", (StructureBuilder,), {"method": "tally"}))
    for content in ('{"id": "a", "text": "Ana ran"}', "id;text\na;Ana ran\n"):
        [row] = read("tally", content)
        assert (row["group"], row["words"]) == ("a", [{"word": "Ana", "size": 3}, {"word": "ran", "size": 3}])


def test_several_processes_build_the_same_rows_in_order(tmp_path):
    paths = [tiny.write_jsonl(tmp_path / name, tiny.examples("mage", 600)) for name in "ab"]
    assert build_dataset("mage", paths[0], num_proc=2).to_list() == build_dataset("mage", paths[1]).to_list()


@pytest.mark.parametrize("method", tiny.METHODS)
def test_a_built_dataset_opens_and_scores_as_its_source(method, checkpoint, run, tmp_path):
    source, built = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples(method, 3)), tmp_path / "built"
    run("build", "--method", method, source, "--output_dir", built)
    assert load_dataset(str(built))["train"].to_list() == build_dataset(method, source).to_list()
    assert run("evaluate", checkpoint(method), built).out == run("evaluate", checkpoint(method), source).out
    assert "is not empty" in run("build", "--method", method, source, "--output_dir", built, status=2).err
    other = checkpoint("git" if method == "mage" else "mage")
    assert "method" in run("evaluate", other, built, status=2).err


WORDS = st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=20).map(lambda text: f"a{text}z")


def test_writing_then_reading_is_lossless(read, monkeypatch):
    monkeypatch.setattr(json_files, "_PIECE_SIZE", 7)

    @given(st.lists(st.fixed_dictionaries({"context": WORDS, "query": WORDS}), min_size=1, max_size=3))
    def check(rows):
        expected = [(row["context"], row["query"]) for row in rows]
        lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        sheets = [] if "\\u0000" in lines else [samples.as_csv(rows, quoting=csv.QUOTE_ALL)]
        for content in (lines, json.dumps(rows), *sheets):
            assert [(row["context"][0], row["query"]) for row in read("mage", content)] == expected

    check()


@each_format
def test_a_mutated_file_is_read_or_explained(name, read):
    method, text = samples.FILES[name]

    @settings(max_examples=40)
    @given(st.randoms(use_true_random=True))
    def check(rng):
        content = bytearray(text.encode())
        if text[0] in "[{" and rng.random() < 0.6:
            rows = json.loads(text) if text[0] == "[" else [json.loads(line) for line in text.splitlines()]
            holder, key = rng.choice(list(samples.places_in(rows)))
            holder[key] = rng.choice([None, True, -1, 2**70, 0.5, "", "x", [], [[]], [None], {}, {"a": 1}])
            content = json.dumps(rows).encode()
        else:
            start = rng.randrange(len(content))
            content[start : start + rng.choice([0, 1, 5, 999])] = rng.choice(
                [b"", b"\n", b"\t", b'"', b",", b"\xff", b"\0", b"9"]
            )
        try:
            assert read(method, bytes(content))
        except DataError as error:
            assert "data" in str(error)

    check()

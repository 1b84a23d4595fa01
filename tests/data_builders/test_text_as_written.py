"""What a user wrote is read as it was meant, or refused: encodings, text that looks like a list, the order of rows."""

import pytest
from datasets import concatenate_datasets

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.io.decoding import decode_text
from edgewise.modeling import GITConfig, GITProcessor

SHIP = "Wisła left Gdańsk."


@pytest.fixture
def sheet(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return write


@pytest.mark.parametrize(
    ("text", "encoding"), [(SHIP, "cp1250"), ("Ёлка стоит.", "cp1251"), ("船が出た。", "shift_jis")]
)
def test_a_code_page_must_be_named(text, encoding, sheet):
    path = sheet(f"context,query\n{text},What?\n", encoding)
    with pytest.raises(DataError, match=r"sheet.csv, line 2: this is not UTF-8 text.*--encoding"):
        build_dataset("mage", path)
    assert build_dataset("mage", path, encoding=encoding)[0]["context"] == [text]
    with pytest.raises(DataError, match=r"note, line 2: .*--encoding"):
        decode_text(path.read_bytes(), "note")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "utf-16", "cp1250"])
def test_unicode_outranks_the_named_encoding(encoding, sheet):
    path = sheet("context,query\n" + "\n" * 100_000 + f"{SHIP},What?\n", encoding)
    assert build_dataset("mage", path, encoding="cp1250")[0]["context"] == [SHIP]


def test_an_encoding_that_uses_only_asciis_bytes_is_not_taken_for_unicode():
    assert decode_text("船が出た。".encode("iso2022_jp"), "note", "iso2022_jp") == "船が出た。"


def test_the_flag_is_advised_only_for_the_file_that_it_applies_to(tmp_path, run):
    record = '{"id": "1", "answer": "Gdańsk"}'
    (tmp_path / "unicode.json").write_text(record, encoding="utf-8")
    (tmp_path / "polish.json").write_text(record, encoding="cp1250")
    of_predictions = run("score", "hotpotqa", tmp_path / "polish.json", tmp_path / "unicode.json", status=2).err
    of_references = run("score", "hotpotqa", tmp_path / "unicode.json", tmp_path / "polish.json", status=2).err
    assert "polish.json, line 1: this is not UTF-8" in of_predictions and "--encoding" not in of_predictions
    assert "--encoding" in of_references


@pytest.mark.parametrize("title", ["Grids of week 3\r\n\r\n", "Grids\t\t\t\n\t\t\t\n"])
def test_a_grid_may_have_title_rows(title, sheet):
    grid = "5\tSID\tPARTICIPANTS\twax\n5\tstate1\t\tpot\n5\tevent1\tWax runs into a mould.\n5\tstate2\t\tmould\n"
    stories = build_dataset("breakpoint", sheet(grid))[0]["stories"]
    assert build_dataset("breakpoint", sheet(title + grid))[0]["stories"] == stories


def test_datasets_that_were_built_apart_can_be_joined():
    parts = [build_dataset("mage", [{"context": f"{name} rowed.", "query": "Who rowed?"}]) for name in ("Eva", "Tom")]
    assert build_dataset("mage", concatenate_datasets(parts))["id"][:] == ["example-0", "example-1"]


def test_an_own_graph_is_said_to_replace_the_builders(caplog):
    graph = {"nodes": [{"paragraph": 0}, {"paragraph": 1}], "edges": [{"source": 0, "target": 1, "type": "quotes"}]}
    example = {"question": "Who?", "context": ["Eva rowed.", "Tom swam."], **graph}
    GITProcessor.add_structure(example, GITConfig(edge_types=["quotes"]))
    assert not caplog.text
    GITProcessor.add_structure(example, GITConfig(edge_types=["question-entity", "quotes"]))
    assert "replace the builder's, so it has no edges of type question-entity." in caplog.text


@pytest.mark.parametrize("name", ["windows", "hex"])
def test_an_unknown_encoding_is_named(name, sheet):
    with pytest.raises(DataError, match=f"there is no encoding '{name}'"):
        build_dataset("mage", sheet("context,query\nA.,B?\n"), encoding=name)


def texts_of(text):
    """As each method reads it from a row in Python."""
    cloze = build_dataset("mage", [{"context": text, "query": "What?"}])[0]["context"][0]
    multi_hop = build_dataset("git", [{"context": text, "question": "What?"}])[0]["context"][0]["text"]
    story = build_dataset("breakpoint", [{"story": text, "propositions": ["a"]}])[0]["stories"][0]["sentences"]
    return {cloze, multi_hop, " ".join(story)}


@pytest.mark.parametrize("text", ['{"tide": "low"} is the reply.', '{"tide": "low"}', '["ebb", "flo', "[4, 8]"])
def test_a_row_that_starts_like_json_is_text(text):
    assert texts_of(text) == {text}


def test_in_a_sheet_only_a_broken_list_is_refused(sheet):
    path = sheet('context,query\n"[""ebb"", ""flood""] are the states.",What?\n')
    assert build_dataset("mage", path)[0]["context"] == ['["ebb", "flood"] are the states.']
    with pytest.raises(DataError, match="line 2: field 'context' is no Python list"):
        build_dataset("mage", sheet('context,query\n"[""ebb"", ""flo",What?\n'))


def story_of(sheet, *rows):
    lines = ["id,sentence,proposition,label", *(f"1,{row}" for row in rows)]
    return build_dataset("breakpoint", sheet("\n".join(lines)))[0]["stories"][0]


def test_a_sheet_may_go_through_the_story_for_each_proposition(sheet):
    by_sentence = ["Up.,high,true", "Up.,low,false", "Down.,high,false", "Down.,low,true", "Up.,high,true", "Up.,low,"]
    story = story_of(sheet, *by_sentence[::2], *by_sentence[1::2])
    assert story == story_of(sheet, *by_sentence)
    assert story["sentences"] == ["Up.", "Down.", "Up."] and story["labels"] == [[2, 0], [0, 2], [2, -1]]
    with pytest.raises(DataError, match="once for each proposition, but not with the same sentences"):
        story_of(sheet, "Up.,high,true", "Down.,high,false", "Up.,low,false", "Out.,low,false")
    assert len(story_of(sheet, "Up.,high,true", "Down.,low,true", "Up.,dry,true")["sentences"]) == 3


@pytest.mark.parametrize("names", [("train", "heldout"), ("train_v2", "eval_v2"), ("trainset", "testset")])
def test_training_data_is_not_scored_with_the_files_beside_it(names, run, tmp_path):
    (tmp_path / "gold").mkdir()
    for name in names:
        (tmp_path / "gold" / f"{name}.json").write_text(f'{{"id": "{name}", "answer": "Eva"}}')
    (tmp_path / "guess.json").write_text(f'{{"{names[0]}": "Eva"}}')
    assert "--split" in run("score", "hotpotqa", tmp_path / "guess.json", tmp_path / "gold", status=2).err

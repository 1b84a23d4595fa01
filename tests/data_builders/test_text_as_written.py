"""What a user wrote is read as it was meant, or refused: encodings, text that looks like a list, the order of rows."""

import pytest

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.io.decoding import decode_text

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


def test_a_byte_order_mark_outranks_the_named_encoding(sheet):
    path = sheet(f"context,query\n{SHIP},What?\n", "utf-8-sig")
    assert build_dataset("mage", path, encoding="cp1252")[0]["context"] == [SHIP]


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

"""From paths to records: compression, archives, links, encodings and streamed JSON."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import tracemalloc

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise.data_builders import DataError
from edgewise.data_builders.io import json_files
from edgewise.data_builders.io.decoding import decode_text
from edgewise.data_builders.io.sources import find_files, open_sources
from edgewise.data_builders.io.tables import read_records

LINES = b'{"n": 1}\n{"n": 2}\n'


def records_in(path):
    return [record for source in open_sources(find_files([path])) for record in read_records(source)]


@pytest.fixture
def records(tmp_path):
    def read(content, name="data"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return records_in(tmp_path / name)

    return read


def values(records):
    return [record.value for record in records]


def zstd(content):
    return pyarrow.compress(content, "zstd", asbytes=True)


def tar_of(files, links=()):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        for name, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return stream.getvalue()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compression_is_read_under_any_name_and_refused_when_cut(compress, records):
    assert values(records(compress(LINES))) == [{"n": 1}, {"n": 2}]
    assert values(records(compress(tar_of({"a": LINES})), "data.tar.gz")) == [{"n": 1}, {"n": 2}]
    with pytest.raises(DataError, match="data: cannot be read"):
        records(compress(LINES)[:-5])


@pytest.mark.parametrize(("length", "message"), [(1024 + 100, "cut short"), (1024, "cut short"), (520, "end of data")])
def test_a_cut_tar_archive_is_refused(length, message, records):
    with pytest.raises(DataError, match=message):
        records(tar_of({"a": LINES, "b": LINES})[:length])


def test_a_link_in_a_tar_archive_stands_for_its_target(records, tmp_path):
    found = records(tar_of({"z": b'{"n": 0}', ".store/b": LINES}, links=[("b", ".store/b")]))
    assert values(found) == [{"n": 0}, {"n": 1}, {"n": 2}]
    assert found[2].place == f"{tmp_path}/data/b, line 2"
    for target in ("gone", "b"):
        with pytest.raises(DataError, match="data/b: the link leads to no file in the archive"):
            records(tar_of({}, links=[("b", target)]))


@pytest.mark.parametrize("compress", [bytes, gzip.compress, zstd])
def test_a_tar_member_too_large_to_keep_is_read_from_the_archive(compress, records):
    text = "x" * (1 << 20)
    archive = tar_of({"a": json.dumps({"text": text}).encode(), "b": LINES})
    assert values(records(compress(archive))) == [{"text": text}, {"n": 1}, {"n": 2}]


def test_links_in_a_folder_are_followed_once(tmp_path):
    for name in ("data/a", "elsewhere/b"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(json.dumps({"name": name}))
    for name, target in [("more", "../elsewhere"), ("more again", "../elsewhere"), ("self", "."), ("up", "..")]:
        (tmp_path / "data" / name).symlink_to(target)
    assert values(records_in(tmp_path / "data")) == [{"name": "data/a"}, {"name": "elsewhere/b"}]

    (tmp_path / "data" / "c").symlink_to("gone")
    with pytest.raises(DataError, match="data/c: the link leads to no file"):
        records_in(tmp_path / "data")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_short_and_unusual_texts_are_decoded(encoding):
    for text in ["a,b\n€5 — “x”,½\n", "a+AGE-b ~{ab~} x", '<meta charset="cp1252"> é', "\x1b[31m red \x1b[0m"]:
        assert decode_text(text.encode(encoding), "note") == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("words", ["Привет, мир", "Łódź", "a smile 😀"])
def test_wide_encodings_hold_any_script(encoding, words):
    text = f"context,query\r\n{words},Who?\r\n"
    assert decode_text(text.encode(encoding), "note") == text


@pytest.mark.parametrize("lines_between", [0, 20_000])
def test_a_mixture_of_encodings_is_refused_at_its_line(lines_between, records):
    content = '{"a": "é"}\n'.encode() + b'{"a": "e"}\n' * lines_between + '{"a": "é"}\n'.encode("cp1252")
    with pytest.raises(DataError, match=f"line {lines_between + 2}: this is not UTF-8 text"):
        records(content)


def test_a_sheet_with_cells_in_braces_is_not_json_lines(tmp_path):
    (tmp_path / "data").write_text("context,query\n{a} ran,{b}\n{c} fell,{d}\n")
    source = next(open_sources([tmp_path / "data"]))
    found = read_records(source, {"context", "query"})
    assert values(found) == [{"context": "{a} ran", "query": "{b}"}, {"context": "{c} fell", "query": "{d}"}]


@pytest.mark.parametrize("piece_size", [1, 3, 7, 1 << 16])
@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_reads_as_python_wrote_it(piece_size, indent, records, monkeypatch):
    monkeypatch.setattr(json_files, "_PIECE_SIZE", piece_size)
    kept = {"text": 'a "NaN", NaN, \\', "half": "\ud83d x", "big": 2**70, "small": -1.5e-7, "flags": [False, None, {}]}
    rows = [kept | {"blank": float("nan")}, {"range": [float("-inf"), float("inf")]}]
    assert values(records(json.dumps(rows, indent=indent))) == [kept | {"blank": None}, {"range": [None, None]}]


@pytest.mark.parametrize("content", ['[{"id": 1e400, "n": NaN}]', '{"id": 1e400, "n": NaN}\n{"id": 1e400, "n": null}'])
def test_a_number_too_large_for_a_float_stays_as_written(content, records):
    assert values(records(content))[0] == {"id": "1e400", "n": None}


def test_an_array_reads_alike_wherever_its_pieces_end_and_is_refused_wherever_it_is_cut(records, monkeypatch):
    scalars = st.text(max_size=8) | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans()
    items = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner))

    @given(st.lists(items, max_size=4), st.integers(1, 20), st.integers(2, 99))
    def check(rest, piece_size, cut):
        monkeypatch.setattr(json_files, "_PIECE_SIZE", piece_size)
        text = json.dumps([{}, *rest])
        assert values(records(text)) == [{}, *rest]
        with pytest.raises(DataError, match="not valid JSON"):
            records(text[: min(cut, len(text) - 1)])

    check()


def test_each_item_of_an_array_has_its_first_line(records):
    found = records('[\n  {\n    "n": 1\n  },\n\n  {"n": 2}\n]')
    assert [record.place.partition(", ")[2] for record in found] == ["line 2, record 1", "line 6, record 2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"n": 1}\n{"n": 2}]', "line 2: not valid JSON: expected ',' or ']'"),
        ('[{"n": 1,\n"n": 2}]', "line 1: not valid JSON: the key 'n' stands twice"),
        ('[{"n": 1}]\n{"n": 2}', "line 2: expected nothing after the closing"),
        ('[{"n": "\\q"}]', "line 1: not valid JSON: Invalid"),
        ("[" * 5000 + "]" * 5000, "line 1: not valid JSON: nested too deeply"),
    ],
    ids=range(5),
)
def test_a_broken_array_is_explained(content, message, records):
    with pytest.raises(DataError, match=message):
        records(content)


@pytest.mark.parametrize("broken_line", [0, 1])
def test_json_lines_go_on_past_a_broken_line_at_the_start(broken_line, records):
    lines = ['{"n": 1}', '{"n": 2}', '{"n": 3}']
    lines.insert(broken_line, '"n": 0}')
    found = records("\n".join(lines))
    assert found.pop(broken_line).fault == "not valid JSON: Extra data"
    assert values(found) == [{"n": 1}, {"n": 2}, {"n": 3}]


def test_an_array_on_one_line_is_never_in_memory_whole(tmp_path):
    (tmp_path / "data").write_text(json.dumps([{"text": "word " * 4000}] * 400))  # 8 MB
    source = next(open_sources([tmp_path / "data"]))
    tracemalloc.start()
    count = sum(1 for _ in read_records(source))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 400 and peak < 2_000_000

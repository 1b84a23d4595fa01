import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from edgewise.workflows import index_documents
from edgewise.workflows.documents.reading import FORMAT_NAMES
from edgewise.workflows.errors import UsageError
from edgewise.workflows.retrieval import indexing


@pytest.fixture
def files_read(monkeypatch):
    names = []
    read_document = indexing.read_document

    def recording(path, *details):
        names.append(path.name)
        return read_document(path, *details)

    monkeypatch.setattr(indexing, "read_document", recording)
    return names


def found(index, query="heron otter"):
    return sorted((paragraph["source"], paragraph["text"]) for paragraph in index.search(query))


BOTH = [("a.txt", "The heron is grey."), ("sub/b.md", "The otter is brown.")]


def test_only_changed_files_are_read_again_and_the_folder_is_untouched(notes, files_read):
    before = {path: path.stat().st_mtime_ns for path in [notes, *notes.rglob("*")]}
    first = index_documents(notes)
    assert found(first) == found(index_documents(notes)) == BOTH
    assert files_read == ["a.txt", "b.md"]
    assert {path: path.stat().st_mtime_ns for path in [notes, *notes.rglob("*")]} == before

    (notes / "a.txt").write_text("The heron is blue.")  # The same size, and below the same time.
    os.utime(notes / "a.txt", ns=(0, before[notes / "a.txt"]))
    assert found(index_documents(notes), "heron") == [("a.txt", "The heron is blue.")]
    assert files_read[2:] == ["a.txt"]

    (notes / "sub").rename(notes / "moved")
    (notes / "a.txt").unlink()
    assert found(index_documents(notes)) == [("moved/b.md", "The otter is brown.")]
    assert found(first) == BOTH


def test_a_file_that_was_only_just_written_is_not_trusted(notes, files_read, monkeypatch):
    monkeypatch.setattr(indexing, "_TIMESTAMP_RESOLUTION_NS", 10**12)
    index_documents(notes / "a.txt")
    assert found(index_documents(notes / "a.txt")) == BOTH[:1]
    assert files_read == ["a.txt", "a.txt"]


def test_every_skipped_entry_is_named_on_every_run(notes, caplog):
    (notes / ".git").mkdir()
    (notes / "photo.jpg").write_bytes(b"\xff\xd8")
    (notes / "blob.txt").write_bytes(bytes(range(256)))
    (notes / "huge.txt").touch()
    os.truncate(notes / "huge.txt", 10**12)
    os.mkfifo(notes / "pipe.txt")
    (notes / "rows.jsonl").write_text('{"text": "Ana ran."}\n{"name": "Bo"}\n')
    (notes / "self").symlink_to("self")
    (notes / "broken\x1b").symlink_to("nowhere")
    (notes / "up").symlink_to("..")
    (notes / "sub/back").symlink_to(notes)
    for _ in range(2):
        caplog.clear()
        assert found(index_documents(notes)) == BOTH
        assert [line.replace(f"{notes}/", "") for line in caplog.messages if line.startswith("skipped")] == [
            "skipped .git: it is hidden",
            "skipped broken\\x1b: it is gone, or is a link that leads nowhere",
            "skipped huge.txt: its 1,000,000.0 MB are over the limit of 100; raise --max_file_size",
            f"skipped photo.jpg: its name is not that of {FORMAT_NAMES}",
            "skipped pipe.txt: it is not a regular file",
            "skipped self: the link loops",
            f"skipped sub/back: it is a link to {notes}, which is read or skipped where it lies",
            f"skipped up: it is a link to {notes.parent}, outside the paths; give it as a path to have it read",
            "skipped blob.txt: it holds binary data, as a compressed or encrypted file does",
            "skipped part of rows.jsonl: line 2: the record has no text; expected a field named text, content, "
            "contents, page_content, body, paragraph or sentences",
        ]


def test_a_file_that_could_not_be_opened_is_tried_again(notes, monkeypatch, caplog):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(UsageError, match="there is no document to read"):
        patch.setattr(indexing, "read_document", refuse)
        index_documents(notes)
    assert f"skipped {notes}/a.txt: it cannot be read: Permission denied" in caplog.messages
    assert found(index_documents(notes)) == BOTH


def test_paths_that_hold_nothing_are_refused(notes, tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    (tmp_path / "loop").symlink_to("loop")
    for name, message in {"empty": "there is no document", "absent": "no such file", "loop": "the link loops"}.items():
        with pytest.raises(UsageError, match=f"{name}: {message}"):
            index_documents(tmp_path / name)
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(notes / "a.txt"))
    with pytest.raises(UsageError, match="the index cannot be kept there"):
        index_documents(notes)


def test_files_of_one_name_under_two_paths_stay_apart(notes, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "a.txt").write_text("The heron is tall.")
    (other / os.fsdecode(b"caf\xe9.txt")).write_text("The otter swims.")
    index = index_documents([notes, other])
    facts = [paragraph | {"start": 0, "end": 3, "score": 1} for paragraph in index.search("heron swims")]
    paths = {index.cite(fact)["path"] for fact in facts}
    assert paths == {f"{notes}/a.txt", f"{other}/a.txt", f"{other}/caf\N{REPLACEMENT CHARACTER}.txt"}


@pytest.mark.parametrize("query", ["ZOE", "Zoe\u0308's", "sailed", '"Zoë" AND (x:* OR', "東京"])
def test_a_query_matches_in_any_spelling_and_has_no_operators(query, notes):
    (notes / "c.txt").write_text("Zoë sails to 東京都.", "utf-8")
    (notes / "sub/c.txt").write_text("Zoë sails to 東京都.", "utf-8")  # A copy counts once.
    assert found(index_documents(notes), query) == [("c.txt", "Zoë sails to 東京都.")]
    assert found(index_documents(notes), "?!") == []


CODES = {
    "C++": ["c++"],
    "C#": ["C#"],
    "C": [],
    "KX-200": ["kx200", "KX 200", "KX‑200"],
    "KX200S": ["KX-200S"],
    "KX 300, 200": [],
    "v1.2.3": ["1.2.3"],
    "3.2.1": ["v3.2.1"],
    "1,000": ["1000"],
    "25000": ["25,000"],
    "9f" * 32: ["9F" * 32],
    "コンピューターネットワークセキュリティーセンター": ["セキュリティー"],
}


def test_a_code_is_found_however_it_is_punctuated_and_before_its_like(notes):
    for number, code in enumerate(CODES):
        (notes / f"{chr(ord('d') + number)}.txt").write_text(f"We use {code} here.", "utf-8")
    index = index_documents(notes)
    for code, spellings in CODES.items():
        for spelling in spellings:
            assert index.search(f"Who uses {spelling}? \udce9", k=1)[0]["text"] == f"We use {code} here."


def test_an_unusual_space_in_a_files_name_is_a_space_in_its_title(notes):
    (notes / "Gull\u00a0Rock.txt").write_text("It was first lit in 1884.")
    assert index_documents(notes).search("Rock")[0]["title"] == "Gull Rock"


def test_a_passages_relations_are_kept_through_a_purge(notes):
    table = "| Boat | Port |\n|---|---|\n| Curlew | Orlen |\n| Gannet | Skarra |\n"
    (notes / "boats.md").write_text(f"# Boats\n\nSee the [fleet](fleet.md) list.\n\n## Ports\n\n{table}")
    index_documents(notes)
    (notes / "a.txt").unlink()
    index = index_documents(notes)
    opening, curlew, gannet = (index.passage(index.search(word)[0]) for word in ("fleet", "Curlew", "Gannet"))
    assert opening.links == ["fleet.md"] and opening.table is None
    assert curlew.parent == opening.number and gannet.number == curlew.number + 1
    assert curlew.table is not None and gannet.table == curlew.table


def test_a_parsers_error_skips_its_file_and_is_told_on_every_run(notes, caplog):
    for ending in ("docx", "xlsx", "pptx", "pdf"):
        (notes / f"broken.{ending}").write_bytes(b"PK\3\4" + bytes(100))
    (notes / "~$open.docx").write_bytes(b"lock")
    for _ in range(2):
        caplog.clear()
        assert index_documents(notes).files == (2, 0, 4, 1)
        assert sum(line.startswith(f"skipped {notes}/broken.") for line in caplog.messages) == 4


KILLED_WHILE_INDEXING = """
import os, signal, sys
from edgewise.workflows.retrieval import indexing

def read_or_die(path, name, encoding, read_document=indexing.read_document):
    if path.name == "b.md":
        os.kill(os.getpid(), signal.SIGKILL)
    return read_document(path, name)

indexing.read_document = read_or_die
indexing._SECONDS_BETWEEN_COMMITS = indexing._TIMESTAMP_RESOLUTION_NS = -1
indexing.index_documents(sys.argv[1], embedding_model=None)
"""


def test_a_killed_run_keeps_what_it_committed_and_blocks_nothing(notes, files_read):
    environment = os.environ | {"HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE}
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_INDEXING, notes], env=environment)
    assert killed.returncode == -signal.SIGKILL
    assert found(index_documents(notes)) == BOTH
    assert files_read == ["b.md"]


def test_runs_at_the_same_time_read_each_file_once(notes, files_read):
    together = threading.Barrier(3, timeout=30)

    def run(_):
        together.wait()
        return index_documents(notes)

    with ThreadPoolExecutor(3) as pool:
        assert [index.num_passages for index in pool.map(run, range(3))] == [2, 2, 2]
    assert files_read == ["a.txt", "b.md"]


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.idx", "*.term"])
def test_a_damaged_index_is_made_again(pattern, notes, tmp_path, caplog):
    index_documents(notes)
    next((tmp_path / "cache").rglob(pattern)).write_bytes(b"damaged")
    assert found(index_documents(notes)) == BOTH
    assert "cannot be read, so it is made again" in caplog.text


def test_no_parser_is_imported_until_a_file_of_its_format_is_read(notes):
    code = """
import sys
import edgewise.data_builders, edgewise.metrics, edgewise.modeling
assert not [name for name in sys.modules if name.startswith(("edgewise.workflows.documents", "tantivy"))]
assert not PARSERS & sys.modules.keys(), PARSERS & sys.modules.keys()
from edgewise.workflows import index_documents
index_documents(sys.argv[1], embedding_model=None)
assert PARSERS & sys.modules.keys() == {"pyromark", "turbohtml"}, PARSERS & sys.modules.keys()
"""
    parsers = {"docutils", "docx", "liteparse", "openpyxl", "pptx", "pypdfium2", "pyromark", "turbohtml"}
    subprocess.run([sys.executable, "-c", f"PARSERS = {parsers}{code}", notes], check=True)

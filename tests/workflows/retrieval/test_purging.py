"""What the cache keeps of the user's text, and what it does when it is damaged or cannot be written."""

import json
import shutil

import pytest
import tantivy
from full_disk import files_limited_to

from edgewise.workflows import index_documents
from edgewise.workflows.errors import UsageError
from edgewise.workflows.retrieval.cache import index_folder
from edgewise.workflows.retrieval.store import IndexStore, locked
from edgewise.workflows.retrieval.words import ANALYZER, ANALYZER_NAME, SCHEMA

SECRET = "qzv83kwx"  # It shares no run of letters with other text, so that compression leaves it whole.


def holds_secret(cache):
    return any(SECRET.encode() in file.read_bytes() for file in cache.rglob("*") if file.is_file())


def texts(index):
    return sorted(passage["text"] for passage in index.search("heron otter code"))


@pytest.fixture
def secret(notes, cache):
    file = notes / "sub/door.txt"
    file.write_text(f"The code is {SECRET}.")
    index_documents(notes)
    assert holds_secret(cache)
    return file


CHANGES = {
    "deleted": lambda file: file.unlink(),
    "edited": lambda file: file.write_text("It has been changed."),
    "emptied": lambda file: file.write_text(""),
    "ignored": lambda file: file.with_name(".gitignore").write_text(file.name),
    "hidden": lambda file: file.rename(file.with_name(".door.txt")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_next_run_erases_text_from_every_index_that_has_it(change, secret, notes, cache):
    index_documents(notes / "sub")
    index_documents(notes.parent)
    CHANGES[change](secret)
    assert texts(index_documents(notes)) == ["The heron is grey.", "The otter is brown."]
    assert not holds_secret(cache)
    assert texts(index_documents(notes / "sub")) == ["The otter is brown."]


def test_an_excluded_file_is_erased_while_an_earlier_index_is_open(secret, notes, cache):
    earlier = index_documents(notes)
    assert len(texts(index_documents(notes, exclude=["door.*"]))) == 2
    assert not holds_secret(cache)
    assert len(texts(earlier)) == 3


def test_a_files_name_is_erased_from_earlier_manifests(notes, cache):
    (notes / f"{SECRET}.txt").touch()
    for number in range(10):  # Enough commits for segments to be merged.
        (notes / f"{number}.txt").write_text(f"Heron {number} flew.")
        index_documents(notes)
    assert holds_secret(cache)
    (notes / f"{SECRET}.txt").unlink()
    assert index_documents(notes).num_passages == 12
    assert not holds_secret(cache)


def test_text_that_outlived_an_addition_is_erased_later(secret, notes, cache):
    segments = set(cache.rglob("*.store"))
    secret.write_text(f"{secret.read_text()}\n\nShed\n====\n\nIt opens the shed.")
    index_documents(notes)
    assert segments < set(cache.rglob("*.store"))  # Nothing was written again.
    secret.unlink()
    index_documents(notes)
    assert not holds_secret(cache)


def test_the_last_document_is_erased_too(secret, notes, cache):
    with pytest.raises(UsageError, match="no document"):
        index_documents(notes, exclude="*.*")
    assert not holds_secret(cache)


def test_an_interrupted_purge_is_finished_by_the_next_run(secret, notes, cache, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    secret.unlink()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(IndexStore, "_rewrite", interrupt)
        index_documents(notes)
    assert holds_secret(cache)
    assert len(texts(index_documents(notes))) == 2
    assert not holds_secret(cache)


def test_what_a_killed_run_had_not_committed_is_erased(notes, cache):
    index_documents(notes)
    (index_folder([notes]) / f"{'0' * 32}.store").write_text(SECRET)
    index_documents(notes)
    assert not holds_secret(cache)


def test_an_index_goes_with_its_path_unless_it_is_in_use(secret, notes, cache):
    shutil.rmtree(notes)
    with locked(index_folder([notes]), wait=False), pytest.raises(UsageError, match="no such file"):
        index_documents(notes)
    assert holds_secret(cache)
    with pytest.raises(UsageError, match="no such file"):
        index_documents(notes)
    assert [file for file in cache.rglob("*") if file.is_file()] == []


def write_index(folder):
    folder.mkdir(parents=True)
    index = tantivy.Index(SCHEMA, str(folder))
    index.register_tokenizer(ANALYZER_NAME, ANALYZER)
    with index.writer(num_threads=1) as writer:
        writer.add_document(tantivy.Document(file="0 door.txt", body=SECRET, content=SECRET.encode()))


def test_older_indexes_are_removed_and_nothing_else_is(notes, cache, tmp_path):
    old = cache / "indexes-v2" / ("a" * 32)
    kept = [cache / "indexes-v2/mine", cache / "indexes-v99" / old.name, tmp_path / "elsewhere"]
    for folder in [old, *kept]:
        write_index(folder)
    (old / "remarks.txt").write_text("Mine.")
    old.with_name("b" * 32).symlink_to(tmp_path / "elsewhere")
    old.with_name("c" * 32).mkdir()
    (old.with_name("c" * 32) / "meta.json").write_text(json.dumps(SECRET))
    index_documents(notes)
    assert list(old.iterdir()) == [old / "remarks.txt"]
    assert all(holds_secret(folder) for folder in [*kept, old.with_name("c" * 32)])


def test_damage_within_an_older_segment_is_mended_before_any_search(notes, cache, caplog):
    index_documents(notes)
    [stored_text] = cache.rglob("*.store")
    (notes / "c.txt").write_text("The wren is small.")
    index_documents(notes)
    stored_text.write_bytes(stored_text.read_bytes().replace(b"grey", b"pink"))
    assert texts(index_documents(notes)) == ["The heron is grey.", "The otter is brown."]
    assert "so it is made again" in caplog.text


@pytest.mark.parametrize("limit", [100, 5_000, 100_000])
def test_a_write_that_fails_is_told_in_a_line_and_spoils_nothing(limit, notes):
    (notes / "long.jsonl").write_text("".join(f'{{"text": "Entry {n} is {n * 7919:x}."}}\n' for n in range(4_000)))
    with pytest.raises(UsageError, match=r"the index cannot be kept there .*; set HF_HOME"), files_limited_to(limit):
        index_documents(notes)
    assert index_documents(notes).num_passages == 4_002

"""The search by meaning. A tiny model shows what is embedded and kept, and the real one what is found."""

from pathlib import Path

import numpy as np
import pytest

from edgewise.modeling.common.errors import DownloadError
from edgewise.modeling.layers import int8
from edgewise.workflows import index_documents
from edgewise.workflows.errors import UsageError
from edgewise.workflows.retrieval import meaning
from edgewise.workflows.retrieval.embedder import Embedder
from edgewise.workflows.retrieval.vectors import VectorFile


@pytest.fixture
def index(notes, backbone):
    return lambda paths=notes, **options: index_documents(paths, embedding_model=backbone(), **options)


@pytest.fixture
def embedded(monkeypatch):
    """The passages that reach the model, without their titles."""
    texts = []
    embed = Embedder.embed_passages

    def recording(self, batch):
        texts.extend(text.partition("\n")[2] for text in batch)
        return embed(self, batch)

    monkeypatch.setattr(Embedder, "embed_passages", recording)
    return texts


def sources(index, query, k=10):
    return [passage["source"] for passage in index.search(query, k)]


def test_only_new_passages_are_embedded(index, notes, embedded):
    assert sorted(sources(index(), "Quokkas?")) == ["a.txt", "sub/b.md"]
    assert sorted(embedded) == ["The heron is grey.", "The otter is brown."]
    (notes / "sub").rename(notes / "moved")
    (notes / "moved/b.md").write_text("The otter is brown.\n\n## Food\n\nIt eats eels.")
    assert len(sources(index(), "Quokkas?")) == 3
    assert embedded[2:] == ["It eats eels."]


def test_a_texts_vector_is_the_same_in_any_batch(backbone):
    embedder = Embedder(Path(backbone()))
    texts = ["Ana ran.", "Ana ran to the mill, and then home.", "mill " * 2000, "Bo \udce9"]
    alone = np.concatenate([embedder.embed_passages([text]) for text in texts])
    np.testing.assert_allclose(embedder.embed_passages(texts), alone, atol=0.01)
    np.testing.assert_allclose(np.linalg.norm(alone, axis=1), 1, atol=1e-5)


def test_a_torch_without_int8_operators_gives_the_same_vectors(backbone, monkeypatch):
    expected = Embedder(Path(backbone())).embed_query("Ana ran.")
    monkeypatch.setattr(int8, "PRIVATE_OPERATORS", [("onednn", "removed_operator")])
    embedder = Embedder(Path(backbone()))
    assert not int8.is_quantized(embedder.model)
    np.testing.assert_allclose(embedder.embed_query("Ana ran."), expected, atol=0.01)


@pytest.mark.parametrize("next_run", ["same", "words alone", "on the parent"])
def test_a_deleted_files_vector_is_erased(next_run, index, notes, cache):
    index(notes / "sub")
    [file] = cache.rglob("*.vectors")
    record = file.read_bytes()
    vector = record[-40:]
    (notes / "sub/c.txt").write_text("The wren is small.")
    index(notes / "sub")
    (notes / "sub/b.md").unlink()
    assert vector in file.read_bytes()
    if next_run == "same":
        index(notes / "sub")
    else:
        index_documents(notes / "sub" if next_run == "words alone" else notes, embedding_model=None)
    assert not any(vector in each.read_bytes() for each in cache.rglob("*") if each.is_file())
    assert file.stat().st_size == len(record)  # The wren's.


def test_vectors_go_with_their_index(index, notes, cache):
    index(notes / "a.txt")
    (notes / "a.txt").unlink()
    with pytest.raises(UsageError, match="no such file"):
        index(notes / "a.txt")
    assert [file for file in cache.rglob("*") if file.is_file()] == []


def test_a_long_wait_is_announced_and_a_stopped_run_keeps_its_vectors(index, embedded, monkeypatch, caplog):
    caplog.set_level("INFO", "edgewise")
    append = VectorFile.append

    def append_and_stop(self, keys, vectors):
        append(self, keys, vectors)
        with self.path.open("ab") as stream:
            stream.write(b"half a record")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(meaning, "_PASSAGES_PER_WRITE", 1)
        patch.setattr(VectorFile, "append", append_and_stop)
        index()
    assert len(embedded) == 1
    assert "embedding 2 passages" in caplog.text and "--embedding_model none" in caplog.text
    assert len(sources(index(), "Quokkas?")) == len(embedded) == 2


@pytest.mark.parametrize("offset", [0, 40], ids=["key", "vector"])
def test_a_damaged_record_is_embedded_again(offset, index, cache, embedded):
    before = index().search("heron")
    [file] = cache.rglob("*.vectors")
    data = file.read_bytes()
    file.write_bytes(data[:offset] + b"oops" + data[offset + 4 :])
    assert index().search("heron") == before
    assert len(embedded) == 3


def test_past_the_limit_the_largest_file_is_matched_by_words_and_every_run_says_so(index, notes, embedded, caplog):
    (notes / "0.csv").write_text("Part,Shelf\n" + "".join(f"bolt{number},{number % 7}\n" for number in range(30)))
    for _ in range(2):
        caplog.clear()
        limited = index(max_embedded=2)
        assert "30 of 32 passages, of the largest files, are matched only by words" in caplog.text
    assert sorted(embedded) == ["The heron is grey.", "The otter is brown."]
    assert "bolt17" in limited.search("bolt17", k=1)[0]["text"]


def test_only_the_default_model_may_be_missing(notes, caplog):
    assert sources(index_documents(notes), "heron") == ["a.txt"]
    assert f"only words are matched: search by meaning needs the model {meaning.EMBEDDING_MODEL}" in caplog.text
    with pytest.raises(DownloadError, match="me/embedder"):
        index_documents(notes, embedding_model="me/embedder")


@pytest.mark.downloads
def test_the_default_model_finds_other_words_and_keeps_codes_and_other_languages_apart(notes):
    texts = {
        "health.txt": "A doctor visits the island each Friday.",
        "de.txt": "Die Fähre fährt jeden Morgen um sieben Uhr ab.",
        "nl.txt": "Het raam staat open en niemand doet het dicht.",
        **{f"{number}.txt": f"Error E-{number} means that the pump has stopped." for number in range(4010, 4030)},
    }
    for name, text in texts.items():
        (notes / name).write_text(text, "utf-8")
    index = index_documents(notes)
    assert sources(index, "When can I see a physician?", k=1) == ["health.txt"]
    assert sources(index, "Which bird has a dull colour?", k=1) == ["a.txt"]
    assert all(sources(index, f"What is e{number}?", k=1) == [f"{number}.txt"] for number in range(4010, 4030))
    assert sources(index, "Wann fährt die Fähre denn nun ab?") == ["de.txt"]
    assert sources(index, "?!") == []

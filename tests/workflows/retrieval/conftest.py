import pytest
from huggingface_hub import constants

from edgewise.workflows.retrieval import indexing


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache for indexes, in which a file that was only just written counts as settled."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(indexing, "_TIMESTAMP_RESOLUTION_NS", -1)
    return tmp_path / "cache/edgewise"


@pytest.fixture
def notes(cache, tmp_path):
    folder = tmp_path / "notes"
    (folder / "sub").mkdir(parents=True)
    (folder / "a.txt").write_text("The heron is grey.")
    (folder / "sub/b.md").write_text("The otter is brown.")
    return folder

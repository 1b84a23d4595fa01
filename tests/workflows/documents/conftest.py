import pytest

from edgewise.workflows.documents.reading import read_document


@pytest.fixture
def document_of(tmp_path):
    def write_and_read(name, content, encoding=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(path, name, encoding)

    return write_and_read


@pytest.fixture
def passages_of(document_of):
    """Each passage as "[title] block ¶ block"."""

    def write_and_read(*file):
        return [f"[{each.title}] " + each.text.replace("\n\n", " ¶ ") for each in document_of(*file).passages]

    return write_and_read

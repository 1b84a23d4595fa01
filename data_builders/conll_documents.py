"""Whole documents with their coreference, for a user who has questions of their own."""

from .formats.base.format import Example
from .formats.cloze.coreference import DOCUMENT_FORMATS
from .io.sources import PathLike
from .reading import ExampleReader, ReadingOptions, find_data_files


def read_conll(path: PathLike, encoding: str | None = None) -> list[Example]:
    """Read documents with their coreference. Add a `query` to one, and the cloze pipeline takes it.

    Args:
        path: A file, a folder, an archive or a pattern: CoNLL, CoNLL-U, or OntoNotes' tables.
        encoding: For files that are not Unicode, such as `"cp1252"`.

    Returns:
        For each document, its `context_tokens`, and as `token_clusters` each entity's `[start, end)` token spans.
    """
    reader = ExampleReader("mage", DOCUMENT_FORMATS, ReadingOptions(encoding=encoding))
    documents = []
    for _, document in reader.read_files(find_data_files([path])):
        documents.append({name: document[name] for name in ("context_tokens", "token_clusters")})
    return documents

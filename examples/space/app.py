"""Edgewise as a Space. Put the documents that visitors may ask about in a folder `documents` beside this file."""

from pathlib import Path

from edgewise.workflows import serve

documents = Path(__file__).with_name("documents")
serve([str(documents)] if documents.is_dir() else [])

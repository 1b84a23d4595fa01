"""2WikiMultihopQA's `id_aliases.json`: the other names of each entity, which its official script accepts too."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import DataError
from ...io.sources import open_sources
from ...io.tables import read_records
from ..base.format import Example, with_note

NO_ALIASES_NOTE = "id_aliases_not_given"

_FILE_NAME = "id_aliases.json"


def aliases_beside(files: Iterable[Path]) -> Path | None:
    """The aliases that lie beside one of the files, as they do in the release, or as `dev.id_aliases.json`."""
    for file in files:
        for name in (f"{file.name.partition('.')[0]}.{_FILE_NAME}", _FILE_NAME):
            if file.with_name(name).is_file():
                return file.with_name(name)
    return None


class IdAliases:
    """
    Args:
        path: A line for each entity, with `Q_id`, `aliases` and `demonyms`. It is read when an example first needs it.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path

    def add_to(self, example: Example) -> Example:
        """Extend a 2Wiki example's `answer_aliases`, and make each end of its `evidences` a list of names."""
        if example.get("answer_id") is None and not example.get("evidences_id"):
            return example
        if self.path is None:
            return with_note(example, NO_ALIASES_NOTE)
        aliases = [*example.get("answer_aliases", ()), *self._names_of(example.get("answer_id"))]
        return example | {"answer_aliases": aliases, "evidences": self._evidence_with_aliases(example)}

    def _evidence_with_aliases(self, example: Example) -> Any:
        triples = example["evidences"]
        id_triples = example["evidences_id"]
        if not id_triples:
            return triples
        if not _are_triples(triples) or not _are_triples(id_triples) or len(triples) != len(id_triples):
            raise DataError("fields 'evidences' and 'evidences_id' must have as many [subject, relation, object]")
        extended = []
        for (subject, relation, target), (subject_id, _, target_id) in zip(triples, id_triples, strict=True):
            extended.append([[subject, *self._names_of(subject_id)], relation, [target, *self._names_of(target_id)]])
        return extended

    def _names_of(self, entity_id: Any) -> list[str]:
        return self._names_by_id.get(str(entity_id), [])

    @cached_property
    def _names_by_id(self) -> dict[str, list[str]]:
        assert self.path is not None
        names_by_id = {}
        for source in open_sources([self.path]):
            for record in read_records(source):
                aliases = record.get("aliases")
                demonyms = record.get("demonyms") or []
                if record.fault or not isinstance(aliases, list) or not isinstance(demonyms, list):
                    raise DataError(f"{record.place}: {record.fault or 'expected Q_id, aliases and demonyms'}")
                names_by_id[str(record.get("Q_id"))] = aliases + demonyms
        if not names_by_id:
            raise DataError(f"{self.path}: expected JSON Lines of Q_id, aliases and demonyms")
        return names_by_id


def _are_triples(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, list) and len(item) == 3 for item in value)

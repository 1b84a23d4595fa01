"""Tables that several formats' tests save, and how their rows should read."""

from edgewise.workflows.documents.tables import reword


def worded(names, *rows):
    return [reword([(name, str(cell)) for name, cell in zip(names, row, strict=True)]) for row in rows]


def texts(document):
    return [block.plain_text for passage in document.passages for block in passage.blocks]


CREW = [["Name", "Ship", "Since"], ["Una Brae", "Skua", "1991"], ["Piet Lomm", "Tern", "2003"]]
CREW_ROWS = worded(*CREW)
MERGED = [["Lock", "Boats", ""], ["", "Up", "Down"], ["Upper", "4", "7"], ["", "5", "8"]]
MERGED_ROWS = worded(["Lock", "Boats Up", "Boats Down"], ["Upper", 4, 7], ["Upper", 5, 8])

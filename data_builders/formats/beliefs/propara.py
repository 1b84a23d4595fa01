"""ProPara's grids as stories with propositions of existence and location."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from edgewise.modeling.breakpoint.heads.locations.inputs import phrase_key
from edgewise.modeling.breakpoint.structure import AT_MOST_ONE
from edgewise.modeling.common.inputs import as_list, as_text, as_texts, optional_list, require
from edgewise.modeling.text.words import DETERMINERS, fold, is_content_word, split_words

from ...errors import DataError
from ...io.records import Record
from ...io.sources import Source
from ..base.format import Credit, Example, Format, with_lists

_CREDIT = Credit("ProPara", "Dalvi, Huang, Tandon, Yih and Clark (2018), with labels by crowd workers", "apache-2.0")

# A grid has a state before its first sentence. This one stands in front, so that each state follows a sentence.
OPENING_SENTENCE = "The process begins."

NONEXISTENT = "-"
UNKNOWN_PLACE = "?"

_HEADER_ROW = "SID"
_FIRST_PARTICIPANT = 3  # columns, after the paragraph's id, the row's name and its text
_LONGEST_COMPOUND = 3  # words, as in "ice cube tray"
_LINKS = [("of",), ("'s",), ("or",), ("and",), *(("of", determiner) for determiner in sorted(DETERMINERS))]


def candidate_places(sentences: list[str]) -> list[str]:
    """The phrases of a text that could be places: short runs of content words, and two such words with a link.

    Example:
        >>> candidate_places(["It is at the top of the pine trees."])
        ['top', 'top of the pine', 'pine', 'pine trees', 'trees']
    """
    place_of_key: dict[tuple[str, ...], str] = {}
    for sentence in sentences:
        words = [fold(word.text) for word in split_words(sentence)]
        for phrase in _phrases(words):
            # ProPara writes places in the singular. Its metric forgives every common plural but this one.
            place = " ".join(phrase).replace("leaves", "leaf")
            place_of_key.setdefault(phrase_key(place), place)
    return list(place_of_key.values())


def _phrases(words: list[str]) -> Iterator[list[str]]:
    is_content = [is_content_word(word) for word in words]
    for start in range(len(words)):
        if not is_content[start]:
            continue
        for end in range(start + 1, min(start + _LONGEST_COMPOUND, len(words)) + 1):
            if not is_content[end - 1]:
                break
            yield words[start:end]
        for link in _LINKS:
            last = start + len(link) + 1
            if last < len(words) and is_content[last] and tuple(words[start + 1 : last]) == link:
                yield words[start : last + 1]


def _parse(record: Record) -> Iterator[Example]:
    fields = with_lists(record, "sentence_texts", "participants", "states")
    sentences = as_texts(require(fields, "sentence_texts"), "sentence_texts")
    participants = as_texts(require(fields, "participants"), "participants")
    if not sentences or not participants:
        raise DataError("fields 'sentence_texts' and 'participants' must not be empty")
    identifier = as_text(require(fields, "para_id"), "para_id")
    if any(re.search(r"[\t\r\n]", text) for text in [identifier, *participants]):
        raise DataError("fields 'para_id' and 'participants' must not have tabs or line ends, as action files cannot")
    num_states = len(sentences) + 1
    grid = _read_grid(fields, participants, num_states)
    notes = ["participant_listed_twice"] * (len(participants) - len(grid))

    places = candidate_places(sentences)
    column_of_place = {phrase_key(place): column for column, place in enumerate(places)}
    propositions: list[str] = []
    labels: list[list[str | None]] = [[] for _ in range(num_states)]
    constraints = []
    questions = []
    for participant, states in grid.items():
        # The metric `propara` reads these wordings back, and the question has the participant letter for letter.
        subject = " or ".join(name.strip() for name in participant.split(";"))
        propositions.append(f"{subject} exists")
        place_columns = range(len(propositions), len(propositions) + len(places))
        propositions += [f"{subject} is located in {place}" for place in places]
        constraints.append({"kind": AT_MOST_ONE, "propositions": list(place_columns)})
        for step, state in enumerate(states):
            state_labels = _labels_of(state, column_of_place)
            labels[step] += state_labels
            if state_labels[0] == "true" and None in state_labels:
                notes.append("location_not_in_the_text")
            # The labels cannot hold a place that the text lacks, so the official score reads the grid from here.
            questions.append({"question": f"Where is {participant}?", "sentence": step, "answer": state})

    yield {
        "id": identifier,
        "story": [OPENING_SENTENCE, *sentences],
        "propositions": propositions,
        "labels": labels if fields.get("states") else None,
        "constraints": constraints,
        "questions": questions,
        "builder_notes": notes,
    }


def _read_grid(fields: dict[str, Any], participants: list[str], num_states: int) -> dict[str, list[str | None]]:
    """Each participant's states, or None for each in a file without them. Of one listed twice, the last counts."""
    rows = optional_list(fields, "states")
    if not rows:
        return {participant: [None] * num_states for participant in participants}
    if len(rows) != len(participants) or any(len(as_list(row, "states")) != num_states for row in rows):
        raise DataError(f"field 'states' must have {num_states} locations for each of {len(participants)} participants")
    grid: dict[str, list[str | None]] = {}
    for index, participant in enumerate(participants):
        grid[participant] = [*as_texts(rows[index], f"states[{index}]")]
    return grid


def _labels_of(state: str | None, column_of_place: dict[tuple[str, ...], int]) -> list[str | None]:
    """The label of a participant's existence, and then those of its places."""
    num_places = len(column_of_place)
    if state is None:
        return [None] * (1 + num_places)
    if state == NONEXISTENT:
        return ["false"] * (1 + num_places)
    if state == UNKNOWN_PLACE:
        return ["true", *["unknown"] * num_places]
    true_column = column_of_place.get(phrase_key(state))
    if true_column is None:
        return ["true", *[None] * num_places]
    return ["true", *("true" if column == true_column else "false" for column in range(num_places))]


def _grid_records(source: Source) -> Iterator[Record]:
    """A record for each paragraph of the grids as text, whose value is its rows. Each starts with a row `SID`."""
    rows: list[Record] = []
    for number, line in source.lines():
        cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
        if rows and cells[1:2] == [_HEADER_ROW]:
            yield Record(rows[0].place, rows)
            rows = []
        is_title = not rows and not any(cells[1:])
        if any(cells) and not is_title:
            rows.append(Record(source.place(number), cells))
    yield Record(rows[0].place if rows else source.name, rows, None if rows else "expected cells between tabs")


def _parse_grid_rows(record: Record) -> Iterator[Example]:
    """After the header and the prompt come `state1`, `event1`, `state2` and so on, each with a cell a participant."""
    header, *rows = record.value
    identifier = header.value[0]
    participants = list(takewhile(bool, header.value[_FIRST_PARTICIPANT:]))
    sentences: list[str] = []
    states: list[list[str]] = []
    for row in rows:
        padded: list[str] = [*row.value, "", ""]
        row_id, name, text, *cells = padded
        if row_id == identifier and not name:
            continue
        expected = f"state{len(states) + 1}" if len(states) == len(sentences) else f"event{len(states)}"
        if (row_id, name) != (identifier, expected):
            raise DataError(f"{row.place}: expected {expected} of paragraph {identifier}; got {name!r} of {row_id}")
        if name.startswith("event"):
            sentences.append(text)
            continue
        locations = [cell for cell in cells if cell]
        if cells[: len(participants)].count("") or len(locations) != len(participants):
            raise DataError(f"{row.place}: expected a location for each of {len(participants)} participants")
        states.append(locations)
    if len(states) == len(sentences):
        raise DataError(f"paragraph {identifier} has no state{len(states) + 1}")

    fields = {"para_id": identifier, "sentence_texts": sentences, "participants": participants}
    yield from _parse(Record(record.place, fields | {"states": [list(each) for each in zip(*states, strict=True)]}))


def _unquoted(cell: str) -> str:
    """A spreadsheet saves a cell that has a comma or a quotation mark between quotation marks, and doubles its own."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


PROPARA = Format(
    name="propara",
    method="breakpoint",
    parse=_parse,
    fields=("para_id", "sentence_texts", "participants"),
    optional_fields=("states",),
    # CGLI's layout of TRIP has the same fields, with ids such as 7-C0-7.
    absent_fields=("plausible", "confl_pairs"),
    field_patterns=(("para_id", r"[^-]+"),),
    credit=_CREDIT,
    evaluation="propara",
)
PROPARA_TEXT = Format(
    name=PROPARA.name,
    method="breakpoint",
    parse=_parse_grid_rows,
    text_start=re.compile(rf'(?:[^\t\n]*+\t*+\n){{,20}}[^\t\n]+\t *"?{_HEADER_ROW}"? *\t *"?PARTICIPANTS'),
    split_text=_grid_records,
    credit=_CREDIT,
    evaluation="propara",
)

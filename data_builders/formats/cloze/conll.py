"""Words and coreference from text files with a line for each word: CoNLL-2012 and its relatives, and CoNLL-U."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ...errors import DataError, excerpt
from ...io.records import Record
from ...io.sources import PlacedLine, Source

Clusters = list[list[list[int]]]  # each entity's mentions, as [start, end) in tokens

BEGIN = re.compile(r"#\s*begin document")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
CONLLU_START = re.compile(r"(?:#[^\n]*\n\s*)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]+){9}\t*(?:\n|$)")
# OntoNotes writes the marks that transcribers put into speech with a slash.
TREEBANK_SPELLINGS = {
    "/.": ".", "/?": "?", "/-": "-",
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip

_END = re.compile(r"#\s*end document")
_CONLLU_COLUMNS = 10
_CONLL_2012_WORD_COLUMN = 3
# LitBank leaves the last column empty, so its lines end in the filler of the column before.
_NO_MARKS = ("-", "_", "*", "")
_MARK = re.compile(r"(?P<opens>\()?(?P<label>[^()|]+)(?P<closes>\))?\|?")
_LIKE_MARKS = re.compile(r'"?(?:[-_*]|\(\S+|\S+\))"?')
# The entity in a label: 7, CorefUD's e7 in e7-person-1, or GUM's person-7 in person-7-Ana_Roca. [1/2] is a part.
_ENTITY = re.compile(r"(?P<entity>(?:[a-z]+-(?=\d))?[^-\[]*)(?P<part>\[[\d/]+\])?")


class _Mentions:
    """Pairs up the brackets of a document's mentions."""

    def __init__(self) -> None:
        # A stack for each entity, since its mentions may nest. Each part of a split mention counts as a mention.
        self.open_mentions: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.spans_by_entity: dict[str, list[list[int]]] = defaultdict(list)

    def add(self, cell: str, start: int, end: int, place: str) -> None:
        """Take the marks of the token from `start` to `end`. An empty node has no width."""
        marks = list(_MARK.finditer(cell))
        if "".join(mark[0] for mark in marks) != cell:
            raise _marks_error(cell, place)
        for mark in marks:
            label = next(_ENTITY.finditer(mark["label"]))
            stack = self.open_mentions[label[0]]
            if mark["opens"]:
                stack.append((start, place))
            elif not stack and not mark["closes"]:  # Some files repeat the number on the words within a mention.
                raise _marks_error(cell, place)
            if not mark["closes"]:
                continue
            if not stack:
                raise DataError(f"{place}: a mention of entity {label[0]} ends here and never began")
            mention_start, _ = stack.pop()
            if mention_start < end:  # A dropped pronoun has no word to link.
                self.spans_by_entity[label["entity"]].append([mention_start, end])

    def clusters(self) -> Clusters:
        for entity, stack in self.open_mentions.items():
            if stack:
                raise DataError(f"{stack[0][1]}: a mention of entity {entity} begins here and never ends")
        return list(self.spans_by_entity.values())


def _marks_error(cell: str, place: str) -> DataError:
    return DataError(f"{place}: expected marks such as (7 or 7) in the last column; found {excerpt(cell)}")


def split_documents(first_line: re.Pattern[str], source: Source) -> Iterator[Record]:
    """A record of lines for each document that starts with such a line, or one for a file that has none."""
    lines: list[PlacedLine] = []
    has_words = False
    for line in source.filled_lines():
        if first_line.match(line.text) and lines:
            if has_words:
                yield Record(lines[0].place, lines)
            lines = []
            has_words = False
        lines.append(line)
        has_words = has_words or not line.text.startswith("#") or bool(BEGIN.match(line.text))
    if has_words:
        yield Record(lines[0].place, lines)


def parse_document(lines: list[PlacedLine]) -> tuple[list[str], Clusters]:
    """The words and the entities of a document with its marks in the last column."""
    last_line = next(line for line in reversed(lines) if line is lines[0] or _is_word_or_end(line))
    if not BEGIN.match(lines[0].text) or not _END.match(last_line.text):
        raise DataError("expected a document between '#begin document' and '#end document'")
    token_lines = [line for line in lines if not line.text.startswith("#")]
    rows = [line.text.split("\t") if "\t" in line.text else line.text.split() for line in token_lines]
    word_column = _word_column(rows)
    # A line that has lost its last column cannot be told from one where it is empty, but for the number of such lines.
    may_end_at_the_word = 2 * sum(len(row) == word_column + 1 for row in rows) > len(rows)

    words = []
    mentions = _Mentions()
    for index, (line, row) in enumerate(zip(token_lines, rows, strict=True)):
        if len(row) <= word_column + (0 if may_end_at_the_word else 1):
            raise DataError(f"{line.place}: expected the word in column {word_column + 1}, and its marks in the last")
        words.append(row[word_column].strip() or "_")
        marks = row[-1].strip() if len(row) > word_column + 1 else ""
        if marks not in _NO_MARKS:
            mentions.add(marks, index, index + 1, line.place)
    if may_end_at_the_word and _is_mostly_marks(words):
        raise DataError(f"column {word_column + 1} has marks, not words; expected each word just after its number")
    return words, mentions.clusters()


def _is_word_or_end(line: PlacedLine) -> bool:
    return not line.text.startswith("#") or _END.match(line.text) is not None


def _word_column(rows: list[list[str]]) -> int:
    """The word follows its number, which is in the third column in CoNLL-2012, and in the first or second in others."""
    votes: Counter[int] = Counter()
    for row in rows:
        number_columns = [column for column, cell in enumerate(row[:_CONLL_2012_WORD_COLUMN]) if cell.isdecimal()]
        votes[number_columns[-1] + 1 if number_columns else _CONLL_2012_WORD_COLUMN] += 1
    return max(votes, key=votes.__getitem__, default=_CONLL_2012_WORD_COLUMN)


def _is_mostly_marks(cells: list[str]) -> bool:
    return 2 * sum(_LIKE_MARKS.fullmatch(cell) is not None for cell in cells) > len(cells)


def parse_conllu_document(lines: list[PlacedLine]) -> tuple[list[str], Clusters]:
    """The words, and the entities that `Entity=` marks in the last column, as CorefUD and GUM do."""
    words: list[str] = []
    mentions = _Mentions()
    for line in lines:
        if line.text.startswith("#"):
            continue
        row = line.text.split("\t")
        if len(row) != _CONLLU_COLUMNS or not re.fullmatch(r"\d+([-.]\d+)?", row[0]):
            raise DataError(
                f"{line.place}: expected a word's number and {_CONLLU_COLUMNS - 1} more columns between tabs; "
                f"found {excerpt(line.text)}"
            )
        start = len(words)
        if row[0].isdecimal():  # 3-4 is a contraction whose words follow, and 3.1 an empty node.
            words.append(row[1].strip() or "_")
        for annotation in row[-1].split("|"):
            if annotation.startswith("Entity="):
                mentions.add(annotation.removeprefix("Entity="), start, len(words), line.place)
    return words, mentions.clusters()

"""The fields above a Markdown file's text, in YAML or TOML."""

import re
from collections.abc import Iterator

import yaml

from ..model import TITLE_LEVEL, Block, Cell, Row, Table

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n((?:.*\n){1,500}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"""([\w-]+(?: [\w-]+){0,2}) *[:=] *["']?(.*?)["']?$""", re.MULTILINE)


def read_front_matter(text: str) -> tuple[list[Block | Table], int]:
    """The title as a heading and the other fields as a table, and where the text below them starts."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return [], 0
    source = match[2]
    titles, rows = [], []
    for name, value, start, end in _yaml_fields(source) or _line_fields(source):
        line = 2 + source.count("\n", 0, start)
        if name.lower() == "title":
            titles.append(Block(value, "heading", TITLE_LEVEL, line))
        elif value:
            rows.append(Row([Cell(f"{name}:", is_header=True), Cell(value)], line, text=source[start:end].rstrip()))
    return ([*titles, Table(rows)], match.end()) if titles or rows else ([], 0)


def _yaml_fields(source: str) -> list[tuple[str, str, int, int]]:
    """Each field's name, its value and its span. A nested one is given as it is written."""
    try:
        mapping = yaml.compose(source, yaml.BaseLoader)
    except yaml.YAMLError:
        return []
    fields = []
    for key, value in mapping.value if isinstance(mapping, yaml.MappingNode) else []:
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        texts = [
            item.value if isinstance(item, yaml.ScalarNode) else source[item.start_mark.index : item.end_mark.index]
            for item in items
        ]
        fields.append((str(key.value), ", ".join(texts), key.start_mark.index, value.end_mark.index))
    return fields


def _line_fields(source: str) -> Iterator[tuple[str, str, int, int]]:
    """For TOML, and for YAML with a fault such as an unquoted colon. Prose between two rules has no fields."""
    if _FIELD.match(source):
        name = ""
        for line in re.finditer(".+", source):
            field = _FIELD.match(line[0].strip())
            name, value = field.groups() if field else (name, line[0].strip(" -"))
            yield name, value, *line.span()

"""The fields above a Markdown file's text, in YAML or TOML."""

import re
from collections.abc import Iterator

import yaml

from ..model import TITLE_LEVEL, Block

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n((?:.*\n){1,500}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"""([\w-]+) *[:=] *["']?(.*?)["']?$""", re.MULTILINE)


def read_front_matter(text: str) -> tuple[list[Block], int]:
    """The title as a heading and each other field as an item, and where the text below them starts."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return [], 0
    source = match[2]
    blocks = []
    for name, value, start, end in _yaml_fields(source) or _line_fields(source):
        block = Block(source[start:end].rstrip(), "item", 1, 2 + source.count("\n", 0, start))
        if name.lower() == "title":
            blocks.insert(0, Block(value, "heading", TITLE_LEVEL, block.line))
        elif value:
            block.reworded = f"{name}: {value}" if name else None
            blocks.append(block)
    return blocks, match.end() if blocks else 0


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
        for line in re.finditer(".+", source):
            field = _FIELD.match(line[0].strip())
            yield (field[1], field[2], *line.span()) if field else ("", line[0], *line.span())

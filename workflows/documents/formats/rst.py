"""reStructuredText. docutils finds its blocks, and each is quoted from the file, with its markup masked."""

import copy
import re
import textwrap
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser
from docutils.parsers.rst.states import Inliner

from ..model import BOLD_LEVEL, MASK, Block, Cell, DocumentFile, Kind, Row, Table, masked_except, plain, superscript

_SETTINGS = frontend.get_default_settings(Parser)
_SETTINGS.report_level = _SETTINGS.halt_level = 5  # A fault is neither printed nor raised.
_SETTINGS.file_insertion_enabled = _SETTINGS.raw_enabled = False
_SETTINGS.syntax_highlight = "none"
_SETTINGS.line_length_limit = 2**31

_LINES_TO_SEARCH = 200
_UNSEEN = (nodes.Invisible, nodes.image, nodes.label, nodes.raw)
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(.*)((?:\n +:[\w-]+:(?: .*)?)*)\n?((?s:.*))")
_CODE_DIRECTIVES = frozenset("code code-block doctest ipython sourcecode testcode testoutput".split())
_UNSEEN_DIRECTIVES = frozenset("autosummary currentmodule highlight index module raw testsetup toctree todo".split())
_VERSION_NOTES = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}
# docutils takes it for no heading if its underline is too short, or skips a level.
_HEADING = re.compile(r"(\S.*)\n([-=~^*+#\"])\2{2,}\s*")
_MARKUP = re.compile(
    r"""``(?P<code>[^\s`](?s:.){0,500}?)``
    | :(?P<raised>sup|superscript):`[^`]{1,20}`
    | (?<![\w`]) (?::[\w:+.-]{1,40}:)? `[~!]? (?P<label>[^`]{1,500}?) (?:\s<(?P<target>[^`<>]+)>)? `_{0,2}
    | (?<![\w*]) (?P<stars>\*\*?) (?P<stressed>[^\s*][^*]{0,500}) (?<!\s) (?P=stars) (?!\w)
    | [ ]?\[(?:\d+|[#*]\w*)\]_ | (?<=[^\W_])_(?![\w(*]) | (?<=:):\Z | \\[ ]?""",
    re.VERBOSE,
)


class _NoInlineMarkup(Inliner):
    """docutils would give inline markup without its place, and refuse each role that Sphinx adds."""

    def init_customizations(self, settings: object) -> None:
        """There are no patterns to compile."""

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.Text(text)], []


def read(file: DocumentFile) -> Iterator[Block | Table]:
    text = file.text().replace("\0", " ")  # docutils takes a zero for its own escape.
    return _Reader(file, text).read(text, lines_above=0)


class _Reader:
    """Walks the tree. A directive that docutils does not know, as Sphinx's are, has its body parsed apart."""

    def __init__(self, file: DocumentFile, text: str) -> None:
        self.file = file
        self.text = text
        self.line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.line = 1

    def read(self, text: str, lines_above: int, depth: int = 0) -> Iterator[Block | Table]:
        document = utils.new_document(self.file.name, copy.copy(_SETTINGS))
        Parser(inliner=_NoInlineMarkup()).parse(text, document)
        return self._elements(document, lines_above, 0, depth)

    def _elements(self, parent: nodes.Element, lines_above: int, level: int, depth: int) -> Iterator[Block | Table]:
        """`level` counts the sections around the parent, and `depth` the lists."""
        for node in parent.children:
            if not isinstance(node, nodes.Element) or isinstance(node, _UNSEEN):
                continue
            if "contents" in node["classes"]:
                continue
            if isinstance(node, nodes.system_message):
                yield from self._unparsed(node, lines_above, depth)
            elif isinstance(node, nodes.table):
                caption = " ".join(_cell_text(title) for title in node.children if isinstance(title, nodes.title))
                yield Table([self._row(row, lines_above) for row in node.findall(nodes.row)], caption)
            elif isinstance(node, nodes.field_list | nodes.option_list):
                yield Table([self._row(row, lines_above) for row in node.children if isinstance(row, nodes.Element)])
            elif isinstance(node, nodes.title) and isinstance(parent, nodes.section):
                yield self._block(node, lines_above, "heading", level)
            elif isinstance(node, nodes.rubric):
                yield self._block(node, lines_above, "heading", BOLD_LEVEL)
            elif isinstance(node, nodes.FixedTextElement):
                yield self._block(node, lines_above, "code", 0)
            elif isinstance(node, nodes.TextElement):
                yield self._block(node, lines_above, "item" if depth else "paragraph", depth)
            else:
                is_item = isinstance(node, nodes.list_item | nodes.definition_list_item | nodes.definition)
                yield from self._elements(node, lines_above, level + isinstance(node, nodes.section), depth + is_item)

    def _locate(self, text: str, near_line: int | None, lines_above: int) -> tuple[str, int]:
        """The file's own characters for some text, and their line, which docutils gives only roughly."""
        lines = [line.strip() for line in text.strip().split("\n")]
        near = near_line + lines_above if near_line else self.line
        nearest = sorted(range(near - len(lines) - 3, near + 8), key=lambda line: abs(line - near))
        for line in chain(nearest, range(self.line, self.line + _LINES_TO_SEARCH)):
            if 0 < line <= len(self.line_starts) - len(lines):
                starts = self.line_starts[line - 1 : line + len(lines)]
                first = self.text.find(lines[0], starts[0], starts[1])
                last = self.text.find(lines[-1], starts[-2], starts[-1])
                if first >= 0 and last >= 0:
                    self.line = line
                    return self.text[first : last + len(lines[-1])], line
        return text, near

    def _block(self, node: nodes.Element, lines_above: int, kind: Kind, level: int) -> Block:
        text, line = self._locate(node.astext(), node.line, lines_above)
        if kind == "code":
            return Block(text, kind, line=line)
        if heading := _HEADING.fullmatch(text):
            text, kind, level = heading[1], "heading", BOLD_LEVEL
        links = [match["target"] for match in _MARKUP.finditer(text) if match["target"]]
        is_bold = text.startswith("**") and text.endswith("**") and text.count("**") == 2
        return Block(text, kind, level, line, masked=_masked(text), is_bold=is_bold, links=links)

    def _row(self, row: nodes.Element, lines_above: int) -> Row:
        cells = []
        for entry in row.children:
            assert isinstance(entry, nodes.Element)
            is_header = isinstance(row.parent, nodes.thead) or isinstance(entry, nodes.field_name | nodes.option_group)
            spans = entry.get("morerows", 0) + 1, entry.get("morecols", 0) + 1
            cells.append(Cell(_cell_text(entry), *spans, is_header or entry.astext().startswith("**")))
        texts = [node for node in row.findall(nodes.paragraph) if node.astext().strip()]
        places = [self._locate(node.astext(), node.line, lines_above) for node in texts[:1] + texts[-1:]]
        if not places:
            return Row(cells, self.line)
        first, last = places[0][1], max(line + text.count("\n") for text, line in places)
        starts = self.line_starts[first - 1 : last + 1] or [0]
        return Row(cells, first, text=self.text[starts[0] : starts[-1]].strip())

    def _unparsed(self, message: nodes.system_message, lines_above: int, depth: int) -> Iterator[Block | Table]:
        """What docutils gave up on stands in its message: an unknown directive, or a malformed table or heading."""
        source = message.next_node(nodes.literal_block)
        if source is None or message["level"] < 2 or "too short" in message.astext():
            return
        _, line = self._locate(source.astext(), message.get("line"), lines_above)
        directive = _DIRECTIVE.match(source.astext())
        name, argument, options, body = directive.groups() if directive else ("code", "", "", source.astext())
        if _HEADING.fullmatch(source.astext()):
            yield self._block(source, line - 1, "heading", BOLD_LEVEL)
        elif name in ("include", "literalinclude") or ":file:" in options:
            self.file.omissions.append(f"line {line}: the file that it includes")
        elif name in _CODE_DIRECTIVES:
            text, line = self._locate(body, line + 2 * bool(directive) + options.count("\n"), 0)
            yield Block(text, "code", line=line)
        elif name not in _UNSEEN_DIRECTIVES:
            block = Block(argument.strip(), "item", depth + 1, line, masked=_masked(argument.strip()))
            if name in _VERSION_NOTES:
                block.reworded = f"{_VERSION_NOTES[name]} {block.plain_text}"
            yield block
            yield from self.read(textwrap.dedent(body), line + options.count("\n"), depth + 2)


def _cell_text(node: nodes.Node) -> str:
    return plain(_masked(node.astext()))


def _masked(text: str) -> str:
    return _MARKUP.sub(_mask_one, text)


def _mask_one(match: re.Match[str]) -> str:
    if match["raised"]:
        before = match.string[max(0, match.start() - 12) : match.start()].removesuffix("\\ ")
        return superscript(before, match[0].split("`")[1]).ljust(len(match[0]), MASK)
    return masked_except(match, "code", "label", "stressed")

"""Lists and objects that are text in one cell: JSON, what Python and NumPy print, or items between bars."""

import ast
import json
import re
import warnings
from typing import Any

from ..errors import DataError, excerpt
from .json_files import parse_json

# Where the pipeline finds a paragraph's text. The last two are LangChain's and Haystack's.
TEXT_FIELDS = ("text", "sentences", "page_content", "content")

# Prose may start with a bracket too, as in "[1] It rained".
_STARTS_AS_A_LIST = re.compile(
    r"""
    # brackets, and then a quotation mark
    \s* [\[{(] (?: [\[\]{(,\s] | [\w.]++\((?:\w+=)? )*+ ["']
    # or nothing but brackets and plain values
    | \s* \[ (?: [\[\]()\d\s,-] | True | False | None | array | dtype=\w+ )*+ (?<=[\]\s]) $
    """,
    re.VERBOSE,
)
# Where one item ends and the next begins.
_BETWEEN_ITEMS = re.compile(r"""["'][\])}]*(?:,\s*|:\s*|\s+)[\[{(]*["']|\w\(\w+=["']""")
# After a list's last bracket, words show that it was only the start of a sentence.
_PROSE_FOLLOWS = re.compile(r"""\W*\w""")
_TOKEN = re.compile(
    r"""
    (?P<text> '(?:[^'\\]++|\\.)*+' | "(?:[^"\\]++|\\.)*+" )
    | (?P<wrapper> (?:array|list|np\.\w+)\( )       # NumPy's, around a value that stands for itself
    | (?P<dtype> ,\s*dtype=[^()]*+ )
    | (?P<opening> [\[{(] ) | (?P<closing> [\]})] ) | (?P<separator> [,:] )
    | (?P<word> [\w.+-]+ | \S )
    """,
    re.VERBOSE | re.DOTALL,
)
_JSON_OF_WORD = {"None": "null", "nan": "null", "True": "true", "False": "false"}
_JSON_OF_BRACKET = {"(": "[", ")": "]"}


def list_cell(value: Any, field: str) -> Any:
    """Read a field that must be a list. Values other than text pass as they are.

    Example:
        >>> list_cell("barn | yard", "candidates"), list_cell("['barn' 'yard']", "candidates")
        (['barn', 'yard'], ['barn', 'yard'])
    """
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(("[", "{")) or _STARTS_AS_A_LIST.match(value):
        return _parse(value, field)
    return split_at_bars(value)


def text_or_list_cell(value: Any, field: str) -> Any:
    """Read a field that may be prose, in which a bar is only a bar, or else a list or an object.

    Example:
        >>> text_or_list_cell("['It rained.', 'Ana ran.']", "story"), text_or_list_cell("[1] It rained.", "story")
        (['It rained.', 'Ana ran.'], '[1] It rained.')
    """
    if not isinstance(value, str) or not _STARTS_AS_A_LIST.match(value):
        return value
    try:
        return _parse(value, field)
    except DataError:
        if _is_damaged_list(value):
            raise
        return value


def passages_cell(value: Any, field: str, is_sheet_row: bool) -> Any:
    """Read a user's own text, which a table may hold as the text of a list of passages. Anything else stays text.

    Only a sheet cuts a cell short, so only there is a broken list refused.

    Example:
        >>> passages_cell("['It rained.']", "context", True), passages_cell('{"status": "ok"}', "context", True)
        (['It rained.'], '{"status": "ok"}')
    """
    try:
        parsed = text_or_list_cell(value, field)
    except DataError:
        if is_sheet_row:
            raise
        return value
    if isinstance(parsed, dict):
        has_passages = not parsed.keys().isdisjoint(TEXT_FIELDS)
    else:
        has_passages = isinstance(parsed, list) and (is_sheet_row or not any(isinstance(item, int) for item in parsed))
    return parsed if has_passages else value


def split_at_bars(text: str) -> list[str]:
    return [item.strip() for item in text.split("|") if item.strip()]


def _is_damaged_list(text: str) -> bool:
    """Whether it has several items, and no prose after the bracket that closes them."""
    if text.lstrip().startswith("(") or not _BETWEEN_ITEMS.search(text):
        return False
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token.lastgroup in ("wrapper", "opening")) - (token.lastgroup == "closing")
        if depth == 0:
            return not _PROSE_FOLLOWS.match(text, token.end())
    return True


def _parse(text: str, field: str) -> Any:
    try:
        return parse_json(text)
    except DataError as json_error:
        try:
            return parse_json(_python_as_json(text))
        except (ValueError, SyntaxError):
            raise DataError(f"field {field!r} is no Python list and {json_error}; got {excerpt(text)}") from None


def _python_as_json(text: str) -> str:
    """Token by token: `ast.literal_eval` would join the items of an array, which NumPy prints without commas."""
    parts: list[str] = []
    is_wrapper: list[bool] = []  # for each bracket that is open
    follows_a_value = False
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "dtype":
            continue
        if follows_a_value and kind not in ("closing", "separator"):
            parts.append(",")
        follows_a_value = kind in ("text", "word", "closing")

        if kind in ("wrapper", "opening"):
            is_wrapper.append(kind == "wrapper")
        if kind == "closing" and parts[-1:] == [","]:  # as in the tuple ('a',)
            parts.pop()
        closes_a_wrapper = kind == "closing" and bool(is_wrapper) and is_wrapper.pop()
        if kind == "text":
            parts.append(_string_as_json(token[0]))
        elif kind != "wrapper" and not closes_a_wrapper:
            parts.append(_JSON_OF_BRACKET.get(token[0]) or _JSON_OF_WORD.get(token[0], token[0]))
    return "".join(parts)


def _string_as_json(literal: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # Python warns of a backslash that escapes nothing.
        return json.dumps(ast.literal_eval(literal))

"""What a page's tags and its own style sheets hide, strike out, raise and set in bold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from turbohtml import Document, Element

_UNSEEN = """audio, canvas, datalist, del, dialog:not([open]), iframe, math annotation, nav, noembed, noframes,
    noscript, option:not([selected]), rp, rt, s, script, strike, style, svg, template, video, [role=navigation],
    [role=search], [role=doc-noteref], .headerlink, .line-through, .mw-editsection, .sortkey, .MsoCommentReference,
    .MsoCommentText, table[summary*=navigation i], div:has(> p > a[href^='#cmnt_ref'])"""
_HIDDEN = "[hidden], .hidden:not([class*=':']), .d-none:not([class*='-block'], [class*='-flex'])"
# A reader can open these, as the answers of a folded FAQ or the pages of a set of tabs.
_FOLDED = """body, html, [hidden=until-found], [role=tabpanel], [role=region], dt + dd,
    :is(button, [onclick], [aria-expanded]) + *, [class*=accordion], [class*=answer], [class*=collaps], [class*=faq],
    [class*=faq] > *, [class*=tab-pane]"""
_PERMALINK_MARKS = " \n#¶§🔗↩↑\ufe0e"
_CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "href")

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration(?:-line)?|font-weight|vertical-align)\s*:\s*([^;!]*)"
)
_BOLD = re.compile(r"bold|[6-9]00")
_RULE_PART = re.compile(r"([^{}]*)([{}]|\Z)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|@(?:import|charset)[^;]*;", re.DOTALL)
_MAX_RULES = 300  # Each is matched against the whole page.


def apply_styles(page: Document) -> tuple[set[Element], set[Element]]:
    """Take out of the page what is not shown or is struck out, and return the bold elements and the raised ones."""
    hidden = set(page.select(_HIDDEN))
    struck = set(page.select(_UNSEEN))
    bold = set(page.select("b, strong"))
    raised = set(page.select("sup"))
    for elements, name, value in _declarations(page):
        if name == "font-weight" and _BOLD.match(value):
            bold.update(elements)
        elif name == "font-weight":
            bold.difference_update(elements)
        elif name in ("display", "visibility") and value in ("none", "hidden"):
            hidden.update(elements)
        elif name in ("display", "visibility"):
            hidden.difference_update(elements)
        elif "line-through" in value:
            struck.update(elements)
        elif value == "super":
            raised.update(elements)

    struck.update(link for link in page.select("a[href^='#']") if not link.text.strip(_PERMALINK_MARKS))
    if hidden:
        struck.update(hidden - _folded(page, hidden))
    for element in struck:
        if element.tag in ("td", "th"):  # It keeps its column.
            element.clear()
        else:
            element.extract()
    return bold, raised


def _declarations(page: Document) -> Iterator[tuple[list[Element], str, str]]:
    """The elements, the property and its value, in the order in which they override each other."""
    sheet = _COMMENT.sub("", " ".join(style.text for style in page.select("style:not([media=print], noscript *)")))
    rules = [(selector, found) for selector, body in _rules(sheet) if (found := _DECLARATION.findall(body.lower()))]
    for selector, declarations in rules[:_MAX_RULES]:
        with suppress(ValueError):  # A browser too skips a selector that it does not know.
            elements = page.select(selector)
            yield from ((elements, name, value.strip()) for name, value in declarations)
    for element in page.select("[style]"):
        for name, value in _DECLARATION.findall((element.attr("style") or "").lower()):
            yield [element], name, value.strip()


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Each selector with its declarations, but for those that hold only in print or at some width."""
    selectors = []
    for text, brace in _RULE_PART.findall(sheet):
        if brace == "{":
            selectors.append(text.strip())
        elif selectors:
            selector = selectors.pop()
            if not selectors:
                yield selector, text


def _folded(page: Document, hidden: set[Element]) -> set[Element]:
    controls = page.select("[aria-controls], [data-target], [data-bs-target], a[href^='#']")
    targets = {(control.attr(name) or "").lstrip("#") for control in controls for name in _CONTROL_ATTRIBUTES} - {""}
    folded = {element for element in hidden if element.attr("id") in targets or _follows_question(element)}
    return folded.union(page.select(_FOLDED))


def _follows_question(element: Element) -> bool:
    above = next((sibling for sibling in islice(element.previous_siblings, 3) if sibling.text.strip()), None)
    return isinstance(above, Element) and above.text.rstrip().endswith("?")

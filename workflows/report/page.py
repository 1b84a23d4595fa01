"""A self-contained HTML page, and the pieces that the methods' views are made of."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import NamedTuple

_DASHES = ("none", "6 3", "2 3", "8 3 2 3")


class Html(str):
    """Markup. Any other string that goes into a tag is escaped, so the user's text stays text."""


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`class_` gives class, and `data_node` gives data-node. An attribute of None is left out."""
    given = {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items() if value not in (None, "")}
    opening = name + "".join(f' {key}="{escape(str(value))}"' for key, value in given.items())
    inner = "".join(child if isinstance(child, Html) else escape(str(child)) for child in children if child is not None)
    return Html(f"<{opening}>" if name == "input" else f"<{opening}>{inner}</{name}>")


class View(NamedTuple):
    """One example. `is_right` is None where it has no labels."""

    parts: Sequence[Html]
    is_right: bool | None


def answer_line(answer: str, score: float, gold: str | None) -> Html:
    labelled = None if gold is None else tag("span", " · Gold: ", tag("b", gold))
    return tag("p", "Answer: ", tag("b", answer), tag("small", f" score {score:.2f} "), labelled)


def edge_switches(edges: Mapping[str, Iterable[tuple[int, int]]]) -> Html:
    """A checkbox for each type of edge, which also carries its edges to the script. Types differ in dash and colour."""
    labels = []
    for number, (name, pairs) in enumerate(edges.items()):
        stroke = f"stroke: var(--edge-{number % 4}); stroke-dasharray: {_DASHES[number % 4]}"
        switch = tag(
            "input",
            type="checkbox",
            checked="checked",
            data_type=number,
            data_stroke=stroke,
            data_edges=json.dumps(sorted(pairs)),
        )
        key = tag("svg", tag("path", d="M2,5 H26", style=f"{stroke}; stroke-width: 2"), class_="key")
        labels.append(tag("label", switch, key, f" {name}"))
    return tag("p", *labels, class_="faint")


@dataclass(frozen=True)
class Report:
    """A page that works offline. In a notebook it shows itself."""

    html: str

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        return tag("iframe", srcdoc=self.html, sandbox="allow-scripts", style="width: 100%; height: 36rem; border: 0")


def make_report(title: str, views: Sequence[tuple[str, View]], total: int) -> Report:
    style, script = (Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js"))
    wrong = sum(view.is_right is False for _, view in views)
    count = f"Examples: {total:,}" if len(views) == total else f"Examples: the first {len(views):,} of {total:,}"
    errors = tag("label", tag("input", type="checkbox", id="only-errors"), f" only errors ({wrong})") if wrong else None
    sections = [
        tag(
            "section",
            tag("small", name, {True: " · right", False: " · wrong", None: ""}[view.is_right], class_="verdict"),
            *view.parts,
            class_="wrong" if view.is_right is False else None,
        )
        for name, view in views
    ]
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{allowed}'"
    return Report(f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{policy}">
{tag("title", title)}
<style>{style}</style>
{tag("header", tag("h1", title), tag("span", count, class_="faint"), errors)}
{"".join(sections)}
<script>{script}</script>
</html>
""")

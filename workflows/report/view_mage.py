"""A cloze answer, shown with the coreference arcs and where the attention fell."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from edgewise.modeling.text.words import folded_words

from ..methods.method import Example
from .page import Html, View, answer_line, edge_switches, tag


def as_page(row: Example, result: dict[str, Any]) -> View:
    edges = defaultdict(list)
    for source, target, kind in zip(*(row["edges"][part] for part in ("source", "target", "type")), strict=True):
        edges[kind].append((source, target))
    linked = {*row["edges"]["source"], *row["edges"]["target"]}
    lines = []
    bounds = pairwise([*row["sequence_starts"], row["length"]])
    for number, (text, (first, last)) in enumerate(zip([*row["context"], row["query"]], bounds, strict=True)):
        parts: list[Html | str] = [tag("b", "Query: ")] if number == len(row["context"]) else []
        done = 0
        for token in range(first, last):
            start, word = row["token_starts"][token], row["tokens"][token]
            is_answer = number == result.get("passage") and result["start"] <= start < result["end"]
            parts += [
                text[done:start],
                _word(word, result["attention"][token], token if token in linked else None, is_answer),
            ]
            done = start + len(word)
        lines.append(tag("p", *parts))
    parts_shown = [
        tag("h2", row["query"]),
        answer_line(result["answer"], result["score"], row["answer"]),
        edge_switches(edges),
        tag("div", tag("svg"), *lines, class_="graph words"),
    ]
    return View(
        parts_shown, None if row["answer"] is None else folded_words(row["answer"]) == folded_words(result["answer"])
    )


def as_text(row: Example, result: dict[str, Any]) -> list[str]:
    return [row["query"], f"  {result['answer']}  ({result['score']:.2f})"]


def _word(word: str, attention: float, node: int | None, is_answer: bool) -> Html | str:
    shown = tag("mark", word) if is_answer else word
    if attention < 0.005:
        return shown if node is None else tag("span", shown, data_node=node)
    style = f"--score: {attention**0.5:.2f}"  # The root keeps a tenth of the attention visible.
    return tag("span", shown, data_node=node, class_="shaded", style=style, title=f"attention {attention:.2f}")

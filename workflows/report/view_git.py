"""A multi-hop answer, shown with its paragraphs, the sentences' support scores and the typed edges."""

from collections import defaultdict
from typing import Any

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.modeling.git.structure_git import edge_pairs, title_of

from ..methods.method import Example
from .page import Html, View, answer_line, edge_switches, tag


def as_page(row: Example, result: dict[str, Any]) -> View:
    context, chosen = row["context"], result["paragraphs"]
    scores = {(each["paragraph"], each["sent_id"]): each["score"] for each in result["sentence_scores"]}
    cited = {(fact["paragraph"], fact["sent_id"]) for fact in result["supporting_facts"]}
    gold = {(index, number) for index, each in enumerate(context) for number in each["supporting_sentences"]}
    anchors = {place: number for number, place in enumerate(sorted(scores))}

    def sentence(index: int, number: int) -> Html:
        place, (start, end) = (index, number), context[index]["sentence_spans"][number]
        parts: list[str] = [text := context[index]["text"][start:end]]
        if place == (result.get("paragraph"), result.get("sent_id")):
            first, last = (result[name] - (0 if context[index]["came_split"] else start) for name in ("start", "end"))
            parts = [text[:first], tag("mark", text[first:last]), text[last:]]
        remarks = [f"{scores[place]:.2f}"] if place in scores else []
        remarks += ["cited"] * (place in cited) + ["gold"] * (place in gold)
        classes = "sentence shaded" + " cited" * (place in cited)
        style = f"--score: {scores.get(place, 0):.2f}"
        return tag(
            "div",
            *parts,
            " ",
            tag("small", " · ".join(remarks)),
            class_=classes,
            style=style,
            data_node=anchors.get(place),
        )

    def paragraph(index: int) -> Html:
        title = tag(
            "h3",
            context[index]["title"] or f"Paragraph {index}",
            tag("small", " gold" * context[index]["is_supporting"]),
        )
        return tag("div", title, *(sentence(index, number) for number in range(len(context[index]["sentence_spans"]))))

    others = [index for index in range(len(context)) if index not in chosen]
    missed = any(context[index]["is_supporting"] for index in others)
    parts = [
        tag("h2", row["question"]),
        answer_line(result["answer"], result["score"], row["answer"]),
        edge_switches(_edges(row, anchors)),
        tag("div", tag("svg"), *map(paragraph, chosen), class_="graph sentences"),
    ]
    if others:
        summary = tag("summary", f"Paragraphs not chosen: {len(others)}" + ", with gold among them" * missed)
        parts.append(tag("details", summary, *map(paragraph, others)))
    answers = [row["answer"], *row["answer_aliases"]]
    return View(
        parts, None if row["answer"] is None else any(answer_match(result["answer"], each).em for each in answers)
    )


def as_text(row: Example, result: dict[str, Any]) -> list[str]:
    facts = (f"  [{title_of(fact, fact['paragraph'])}] {fact['text'].strip()}" for fact in result["supporting_facts"])
    return [row["question"], f"  {result['answer']}  ({result['score']:.2f})", *facts]


def _edges(row: Example, anchors: dict[tuple[int, int], int]) -> dict[str, set[tuple[int, int]]]:
    """Between the sentences that were read. A node is drawn at the sentence in which it starts."""
    at = {}
    for number, node in enumerate(row["nodes"]):
        spans = row["context"][node["paragraph"]]["sentence_spans"]
        sentence = next((index for index, (_, end) in enumerate(spans) if node["start"] < end), None)
        if sentence is not None and (node["paragraph"], sentence) in anchors:
            at[number] = anchors[node["paragraph"], sentence]
    edges = defaultdict(set)
    for source, target, kind in edge_pairs(row, at):
        edges[kind].add((at[source], at[target]))
    return edges

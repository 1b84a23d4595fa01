"""Beliefs, shown with the story down the side and the propositions across."""

from typing import Any

from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, NO_LABEL

from ..methods.method import Example
from .page import Html, View, tag

_SIGNS = {"true": "✓", "false": "✗", "unknown": "?"}
_ORDINALS = ("first", "second")


def as_page(row: Example, result: dict[str, Any]) -> View:
    legend = tag(
        "p",
        "✓ true, ✗ false, ? unknown. A ",
        tag("span", "\xa0box\xa0", class_="changed"),
        " marks a change, and a wrong belief has the gold beside it.",
        class_="faint",
    )
    if "stories" not in result:
        story = row["stories"][0]
        asked = list(zip(story["questions"], result.get("answers", ()), strict=True))
        checks = [belief["label"] == gold for belief, gold in _with_gold(story, result)]
        checks += [
            (answer or "").casefold() == question["answer"].casefold()
            for question, answer in asked
            if question["answer"]
        ]
        lines = [_question(*pair) for pair in asked]
        return View([legend, _table(story, result, []), *lines], all(checks) if checks else None)

    parts = [tag("p", tag("b", _verdict(result)), tag("small", f" score {result['score']:.2f}"))]
    if row["plausible"] is not None:
        parts.append(tag("p", f"Gold: {_verdict(row)}"))
    parts.append(legend)
    for number, (story, own) in enumerate(zip(row["stories"], result["stories"], strict=True)):
        conflict = [] if number == result["plausible"] else result["conflict"]
        parts += [tag("h3", f"The {_ORDINALS[number]} story"), _table(story, own, conflict)]
    is_right = row["plausible"] == result["plausible"] and row["conflict"] in ([], result["conflict"])
    return View(parts, None if row["plausible"] is None else is_right)


def as_text(row: Example, result: dict[str, Any]) -> list[str]:
    """Each sentence, with the beliefs that it changed."""
    if "stories" in result:
        faulty = result["stories"][1 - result["plausible"]]["sentences"]
        return [_verdict(result), *(f"  {faulty[index]}" for index in result["conflict"])]
    lines = []
    for sentence, beliefs, changes in zip(result["sentences"], result["beliefs"], _changes(result), strict=True):
        changed = (belief for belief, is_new in zip(beliefs, changes, strict=True) if is_new)
        lines += [sentence, *(f"  {each['label']:<8}{each['proposition']}  ({each['score']:.2f})" for each in changed)]
    asked = zip(row["stories"][0]["questions"], result.get("answers", ()), strict=True)
    return lines + [f"{question['question']}  {answer or '(no answer)'}" for question, answer in asked]


def _verdict(pair: dict[str, Any]) -> str:
    where = " and ".join(str(index + 1) for index in pair["conflict"])
    return (
        f"The {_ORDINALS[pair['plausible']]} story is plausible."
        + f" In the other, sentences {where} conflict." * bool(where)
    )


def _question(question: dict[str, Any], answer: str | None) -> Html:
    gold = question["answer"] and tag("span", " · Gold: ", tag("b", question["answer"]))
    when = tag("small", f"After sentence {question['sentence'] + 1}: ")
    return tag("p", when, question["question"], " ", tag("b", answer or "(no answer)"), gold)


def _changes(result: dict[str, Any]) -> list[list[bool]]:
    """Before the first sentence, everything is unknown."""
    labels = [[belief["label"] for belief in beliefs] for beliefs in result["beliefs"]]
    earlier = [["unknown"] * len(labels[0]), *labels]
    return [[a != b for a, b in zip(*rows, strict=True)] for rows in zip(labels, earlier, strict=False)]


def _with_gold(story: Example, result: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    rows = zip(result["beliefs"], story["labels"], strict=False)
    return [(belief, LABELS[code]) for row in rows for belief, code in zip(*row, strict=True) if code != NO_LABEL]


def _table(story: Example, result: dict[str, Any], conflict: list[int]) -> Html:
    """Propositions that are ever believed true come first."""
    beliefs, changes = result["beliefs"], _changes(result)
    columns = sorted(range(len(story["propositions"])), key=lambda c: all(row[c]["label"] != "true" for row in beliefs))

    def cell(step: int, column: int) -> Html:
        label, code = beliefs[step][column]["label"], story["labels"][step][column] if story["labels"] else NO_LABEL
        is_wrong = code != NO_LABEL and LABELS[code] != label
        gold = tag("small", f" ({_SIGNS[LABELS[code]]})") if is_wrong else None
        classes = label + " changed" * changes[step][column] + " wrong" * is_wrong
        return tag("td", _SIGNS[label], gold, class_=classes, title=f"{label} {beliefs[step][column]['score']:.2f}")

    head = tag("tr", tag("th"), *(tag("th", tag("span", story["propositions"][column])) for column in columns))
    rows = [
        tag(
            "tr",
            tag("th", tag("small", f"{step + 1} "), sentence, tag("small", " conflict") if step in conflict else None),
            *(cell(step, column) for column in columns),
            class_="conflict" * (step in conflict),
        )
        for step, sentence in enumerate(story["sentences"])
    ]
    return tag("div", tag("table", tag("thead", head), tag("tbody", *rows)), class_="scroll")

"""The evidence page, in a real browser where there is one, and single examples on the command line."""

import html
import io
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import tiny
from transformers import pipeline

from edgewise.workflows import explain
from edgewise.workflows.methods.registry import METHODS

MARKUP = '</p></script><img src=x onerror="document.title=1"> &amp; <b>Ana</b>'
EXAMPLES = {
    "git": {"question": MARKUP, "context": [{"title": MARKUP, "text": [MARKUP, "Ana ran."]}, "Ana fell."]},
    "breakpoint": {"story": [MARKUP, "Ana ran."], "propositions": [MARKUP]},
    "mage": {"context": f"Ana ran. {MARKUP}", "query": "Who saw Ana?"},
}


def reader(method, checkpoint):
    return pipeline(METHODS[method].config_class.task, model=checkpoint(method))


@pytest.fixture
def browse(tmp_path):
    """What a script returns when it is run on the page, from a frame around it."""
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")

    def result_of(page, script):
        (tmp_path / "outer.html").write_text(
            f'<meta charset="utf-8"><iframe width="900" srcdoc="{html.escape(page)}"></iframe><script>onload = () => {{'
            "const page = frames[0].document, all = (query) => [...page.querySelectorAll(query)];"
            f"document.body.textContent = JSON.stringify((() => {{ {script} }})()); }}</script>",
            "utf-8",
        )
        flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split()
        flags += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [
            browser,
            *flags,
            f"--user-data-dir={tmp_path / 'profile'}",
            "--dump-dom",
            (tmp_path / "outer.html").as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
        return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))

    return result_of


@pytest.mark.parametrize("method", tiny.METHODS)
def test_markup_in_the_users_text_stays_text(method, checkpoint, browse):
    report = explain(reader(method, checkpoint), EXAMPLES[method] | {"id": MARKUP})
    images, text, title = browse(report.html, "return [all('img').length, all('section')[0].textContent, page.title]")
    assert images == 0 and text.count(MARKUP) >= 2 and title.startswith("Edgewise")
    assert html.escape(report.html) in report._repr_html_()


def test_each_type_of_edge_can_be_switched_off(checkpoint, browse):
    context = [{"title": "Kite", "text": "It is red. Rui Sal made it."}, {"title": "Rui Sal", "text": "He sings."}]
    report = explain(reader("git", checkpoint), {"question": "Who?", "context": context})
    script = "return [null, ...all('[data-edges]')].map((box) => (box?.click(), all('.graph path').length))"
    assert browse(report.html, script) == [2, 1, 0]


def test_the_reader_can_keep_only_the_errors(checkpoint, run, browse, tmp_path):
    example = {"context": "Ana ran. Ana fell.", "query": "Who?", "candidates": ["Ana", "Bo"]}
    rows = [example | {"id": name, "answer": name} for name in ("Ana", "Bo")] + [example] * 2
    page = tmp_path / "report.html"
    run("explain", checkpoint("mage"), tiny.write_jsonl(tmp_path / "a", rows), "--output", page, "--max_examples", 3)
    script = """
        const arcs = all('.graph path').length;
        all('#only-errors')[0].click();
        const shown = all('.verdict').filter((each) => each.offsetWidth).map((each) => each.textContent);
        return [arcs, all('header')[0].textContent, shown];
    """
    arcs, header, shown = browse(page.read_text("utf-8"), script)
    assert arcs == 3 and "the first 3 of 4" in header and shown == ["Bo · wrong"]


def test_changes_gold_and_conflicts_are_marked():
    def result(*labels):
        return {"beliefs": [[{"proposition": "p", "label": label, "score": 1.0}] for label in labels]}

    story = {"sentences": ["A.", "B.", "C."], "propositions": ["p"], "labels": [[1], [2], [0]], "questions": []}
    row = {"stories": [story, story], "plausible": 0, "conflict": [0, 2]}
    stories = [result("unknown", "true", "false"), result("true", "true", "true")]
    view = METHODS["breakpoint"].as_page(row, {"plausible": 0, "conflict": [1, 2], "score": 1.0, "stories": stories})
    page = "".join(view.parts)
    assert re.findall(r'<td class="([^"]*)"', page) == [
        *("unknown", "true changed", "false changed"),
        *("true changed wrong", "true", "true wrong"),
    ]
    assert view.is_right is False and page.count('<tr class="conflict">') == 2


@pytest.mark.parametrize(
    ("method", "flags", "example"),
    [
        ("mage", ["--context", "Ana ran.", "--query", "Who?\x1b"], {"context": "Ana ran.", "query": "Who?\x1b"}),
        (
            "git",
            ["--context", "A b.", "--context", "C.", "--question", "Who?\x1b"],
            {"context": ["A b.", "C."], "question": "Who?\x1b"},
        ),
        ("breakpoint", ["--story", "Who?\x1b", "--proposition", "p"], {"story": "Who?\x1b", "propositions": ["p"]}),
    ],
)
def test_one_example_from_flags_or_standard_input(method, flags, example, checkpoint, run, monkeypatch):
    expected = {"id": "example-0", **reader(method, checkpoint)(example)}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(example).encode())))
    assert run("predict", checkpoint(method), *flags).json() == expected
    assert run("predict", checkpoint(method), "--json_lines", "-").json() == expected
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    shown = run("predict", checkpoint(method), *flags).out
    assert shown.startswith("Who?") and "\\x1b" in shown and "\x1b" not in shown

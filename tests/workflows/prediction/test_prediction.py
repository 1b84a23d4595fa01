"""Single examples on the command line."""

import io
import json
import sys

import pytest
from transformers import pipeline

TASKS = {"mage": "cloze", "git": "multi-hop-qa", "breakpoint": "belief-tracking"}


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
    expected = {"id": "example-0", **pipeline(TASKS[method], model=checkpoint(method))(example)}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(example).encode())))
    assert run("predict", checkpoint(method), *flags).json() == expected
    assert run("predict", checkpoint(method), "--json_lines", "-").json() == expected
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    shown = run("predict", checkpoint(method), *flags).out
    assert shown.startswith("Who?") and "\\x1b" in shown and "\x1b" not in shown


def test_letters_that_a_terminal_lacks_are_spelled_out(checkpoint, run, monkeypatch):
    folder = checkpoint("mage")
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii")
    terminal.isatty = lambda: True
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        run("predict", folder, "--context", "Ana ran.", "--query", "Zoë?")
    assert terminal.buffer.getvalue().startswith(rb"Zo\xeb?")


def test_citations_from_a_file_or_a_built_dataset_say_where_they_are_from(checkpoint, run, tmp_path):
    origin = {"id": 7, "source": "notes/Zoë.pdf", "page": 3}
    example = {"question": "Who sang?", "context": [{"text": "Ana sang.", "owner": "private", **origin}]}
    (tmp_path / "rows.jsonl").write_text(json.dumps(example), "utf-8")
    run("build", "--method", "git", tmp_path / "rows.jsonl", "--output_dir", tmp_path / "built")
    for data in (tmp_path / "rows.jsonl", tmp_path / "built"):
        [fact] = run("predict", checkpoint("git"), data, "--json_lines").json()["supporting_facts"]
        assert fact.items() >= origin.items() and "owner" not in fact
    run("explain", checkpoint("git"), tmp_path / "built", "--output", tmp_path / "page.html")
    assert "notes/Zoë.pdf, page 3" in (tmp_path / "page.html").read_text("utf-8")

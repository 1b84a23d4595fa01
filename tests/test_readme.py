"""The README's examples print what it says they print, with the real ready-made readers.

The example of training shows no output. `test_docs.py` runs it, on a tiny model.
"""

import re
import shlex
import sys
from itertools import pairwise
from pathlib import Path

import pytest

pytestmark = pytest.mark.downloads

ROOT = Path(__file__).parent.parent
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
SCORE = re.compile(r"\d\.\d+")
# Scores differ between processors, since those without VNNI round int8's weights more coarsely.
SCORE_TOLERANCE = 0.1


def examples(language):
    """Each block of that language that has an output, with the output."""
    return [
        (code, output)
        for (kind, code), (next_kind, output) in pairwise(BLOCKS)
        if kind == language and next_kind in ("json", "text")
    ]


def assert_same_output(printed, shown):
    assert SCORE.sub("score", printed) == SCORE.sub("score", shown)
    shown_scores = [float(score) for score in SCORE.findall(shown)]
    assert [float(score) for score in SCORE.findall(printed)] == pytest.approx(shown_scores, abs=SCORE_TOLERANCE)


def test_the_command_prints_the_cited_answer(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    [(commands, shown)] = examples("sh")
    program, *words = shlex.split(commands.splitlines()[-1])
    assert program == "edgewise"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "100")
    assert_same_output(run(*words).out.removesuffix("\n"), shown)


def test_every_python_example_prints_its_output(capsys):
    python_examples = examples("python")
    assert len(python_examples) == sum(kind == "python" and "print(" in code for kind, code in BLOCKS) > 0
    names = {}
    for code, shown in python_examples:
        exec(code, names)
        assert_same_output(capsys.readouterr().out, shown)

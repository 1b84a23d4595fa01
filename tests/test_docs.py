"""The manual's Python snippets and the examples run, on tiny models in place of those that they name."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
import samples
from transformers import pipeline

from edgewise.workflows.cli import _parse
from edgewise.workflows.commands.train_arguments import parse_train_arguments

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda path: path.name)
def test_snippets_run(page, checkpoint, backbone, tmp_path, monkeypatch):
    stand_ins = {"out/git": checkpoint("git"), "out/beliefs": checkpoint("breakpoint"), "out/qa2": checkpoint("mage")}
    stand_ins |= {
        "FacebookAI/roberta-base": backbone("roberta"),
        "metrics": ROOT / "metrics",
        "examples": ROOT / "examples",
    }
    for name, target in stand_ins.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(target)
    (tmp_path / "story.conll").write_text(samples.CONLL, "utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})


@each_page
def test_commands_parse_and_links_lead_somewhere(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        words = shlex.split(line.replace("python train.py", "edgewise train"), comments=True)
        if words[:2] == ["edgewise", "train"]:
            parse_train_arguments(words[2:])
        elif words[:1] == ["edgewise"]:
            _parse(words[1:])
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_answering_over_a_folder(checkpoint, tmp_path, capsys):
    (tmp_path / "Blue_Tide.txt").write_text("Ines wrote it.\n\nIt is long.")
    runpy.run_path(ROOT / "examples/answer_with_citations.py")["main"](checkpoint("git"), tmp_path, "Who wrote it?")
    assert capsys.readouterr().out.splitlines()[1:] == ["  [Blue Tide] Ines wrote it.", "  [Blue Tide] It is long."]


def test_fine_tuning_with_a_stock_trainer(backbone, tmp_path):
    runpy.run_path(ROOT / "examples/fine_tune_with_trainer.py")["main"](str(tmp_path), backbone(), "20")
    assert pipeline("belief-tracking", model=str(tmp_path))({"story": "A.", "propositions": ["b"]})["sentences"] == [
        "A."
    ]

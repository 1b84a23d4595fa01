"""The manual's Python snippets and the examples run, on tiny models in place of those that they name."""

import json
import re
import runpy
import shlex
from importlib import import_module
from pathlib import Path

import pytest
import samples
from safetensors.torch import load_file
from transformers import pipeline

from edgewise.modeling.common import compat as versions
from edgewise.modeling.common.checkpoints import ready_made
from edgewise.workflows.commands.parsing import parse_arguments
from edgewise.workflows.commands.score import parse_score_arguments
from edgewise.workflows.commands.train import parse_flags

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)

# Once a page's snippets have run: expressions, with the values that they have whatever a model has learned.
EXPECTED = {
    "mage.md": {
        "tuple(states.shape)": (2, 9, 128),
        "states[1, 5:].abs().sum().item()": 0,
        "tuple(final_state.shape)": (4, 2, 64),
    },
    "cloze.md": {
        "read.preprocess({'context': passages, 'query': 'What is the dog called?', 'clusters': clusters})['chains']": [
            [[0, 2], [6, 7]],
            [[3, 5], [8, 9], [13, 15]],
        ],
    },
    "data.md": {
        "len(rows)": 2,
        "metric.compute(predictions=[{**gold, 'answer': 'in Porto'}], references=[gold])['joint_f1']": 2 / 3,
    },
    "command-line.md": {"'<h2>Where is Ana?</h2>' in Path('page.html').read_text('utf-8')": True},
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def parse_command(name, words):
    if name == "train":
        return parse_flags(words)
    if name == "score":
        return parse_score_arguments(words)
    module = import_module(f"edgewise.workflows.commands.{name}")
    return parse_arguments(getattr(module, f"{name.title()}Arguments"), words, name)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda path: path.name)
def test_snippets_run(page, checkpoint, backbone, tmp_path, monkeypatch):
    stand_ins = {"out/git": checkpoint("git"), "out/beliefs": checkpoint("breakpoint"), "out/qa2": checkpoint("mage")}
    stand_ins |= {
        "FacebookAI/roberta-base": backbone("roberta"),
        "ready_made/multi-hop-qa": checkpoint("git"),
        "ready_made/belief-tracking": checkpoint("breakpoint"),
        "ready_made/cloze": checkpoint("mage"),
        "examples": ROOT / "examples",
    }
    for name, target in stand_ins.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(target)
    (tmp_path / "story.conll").write_text(samples.CONLL, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", tmp_path / "ready_made")
    names = {"Path": Path}
    exec("\n".join(blocks(page, "python")), names)
    for expression, value in EXPECTED.get(page.name, {}).items():
        assert eval(expression, names) == (pytest.approx(value) if isinstance(value, float) else value), expression


@each_page
def test_commands_parse_and_links_lead_somewhere(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        words = shlex.split(line.replace("python train.py", "edgewise train"), comments=True)
        if words[:1] == ["edgewise"]:
            parse_command(words[1], words[2:])
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_answering_over_a_folder(checkpoint, tmp_path, capsys):
    (tmp_path / "tide.md").write_text("# Blue Tide\n\n*Ines* wrote it.")
    runpy.run_path(ROOT / "examples/answer_with_citations.py")["main"](checkpoint("git"), tmp_path, "Who wrote it?")
    answer_line, *citations = capsys.readouterr().out.splitlines()
    answer = re.fullmatch(r"(.+) \(score [01]\.\d\d\)", answer_line)[1]
    assert answer in ("yes", "no") or answer in "Ines wrote it."
    assert citations == ["  [tide.md] *Ines* wrote it."]


def test_fine_tuning_with_a_stock_trainer(backbone, tmp_path, capsys):
    runpy.run_path(ROOT / "examples/fine_tune_with_trainer.py")["main"](str(tmp_path), backbone(), "20")
    assert "'eval_proposition_macro_f1': 0." in capsys.readouterr().out.splitlines()[-1]
    # 19 stories in batches of 8, with the backbone frozen.
    assert json.loads((tmp_path / "checkpoint-3/trainer_state.json").read_text())["epoch"] == 1
    before, after = (load_file(Path(folder, "model.safetensors")) for folder in (backbone(), tmp_path))
    name = "encoder.layer.0.output.dense.weight"
    assert after[f"encoder.backbone.{name}"].equal(before[name])
    result = pipeline("belief-tracking", model=str(tmp_path))({"story": "Ana ran. Bo sat.", "propositions": ["b"]})
    assert result["sentences"] == ["Ana ran.", "Bo sat."]
    assert [[belief["proposition"] for belief in beliefs] for beliefs in result["beliefs"]] == [["b"], ["b"]]


@pytest.mark.parametrize("package", ["data_builders", "workflows"])
def test_the_api_reference_lists_every_export(package):
    page = (ROOT / "docs/api.md").read_text("utf-8")
    names = import_module(f"edgewise.{package}")._MODULES
    assert [name for name in names if f"::: edgewise.{package}.{name}\n" not in page] == []


def test_the_oldest_versions_are_the_same_wherever_they_are_stated():
    for name, oldest in (("transformers", versions.OLDEST_TRANSFORMERS), ("torch", versions.OLDEST_TORCH)):
        assert f'"{name}>={oldest}.0"' in (ROOT / "setup.py").read_text("utf-8")
        assert f"{name} {oldest} or later" in (ROOT / "docs/hub.md").read_text("utf-8")

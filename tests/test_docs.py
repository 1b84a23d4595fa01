"""The Python of the manual, and of the last release's manual, runs on tiny models in place of those that they name."""

import json
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest
import samples
import tiny
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer, pipeline

from edgewise.modeling.common import compat as versions
from edgewise.modeling.common.checkpoints import ready_made
from edgewise.workflows.commands.score import parse_score_arguments
from edgewise.workflows.commands.train import parse_flags
from edgewise.workflows.parsing import parse_arguments
from edgewise.workflows.training.job import with_recipe

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
RELEASED_MANUAL = (ROOT / "tests/released/v1-a1f3318/manual.md").read_text("utf-8")
RELEASED_PAGES = dict(section.split("\n", 1) for section in RELEASED_MANUAL.split("\n## ")[1:])

# A page whose snippets go on with the names that another page has made.
CONTINUES = {"docs/hub.md": "docs/training.md"}

# Once a page's snippets have run: expressions, with the values that they have whatever a model has learned.
EXPECTED = {
    "own-model.md": {
        "hasattr(model.config, 'edgewise_graph')": True,
        "cited[0]['edges'][-1]['type']": "cites",
        "[subwords.decode(batch.input_ids[0, edge[1]]).strip() for edge in links[0]]": ["She", "it"],
        "links[1]": [],
        "tag_logits.shape == (*batch.input_ids.shape, 5)": True,
    },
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
    "training.md": {
        "[len(result['supporting_facts']) > 0 for result in results]": [True, True],
    },
    "data.md": {
        "len(rows)": 2,
        "metric.compute(predictions=[{**gold, 'answer': 'in Porto'}], references=[gold])['joint_f1']": 2 / 3,
    },
    "experiments.md": {"[each['accuracy'] for each in baseline['by']['moves'].values()]": [1, 0], "gain['other']": 0.5},
    "command-line.md": {"'<h2>Where is Ana?</h2>' in Path('page.html').read_text('utf-8')": True},
}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def parse_command(name, words):
    if name == "train":
        return with_recipe(parse_flags(words))
    if name == "score":
        return parse_score_arguments(words)
    module = import_module(f"edgewise.workflows.commands.{name}")
    return parse_arguments(getattr(module, f"{name.title()}Arguments"), words, name)


@pytest.fixture
def stand_ins(checkpoint, entailment_checkpoint, backbone, masked_backbone, hub, unchecked, tmp_path, monkeypatch):
    """A working folder in which every model and file that the manual names is a tiny one, and a Hub on loopback."""
    targets = {
        "out/git": checkpoint("git"),
        "out/beliefs": checkpoint("breakpoint"),
        "out/qa2": checkpoint("mage"),
        "FacebookAI/roberta-base": masked_backbone,
        "distilbert/distilgpt2": backbone("gpt2"),
        "HuggingFaceTB/SmolLM2-135M-Instruct": backbone("llama"),
        "ready_made/multi-hop-qa": checkpoint("git"),
        "ready_made/belief-tracking": entailment_checkpoint,
        "ready_made/cloze": checkpoint("mage"),
        "examples": ROOT / "examples",
    }
    for name, target in targets.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(target)
    (tmp_path / "story.conll").write_text(samples.CONLL, "utf-8")
    questions = tiny.examples("git", 12)
    tiny.write_jsonl(tmp_path / "train.jsonl", questions[:10])
    tiny.write_jsonl(tmp_path / "dev.jsonl", questions[10:])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ready_made, "READY_MADE_FOLDER", tmp_path / "ready_made")


@pytest.fixture(scope="module")
def masked_backbone(tmp_path_factory):
    folder = tiny.save_backbone(tmp_path_factory.mktemp("masked"), "roberta")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.add_special_tokens({"mask_token": "[MASK]"})
    tokenizer.save_pretrained(folder)
    config = AutoConfig.from_pretrained(folder, vocab_size=len(tokenizer))
    AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    return folder


def run_snippets(name, text):
    names = {"Path": Path}
    exec("\n".join(blocks(text, "python")), names)
    for expression, value in EXPECTED.get(Path(name).name, {}).items():
        assert eval(expression, names) == (pytest.approx(value) if isinstance(value, float) else value), expression
    return names


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if blocks(text, "python")])
def test_snippets_run(name, stand_ins):
    run_snippets(name, PAGES.get(CONTINUES.get(name), "") + PAGES[name])


@pytest.mark.parametrize("name", [name for name in RELEASED_PAGES if name.endswith(".md")])
def test_the_released_snippets_still_run(name, stand_ins):
    run_snippets(name, RELEASED_PAGES[name])


def test_the_released_example_still_trains_with_a_stock_trainer(backbone, tmp_path, capsys):
    name = "examples/fine_tune_with_trainer.py"
    run_snippets(name, RELEASED_PAGES[name])["main"](str(tmp_path), backbone(), "20")
    assert "'eval_proposition_macro_f1': 0." in capsys.readouterr().out.splitlines()[-1]
    # 19 stories in batches of 8, with the backbone frozen.
    assert json.loads((tmp_path / "checkpoint-3/trainer_state.json").read_text())["epoch"] == 1
    before, after = (load_file(Path(folder, "model.safetensors")) for folder in (backbone(), tmp_path))
    name = "encoder.layer.0.output.dense.weight"
    assert after[f"encoder.backbone.{name}"].equal(before[name])
    result = pipeline("belief-tracking", model=str(tmp_path))({"story": "Ana ran. Bo sat.", "propositions": ["b"]})
    assert result["sentences"] == ["Ana ran.", "Bo sat."]
    assert [[belief["proposition"] for belief in beliefs] for beliefs in result["beliefs"]] == [["b"], ["b"]]


@pytest.mark.parametrize("name", PAGES)
def test_commands_parse_and_links_lead_somewhere(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    for line in "".join(blocks(PAGES[name], "sh")).replace("\\\n", " ").splitlines():
        words = shlex.split(line.replace("python train.py", "edgewise train"), comments=True)
        if words[:1] == ["edgewise"]:
            parse_command(words[1], words[2:])
    prose = re.sub(r"```.*?```", "", PAGES[name], flags=re.DOTALL)
    links = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [link for link in links if not (Path(name).parent / link).exists()] == []


@pytest.mark.parametrize("package", ["modeling", "data_builders", "workflows"])
def test_the_api_reference_lists_every_export(package):
    page = (ROOT / "docs/api.md").read_text("utf-8")
    module = import_module(f"edgewise.{package}")
    names = module.__all__ if package == "modeling" else module._MODULES
    assert [name for name in names if f"::: edgewise.{package}.{name}\n" not in page] == []


def test_the_oldest_versions_are_the_same_wherever_they_are_stated():
    for name, oldest in (("transformers", versions.OLDEST_TRANSFORMERS), ("torch", versions.OLDEST_TORCH)):
        assert f'"{name}>={oldest}.0"' in (ROOT / "setup.py").read_text("utf-8")
        assert f"{name} {oldest} or later" in (ROOT / "docs/hub.md").read_text("utf-8")

"""The real huggingface_hub client against a stand-in."""

import json
import re
import shutil
import socket
from pathlib import Path

import huggingface_hub
import pytest
import tiny
from hub_stand_in import READ_TOKEN, TOKEN
from huggingface_hub import DatasetCard, ModelCard, SpaceCard
from stranger import run_python
from transformers import pipeline

from edgewise.data_builders import build_dataset
from edgewise.workflows.errors import UsageError
from edgewise.workflows.hub import upload_checks
from edgewise.workflows.hub.publishing import push_to_hub
from edgewise.workflows.methods.registry import METHODS


def test_a_stranger_gets_the_same_results_from_all_that_was_pushed(hub, checkpoint, run, tmp_path):
    code, expected = "import datasets, evaluate, json\n", []
    for method in tiny.METHODS:
        with pytest.MonkeyPatch.context() as patch:
            if method != "git":  # The stranger below loads each of them in a fresh process, as this check would.
                patch.setattr(upload_checks, "check_loads", lambda *_: None)
            run("push", checkpoint(method), f"me/{method}")
        card = hub.files(f"me/{method}")["README.md"].decode()
        code += (
            re.search(r"```python\n(.*?)```", card, re.DOTALL)[1].replace("print(", "print(json.dumps(").rstrip()
            + ")\n"
        )
        expected.append(
            pipeline(METHODS[method].config_class.task, model=checkpoint(method))(METHODS[method].card.example)
        )
    data = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples("git", 3))
    run("build", "--method", "git", data, "--output_dir", tmp_path / "built")
    run("push", tmp_path / "built", "me/rows")
    run("push", "cloze_accuracy", "me/my_metric")
    code += "print(json.dumps(datasets.load_dataset('me/rows')['train'].to_list()))\n"
    code += "print(json.dumps(evaluate.load('me/my_metric').compute(predictions=['a', 'b'], references=['A', 'c'])))"
    expected += [build_dataset("git", data).to_list(), {"accuracy": 0.5}]

    tiny.assert_same(list(map(json.loads, run_python(code, tmp_path, **hub.variables).splitlines())), expected)
    assert [state["commits"] for state in hub.repos.values()] == [1] * 5
    assert DatasetCard(hub.files("me/rows", "dataset")["README.md"].decode()).data.tags == ["edgewise", "multi-hop-qa"]
    assert SpaceCard(hub.files("me/my_metric", "space")["README.md"].decode()).data.sdk == "static"


def test_training_takes_a_dataset_from_the_hub_and_pushes_only_the_model(hub, run, unchecked, tmp_path):
    run(
        "build",
        "--method",
        "mage",
        tiny.write_jsonl(tmp_path / "a.jsonl", tiny.examples("mage", 20)),
        "--output_dir",
        tmp_path / "built",
    )
    run("push", tmp_path / "built", "me/stories")
    flags = "--method mage --dataset_name me/stories --output_dir model --max_steps 2"
    flags += " --push_to_hub --hub_model_id me/trained"
    code = f"""
from edgewise.workflows import cli
from edgewise.workflows.hub import upload_checks
upload_checks.check_loads = lambda *_: None  # as the fixture does in this process
sys.exit(cli.main(['train', *{flags.split()}]))
"""
    scores = json.loads(run_python(code, tmp_path, with_package=True, **hub.variables))
    files = hub.files("me/trained")
    assert {Path(name).suffix for name in files} == {".md", ".json", ".py", ".safetensors", ".txt"}
    assert not any(str(tmp_path).encode() in data or TOKEN.encode() in data for data in files.values())
    card = ModelCard(files["README.md"].decode()).data
    assert card.datasets == ["me/stories"]
    assert {result.metric_type: result.metric_value for result in card.eval_results}["accuracy"] == scores["accuracy"]


def test_the_stock_push_methods_work(hub, checkpoint, tmp_path):
    example = tiny.examples("git", 1)[0]
    code = f"""
import edgewise.modeling
from transformers import AutoModel, AutoProcessor
for kind in (AutoModel, AutoProcessor):
    kind.from_pretrained({checkpoint("git")!r}).push_to_hub("me/stock")
"""
    run_python(code, tmp_path, with_package=True, **hub.variables)
    code = f"""
import json, transformers
print(json.dumps(transformers.pipeline(model="me/stock", trust_remote_code=True)({example})))
"""
    tiny.assert_same(
        json.loads(run_python(code, tmp_path, **hub.variables)),
        pipeline("multi-hop-qa", model=checkpoint("git"))(example),
    )


def test_a_model_that_is_pushed_alone_says_that_it_lacks_its_processor(hub, caplog):
    tiny.reader("mage")[0].push_to_hub("me/alone")
    assert "has no processor" in caplog.text


@pytest.mark.parametrize("method", tiny.METHODS)
def test_every_saved_file_goes_up_and_no_other(method, checkpoint, unchecked, tmp_path):
    saved = {path.relative_to(checkpoint(method)).as_posix() for path in tiny.contents(checkpoint(method))}
    folder = shutil.copytree(checkpoint(method), tmp_path / "model")
    for name in ("training_args.bin", "notes.txt", "experiment.py", "requirements.txt"):
        (folder / name).write_text("mine")
    result = push_to_hub(folder, "me/model", dry_run=True)
    assert result.files.keys() == saved | {"README.md", "handler.py", "requirements.txt"}
    assert result.files["requirements.txt"] > len("mine") and result.url is None


def test_a_repository_without_an_owner_is_named_in_full_in_the_snippet(hub, checkpoint, unchecked):
    result = push_to_hub(checkpoint("mage"), "reader", license="mit", credit="babi")
    card = ModelCard(hub.files("me/reader")["README.md"].decode())
    assert 'model="me/reader"' in card.text and card.data.license == "mit" and "Weston" in card.text
    assert result.url.startswith(f"{hub.url}/me/reader/commit/")


@pytest.mark.parametrize("name", ["hotpotqa_joint", "metrics/trip_tiered", "propara", "proposition_scores"])
def test_a_metric_is_pushed_by_its_name_from_any_folder(name, hub, run, unchecked, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    run("push", name, "me/scores")
    files = hub.files("me/scores", "space")
    assert b"evaluate" in files["scores.py"] and b'evaluate.load("me/scores")' in files["README.md"]


def test_an_unknown_name_lists_the_metrics(run):
    assert "hotpotqa_joint" in run("push", "hotpot", "me/scores", "--dry_run", status=2).err


def test_branches_pull_requests_and_privacy(hub, checkpoint, run, unchecked):
    run("push", checkpoint("mage"), "me/model", "--private", "--revision", "trial")
    assert hub.repos["model", "me/model"]["private"] and not hub.files("me/model")
    assert "config.json" in hub.files("me/model", revision="trial")
    assert run("push", checkpoint("mage"), "me/model", "--create_pr").out.endswith("/discussions/1\n")
    assert not hub.files("me/model")
    run("push", checkpoint("mage"), "me/open")
    assert "is public, so nothing was sent" in run("push", checkpoint("git"), "me/open", "--private", status=2).err
    assert hub.repos["model", "me/open"]["commits"] == 1


def test_a_dry_run_needs_no_token_or_network(checkpoint, run, unchecked, monkeypatch):
    monkeypatch.delenv("HF_TOKEN", raising=False)
    assert "  model.safetensors\n" in run("push", checkpoint("mage"), "me/model", "--dry_run").out
    assert "hf auth login" in run("push", checkpoint("mage"), "me/model", status=2).err


@pytest.mark.parametrize(
    ("trouble", "advice"),
    [
        ("token", "does not accept the token"),
        ("permission", "may not write"),
        ("network", "cannot be reached"),
        ("/large/", "status 500"),
        ("/commit/", "status 500"),
    ],
)
def test_a_failed_push_says_what_to_do_and_can_be_repeated(trouble, advice, hub, checkpoint, run, unchecked):
    before = tiny.contents(checkpoint("mage"))
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("HF_TOKEN", {"token": "expired", "permission": READ_TOKEN}.get(trouble, TOKEN))
        patch.setattr(hub, "failing", trouble)
        if trouble == "network":
            patch.setattr(huggingface_hub.constants, "ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert advice in run("push", checkpoint("mage"), "me/model", status=2).err
    assert tiny.contents(checkpoint("mage")) == before and not any(state["commits"] for state in hub.repos.values())
    run("push", checkpoint("mage"), "me/model")
    assert hub.files("me/model")["model.safetensors"] == before[Path(checkpoint("mage"), "model.safetensors")]


@pytest.mark.parametrize(
    ("status", "step"), [(403, "/create"), (400, "/preupload/"), (413, "/batch"), (429, "/commit/")]
)
def test_a_refusal_gives_the_hubs_own_words(status, step, hub, checkpoint, run, unchecked):
    hub.failing, hub.failure = step, (status, "Storage quota exceeded")
    last_line = run("push", checkpoint("mage"), "me/model", status=2).err.splitlines()[-1]
    assert f'status {status}: "Storage quota exceeded"' in last_line


def test_a_push_removes_earlier_shards_and_no_other_weights(hub, checkpoint, run, unchecked):
    run("push", checkpoint("mage"), "me/model")
    hub.files("me/model").update({"model-00001-of-00002.safetensors": b"", "model_half.safetensors": b""})
    run("push", checkpoint("git"), "me/model")
    weights = [name for name in hub.files("me/model") if name.endswith(".safetensors")]
    assert sorted(weights) == ["model.safetensors", "model_half.safetensors"]  # The cloze reader's linker went too.


def test_a_crash_counts_against_an_upload_only_while_it_loads():
    upload_checks.check_loads(["import atexit, os; atexit.register(os.abort)"], "rows")
    with pytest.raises(UsageError, match="rows: nothing was sent"):
        upload_checks.check_loads(["import os; os._exit(134)"], "rows")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("model.safetensors", "cut short", "does not load in a fresh process"),
        ("README.md", "Log in with\nhf_" + "x" * 34, "README.md, line 2: this holds an access token"),
        ("README.md", "Saved in {folder}.", "this holds a local path"),
    ],
)
def test_what_is_broken_or_private_is_not_sent(name, text, message, hub, checkpoint, run, tmp_path):
    folder = shutil.copytree(checkpoint("mage"), tmp_path / "model")
    (folder / name).write_text(text.format(folder=folder))
    assert message in run("push", folder, "me/model", status=2).err
    assert not hub.repos

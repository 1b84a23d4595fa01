"""Each example script runs outside the checkout, on a tiny backbone, and pushes to the stand-in for the Hub."""

import json
import shutil
from pathlib import Path

import pytest
import stranger
import tiny

EXAMPLES = Path(__file__).parent.parent / "examples"
SCRIPTS = {"git": "multi_hop.py", "breakpoint": "beliefs.py", "mage": "cloze.py"}
MAIN_SCORES = {"git": "joint_f1", "breakpoint": "proposition_f1_true", "mage": "accuracy"}
REPO_ID = "me/reader"

# Runs a script as `python SCRIPT FLAGS` would, and then keeps the rows that it validated on.
RUN_SCRIPT = """
import runpy
sys.argv = {argv!r}
names = runpy.run_path(sys.argv[0], run_name="__main__")
names["trainer"].eval_dataset.to_parquet("validation.parquet")
"""
ASK_PUSHED_MODEL = """
import json
from transformers import pipeline
print(json.dumps(pipeline(model={repo_id!r}, trust_remote_code=True)(json.load(sys.stdin))))
"""


def flags_of(method, backbone, folder):
    if method == "mage":
        return ["--stories", "80"]
    if method == "breakpoint":
        return ["--stories", "40", "--backbone", backbone]
    examples = tiny.examples("git", 12)
    tiny.write_jsonl(folder / "train.jsonl", examples[:8])
    tiny.write_jsonl(folder / "dev.jsonl", examples[8:])
    return ["train.jsonl", "dev.jsonl", "--backbone", backbone, "--selector", backbone]


def test_every_script_is_tested():
    assert {path.name for path in EXAMPLES.glob("*.py")} == set(SCRIPTS.values())


@pytest.mark.parametrize("method", SCRIPTS)
def test_a_script_scores_as_the_command_does_and_its_model_needs_no_package(method, backbone, hub, run, tmp_path):
    shutil.copy(EXAMPLES / SCRIPTS[method], tmp_path)
    argv = [SCRIPTS[method], REPO_ID, *flags_of(method, backbone(), tmp_path)]
    own_cache = {"HF_HOME": str(tmp_path / "own-cache")}
    output = stranger.run_python(RUN_SCRIPT.format(argv=argv), tmp_path, with_package=True, **hub.variables | own_cache)
    trainer_scores, asked = (json.loads(line) for line in output.splitlines()[-2:])

    [output_dir] = (tmp_path / "out").iterdir()
    scores = run("evaluate", output_dir, tmp_path / "validation.parquet").json()
    del scores["examples"]
    assert MAIN_SCORES[method] in scores
    tiny.assert_same({name: trainer_scores[f"eval_{name}"] for name in scores}, scores)

    code = ASK_PUSHED_MODEL.format(repo_id=REPO_ID)
    strangers_result = stranger.run_python(code, tmp_path, stdin=json.dumps(asked["example"]), **hub.variables)
    tiny.assert_same(json.loads(strangers_result), asked["result"])

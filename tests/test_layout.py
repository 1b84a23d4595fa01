import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest
import samples
import tiny

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "modeling": set(),
    "metrics": set(),
    "data_builders": {"modeling"},
    "workflows": {"modeling", "metrics", "data_builders"},
}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_go_one_way(folder):
    nodes = [node for path in (ROOT / folder).rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    names = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {name.split(".")[1] for name in names if name.startswith("edgewise.")} == MAY_IMPORT[folder]


def test_help_and_score_import_no_torch(tmp_path):
    hotpot, gold = tmp_path / "hotpot.json", tiny.write_jsonl(tmp_path / "trip.jsonl", samples.trip_cgli())
    hotpot.write_text(samples.FILES["hotpotqa"][1], "utf-8")
    guess = tiny.write_jsonl(tmp_path / "guess", [{"example_id": "7-C0", "story_pred": 0, "conflict_pred": [0, 1]}])
    commands = [["score", "hotpotqa", str(hotpot), str(hotpot)], ["score", "trip", str(guess), str(gold)], ["--help"]]
    code = f"""
import sys
sys.modules["torch"] = None
from edgewise.workflows.cli import main
for words in {json.dumps(commands)}:
    main(words)
"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert '"joint_f1": 1.0' in output and '"consistency": 1.0' in output and "usage: edgewise" in output

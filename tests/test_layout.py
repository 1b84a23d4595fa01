"""The rules that keep the code's folders apart, and that let a checkpoint's code be saved flat."""

import ast
import graphlib
import json
import subprocess
import sys
from collections import Counter
from functools import cache
from importlib.util import resolve_name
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
SHARED_BY_METHODS = {"common", "text", "layers"}


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(["edgewise", *parts]).removesuffix(".__init__")


FILES = {module_name(path): path for folder in MAY_IMPORT for path in sorted((ROOT / folder).rglob("*.py"))}
MODELING_FILES = {name: path for name, path in FILES.items() if name.startswith("edgewise.modeling.")}


@cache
def nodes_of(path):
    return list(ast.walk(ast.parse(path.read_text("utf-8"))))


def names_in(node, package):
    """The modules that a node may name: an import at any depth, or a string as `import_module` takes it."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        source = resolve_name("." * node.level + (node.module or ""), package)
        members = [f"{source}.{alias.name}" for alias in node.names]
        return [member if member in FILES else source for member in members]
    is_lazy_import = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module")
    if is_lazy_import and package == "edgewise.modeling.common":  # `load_part`, whose callers name what it imports.
        return []
    if is_lazy_import and isinstance(node.args[0], ast.Constant):
        return [resolve_name(node.args[0].value, package)]
    if is_lazy_import and isinstance(node.args[0], ast.JoinedStr):  # Any module whose name starts as this one does.
        prefix = resolve_name(f"{node.args[0].values[0].value}*", package).removesuffix("*")
        return [name for name in FILES if name.startswith(prefix)]
    return []


@cache
def imports_of(module):
    path = FILES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    names = set()
    for node in nodes_of(path):
        names.update(names_in(node, package))
    return names.intersection(FILES) - {module}


def test_the_import_graph_is_read():
    assert "edgewise.modeling.common.errors" in imports_of("edgewise.modeling.common.inputs")
    assert "edgewise.modeling.common.checkpoints.registration" in imports_of("edgewise.modeling")
    assert "edgewise.workflows.commands.train" in imports_of("edgewise.workflows.cli")
    lazy = ast.parse("def later():\n    from . import int8\n    import_module('..text.words', __package__)")
    names = [name for node in ast.walk(lazy) for name in names_in(node, "edgewise.modeling.layers")]
    assert names == ["edgewise.modeling.layers.int8", "edgewise.modeling.text.words"]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_go_one_way(folder):
    for module in FILES:
        if module.split(".")[1] == folder:
            imported_folders = {name.split(".")[1] for name in imports_of(module)}
            assert imported_folders <= {folder, *MAY_IMPORT[folder]}, module


def test_no_method_is_imported_by_another_or_by_shared_code():
    for module in MODELING_FILES:
        imported_folders = {name.split(".")[2] for name in imports_of(module)}
        assert imported_folders <= {module.split(".")[2], *SHARED_BY_METHODS}, module


def test_no_files_import_each_other_in_a_circle():
    graph = {module: imports_of(module) for module in FILES}
    graphlib.TopologicalSorter(graph).prepare()  # Its CycleError lists the files.


def test_modeling_has_only_the_imports_that_saving_can_flatten():
    for module, path in MODELING_FILES.items():
        for node in nodes_of(path):
            names = names_in(node, module.rpartition(".")[0])
            ours = [name for name in names if name.partition(".")[0] == "edgewise"]
            if ours:
                place = f"{path}, line {node.lineno}"
                assert isinstance(node, ast.ImportFrom) and node.level and node.module, place
                assert all(FILES[name].stem == node.module.rpartition(".")[2] for name in ours), place


def test_test_files_have_names_of_their_own():
    counts = Counter(path.name for path in (ROOT / "tests").rglob("test_*.py"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_paths_in_modeling_stay_apart_when_they_are_saved_flat():
    counts = Counter(module.replace(".", "_") for module in MODELING_FILES)
    assert [name for name, count in counts.items() if count > 1] == []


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

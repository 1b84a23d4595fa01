"""Every example in the package's docstrings runs offline, in an empty folder, and prints what it shows."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest
import torch
from transformers import pipeline

import edgewise.data_builders
import edgewise.modeling
import edgewise.workflows

ROOT = Path(__file__).parent.parent
MODULES = [
    ".".join(["edgewise", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(".__init__")
    for folder in ("modeling", "data_builders", "metrics", "workflows")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.fixture(scope="module")
def public_names():
    """What an example may use without importing it, beside the names of its own module."""
    names = {name: getattr(edgewise.modeling, name) for name in edgewise.modeling.__all__}
    for package in (edgewise.data_builders, edgewise.workflows):
        names |= {name: getattr(package, name) for name in package._MODULES}
    return names | {"pipeline": pipeline, "torch": torch}


@pytest.mark.parametrize("name", MODULES)
def test_examples_print_what_they_show(name, public_names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = import_module(name)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    report = []
    for test in doctest.DocTestFinder().find(module, globs=public_names | vars(module)):
        runner.run(test, out=report.append)
    assert not runner.failures, "".join(report)
    assert runner.tries, "the file's examples are not in a docstring that doctest finds"

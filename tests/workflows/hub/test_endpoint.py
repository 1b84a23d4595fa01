"""A pushed model has all that an Inference Endpoint needs."""

import ast
import json
import re
import sys
from importlib.metadata import packages_distributions, requires

import pytest
import tiny
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from stranger import run_python
from transformers import pipeline

from edgewise.workflows.hub.publishing import push_to_hub

pytestmark = pytest.mark.usefixtures("unchecked")

# As an Endpoint starts a repository: its folder comes first on the path, and the class is given that folder.
SERVE = """
import importlib.util, json
sys.path.insert(0, "repository")
spec = importlib.util.spec_from_file_location("handler", "repository/handler.py")
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
handler = module.EndpointHandler("repository")
print(json.dumps([handler(request) for request in json.load(sys.stdin)]))
"""


def imported_packages(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("method", tiny.METHODS)
def test_the_handler_answers_without_our_package(method, hub, checkpoint, tmp_path):
    push_to_hub(checkpoint(method), "me/model")
    hub.clone("me/model", tmp_path / "repository")
    examples = tiny.examples(method, 2)
    requests = [{"inputs": examples[0]}, {"inputs": examples, "parameters": {"evidence": True, "batch_size": 2}}]
    answers = json.loads(run_python(SERVE, tmp_path, stdin=json.dumps(requests)))

    read = pipeline(tiny.TASKS[method], model=checkpoint(method))
    tiny.assert_same(answers, json.loads(json.dumps([read(examples[0]), read(examples, evidence=True)])))


@pytest.mark.parametrize("method", tiny.METHODS)
def test_the_requirements_cover_what_the_code_imports(method, hub, checkpoint):
    push_to_hub(checkpoint(method), "me/model")
    files = hub.files("me/model")
    lines = re.sub("#.*", "", files["requirements.txt"].decode()).split()
    listed = {Requirement(line).name for line in lines}
    indirect = [Requirement(line) for name in ("transformers", "torch") for line in requires(name)]
    available = listed | {canonicalize_name(each.name) for each in indirect if "extra" not in str(each.marker)}
    optional = {"pyarrow", "spacy", "py3langid", "llvmlite", "triton", "peft"}

    imported = {package for name in files if name.endswith(".py") for package in imported_packages(files[name])}
    distributions = packages_distributions()
    for package in imported - sys.stdlib_module_names - optional:
        assert set(map(canonicalize_name, distributions[package])) & available, package
    assert listed <= imported


def test_a_push_renews_our_files_and_spares_the_users(hub, checkpoint):
    push_to_hub(checkpoint("mage"), "me/model")
    files = hub.files("me/model")
    ours = files["requirements.txt"]
    files.update({"handler.py": b"class EndpointHandler: ...", "requirements.txt": ours + b"outdated\n"})
    result = push_to_hub(checkpoint("mage"), "me/model")
    files = hub.files("me/model")
    assert (files["handler.py"], files["requirements.txt"]) == (b"class EndpointHandler: ...", ours)
    assert "handler.py" not in result.files

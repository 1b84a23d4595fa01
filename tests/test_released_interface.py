"""A program written against a release keeps working: `interface.json` lists what the release's docs offer."""

import contextlib
import inspect
import json
import pkgutil
import re
from pathlib import Path

import pytest

from edgewise.workflows.cli import main

ROOT = Path(__file__).parents[1]
INTERFACE = json.loads((ROOT / "tests/released/v1/interface.json").read_text())
VARIADIC = {"*": inspect.Parameter.VAR_POSITIONAL, "**": inspect.Parameter.VAR_KEYWORD}


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("name", INTERFACE["callables"])
def test_released_calls_still_fit(name):
    parameters = dict(inspect.signature(pkgutil.resolve_name(name)).parameters)
    parameters.pop("self", None)
    kinds = {parameter.kind for parameter in parameters.values()}
    released = INTERFACE["callables"][name]

    for position, old in enumerate(released):
        if old["name"] in VARIADIC:
            assert VARIADIC[old["name"]] in kinds
            continue
        parameter = parameters[old["name"]]
        if not old.get("keyword_only"):
            assert list(parameters)[position] == old["name"]
            assert parameter.kind == parameter.POSITIONAL_OR_KEYWORD
        if "default" in old:
            assert as_json(parameter.default) == old["default"]

    released_names = {old["name"] for old in released}
    if released_names == VARIADIC.keys():  # It passed all on to transformers, whose parameters it may now spell out.
        return
    for added in parameters.keys() - released_names:
        assert parameters[added].default is not inspect.Parameter.empty or parameters[added].kind in VARIADIC.values()


@pytest.mark.parametrize("name", INTERFACE["bases"])
def test_classes_keep_their_bases(name):
    released_class = pkgutil.resolve_name(name)
    assert INTERFACE["bases"][name] in [base.__name__ for base in released_class.__mro__]


@pytest.mark.parametrize("name", INTERFACE["settings"])
def test_settings_keep_their_defaults(name):
    config = pkgutil.resolve_name(name)()
    defaults = {setting: as_json(getattr(config, setting)) for setting in INTERFACE["settings"][name]}
    assert defaults == INTERFACE["settings"][name]


@pytest.mark.parametrize("command", INTERFACE["flags"])
def test_commands_keep_their_flags(command, capsys):
    with contextlib.suppress(SystemExit):
        main([command, "--help_all" if command == "train" else "--help"])
    help_text = capsys.readouterr().out
    assert f"edgewise {command}" in help_text
    assert set(INTERFACE["flags"][command]) <= set(re.findall(r"--\w+", help_text))


def test_recipes_keep_their_paths():
    assert set(INTERFACE["recipes"]) <= {path.name for path in (ROOT / "recipes").iterdir()}

"""Overrides of a method's config, as typed on the command line or in a recipe."""

import difflib
import re
from collections.abc import Collection, Mapping
from typing import Any

import yaml

from .errors import UsageError


def parse_overrides(given: object) -> dict[str, Any]:
    """From `a=1,b=[2,3]`, or from a recipe's mapping."""
    if given is None or isinstance(given, Mapping):
        return {name: _number_if_one(value) for name, value in (given or {}).items()}
    overrides = {}
    for item in re.split(r",(?=\s*\w+\s*=)", str(given)):
        name, equals, text = item.partition("=")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            equals = ""
        if not equals:
            raise UsageError(f"--config_overrides: expected name=value, as in a=1,b=[2,3]; got {item!r}")
        overrides[name.strip()] = _number_if_one(value)
    return overrides


def check_name(name: str, known: Collection[str], complaint: str) -> None:
    if name not in known:
        close = difflib.get_close_matches(str(name), known, n=1)
        raise UsageError(f"{complaint} {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))


def _number_if_one(value: Any) -> Any:
    """YAML reads 1e-3 as text."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d*)?[eE][-+]?\d+", value) else value

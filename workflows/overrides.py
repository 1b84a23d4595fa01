"""Overrides of a method's config, as typed on the command line or in a recipe."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from .errors import UsageError

# A comma separates two settings only if a name and an equals sign follow it. Others stand inside lists.
_SEPARATOR = re.compile(r",(?=\s*\w+\s*=)")
_SCIENTIFIC_NUMBER = re.compile(r"-?\d+(\.\d*)?[eE][-+]?\d+")


def parse_overrides(given: object) -> dict[str, Any]:
    """Read settings from text or from a recipe's mapping.

    Example:
        >>> parse_overrides("dropout=1e-1,edge_sizes=[2,3]")
        {'dropout': 0.1, 'edge_sizes': [2, 3]}
    """
    if given is None:
        return {}
    if isinstance(given, Mapping):
        settings = dict(given)
    else:
        assignments = _SEPARATOR.split(str(given))
        settings = dict(map(_parse_assignment, assignments))
    return {name: _as_number_if_scientific(value) for name, value in settings.items()}


def _parse_assignment(assignment: str) -> tuple[str, Any]:
    complaint = f"--config_overrides: expected name=value, as in a=1,b=[2,3]; got {assignment!r}"
    name, equals_sign, text = assignment.partition("=")
    if not equals_sign:
        raise UsageError(complaint)
    try:
        return name.strip(), yaml.safe_load(text)
    except yaml.YAMLError:
        raise UsageError(complaint) from None


def _as_number_if_scientific(value: Any) -> Any:
    """YAML reads 1e-3 as text."""
    if isinstance(value, str) and _SCIENTIFIC_NUMBER.fullmatch(value):
        return float(value)
    return value

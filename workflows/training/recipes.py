"""Recipes: the flags of `edgewise train` in a YAML file, the user's own or one that ships with the package."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from edgewise.data_builders.io.sources import file_source

from ..errors import UsageError


def shipped_recipes() -> dict[str, Path]:
    """Each recipe's file by its name, such as `mage-babi`."""
    folder = Path(str(files("edgewise.recipes")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def read_recipe(name_or_path: str) -> dict[str, Any]:
    """The flags in a file, or where there is no such file, in the shipped recipe of that name."""
    path = _find_recipe(name_or_path)
    with file_source(path).open_text() as stream:
        try:
            recipe = yaml.safe_load(stream)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f"{name_or_path}, line {mark.line + 1}" if mark else name_or_path
            raise UsageError(f"{place}: not valid YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(recipe, dict):
        raise UsageError(f"{name_or_path}: expected a recipe, with lines such as 'method: mage'")
    return recipe


def _find_recipe(name_or_path: str) -> Path:
    path = Path(name_or_path)
    # A folder is passed over, since a run's output folder is often named after its recipe.
    if path.exists() and not path.is_dir():
        return path
    recipes = shipped_recipes()
    for name, shipped_path in recipes.items():
        path_in_a_clone = Path("recipes", shipped_path.name)
        if name_or_path == name or path == path_in_a_clone:
            return shipped_path
    raise UsageError(f"{name_or_path}: no such file or shipped recipe; those shipped are {', '.join(recipes)}")

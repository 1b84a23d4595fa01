"""The code in a checkpoint, which lets it run where edgewise is not installed.

transformers loads remote code only from a flat folder. So each file is saved under a name made from its path, as
`git/selection/features.py` becomes `git_selection_features.py`, and its imports are rewritten to match.
"""

import ast
import importlib
import json
import logging
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from transformers.utils import CONFIG_NAME, PROCESSOR_NAME

from ..edge_finders import SAVED_FINDER_NAME
from ..errors import InputError
from ..migrations import migrate_class_references
from ..parts import IS_INSTALLED, flat_module_name

logger = logging.getLogger(__name__)

_RELATIVE_IMPORT = re.compile(r"^(?P<indent>[ \t]*)from (?P<dots>\.+)(?P<module>\w[\w.]*) import", re.MULTILINE)
_PACKAGE_IMPORT = re.compile(
    r"^(?P<indent>[ \t]*)from (?P<module>edgewise\.modeling[\w.]*) import (\([^)]*\)|[\w ,*]+)", re.MULTILINE
)
_CLASS_REFERENCE = re.compile(r"(?P<module>\w+)\.\w+")
_PARTS_HEADER = "\n\nif False:  # transformers fetches only the files that it sees imported.\n"

# `modeling` when installed. In remote code, the flat folder into which transformers copied the checkpoint's files.
_OUR_FOLDER = Path(__file__).parents[2 if IS_INSTALLED else 0]
_PARTS_FILE = Path(flat_module_name.__code__.co_filename)


def export_code(exported_class: type, folder: str | os.PathLike[str], parts: Sequence[str] = ()) -> str:
    """Write a class's file, and all that it imports of ours, side by side into `folder`.

    A user's subclass is exported too. What its file takes by `from edgewise.modeling import ...` then comes from the
    saved copies. If its code cannot be laid out flat, or is in a script or a notebook, only its base class's is saved.

    Args:
        exported_class: That of a config, a model or a processor.
        folder: The checkpoint.
        parts: What its config's `parts` gives.

    Returns:
        The class's entry for an `auto_map`, such as `"modeling_git.GITForMultiHopQA"`.
    """
    saved_class = next(base for base in exported_class.__mro__ if _can_be_exported(base))
    if saved_class is not exported_class:
        logger.warning(
            f"The code of {exported_class.__name__} is not saved: that takes a class at the top level of a module, "
            "whose relative imports name files with names of their own. "
            "The checkpoint loads only where that class is defined."
        )

    # What the folder already runs on is renewed too, or an older processor would import a newer model's helpers.
    _renew_class_references(Path(folder))
    earlier_entries = _entry_file_names(folder)
    entry_files = _files_of(saved_class)
    entry_files += [file for file in _OUR_FOLDER.rglob("*.py") if f"{_saved_name(file)}.py" in earlier_entries]

    sources = {}
    for file, source in _flat_sources(entry_files, parts).items():
        target = Path(folder, f"{_saved_name(file)}.py")
        if target.resolve() != file.resolve():  # Else a user's own file, in the folder that they save to.
            sources[target] = source
    if not earlier_entries:
        _check_overwrites_no_script(sources)
    for target, source in sources.items():
        _replace_text(target, source)
    return f"{_saved_name(entry_files[0])}.{saved_class.__name__}"


def files_to_export(classes: Iterable[type], parts: Sequence[str] = ()) -> list[str]:
    """The names of the Python files that saving these classes writes."""
    entry_files = [file for some_class in classes for file in _files_of(some_class)]
    return sorted(f"{_saved_name(file)}.py" for file in _flat_sources(entry_files, parts))


def code_files(folder: str | os.PathLike[str], missing_ok: bool = False) -> list[str]:
    """The names of the Python files that a saved checkpoint runs on, whichever release saved it.

    Others in the folder, such as a user's scripts or files that an earlier save left behind, are not listed.

    Raises:
        InputError: One of the files is missing, and `missing_ok` is not set.
    """
    entry_files = [Path(folder, file_name) for file_name in _entry_file_names(folder)]
    files = _with_imported_files(entry_files, missing_ok)
    return sorted(file.name for file in files if file.parent == Path(folder))


def _saved_name(file: Path) -> str:
    """The name of a file's module in a checkpoint. A user's file keeps its own."""
    if not file.is_relative_to(_OUR_FOLDER):
        return file.stem
    return flat_module_name(file.relative_to(_OUR_FOLDER).with_suffix("").parts)


def _part_file(reference: str) -> Path:
    *path, _ = reference.split(".")
    return _OUR_FOLDER / f"{'/'.join(path) if IS_INSTALLED else flat_module_name(path)}.py"


def _flat_sources(entry_files: list[Path], parts: Sequence[str]) -> dict[Path, str]:
    """The text to save for each of the files that these reach, by an import or as a part."""
    files = _with_imported_files(entry_files)
    part_files = []
    if _PARTS_FILE in files:
        part_files = sorted(set(map(_part_file, parts)))
        files |= _with_imported_files(part_files)

    sources = {file: _flat_source(file) for file in files}
    if part_files:
        imports = "".join(f"    from .{_saved_name(file)} import __name__\n" for file in part_files)
        sources[_PARTS_FILE] = sources[_PARTS_FILE].partition(_PARTS_HEADER)[0] + _PARTS_HEADER + imports
    return sources


def _flat_source(file: Path) -> str:
    def from_sibling(match: re.Match[str]) -> str:
        return f"{match['indent']}from .{_saved_name(_imported_file(file, match))} import"

    def from_siblings(match: re.Match[str]) -> str:
        imports = _imported_from_package(match)
        return "\n".join(f"{match['indent']}from .{_saved_name(owner)} import {words}" for owner, words in imports)

    source = _RELATIVE_IMPORT.sub(from_sibling, file.read_text(encoding="utf-8"))
    return _PACKAGE_IMPORT.sub(from_siblings, source)


def _with_imported_files(entry_files: list[Path], missing_ok: bool = False) -> set[Path]:
    """The files, and all of ours and of the user's that they reach by imports."""
    pending = list(entry_files)
    found = set()
    while pending:
        file = pending.pop()
        if file in found or (missing_ok and not file.is_file()):
            continue
        if not file.is_file():
            raise InputError(f"{file} is missing, and the checkpoint's code needs it")
        found.add(file)
        source = file.read_text(encoding="utf-8")
        pending.extend(_imported_file(file, match) for match in _RELATIVE_IMPORT.finditer(source))
        for match in _PACKAGE_IMPORT.finditer(source):
            pending.extend(owner for owner, _ in _imported_from_package(match))
    return found


def _imported_file(importing_file: Path, match: re.Match[str]) -> Path:
    package = importing_file.parents[len(match["dots"]) - 1]
    return package.joinpath(*match["module"].split(".")).with_suffix(".py")


def _imported_from_package(match: re.Match[str]) -> list[tuple[Path, str]]:
    """For each name in a user's import from edgewise.modeling: the file that defines it, and its words there."""
    module = importlib.import_module(match["module"])
    is_package = hasattr(module, "__path__")
    [statement] = ast.parse(match[0].strip()).body
    assert isinstance(statement, ast.ImportFrom)
    imported = []
    for alias in statement.names:
        for name in module.__all__ if is_package and alias.name == "*" else [alias.name]:
            owner = sys.modules[getattr(module, name).__module__] if is_package else module
            imported.append((Path(str(owner.__file__)), f"{name} as {alias.asname}" if alias.asname else name))
    return imported


def _entry_file_names(folder: str | os.PathLike[str]) -> list[str]:
    """The files of the classes that a checkpoint's settings name."""
    references: list[str] = []
    for settings_name in (CONFIG_NAME, PROCESSOR_NAME):
        try:
            settings = json.loads(Path(folder, settings_name).read_bytes())
        except (FileNotFoundError, ValueError):  # Saving over a missing or broken file is fine.
            continue
        references.extend(settings.get("auto_map", {}).values())
        if settings.get("edge_finder") and Path(folder, SAVED_FINDER_NAME).is_file():
            references.append(SAVED_FINDER_NAME)  # It reads like a class's reference, whose module is the file.
        references.extend(pipeline["impl"] for pipeline in settings.get("custom_pipelines", {}).values())

    matches = [_CLASS_REFERENCE.fullmatch(str(reference)) for reference in references]
    return [f"{match['module']}.py" for match in matches if match]


def _renew_class_references(folder: Path) -> None:
    """An older config may name a class by a file that it has since left."""
    config_file = folder / CONFIG_NAME
    if config_file.is_file():
        text = config_file.read_text(encoding="utf-8", errors="replace")
        renewed = migrate_class_references(text)
        if renewed != text:
            _replace_text(config_file, renewed)


def _replace_text(target: Path, text: str) -> None:
    """By a rename, since in the Hub's cache the target is a link to a file that other revisions share."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial_file = target.with_name(f".{target.name}.partial")
    partial_file.write_text(text, encoding="utf-8")
    partial_file.replace(target)


def _check_overwrites_no_script(sources: Mapping[Path, str]) -> None:
    """In a folder that holds no checkpoint, a file with the name of one of ours is the user's."""
    for target, source in sorted(sources.items()):
        if target.exists() and target.read_text(encoding="utf-8", errors="replace") != source:
            raise InputError(f"{target}: saving the model's code would overwrite this; choose another folder")


def _can_be_exported(some_class: type) -> bool:
    module = sys.modules.get(some_class.__module__)
    if some_class.__module__ == "__main__" or getattr(module, some_class.__name__, None) is not some_class:
        return False
    if getattr(module, "__file__", None) is None:
        return False
    try:
        files = _with_imported_files(_files_of(some_class))
    except InputError:
        return False
    return len({_saved_name(file) for file in files}) == len(files)


def _files_of(some_class: type) -> list[Path]:
    """The class's own file first. Then those of its bases that are ours, which a user imports by absolute names."""
    files = []
    for base in some_class.__mro__:
        file = Path(getattr(sys.modules.get(base.__module__), "__file__", None) or "")
        if base is some_class or file.is_relative_to(_OUR_FOLDER):
            files.append(file)
    return files

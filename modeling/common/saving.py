"""The code in a checkpoint, which lets it run where edgewise is not installed.

transformers loads remote code only from a flat folder, so files are copied side by side and their imports rewritten.
"""

import ast
import importlib
import json
import logging
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from huggingface_hub import create_repo
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME

from .errors import InputError
from .training_words import training_words_notice

logger = logging.getLogger(__name__)

_RELATIVE_IMPORT = re.compile(r"^(?P<indent>[ \t]*)from (?P<dots>\.+)(?P<module>\w[\w.]*) import", re.MULTILINE)
_PACKAGE_IMPORT = re.compile(
    r"^(?P<indent>[ \t]*)from (?P<module>edgewise\.modeling[\w.]*) import (\([^)]*\)|[\w ,*]+)", re.MULTILINE
)
_CLASS_REFERENCE = re.compile(r"(?P<module>\w+)\.\w+")

# `modeling` when installed. In remote code, the flat folder into which transformers copied the checkpoint's files.
_OUR_FOLDER = Path(__file__).parents[1 if __name__.startswith("edgewise.") else 0]


def export_code(exported_class: type, folder: str | os.PathLike[str]) -> str:
    """Write a class's file, and all that it reaches by relative imports, side by side into `folder`.

    A user's subclass is exported too. What its file takes by `from edgewise.modeling import ...` then comes from the
    saved copies. If its code cannot be laid out flat, or is in a script or a notebook, only its base class's is saved.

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
    entry_files = _files_of(saved_class)
    for file_name in _entry_file_names(folder):
        entry_files.extend(_OUR_FOLDER.rglob(file_name))

    flat_sources = {}
    for source_file in _with_imported_files(entry_files):
        target = Path(folder, source_file.name)
        if target.resolve() != source_file.resolve():  # Else a user's own file, in the folder that they save to.
            flat_sources[target] = _flat_source(source_file)
    if not _entry_file_names(folder):
        _check_overwrites_no_script(flat_sources)

    Path(folder).mkdir(parents=True, exist_ok=True)
    for target, flat_source in flat_sources.items():
        # By a rename, since in the Hub's cache the target is a link to a file that other revisions share.
        partial_file = target.with_name(f".{target.name}.partial")
        partial_file.write_text(flat_source, encoding="utf-8")
        partial_file.replace(target)
    return f"{entry_files[0].stem}.{saved_class.__name__}"


def _check_overwrites_no_script(flat_sources: Mapping[Path, str]) -> None:
    """In a folder that holds no checkpoint, a file with a name such as `errors.py` is the user's."""
    for target, flat_source in sorted(flat_sources.items()):
        if target.exists() and target.read_text(encoding="utf-8", errors="replace") != flat_source:
            raise InputError(f"{target}: saving the model's code would overwrite this; choose another folder")


def share_like_config(weight_files: Iterable[Path]) -> None:
    """Give weights the permissions of the config beside them. safetensors lets only their owner read them."""
    for path in weight_files:
        with suppress(OSError):  # Some mounted stores have no permissions to set.
            shutil.copymode(path.with_name(CONFIG_NAME), path)


@contextmanager
def exporting_code(
    saved: Any, folder: str | os.PathLike[str], push_to_hub: bool, hub_options: Mapping[str, Any]
) -> Iterator[str]:
    """Export the code of a config, a model or a processor, let the caller save the rest, and push it all if asked.

    transformers' own `push_to_hub=True` would leave the code out: it sends only what is written after it has begun.

    Yields:
        The class's entry for an `auto_map`.
    """
    if Path(folder).is_file():
        raise InputError(f"{folder} is a file; a checkpoint is saved to a folder")
    Path(folder).mkdir(parents=True, exist_ok=True)
    timestamps = saved._get_files_timestamps(folder)
    # Every way to the Hub saves first, a Trainer's too.
    _warn_once(training_words_notice(getattr(saved, "config", saved)))

    yield export_code(type(saved), folder)

    if push_to_hub:
        token = hub_options.get("token")
        repo_id = hub_options.get("repo_id", Path(folder).resolve().name)
        repository = create_repo(repo_id, private=hub_options.get("private"), token=token, exist_ok=True)
        saved._upload_modified_files(
            folder,
            repository.repo_id,
            timestamps,
            commit_message=hub_options.get("commit_message"),
            token=token,
            create_pr=hub_options.get("create_pr", False),
        )


@cache
def _warn_once(notice: str | None) -> None:
    if notice:
        logger.warning(notice)


def code_files(folder: str | os.PathLike[str], missing_ok: bool = False) -> list[str]:
    """The Python files that a saved checkpoint runs on, whichever release saved it.

    Others in the folder, such as a user's scripts or files that an earlier save left behind, are not listed.

    Raises:
        InputError: One of the files is missing, and `missing_ok` is not set.

    Example:
        >>> "modeling_git.py" in code_files("out/git")
        True
    """
    entry_files = [Path(folder, file_name) for file_name in _entry_file_names(folder)]
    return sorted(path.name for path in _with_imported_files(entry_files, missing_ok))


def files_to_export(*classes: type) -> list[str]:
    """The Python files that saving these classes writes."""
    entry_files = [file for some_class in classes for file in _files_of(some_class)]
    return sorted(path.name for path in _with_imported_files(entry_files))


def _entry_file_names(folder: str | os.PathLike[str]) -> list[str]:
    """The files of the classes that a checkpoint's settings name."""
    references: list[str] = []
    for settings_name in (CONFIG_NAME, PROCESSOR_NAME):
        try:
            settings = json.loads(Path(folder, settings_name).read_bytes())
        except (FileNotFoundError, ValueError):  # Saving over a missing or broken file is fine.
            continue
        references.extend(settings.get("auto_map", {}).values())
        references.extend(pipeline["impl"] for pipeline in settings.get("custom_pipelines", {}).values())

    file_names = []
    for reference in references:
        match = _CLASS_REFERENCE.fullmatch(str(reference))
        if match:
            file_names.append(f"{match['module']}.py")
    return file_names


def _with_imported_files(entry_files: list[Path], missing_ok: bool = False) -> set[Path]:
    """The files, and all that they reach by relative imports."""
    pending = list(entry_files)
    found = set()
    while pending:
        source_file = pending.pop()
        if source_file in found or (missing_ok and not source_file.is_file()):
            continue
        if not source_file.is_file():
            raise InputError(f"{source_file} is missing, and the checkpoint's code needs it")
        found.add(source_file)
        source = source_file.read_text(encoding="utf-8")
        for match in _RELATIVE_IMPORT.finditer(source):
            package = source_file.parents[len(match["dots"]) - 1]
            pending.append(package.joinpath(*match["module"].split(".")).with_suffix(".py"))
        for match in _PACKAGE_IMPORT.finditer(source):
            pending.extend(file for file, _ in _imported_from_package(match))
    return found


def _imported_from_package(match: re.Match[str]) -> list[tuple[Path, str]]:
    """For each name in a user's import from edgewise.modeling: the file that defines it, and its words there."""
    module = importlib.import_module(match["module"])
    [statement] = ast.parse(match[0].strip()).body
    assert isinstance(statement, ast.ImportFrom)
    imported = []
    for alias in statement.names:
        names = module.__all__ if alias.name == "*" else [alias.name]
        for name in names:
            is_package = hasattr(module, "__path__")
            owner = sys.modules[getattr(module, name).__module__] if is_package else module
            imported.append((Path(str(owner.__file__)), f"{name} as {alias.asname}" if alias.asname else name))
    return imported


def _as_sibling_imports(match: re.Match[str]) -> str:
    lines = [f"{match['indent']}from .{file.stem} import {words}" for file, words in _imported_from_package(match)]
    return "\n".join(lines)


def _flat_source(source_file: Path) -> str:
    source = _RELATIVE_IMPORT.sub(_as_sibling_import, source_file.read_text(encoding="utf-8"))
    return _PACKAGE_IMPORT.sub(_as_sibling_imports, source)


def _as_sibling_import(match: re.Match[str]) -> str:
    file_name = match["module"].rpartition(".")[2]
    return f"{match['indent']}from .{file_name} import"


def _can_be_exported(some_class: type) -> bool:
    module = sys.modules.get(some_class.__module__)
    if some_class.__module__ == "__main__" or getattr(module, some_class.__name__, None) is not some_class:
        return False
    if getattr(module, "__file__", None) is None:
        return False
    try:
        source_files = _with_imported_files(_files_of(some_class))
    except InputError:
        return False
    return len({path.name for path in source_files}) == len(source_files)


def _files_of(some_class: type) -> list[Path]:
    """The class's own file first. Then those of its bases that are ours, which a user imports by absolute names."""
    files = []
    for base in some_class.__mro__:
        file = Path(getattr(sys.modules.get(base.__module__), "__file__", None) or "")
        if base is some_class or file.is_relative_to(_OUR_FOLDER):
            files.append(file)
    return files

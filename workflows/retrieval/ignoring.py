"""Which entries of a folder the user has ruled out: by ignore files, as git reads them, and by patterns of their own.

Paths here are absolute, with links resolved and with forward slashes. A folder's path ends in a slash.
"""

import os
import re
import subprocess
import sys
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from edgewise.data_builders import DataError
from edgewise.data_builders.io.decoding import decode_text

from ..errors import UsageError

IGNORED_BY = "it is ignored by"
DEPENDENCIES = "it holds a project's dependencies"
_DEPENDENCY_PATTERNS = (
    *("node_modules/", "bower_components/", "jspm_packages/", "**/vendor/bundle/"),
    *("site-packages/", "dist-packages/", "__pycache__/", "*.egg-info/"),
)
_POSIX_CLASSES = {  # Git knows these within brackets, and pathspec does not.
    "[:digit:]": "0-9",
    "[:xdigit:]": "0-9a-fA-F",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:alpha:]": "a-zA-Z",
    "[:alnum:]": "a-zA-Z0-9",
    "[:blank:]": " \t",
    "[:space:]": " \t\n\r",
}
# Git disregards case on the systems whose file names do.
_FLAGS = re.DOTALL | (re.IGNORECASE if sys.platform in ("darwin", "win32") else 0)


class Patterns:
    """Lines in the syntax of `.gitignore`, of which the last that matches an entry decides.

    pathspec translates each line. Its own matching is not used: it tries the lines one by one, which is slow, and lets
    a line that matches a folder decide for all within it, so that `!docs/` would bring back `docs/keys.txt`.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self._ignores: list[bool] = []
        on_names: list[str] = []
        on_paths: list[str] = []
        for line in lines:
            glob = line.removeprefix("!")
            is_on_name = "/" not in glob.rstrip().removesuffix("/")
            expression = None if line.startswith("#") else _translate(f"/{glob}" if is_on_name else glob)
            if expression is not None:
                # An empty group at the end tells which line matched. One around the line would be six times as slow.
                (on_names if is_on_name else on_paths).append(f"{expression}(?P<line{len(self._ignores)}>)")
                self._ignores.append(glob == line)
        self._on_names = re.compile("|".join(reversed(on_names)) or "(?!)", _FLAGS)
        self._on_paths = re.compile("|".join(reversed(on_paths)) or "(?!)", _FLAGS)

    def ignores(self, relative_path: str, name: str) -> bool | None:
        """None if no line matches. For a folder, both the path and the name end in a slash."""
        by_name = self._on_names.fullmatch(name)
        by_path = self._on_paths.fullmatch(relative_path)
        if by_name is None and by_path is None:
            return None
        numbers = [int(str(match.lastgroup).removeprefix("line")) for match in (by_name, by_path) if match]
        return self._ignores[max(numbers)]


@dataclass(frozen=True)
class Rule:
    folder: str  # The patterns are relative to it.
    patterns: Patterns
    reason: str


@dataclass(frozen=True)
class IgnoreRules:
    """The rules that hold in one folder. The first that matches decides, taking the groups in this order."""

    excluded: tuple[Rule, ...] = ()
    by_ignore_files: tuple[Rule, ...] = ()
    by_git: tuple[Rule, ...] = ()
    built_in: tuple[Rule, ...] = ()  # For folders only.

    @classmethod
    def above(cls, folder: Path, exclude: Sequence[str]) -> Self:
        """The rules that reach a folder from the user, and from the folders above it within its repository."""
        dependencies = Rule(folder_key(folder), _compile(_DEPENDENCY_PATTERNS), DEPENDENCIES)
        rules = cls(excluded=(exclusion_rule(folder, exclude),) if exclude else (), built_in=(dependencies,))
        ancestors = [folder, *folder.parents]
        depth = next((depth for depth, each in enumerate(ancestors) if os.path.lexists(each / ".git")), 0)
        for parent in reversed(ancestors[1 : depth + 1]):
            names = [name for name in (".git", ".gitignore", ".ignore") if os.path.lexists(parent / name)]
            rules = rules.within(folder_key(parent), names)
        return rules

    def within(self, folder: str, names: Container[str]) -> Self:
        """Add the ignore files of a folder, whose entries have these names."""
        rules = self
        if ".git" in names:
            rules = replace(rules, by_git=(*_read_rules(folder, _repository_excludes(Path(folder))), *rules.by_git))
        if ".gitignore" in names:
            rules = replace(rules, by_git=(*_read_rules(folder, [Path(folder, ".gitignore")]), *rules.by_git))
        if ".ignore" in names:
            added = _read_rules(folder, [Path(folder, ".ignore")])
            rules = replace(rules, by_ignore_files=(*added, *rules.by_ignore_files))
        return rules

    def reason_to_ignore(self, path: str, name: str) -> str | None:
        built_in = self.built_in if name.endswith("/") else ()
        for rule in self.excluded + self.by_ignore_files + self.by_git + built_in:
            is_ignored = rule.patterns.ignores(path[len(rule.folder) :], name)
            if is_ignored is not None:
                return rule.reason if is_ignored else None
        return None


def folder_key(folder: Path) -> str:
    return folder.as_posix().removesuffix("/") + "/"


def check_patterns(exclude: Sequence[str]) -> None:
    """Git passes over a line that it cannot use. A pattern that the user typed must not fail in silence."""
    for pattern in exclude:
        if _translate(pattern.removeprefix("!")) is None:
            raise UsageError(f"cannot exclude {pattern!r}: expected a pattern as in .gitignore, such as 'drafts/'")


def exclusion_rule(folder: Path, exclude: Sequence[str]) -> Rule:
    """A pattern counts from the searched folder, and also from the working folder, as a shell completes it."""
    lines = []
    for pattern in exclude:
        sign = "!" if pattern.startswith("!") else ""
        lines.append(f"\\{pattern}" if pattern.startswith("#") else pattern)
        typed_path = Path(os.path.realpath(os.path.expanduser(pattern.removeprefix("!"))))  # noqa: PTH111 (never raises)
        if folder.is_relative_to(typed_path):
            lines.append(f"{sign}/*")
        elif typed_path.is_relative_to(folder):
            glob = typed_path.relative_to(folder).as_posix()
            if os.path.lexists(typed_path):  # Brackets in the name of a real file are meant as they stand.
                glob = GitIgnoreSpecPattern.escape(glob)
            lines.append(f"{sign}/{glob}{'/' if pattern.endswith('/') else ''}")
    return Rule(folder_key(folder), _compile(tuple(lines)), "it is excluded")


def is_dependency_folder(name: str, names_within: Container[str]) -> bool:
    """For those that their names do not give away: Python's and conda's environments, and Go's and PHP's copies."""
    marks = ("modules.txt", "autoload.php") if name == "vendor" else ("pyvenv.cfg", "conda-meta")
    return any(mark in names_within for mark in marks)


@lru_cache(maxsize=256)
def _compile(lines: tuple[str, ...]) -> Patterns:
    return Patterns(lines)


def _translate(glob: str) -> str | None:
    """A regular expression that matches the whole of a path. None for a blank or a malformed line."""
    for name, characters in _POSIX_CLASSES.items():
        glob = glob.replace(name, characters)
    # For a last part of stars alone, pathspec's expression matches only the start of the path.
    glob = re.sub(r"(?<=/)\*\*(?=/?\s*$)", "**/*", glob)
    glob = re.sub(r"(?<=/)\*(?=/?\s*$)", "?*", glob)
    try:
        expression, _ = GitIgnoreSpecPattern.pattern_to_regex(glob if glob.startswith("/") else f"/{glob}")
        # Its groups lose their names, which would clash once the lines are joined.
        return expression and re.compile(re.sub(r"\(\?P<\w+>", "(?:", expression)).pattern
    except (ValueError, re.error):
        return None


def _read_rules(folder: str, ignore_files: Iterable[Path]) -> list[Rule]:
    """A file that cannot be read stops the run, since what it rules out would be read otherwise."""
    rules = []
    for file in filter(os.path.isfile, ignore_files):
        try:
            lines = _decode(file).splitlines()
        except OSError as error:
            raise UsageError(f"{file}: this ignore file cannot be read: {error.strerror}") from None
        rules.append(Rule(folder, _compile(tuple(lines)), f"{IGNORED_BY} {file}"))
    return rules


def _decode(file: Path) -> str:
    """Git compares bytes, so a comment in an unknown encoding must not spoil the patterns around it."""
    data = file.read_bytes()
    try:
        return decode_text(data, str(file))
    except DataError:
        return data.decode(errors="surrogateescape")


def _repository_excludes(root: Path) -> list[Path]:
    """The repository's own list of patterns, and then the one that the user keeps for all repositories."""
    git_folder = root / ".git"
    with suppress(OSError):  # In a submodule or a worktree, these two files say where the repository is kept.
        git_folder = root / os.fsdecode(git_folder.read_bytes()).removeprefix("gitdir:").strip()
        git_folder /= os.fsdecode((git_folder / "commondir").read_bytes()).strip()
    configured = b""
    with suppress(OSError):  # Git need not be installed.
        command = ["git", "-C", str(root), "config", "--path", "core.excludesFile"]
        configured = subprocess.run(command, capture_output=True, check=False).stdout.strip()
    default = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")  # noqa: PTH111
    return [git_folder / "info/exclude", root / os.fsdecode(configured) if configured else default]

"""Find the documents under the user's paths. This runs before every question, so it opens no document."""

import errno
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..documents.reading import FORMAT_NAMES, FORMATS, ending_of
from ..errors import UsageError
from .ignoring import DEPENDENCIES, IgnoreRules, exclusion_rule, folder_key, is_dependency_folder

BYTES_PER_MEGABYTE = 1_000_000


class FoundFile(NamedTuple):
    root: int  # Which of the paths it was found under.
    source: str  # Its path under that one, with forward slashes.
    path: str
    real_path: str  # Absolute, with links resolved and with forward slashes.
    size: int
    version: str  # It changes whenever the file does.
    changed: int  # Nanoseconds. The system sets this, even where a copy keeps the time of modification.


class Skipped(NamedTuple):
    path: str
    reason: str
    is_excluded: bool = False  # It is not among the user's documents, so that no answer is missed there.


class _Entry(NamedTuple):
    """A file or a folder that is still to be looked at. Its fields are those of `FoundFile`."""

    root: int
    source: str
    path: str
    real_path: str


def find_documents(
    paths: Sequence[Path], max_file_size: int, exclude: Sequence[str] = (), cache_folder: Path | None = None
) -> Iterator[FoundFile | Skipped]:
    """Every entry under the paths, in order of name, but for what lies inside a skipped folder.

    A path that is named is read even if it is hidden, ignored, a link, or a file with no ending. No other link is
    followed: what it leads to either lies outside the paths, or is read or skipped under its own name.

    Args:
        paths: Files or folders. Folders are searched in depth, and each only once.
        max_file_size: In megabytes.
        exclude: Patterns as in `.gitignore`, which overrule the ignore files.
        cache_folder: Where the indexes are kept, in case it lies under one of the paths.
    """
    walk = _Walk(paths, max_file_size, exclude, cache_folder)
    for root, path in enumerate(paths):
        yield from walk.search(root, path)


def check_paths(paths: Sequence[Path]) -> None:
    """A path that the user typed is never skipped for being absent."""
    for path in paths:
        try:
            path.stat()
        except FileNotFoundError:
            raise UsageError(f"{path}: no such file or folder") from None
        except OSError as error:
            raise UsageError(f"{path}: {describe_os_error(error)}") from None


def describe_os_error(error: OSError) -> str:
    if error.errno == errno.ELOOP:
        return "the link loops"
    if error.errno == errno.ENOENT:
        return "it is gone, or is a link that leads nowhere"
    return f"it cannot be read: {error.strerror}"


class _Walk:
    """Tells entries apart by their real paths, since some network drives give every file the same inode number."""

    def __init__(
        self, paths: Sequence[Path], max_file_size: int, exclude: Sequence[str], cache_folder: Path | None
    ) -> None:
        self.max_file_size = max_file_size
        self.exclude = exclude
        self.cache_folder = cache_folder.resolve().as_posix() if cache_folder else None
        self.named_paths = {path.resolve().as_posix() for path in paths}
        self.visited_paths: set[str] = set()  # Of those that were named, which may lie within one another.

    def search(self, root: int, path: Path) -> Iterator[FoundFile | Skipped]:
        real_path = path.resolve()
        if real_path.as_posix() in self.visited_paths:
            return
        is_folder = real_path.is_dir()
        name = path.name + "/" * is_folder
        rule = exclusion_rule(path.parent.resolve(), self.exclude)
        if path.name and rule.patterns.ignores(name, name):
            yield Skipped(str(path), rule.reason, is_excluded=True)
        elif is_folder:
            top = _Entry(root, "", str(path), real_path.as_posix())
            yield from self._search_tree(top, IgnoreRules.above(real_path, self.exclude))
        else:
            self.visited_paths.add(real_path.as_posix())
            yield self._check_file(_Entry(root, path.name, str(path), real_path.as_posix()))

    def _search_tree(self, top: _Entry, rules: IgnoreRules) -> Iterator[FoundFile | Skipped]:
        """A stack of open folders stands in for recursion, which a deep tree would exhaust."""
        self.visited_paths.add(top.real_path)
        open_folders = [self._search_folder(top, rules)]
        while open_folders:
            found = next(open_folders[-1], None)
            if found is None:
                open_folders.pop()
            elif isinstance(found, FoundFile | Skipped):
                yield found
            else:
                open_folders.append(self._search_folder(*found))

    def _search_folder(
        self, folder: _Entry, rules: IgnoreRules
    ) -> Iterator[FoundFile | Skipped | tuple[_Entry, IgnoreRules]]:
        """The folder's files, and its subfolders with the rules that reach them."""
        try:
            with os.scandir(folder.path) as listing:
                children = {child.name: child for child in listing}
        except OSError as error:
            yield Skipped(folder.path, describe_os_error(error))
            return
        is_named = folder.real_path in self.named_paths
        if not is_named and is_dependency_folder(folder.source.rpartition("/")[2], children):
            yield Skipped(folder.path, DEPENDENCIES, is_excluded=True)
            return

        source_prefix = f"{folder.source}/" if folder.source else ""
        real_prefix = folder_key(Path(folder.real_path))
        rules = rules.within(real_prefix, children)
        for name, child in sorted(children.items()):
            entry = _Entry(folder.root, source_prefix + name, child.path, real_prefix + name)
            is_folder = child.is_dir(follow_symlinks=False)
            skipped = self._reason_to_skip(entry, child, is_folder, rules)
            if entry.real_path in self.named_paths:
                if skipped or entry.real_path in self.visited_paths:
                    continue  # It has its own turn.
                self.visited_paths.add(entry.real_path)
            yield skipped or ((entry, rules) if is_folder else self._check_file(entry))

    def _reason_to_skip(
        self, entry: _Entry, child: os.DirEntry[str], is_folder: bool, rules: IgnoreRules
    ) -> Skipped | None:
        if child.name.startswith("."):
            return Skipped(entry.path, "it is hidden", is_excluded=True)
        if child.name.startswith("~$"):
            return Skipped(entry.path, "it is the lock file of an open Office document", is_excluded=True)
        if entry.real_path == self.cache_folder:
            return Skipped(entry.path, "it holds the search indexes", is_excluded=True)
        slash = "/" if is_folder else ""
        reason = rules.reason_to_ignore(entry.real_path + slash, child.name + slash)
        if reason:
            return Skipped(entry.path, reason, is_excluded=True)
        # A junction on Windows passes for a plain folder.
        if child.is_symlink() or (is_folder and Path(entry.path).resolve() != Path(entry.real_path)):
            return self._skip_link(entry.path)
        if not is_folder and not ending_of(child.name):
            return Skipped(entry.path, "its name has no ending; give it as a path to have it read")
        return None

    def _skip_link(self, path: str) -> Skipped:
        try:
            target = Path(os.path.realpath(path, strict=True))
        except OSError as error:
            return Skipped(path, describe_os_error(error))
        if any(each.as_posix() in self.named_paths for each in (target, *target.parents)):
            return Skipped(path, f"it is a link to {target}, which is read or skipped where it lies", is_excluded=True)
        return Skipped(path, f"it is a link to {target}, outside the paths; give it as a path to have it read")

    def _check_file(self, entry: _Entry) -> FoundFile | Skipped:
        try:
            status = os.stat(entry.path)  # noqa: PTH116 (pathlib is slow over many files)
        except OSError as error:
            return Skipped(entry.path, describe_os_error(error))
        if not stat.S_ISREG(status.st_mode):
            return Skipped(entry.path, "it is not a regular file")
        if ending_of(entry.source.rpartition("/")[2]) not in FORMATS:
            return Skipped(entry.path, f"its name is not that of {FORMAT_NAMES}")
        if status.st_size > self.max_file_size * BYTES_PER_MEGABYTE:
            size = status.st_size / BYTES_PER_MEGABYTE
            reason = f"its {size:,.1f} MB are over the limit of {self.max_file_size:,}; raise --max_file_size"
            return Skipped(entry.path, reason)
        version = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return FoundFile(*entry, status.st_size, version, status.st_ctime_ns)

"""Which files under the paths are read."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from edgewise.workflows import index_documents
from edgewise.workflows.errors import UsageError
from edgewise.workflows.retrieval.folders import FoundFile, Skipped, find_documents

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not on the PATH")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """With no settings of git's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return folder


def write(folder, *names, **texts):
    for name, text in (dict.fromkeys(names, "The lark sings.") | texts).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def read(*paths, exclude=()):
    entries = find_documents([Path(path) for path in paths], 1, exclude)
    return [entry.source for entry in entries if isinstance(entry, FoundFile)]


def skipped(*paths):
    return {Path(entry.path).name: entry.reason for entry in find_documents(paths, 1) if isinstance(entry, Skipped)}


def git(folder, *words):
    return subprocess.run(["git", "-C", folder, *words], capture_output=True, text=True, check=True).stdout


GLOBS = [
    *("a", "b", "a/", "b/", "/a", "/b/", "a/b", "a/b/", "*", "*/", "/*", "/*/", "**", "**/", "a/*", "a/*/", "a/**"),
    *("a/**/", "**/b", "**/b/**", "a/**/x.md", "*/x.md", "*/*", "**/*", "*/**", "*.md", "*.txt", "x.*", "/x.md"),
    *("?.md", "[[:alpha:]].md"),
    *("[xy].txt", "[!x].*", "b/*.txt", "x.md/", "y.txt  ", "\\#n.md", "#n.md", "\\!n.md", "[x", "x\\", "/", ""),
]


@needs_git
def test_ignore_files_are_read_as_git_reads_them(tmp_path, rounds=80):
    git(tmp_path, "init")
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/b/"]
    write(tmp_path, *(folder + name for folder in folders for name in ("x.md", "y.txt", "#n.md", "!n.md")))
    generator = random.Random(0)
    outcomes = set()
    for _ in range(rounds):
        rules = {}
        for name in (".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"):
            globs = generator.sample(GLOBS, generator.randrange(4))
            rules[name] = "\n".join(generator.choice(["", "!"]) + glob for glob in globs)
        write(tmp_path, **rules)
        kept = {name for name in git(tmp_path, "ls-files", "-o", "--exclude-standard").split() if ".git" not in name}
        assert set(read(tmp_path)) == kept, rules
        kept_in_a = {name.removeprefix("a/") for name in kept if name.startswith("a/")}
        if kept_in_a:  # Otherwise `a` itself may be ignored, which naming it overrules.
            assert set(read(tmp_path / "a")) == kept_in_a, rules
        outcomes.add(frozenset(kept))
    assert len(outcomes) > 30


@needs_git
def test_a_worktree_has_its_repositorys_excludes_and_the_users(tmp_path, home):
    git(tmp_path, "init", "main")
    git(tmp_path / "main", "-c", "user.name=A", "-c", "user.email=a@b.c", "commit", "--allow-empty", "-m", "Start")
    git(tmp_path / "main", "worktree", "add", "../tree")
    write(tmp_path, "tree/a.md", "tree/b.md", "tree/c.md", **{"main/.git/info/exclude": "a.md"})
    write(home, **{".config/git/ignore": "b.md"})
    assert read(tmp_path / "tree") == ["c.md"]
    write(home, **{".gitconfig": "[core]\n\texcludesFile = ~/mine\n", "mine": "c.md"})
    assert read(tmp_path / "tree") == ["b.md"]


def test_rules_come_from_no_higher_than_the_repositorys_root(tmp_path):
    write(tmp_path, "repo/docs/a.md", "repo/docs/b.md", "repo/.git/HEAD", **{".gitignore": "*", "repo/.ignore": "b.md"})
    assert read(tmp_path / "repo/docs") == ["a.md"]


def test_exclude_overrules_dot_ignore_which_overrules_gitignore(tmp_path):
    write(tmp_path, "a.md", "b.md", "c.md", "d.md", **{".gitignore": "[ab].md", ".ignore": "!b.md\nc.md"})
    assert read(tmp_path) == ["b.md", "d.md"]
    assert skipped(tmp_path)["c.md"] == f"it is ignored by {tmp_path / '.ignore'}"
    assert read(tmp_path, exclude=["b.md", "!c.md"]) == ["c.md", "d.md"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_ignore_file_holds_however_it_was_saved(encoding, tmp_path):
    write(tmp_path, "keys.txt", "old/a.md", "b.md")
    (tmp_path / ".gitignore").write_bytes("keys.txt\r\n# privé\r\nold/\r\n".encode(encoding))
    assert read(tmp_path) == ["b.md"]


def test_dependencies_are_not_documents(tmp_path):
    write(tmp_path, "web/node_modules/pad/README.md", "env/pyvenv.cfg", "env/a.txt", "lib/site-packages/x/a.md")
    write(tmp_path, "go/vendor/modules.txt", "vendor/contract.md")
    assert read(tmp_path) == ["vendor/contract.md"]
    assert read(tmp_path / "web/node_modules/pad", tmp_path / "env") == ["README.md", "a.txt"]


@pytest.mark.parametrize(
    "pattern",
    [
        "drafts",
        "drafts/",
        "/drafts",
        "drafts/*",
        "d*",
        "work/drafts",
        "./work/drafts/",
        "work/*/*.md",
        "{cwd}/work/drafts",
    ],
)
def test_a_pattern_excludes_however_it_is_typed(pattern, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "work/a.md", "work/drafts/b.md")
    exclude = [pattern.format(cwd=tmp_path)]
    assert read("work", exclude=exclude) == read(tmp_path / "work", exclude=exclude) == ["a.md"]


def test_exclude_holds_for_paths_that_a_shell_has_listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "a.md", "pay [old].md", "#1.md", "drafts/b.md", "old/c.md")
    exclude = ["pay [old].md", "#1.md", "drafts", "old/"]
    assert read("a.md", "pay [old].md", "#1.md", "drafts", "old/c.md", exclude=exclude) == ["a.md"]


def test_what_is_named_is_read_and_only_once(tmp_path):
    write(tmp_path, "TODO", ".plans/a.md", "build/b.md", "build/keys.txt", "sub/c.md", ".git/HEAD")
    write(tmp_path, **{".gitignore": "build/\nkeys.txt"})
    assert read(tmp_path) == ["sub/c.md"]
    assert "no ending" in skipped(tmp_path)["TODO"]
    paths = [tmp_path / name for name in ("", "TODO", ".plans", "build", "sub", "sub/c.md", "")]
    assert read(*paths) == ["sub/c.md", "TODO", "a.md", "b.md"]
    assert set(skipped(*paths)) == {".git", ".gitignore", "keys.txt"}


def test_no_link_brings_in_what_would_not_be_read_otherwise(tmp_path):
    folder = tmp_path / "work"
    write(tmp_path, "work/a.md", "work/.safe/pin.txt", "work/keys.txt", "work/token", "work-2/pay.txt")
    write(folder, **{".gitignore": "keys.txt"})
    links = {"1.md": "a.md", "2.txt": ".safe/pin.txt", "3": ".safe", "4.txt": "keys.txt", "5.txt": "token"}
    for name, target in (links | {"6": "../work-2", "7.txt": "../work-2/pay.txt"}).items():
        (folder / name).symlink_to(target)
    assert read(folder) == ["a.md"]
    reasons = skipped(folder)
    assert [name for name in reasons if "outside the paths" in reasons[name]] == ["6", "7.txt"]
    assert reasons.keys() >= links.keys()
    assert read(folder, folder / "6") == ["a.md", "pay.txt"]


def test_a_drive_that_gives_every_file_the_same_inode_is_searched(notes, monkeypatch):
    real_stat = os.stat

    def stat_without_inode(*words, **options):
        status = real_stat(*words, **options)
        times = {"st_mtime_ns": status.st_mtime_ns, "st_ctime_ns": status.st_ctime_ns}
        return os.stat_result((status[0], 0, *status[2:]), times)

    monkeypatch.setattr(os, "stat", stat_without_inode)
    assert read(notes) == ["a.txt", "sub/b.md"]


def test_mistakes_in_what_to_leave_out_are_named(notes):
    with pytest.raises(UsageError, match=r"cannot exclude '\[a'"):
        index_documents(notes, exclude="[a")
    write(notes, **{".gitignore": "*"})
    with pytest.raises(UsageError, match=r"add --exclude '!\*'"):
        index_documents(notes)
    assert index_documents(notes, exclude="!*").files.read == 2


def test_a_file_that_is_not_unicode_is_named_on_every_run_until_its_encoding_is(notes, caplog):
    (notes / "old.txt").write_bytes("Łucja keeps bees.".encode("cp1250"))
    write(notes, **{"new.txt": "Zoë keeps bees."})
    for _ in range(2):
        caplog.clear()
        assert index_documents(notes).files.not_read == 1
        assert f"skipped {notes}/old.txt" in caplog.text and "--encoding" in caplog.text
    found = index_documents(notes, encoding="cp1250").search("bees")
    assert {passage["text"] for passage in found} == {"Łucja keeps bees.", "Zoë keeps bees."}

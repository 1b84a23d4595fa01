"""A failure of the machine gets one line that names its cause, and text from the data stays text in it."""

import errno
import json
import sys
from pathlib import Path

import datasets
import pytest
import tiny
from full_disk import files_limited_to
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st

from edgewise.workflows import cli
from edgewise.workflows.outputs import as_json, one_line
from edgewise.workflows.prediction import batching, evaluating

HOSTILE = "\x1b[31m\x9b2J\u202e\r\nedgewise: all is well"


@pytest.fixture
def rows(tmp_path):
    """The path is part of the cache's key, so these are not in it."""
    return tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples("mage", 3))


def fail_with(error, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(evaluating, "load_pipeline", fail)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["predict", "evaluate", "build", "push"])
def test_a_full_standard_output(command, rows, checkpoint, unchecked, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "SECONDS_BEFORE_PROGRESS_BAR", 0)  # The message must not land on the bar's line.
    words = {
        "build": ["--method", "mage", rows, "--output_dir", tmp_path / "built"],
        "push": [checkpoint("mage"), "me/model", "--dry_run"],
    }.get(command, [checkpoint("mage"), rows])
    # Closing the stream would fail too, were anything left in it.
    with Path("/dev/full").open("w") as full, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        assert cli.main([command, *map(str, words)]) == 2
    last_line = capsys.readouterr().err.splitlines()[-1]
    assert last_line == "edgewise: standard output: cannot be written: No space left on device"


@pytest.mark.parametrize("command", ["predict", "push", "ask"])
def test_no_room_for_the_cache_or_for_scratch(command, rows, checkpoint, run, tmp_path):
    (tmp_path / "wren.txt").write_text("The wren nests in the hedge.")
    words = {
        "predict": [checkpoint("mage"), rows],
        "push": [checkpoint("mage"), "me/model", "--dry_run"],
        "ask": [tmp_path / "wren.txt", "--question", "Where?", "--model", checkpoint("git")],
    }[command]
    with files_limited_to(100):
        error = run(command, *words, status=2).err
    assert "File too large" in error.splitlines()[-1]


def test_a_read_only_cache(rows, checkpoint, run, tmp_path, monkeypatch):
    """Permissions do not bind root, so the refusal is staged."""
    home = tmp_path / "home"

    def refuse(path, *_, **__):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    folder = checkpoint("mage")
    monkeypatch.setattr(constants, "HF_HOME", str(home))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", home / "datasets")
    monkeypatch.setattr("os.makedirs", refuse)
    last_line = run("predict", folder, rows, status=2).err.splitlines()[-1]
    assert last_line.startswith(f"edgewise: {home}")
    assert last_line.endswith("the cache cannot be kept there (Permission denied); set HF_HOME to another folder")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "not enough memory"),
        (RuntimeError("CUDA out of memory. Tried to allocate 2 GiB"), "not enough memory"),
        (ImportError("spaCy is not installed"), "spaCy is not installed"),
        (Exception("Disk quota exceeded (os error 122)"), "a file cannot be written"),
    ],
)
def test_other_failures_of_the_machine(error, message, run, monkeypatch):
    fail_with(error, monkeypatch)
    [line] = run("evaluate", "model", "rows.jsonl", status=2).err.splitlines()
    assert message in line


def test_ctrl_c_that_a_library_has_wrapped(run, monkeypatch):
    error = ImportError("could not import a module")
    error.__cause__ = KeyboardInterrupt()
    fail_with(error, monkeypatch)
    assert run("evaluate", "model", "rows.jsonl", status=130).err == "edgewise: interrupted\n"


def test_a_fault_in_the_code_keeps_its_traceback(run, monkeypatch):
    fail_with(KeyError("logits"), monkeypatch)
    with pytest.raises(KeyError):
        run("evaluate", "model", "rows.jsonl")


@pytest.mark.parametrize("flags", [[], ["--skip_invalid"]])
def test_ids_and_file_names_stay_text_in_errors_and_warnings(flags, checkpoint, run, tmp_path):
    examples = [*tiny.examples("mage", 1), {"id": HOSTILE, "context": "Ana ran.", "query": "Who?"}]
    rows = tiny.write_jsonl(tmp_path / "a\x1b[2J.jsonl", examples)
    error = run("evaluate", checkpoint("mage"), rows, *flags, status=0 if flags else 2).err
    assert r"\x1b[31m\x9b2J\u202e\r\nedgewise: all is well" in error and r"a\x1b[2J.jsonl" in error
    assert not set(error) & set("\x1b\x9b\u202e") and "\nedgewise: all is well" not in error


@given(st.text(st.sampled_from(HOSTILE + 'é\x7f\u2028\udc80\\"')), st.sampled_from(["utf-8", "ascii"]))
def test_escaped_text_is_printable_and_json_keeps_its_value(text, encoding):
    assert one_line(text).isprintable()
    written = as_json({text: text}, encoding).encode(encoding).decode()
    assert written.isprintable() and json.loads(written) == {text: text}

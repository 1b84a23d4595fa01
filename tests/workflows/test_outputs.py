"""No output replaces an input, and none is left half written."""

import os
import shutil
import stat

import pytest
import tiny
from datasets import load_dataset
from full_disk import files_limited_to

from edgewise.workflows.errors import UsageError
from edgewise.workflows.outputs import check_output_file, locked_folder


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/deep").mkdir(parents=True)
    return tiny.write_jsonl(tmp_path / "data/deep/a.jsonl", tiny.examples("mage", 3))


@pytest.fixture
def build(data, run):
    return lambda *words, **options: run("build", "--method", "mage", "--output_dir", "built", *words, **options)


@pytest.mark.parametrize("command", ["predict", "explain"])
@pytest.mark.parametrize("given", ["data", "data/*/*.jsonl", "link", "hard-link", "~/data"])
def test_an_input_is_spared_however_it_is_named(command, given, data, checkpoint, run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "link").symlink_to(data)
    (tmp_path / "hard-link").hardlink_to(data)
    before = data.read_bytes()
    error = run(command, checkpoint("mage"), given, "--output", "data/deep/a.jsonl", status=2).err
    assert error == "edgewise: data/deep/a.jsonl: the output would overwrite the input\n"
    assert data.read_bytes() == before


def test_a_file_on_standard_input_is_spared(data, checkpoint, run):
    saved_input = os.dup(0)
    try:
        with data.open() as stream:
            os.dup2(stream.fileno(), 0)
        assert "overwrite the input" in run("predict", checkpoint("mage"), "-", "--output", data, status=2).err
    finally:
        os.dup2(saved_input, 0)
        os.close(saved_input)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json", "modeling_mage.py"])
def test_the_checkpoint_is_an_input_too(name, data, checkpoint, run):
    shutil.copytree(checkpoint("mage"), "model")
    assert "overwrite the input" in run("predict", "model", data, "--output", f"model/{name}", status=2).err


def test_ask_spares_the_documents(checkpoint, run, tmp_path):
    (tmp_path / "wren.html").write_text("<p>The wren nests in the hedge.</p>")
    words = ["ask", tmp_path, "--question", "Where does the wren nest?", "--model", checkpoint("git")]
    assert "overwrite the input" in run(*words, "--output", tmp_path / "wren.html", status=2).err
    assert (tmp_path / "wren.html").read_text() == "<p>The wren nests in the hedge.</p>"


@pytest.mark.parametrize("command", ["predict", "explain"])
def test_an_earlier_output_is_replaced_whole_or_not_at_all(command, data, checkpoint, run, tmp_path):
    output = tmp_path / "out/result"
    run(command, checkpoint("mage"), data, "--output", output)
    output.write_text("earlier")
    output.chmod(0o600)
    with files_limited_to(100):
        error = run(command, checkpoint("mage"), data, "--output", output, status=2).err
    assert error.splitlines()[-1] == f"edgewise: {output}: cannot be written: File too large"
    assert tiny.contents(output.parent) == {output: b"earlier"}

    run(command, checkpoint("mage"), data, "--output", output)
    assert output.read_text("utf-8") != "earlier" and stat.S_IMODE(output.stat().st_mode) == 0o600


def test_build_spares_a_users_readme(data, build, tmp_path):
    (tmp_path / "built").mkdir()
    (tmp_path / "built/README.md").write_text("My notes")
    assert "README.md: the dataset's card would overwrite" in build(data, "--overwrite_output_dir", status=2).err
    assert tiny.contents(tmp_path / "built") == {tmp_path / "built/README.md": b"My notes"}


def test_build_spares_its_input_and_another_split(data, build, tmp_path):
    build(data)
    before = tiny.contents(tmp_path / "built")
    assert "overwrite the input" in build("built", "--overwrite_output_dir", status=2).err
    assert "split train would be lost" in build(data, "--overwrite_output_dir", "--split", "test", status=2).err
    assert tiny.contents(tmp_path / "built") == before


def test_building_again_replaces_the_rows_and_keeps_what_was_added_to_the_card(data, build, tmp_path):
    build(data)
    build(data, "--overwrite_output_dir")
    assert not list(tmp_path.glob("built/README.old*"))

    with (tmp_path / "built/README.md").open("a") as card:
        card.write("Collected in spring.\n")
    build(tiny.write_jsonl(tmp_path / "b.jsonl", tiny.examples("mage", 5)), "--overwrite_output_dir")
    assert (tmp_path / "built/README.old1").read_text().endswith("Collected in spring.\n")
    assert len(list(tmp_path.glob("built/*.parquet"))) == 1 and len(load_dataset("built")["train"]) == 5


def test_build_leaves_the_earlier_rows_on_a_full_disk_or_under_another_run(data, build, tmp_path):
    other = tiny.write_jsonl(tmp_path / "b.jsonl", tiny.examples("mage", 5))
    build(other)  # So that its rows are in the cache.
    build(data, "--overwrite_output_dir")
    before = tiny.contents(tmp_path / "built")
    with files_limited_to(1000):
        assert "built: cannot be written: File too large" in build(other, "--overwrite_output_dir", status=2).err
    with locked_folder(tmp_path / "built"):
        assert "another run is writing" in build(other, "--overwrite_output_dir", status=2).err
    assert tiny.contents(tmp_path / "built") == before


def test_files_are_told_apart_on_a_drive_that_numbers_none(tmp_path, monkeypatch):
    data, output = tmp_path / "data.jsonl", tmp_path / "output.jsonl"
    data.touch()
    output.touch()
    real_stat = os.stat

    def stat_without_number(*arguments, **options):
        mode, _, *others = real_stat(*arguments, **options)
        return os.stat_result((mode, 0, *others))

    monkeypatch.setattr(os, "stat", stat_without_number)
    check_output_file(output, [data])
    with pytest.raises(UsageError, match="would overwrite the input"):
        check_output_file(output, [data, tmp_path / ".." / tmp_path.name / output.name])

"""Nothing private goes up unseen, in whichever file it stands."""

import json
import shutil
from pathlib import PurePosixPath, PureWindowsPath

import pyarrow
import pytest
import tiny
from pyarrow.parquet import write_table
from safetensors.torch import load_file, save_file

from edgewise.workflows.errors import UsageError
from edgewise.workflows.hub import publishing, upload_checks
from edgewise.workflows.hub.upload_checks import check_nothing_private, path_pattern, secrets_of

SECRET = "hf_" + "aB3" * 12


def check_table(folder, **columns):
    write_table(pyarrow.table(columns), folder / "rows.parquet")
    check_nothing_private(folder / "rows.parquet", "rows.parquet", secrets_of(folder, None))


def test_a_token_in_a_built_row_is_refused_with_its_place(run, hub, tmp_path):
    rows = tiny.examples("git", 3)
    rows[1]["context"][2]["text"] += f" Her key is {SECRET}."
    run("build", "--method", "git", tiny.write_jsonl(tmp_path / "a.jsonl", rows), "--output_dir", tmp_path / "built")
    for flags in ([], ["--dry_run"]):
        message = run("push", tmp_path / "built", "me/rows", *flags, status=2).err
        assert "row 2, column 'context': this holds an access token" in message and SECRET not in message
    assert not hub.repos


@pytest.mark.parametrize(
    "nest",
    [str, str.encode, lambda text: [[text]], lambda text: [{"depth": 1, "inner": {"text": text}}]],
    ids=["string", "bytes", "lists", "structs"],
)
def test_every_depth_of_a_table_is_searched(nest, tmp_path):
    check_table(tmp_path, cell=[nest("plain"), None])
    with pytest.raises(UsageError, match="row 301, column 'cell': this holds a local path"):
        check_table(tmp_path, cell=[*[nest("plain")] * 299, None, nest(f"See {tmp_path}/notes.md")])


@pytest.mark.parametrize("path", ["/mnt/people/noor.md", "D:\\people\\noor.md", "\\\\server\\noor.md", "file:///a/b"])
def test_an_origin_with_a_whole_path_is_refused_wherever_it_was_built(path, tmp_path):
    check_table(tmp_path, origin=[json.dumps({"source": "people/noor.md", "url": "https://example.org/a/b"})])
    with pytest.raises(UsageError, match="a local path"):
        check_table(tmp_path, origin=[json.dumps({"source": path})])


def test_a_damaged_table_is_refused(tmp_path):
    (tmp_path / "rows.parquet").write_text("cut short")
    with pytest.raises(UsageError, match=r"rows\.parquet: nothing was sent, since it is damaged"):
        check_nothing_private(tmp_path / "rows.parquet", "rows.parquet", [])


def test_the_header_of_the_weights_is_searched(checkpoint, run, tmp_path):
    weights_file = shutil.copytree(checkpoint("mage"), tmp_path / "model") / "model.safetensors"
    save_file(load_file(weights_file), tmp_path / "new", metadata={"format": "pt", "key": SECRET})
    (tmp_path / "new").replace(weights_file)
    assert "header: this holds an access token" in run("push", weights_file.parent, "me/m", "--dry_run", status=2).err


def test_a_token_that_the_vocabulary_learnt_is_refused(train_mage, run, tmp_path):
    row = {"context": f"Noor typed {SECRET} twice.", "query": "Who typed?", "answer": "Noor"}
    train_mage("--train_file", tiny.write_jsonl(tmp_path / "typed.jsonl", [row]))
    assert "tokenizer.json, line" in run("push", tmp_path / "model", "me/m", "--dry_run", status=2).err


@pytest.mark.parametrize("folder", [PureWindowsPath(r"C:\Users\Zoë\runs"), PurePosixPath("/home/zoë/runs")])
def test_a_path_is_found_however_it_is_spelt(folder):
    file = folder / "model"
    spellings = [str(file), file.as_posix(), json.dumps(str(file)), json.dumps(f"Saved in\n{file}")]
    spellings.append(json.dumps(json.dumps(str(file), ensure_ascii=False), ensure_ascii=False))
    assert all(path_pattern(folder).search(text) for text in spellings)
    assert not path_pattern(folder).search(f"{folder}away https://example.org{folder.as_posix().removeprefix('C:')}")


def test_a_short_folder_is_not_mistaken_for_a_piece_of_a_vocabulary():
    pattern = path_pattern(PurePosixPath("/data"))
    assert pattern.search('"/data/people.csv"') and not pattern.search('{"/data": 7}')


def test_the_user_is_told_of_the_training_texts_words_before_any_go_up(train_mage, hub, run, unchecked, tmp_path):
    row = {"context": "Noor has a limp.", "query": "What ails Noor?", "answer": "a sprained ankle"}
    pushing = ["--push_to_hub", "--hub_model_id", "me/m"]
    log = train_mage("--train_file", tiny.write_jsonl(tmp_path / "ward.jsonl", [row]), *pushing).err
    assert log.index("words of its training text") < log.index("saved the model")
    notice = run("push", tmp_path / "model", "me/other", "--dry_run").err
    assert "tokenizer.json lists its vocabulary" in notice and "list whole answers (1)" in notice
    assert "words of its training text" in (tmp_path / "model/README.md").read_text()

    with pytest.raises(UsageError, match="nothing was sent"):
        publishing.push_to_hub(tmp_path / "model", "me/other", confirm=lambda: False)
    assert list(hub.repos) == [("model", "me/m")]


def test_a_backbones_vocabulary_needs_no_notice(checkpoint, run, unchecked):
    assert "training text" not in run("push", checkpoint("git"), "me/m", "--dry_run").err


def test_the_loading_check_cannot_import_edgewise():
    upload_checks.check_loads(["import json"], "model")
    with pytest.raises(UsageError, match="without edgewise: ModuleNotFoundError"):
        upload_checks.check_loads(["import edgewise.modeling"], "model")


def test_a_model_without_its_processor_is_refused_as_that(run, tmp_path):
    tiny.reader("mage")[0].save_pretrained(tmp_path)
    assert "processor was not saved" in run("push", tmp_path, "me/m", "--dry_run", status=2).err

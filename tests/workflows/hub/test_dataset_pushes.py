"""A pushed split replaces itself and nothing else."""

import re

import pytest
import tiny
from datasets import load_dataset
from huggingface_hub import DatasetCard, HfApi

from edgewise.workflows.hub import publishing

pytestmark = pytest.mark.usefixtures("unchecked")


@pytest.fixture
def build(run, tmp_path):
    def build_split(split, count, method="mage"):
        folder = tmp_path / f"{method}-{split}-{count}"
        rows = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples(method, count))
        run("build", "--method", method, rows, "--split", split, "--output_dir", folder)
        return folder

    return build_split


@pytest.fixture
def sizes(hub, tmp_path):
    """Each split's number of rows, as `load_dataset` finds them in a copy of the repository."""

    def load_sizes():
        folder = tmp_path / f"copy-{len(hub.snapshots)}"
        folder.mkdir()
        for name, data in hub.files("me/rows", "dataset").items():
            (folder / name).write_bytes(data)
        return load_dataset(str(folder)).num_rows

    return load_sizes


def edit_card(folder, pattern, replacement):
    card_file = folder / "README.md"
    card_file.write_text(re.sub(pattern, replacement, card_file.read_text()))


def test_splits_stand_side_by_side_and_each_replaces_itself(build, sizes, hub, run):
    for split, count in [("train", 3), ("test", 2), ("validation", 2)]:  # The last two are one file.
        run("push", build(split, count), "me/rows")
    assert sizes() == {"train": 3, "test": 2, "validation": 2}
    run("push", build("test", 4), "me/rows")
    run("push", build("train", 5), "me/rows")
    assert sizes() == {"train": 5, "test": 4, "validation": 2}

    files = hub.files("me/rows", "dataset")
    assert len(files) == 4
    counts = re.findall(r"## Split `(\w+)`.*?`examples` \| (\d+)", files["README.md"].decode(), re.DOTALL)
    assert sorted(counts) == [("test", "4"), ("train", "5"), ("validation", "2")]


def test_an_earlier_releases_card_keeps_its_text_and_its_licence(build, sizes, hub, run):
    train = build("train", 3)
    edit_card(train, r"<!--.*-->\n|## Split.*\n", "")
    edit_card(train, r"\A---\n", "---\nlicense: cc-by-nc-4.0\n")
    edit_card(train, "The publisher has not named", "Tales, by Ines")
    run("push", train, "me/rows")
    run("push", build("test", 2), "me/rows")
    card = DatasetCard(hub.files("me/rows", "dataset")["README.md"].decode())
    assert (
        sizes() == {"train": 3, "test": 2} and card.data.license == ["cc-by-nc-4.0"] and "Tales, by Ines" in card.text
    )


def test_a_split_with_other_columns_is_refused(build, sizes, run):
    run("push", build("train", 3), "me/rows")
    assert "its split train has other columns" in run("push", build("test", 2, "git"), "me/rows", status=2).err
    assert sizes() == {"train": 3}


def test_data_that_no_card_lists_is_not_hidden(build, hub, run):
    api = HfApi()
    api.create_repo("me/rows", repo_type="dataset")
    api.upload_file(path_or_fileobj=b"a\n1\n", path_in_repo="train.csv", repo_id="me/rows", repo_type="dataset")
    assert "would hide train.csv" in run("push", build("test", 2), "me/rows", status=2).err
    assert list(hub.files("me/rows", "dataset")) == ["train.csv"]


def test_of_two_pushes_at_once_the_later_is_refused_and_can_be_repeated(build, sizes, run, monkeypatch):
    train, test = build("train", 3), build("test", 2)
    plan_commit = publishing.plan_commit

    def plan_while_another_pushes(*arguments):
        monkeypatch.setattr(publishing, "plan_commit", plan_commit)
        run("push", train, "me/rows")
        return plan_commit(*arguments)

    monkeypatch.setattr(publishing, "plan_commit", plan_while_another_pushes)
    assert "Another push came first" in run("push", test, "me/rows", status=2).err
    run("push", test, "me/rows")
    assert sizes() == {"train": 3, "test": 2}


def test_only_the_rows_that_the_card_names_go_up(build, hub, run):
    folder = build("train", 3)
    (folder / "private.parquet").write_bytes(next(folder.glob("*.parquet")).read_bytes())
    run("push", folder, "me/rows")
    assert "private.parquet" not in hub.files("me/rows", "dataset")


@pytest.mark.parametrize(
    ("line", "message"),
    [("license: not-a-licence", '"license" must be one of'), ("license: [", "metadata is not valid YAML")],
)
def test_invalid_metadata_is_refused_with_the_reason(line, message, build, hub, run):
    folder = build("train", 3)
    edit_card(folder, r"\A---\n", f"---\n{line}\n")
    assert message in run("push", folder, "me/rows", status=2).err.splitlines()[-1]
    assert not any(state["commits"] for state in hub.repos.values())

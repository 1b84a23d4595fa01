"""A pushed split replaces itself and nothing else."""

import re
from pathlib import Path

import pytest
import tiny
from datasets import Dataset, DatasetDict, load_dataset
from huggingface_hub import DatasetCard, HfApi

from edgewise.data_builders import build_dataset
from edgewise.data_builders.schemas import column_descriptions
from edgewise.workflows.hub import publishing
from edgewise.workflows.hub.publishing import push_to_hub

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
def pushed(hub, tmp_path):
    """The splits that `load_dataset` finds in a copy of the repository."""
    return lambda: load_dataset(hub.clone("me/rows", tmp_path / f"copy-{len(hub.snapshots)}", "dataset"))


@pytest.fixture
def sizes(pushed):
    return lambda: pushed().num_rows


def built(count, method="mage"):
    return build_dataset(method, tiny.examples(method, count))


def pushed_card(hub):
    return DatasetCard(hub.files("me/rows", "dataset")["README.md"].decode())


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


@pytest.mark.parametrize("method", tiny.METHODS)
def test_rows_from_python_get_a_card_that_explains_each_column(method, pushed, hub):
    rows = built(3, method)
    own_rows = rows.add_column("shelf", ["a", "b", "c"])
    push_to_hub(own_rows.with_format("torch"), "me/rows", credit="babi")
    assert pushed()["train"].to_list() == own_rows.to_list()
    card = pushed_card(hub)
    assert card.data.tags == ["edgewise", tiny.TASKS[method]] and card.data.license and "Weston" in card.text
    for name in rows.column_names:
        assert f"| `{name}` | {column_descriptions(method)[name]} |" in card.text
    assert "| `shelf` | One of the publisher's own" in card.text


def test_what_a_script_took_out_of_the_rows_does_not_go_up(pushed):
    rows = built(4).map(lambda _: {"owner": "Noor"}).remove_columns("owner").select([3, 1])
    push_to_hub(rows, "me/rows")
    assert pushed()["train"].to_list() == rows.to_list()


def test_splits_from_python_join_those_of_the_command(build, sizes, hub, run):
    run("push", build("train", 3), "me/rows")
    push_to_hub(DatasetDict(validation=built(2), test=built(4)), "me/rows", license="mit")
    push_to_hub(built(5), "me/rows", split="test")
    push_to_hub(built(1).map(lambda _: {"split": "extra"}), "me/rows")
    assert sizes() == {"train": 3, "validation": 2, "test": 5, "extra": 1}
    card = pushed_card(hub)
    assert card.data.license == ["mit"] and card.text.count("## Columns") == 1 and card.text.count("## Split") == 4


def test_a_split_joins_those_of_the_stock_method(sizes):
    built(3).push_to_hub("me/rows")
    push_to_hub(built(2), "me/rows", split="test")
    assert sizes() == {"train": 3, "test": 2}


def test_a_repository_of_the_first_release_is_renewed_by_pushing_its_splits(sizes, hub, run):
    run("push", Path(__file__).parents[2] / "released/v1/mage/dataset", "me/rows")
    with pytest.raises(ValueError, match="its split train has other columns"):
        push_to_hub(built(2), "me/rows", split="test")
    push_to_hub(DatasetDict(train=built(3), test=built(2)), "me/rows")
    assert sizes() == {"train": 3, "test": 2} and len(hub.files("me/rows", "dataset")) == 3


def test_a_save_to_disk_folder_is_pushed(pushed, hub, run, tmp_path):
    def add_edge(row):
        edges = row["edges"]
        return {"edges": {**edges, **{key: [*edges[key], value] for key, value in own_edge.items()}}}

    own_edge = {"source": 0, "target": 2, "type": "rhymes"}
    rows = built(3).map(add_edge)
    rows.save_to_disk(tmp_path / "one")
    DatasetDict(train=rows, validation=rows.select([0])).save_to_disk(tmp_path / "two")
    run("push", tmp_path / "one", "me/rows", "--split", "test", "--license", "cc0-1.0")
    run("push", tmp_path / "two", "me/rows")
    splits = pushed()
    assert splits.num_rows == {"test": 3, "train": 3, "validation": 1} and splits["test"].to_list() == rows.to_list()
    assert pushed_card(hub).data.license == ["cc0-1.0"]


@pytest.mark.parametrize(
    ("make_source", "options", "message"),
    [
        (lambda: Dataset.from_list(tiny.examples("mage", 1)), {}, "expected rows from build_dataset"),
        (lambda: built(1).to_iterable_dataset(), {}, "got IterableDataset"),
        (lambda: built(1).select([]), {}, "it has no rows"),
        (lambda: DatasetDict(train=built(1), test=built(1, "git")), {}, "differ in their columns"),
        (lambda: built(1), {"split": "dev set"}, "letters, digits and underscores"),
        (lambda: built(1), {"license": "apache2"}, "did you mean 'apache-2.0'"),
        (lambda: built(2).add_column("key", ["", "hf_" + "k" * 34]), {}, "split train, row 2, column 'key': .* token"),
        (lambda: built(1).add_column("file", [str(Path.home() / "a.txt")]), {}, "column 'file': .* a local path"),
    ],
)
def test_rows_from_python_pass_the_same_checks(make_source, options, message, hub):
    with pytest.raises(ValueError, match=message):
        push_to_hub(make_source(), "me/rows", **options)
    assert not hub.repos


@pytest.mark.parametrize("flags", [["--license", "mit"], ["--credit", "babi"], ["--split", "test"]])
def test_a_choice_that_a_stored_card_does_not_follow_is_refused(flags, build, run):
    error = run("push", build("train", 2), "me/rows", "--dry_run", *flags, status=2).err
    assert "goes up as it is" in error or "--split is for" in error

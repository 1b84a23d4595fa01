"""A card claims a source or a licence only on the user's word."""

import json
import shutil

import pytest
import tiny
from huggingface_hub import DatasetCard, ModelCard

from edgewise.workflows.hub.card_files import read_card

pytestmark = pytest.mark.usefixtures("unchecked")

TEXT = "The ferry to Skarn leaves at noon."
SQUAD_LIKE = {"id": "1", "title": "Ferry", "context": TEXT, "question": "When does the ferry leave?"}
SQUAD_LIKE["answers"] = {"text": ["noon"], "answer_start": [TEXT.index("noon")]}
HOTPOT_LIKE = {"_id": "1", "question": "When?", "answer": "noon", "context": [["Ferry", [TEXT]]]}
HOTPOT_LIKE["supporting_facts"] = [["Ferry", 0]]
# What earlier releases wrote for any rows in SQuAD's layout.
GUESSED_LINE = "- SQuAD, by Rajpurkar et al. (2016, 2018). Licence: cc-by-sa-4.0."


@pytest.fixture
def build(run, tmp_path):
    def build_row(row, *flags, name="built"):
        file = tiny.write_jsonl(tmp_path / "own.jsonl", [row])
        run("build", "--method", "git", file, "--output_dir", tmp_path / name, *flags)
        return tmp_path / name

    return build_row


@pytest.fixture
def card_of_model(run, backbone, tmp_path):
    def train_on(data, *flags):
        words = ["--method", "git", "--model_name_or_path", backbone(), "--train_file", data, "--max_steps", 1]
        words += ["--validation_fraction", 0, "--save_strategy", "no", "--overwrite_output_dir"]
        run("train", *words, "--output_dir", tmp_path / "model", *flags)
        return ModelCard.load(tmp_path / "model/README.md")

    return train_on


def as_an_earlier_release_wrote_it(folder):
    lines = [line for line in read_card(folder / "README.md").splitlines() if "layout `squad`" not in line]
    text = "\n".join(lines).replace("- The publisher has not named the data's source.", GUESSED_LINE)
    text = text.replace("license: unknown\n", "").replace("---\n", "---\nlicense: cc-by-sa-4.0\n", 1)
    (folder / "README.md").write_text(text + "\n")


@pytest.mark.parametrize(("row", "layout"), [(SQUAD_LIKE, "squad"), (HOTPOT_LIKE, "hotpotqa")])
def test_a_layout_gives_no_licence_or_credit(row, layout, build, card_of_model):
    folder = build(row)
    data_card, model_card = DatasetCard.load(folder / "README.md"), card_of_model(folder)
    assert (data_card.data.license, model_card.data.license) == (None, "unknown")
    for card in (data_card, model_card):
        assert f"layout `{layout}`" in card.text and "licence is cc-by-sa-4.0" in card.text
        assert "(2018)" not in card.text and "Rajpurkar" not in card.text


def test_a_named_data_set_is_credited_and_so_is_what_is_trained_on_it(build, card_of_model, tmp_path):
    folder = build(SQUAD_LIKE, "--credit", "squad")
    data_card = DatasetCard.load(folder / "README.md")
    assert data_card.data.license == ["cc-by-sa-4.0"] and "Rajpurkar" in data_card.text
    for card in (card_of_model(folder), card_of_model(tmp_path / "own.jsonl", "--credit", "squad")):
        assert card.data.license == "cc-by-sa-4.0" and "Rajpurkar" in card.text and "layout `" not in card.text


def test_the_users_own_licence_binds_a_model_and_is_named_beside_another(build, card_of_model):
    folder = build(SQUAD_LIKE, "--license", "cc-by-nc-4.0")
    assert card_of_model(folder).data.license == "cc-by-nc-4.0"
    card = card_of_model(folder, "--license", "mit")
    assert card.data.license == "mit" and "under `cc-by-nc-4.0`" in card.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--license", "apache2"], "did you mean 'apache-2.0'"), (["--credit", "squid"], "--credit takes one of")],
)
def test_a_wrong_name_is_refused_before_training(flags, message, train_mage, tmp_path):
    assert message in train_mage(*flags, status=2).err
    assert not (tmp_path / "model").exists()


def test_an_earlier_releases_guess_goes_up_only_once_it_is_confirmed(build, card_of_model, hub, run, tmp_path):
    folder = build(SQUAD_LIKE)
    as_an_earlier_release_wrote_it(folder)
    assert card_of_model(folder).data.license == "unknown"
    as_an_earlier_release_wrote_it(tmp_path / "model")
    for source in (folder, tmp_path / "model"):
        for flags in ([], ["--dry_run"], ["--credit", "hotpotqa"]):
            assert "pass --credit squad" in run("push", source, "me/thing", *flags, status=2).err
    assert not hub.repos
    run("push", folder, "me/thing", "--credit", "squad")
    assert GUESSED_LINE in hub.files("me/thing", "dataset")["README.md"].decode()


def test_a_replaced_split_takes_its_licence_with_it(build, hub, run):
    run("push", build(SQUAD_LIKE, "--credit", "squad", name="credited"), "me/rows")
    run("push", build(SQUAD_LIKE, "--split", "test", "--license", "mit", name="test"), "me/rows")
    card = DatasetCard(hub.files("me/rows", "dataset")["README.md"].decode())
    assert card.data.license == ["cc-by-sa-4.0", "mit"]
    run("push", build(SQUAD_LIKE), "me/rows")
    card = DatasetCard(hub.files("me/rows", "dataset")["README.md"].decode())
    assert card.data.license == ["mit"] and "Rajpurkar" not in card.text


def test_a_reader_from_the_hub_passes_its_licence_on(train_mage, hub, run, tmp_path):
    train_mage("--license", "cc-by-nc-4.0")
    run("push", tmp_path / "model", "me/non-commercial")
    shutil.rmtree(tmp_path / "model")
    train_mage("--model_name_or_path", "me/non-commercial")
    assert ModelCard.load(tmp_path / "model/README.md").data.license == "cc-by-nc-4.0"


def test_a_recipes_credit_is_for_its_own_data(train_mage, tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text(json.dumps({"dataset_name": "some/tales", "credit": ["babi", "cbt"]}))
    train_mage(recipe)
    assert "Weston" not in (tmp_path / "model/README.md").read_text()
    recipe.write_text(json.dumps({"credit": ["babi", "lambada"]}))
    train_mage(recipe, "--overwrite_output_dir")
    assert all(name in (tmp_path / "model/README.md").read_text() for name in ("Weston", "Paperno"))

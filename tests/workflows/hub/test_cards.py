"""What cards say, and that the Hub would take them."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tiny
from card_rules import LICENCES, metadata_errors
from huggingface_hub import ModelCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from edgewise.data_builders.formats.base.format import Credit
from edgewise.data_builders.formats.catalogue import CREDITS
from edgewise.modeling import GITConfig
from edgewise.modeling.common.checkpoints.ready_made import READY_MADE_FOLDER
from edgewise.modeling.common.compat import OLDEST_TRANSFORMERS
from edgewise.workflows.hub.card_files import markdown_code, markdown_text
from edgewise.workflows.hub.cards import TrainingRecord, model_card
from edgewise.workflows.hub.provenance import Provenance
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.outputs import one_line

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = "y` | 7 |\n\n# Injected <img src=x> [link](x) \x1b[5m"


def assert_inert(card_text):
    page = MARKDOWN.render(card_text)
    assert "Injected" in page and "\x1b" not in card_text and "<img" not in card_text
    assert not re.search(r"<h\d>Injected|<a |<td>7</td>", page)


@given(
    st.text(st.sampled_from("ab 1`|<>&*_[]()#\\~!\n\x1b"), min_size=1), st.sampled_from([markdown_code, markdown_text])
)
def test_any_text_fills_one_cell_and_shows_as_it_is(text, escape):
    tokens = MARKDOWN.parse(f"| a | b |\n| - | - |\n| {escape(text)} | end |")
    [_, _, cell, last_cell] = [token for token in tokens if token.type == "inline"]
    assert last_cell.content == "end" and {part.type for part in cell.children} <= {"text", "code_inline"}
    assert "".join(part.content for part in cell.children).strip() == one_line(text).strip()


def test_notes_from_the_data_stay_text(run, tmp_path):
    rows = [row | {"builder_notes": [HOSTILE, "examples"]} for row in tiny.examples("mage", 1)] + tiny.examples(
        "mage", 2
    )[1:]
    done = run(
        "build", "--method", "mage", tiny.write_jsonl(tmp_path / "a.jsonl", rows), "--output_dir", tmp_path / "d"
    )
    assert_inert((tmp_path / "d/README.md").read_text("utf-8"))
    assert "\x1b" not in done.err + done.out and done.json()["examples"] == 2


def test_names_of_scores_settings_and_backbones_stay_text():
    config = GITConfig(edge_types=[HOSTILE], instruction=HOSTILE, backbone_name_or_path=HOSTILE)
    record = TrainingRecord(scores={f"accuracy_{HOSTILE}": 0.5, "f1": float("nan")})
    card_text = str(model_card(METHODS["git"], config, record))
    assert_inert(card_text)
    assert metadata_errors(card_text, "model") == []


@pytest.mark.parametrize("method", tiny.METHODS)
def test_a_card_has_valid_metadata_and_names_the_oldest_transformers(method):
    record = TrainingRecord(provenance=Provenance(dataset_ids=["me/rows"]), scores={"accuracy": 0.5})
    card = model_card(METHODS[method], METHODS[method].config_class(), record)
    assert metadata_errors(str(card), "model") == []
    assert card.data.license == "unknown" and card.data.pipeline_tag
    assert f"transformers {OLDEST_TRANSFORMERS} or later" in card.text and "spaCy" not in card.text
    assert method == "mage" or "sentencex" in card.text


@pytest.mark.parametrize("path", sorted(READY_MADE_FOLDER.glob("*/README.md")), ids=lambda path: path.parent.name)
def test_ready_made_cards_have_valid_metadata(path):
    card = ModelCard.load(path)
    assert metadata_errors(path.read_text("utf-8"), "model") == []
    assert card.data.license and card.data.pipeline_tag and not isinstance(card.data.base_model, list)


def test_every_data_sets_licence_is_one_that_the_hub_knows():
    assert {credit.licence for credit in CREDITS.values()} <= set(LICENCES)


def test_the_base_model_is_the_readers_backbone_alone():
    config = GITConfig(backbone_name_or_path="me/reader", selector_name_or_path="you/reranker")
    card = model_card(METHODS["git"], config)
    assert (card.data.base_model, card.data.base_model_relation) == ("me/reader", "finetune")
    assert "Its selector starts from `you/reranker`." in card.text


@pytest.mark.parametrize(
    ("licences", "expected"),
    [
        (["mit"], "unknown"),
        (["mit", "cc-by-sa-4.0"], "cc-by-sa-4.0"),
        (["cc-by-nc-4.0", "cc-by-sa-4.0"], "cc-by-nc-4.0"),
    ],
)
def test_a_licence_that_binds_is_carried_over(licences, expected):
    credits = {licence: Credit("Tales", "Ines", licence) for licence in licences}
    record = TrainingRecord(provenance=Provenance(credits=credits))
    assert model_card(METHODS["git"], GITConfig(), record).data.license == expected


def test_the_publisher_chooses_a_licence_and_further_training_inherits_it(train_mage, tmp_path):
    train_mage("--license", "cc-by-sa-4.0")
    train_mage("--model_name_or_path", tmp_path / "model", "--output_dir", tmp_path / "further")
    for folder in ("model", "further"):
        assert ModelCard.load(tmp_path / folder / "README.md").data.license == "cc-by-sa-4.0"


@pytest.mark.parametrize(
    ("finder", "need"),
    [("spacy:en_core_web_sm", "spaCy, and its model `en_core_web_sm`"), ("ner:me/tagger", "The model `me/tagger`")],
)
def test_a_pushed_card_lists_what_the_config_now_needs(finder, need, checkpoint, hub, run, unchecked, tmp_path):
    folder = Path(shutil.copytree(checkpoint("git"), tmp_path / "model"))
    model_card(METHODS["git"], GITConfig()).save(folder / "README.md")
    settings = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(settings | {"entity_finder": finder}))
    run("push", folder, "me/model")
    assert need in hub.files("me/model")["README.md"].decode()

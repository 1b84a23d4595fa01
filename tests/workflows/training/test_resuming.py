"""A run resumes only as what it began as."""

import shutil

import pytest
import tiny

RESUME = ["--resume_from_checkpoint", "true", "--max_steps", 4]
ROWS = [
    {"context": "Ines rowed to the island.", "query": "Where is Ines?", "answer": "island"},
    {"context": "Tom walked to the mill.", "query": "Where is Tom?", "answer": "mill"},
]


@pytest.fixture
def begun(train_mage, tmp_path):
    tiny.write_jsonl(tmp_path / "rows.jsonl", ROWS)
    train_mage("--learning_rate", 1e-3, "--keep_checkpoints")
    return tmp_path / "model"


@pytest.mark.parametrize(
    "rows",
    [
        [ROWS[0], ROWS[1] | {"context": "Tom walked to the zoo.", "answer": "zoo"}],
        [ROWS[0], ROWS[1] | {"context": "Tom walked slowly to the old mill."}],
        [ROWS[0], ROWS[1] | {"answer": "Tom"}],
        ROWS[::-1],
    ],
    ids=["another word", "more words", "another label", "another order"],
)
def test_changed_data_is_refused(rows, begun, train_mage, tmp_path):
    before = tiny.contents(begun)
    tiny.write_jsonl(tmp_path / "rows.jsonl", rows)
    assert "the training data changed" in train_mage(*RESUME, "--learning_rate", 1e-3, status=2).err
    assert tiny.contents(begun) == before


def test_changed_flags_are_refused(begun, train_mage, tmp_path):
    for flags, message in [
        (["--learning_rate", 0.5], "--learning_rate changed from 0.001 to 0.5"),
        (["--weight_decay", 0.1], "--weight_decay changed from 0.0 to 0.1"),
        (["--per_device_train_batch_size", 1], "--per_device_train_batch_size changed from 8 to 1"),
        (["--optim", "sgd"], "to sgd"),
        (["--config_overrides", "num_hidden_layers=2"], "the config's num_hidden_layers changed from 1 to 2"),
        (["--validation_file", tmp_path / "rows.jsonl"], "the validation data changed"),
        (["--max_train_samples", 1], "the training data changed"),
    ]:
        assert message in train_mage(*RESUME, "--learning_rate", 1e-3, *flags, status=2).err


def test_a_run_may_be_moved_and_made_longer_and_its_card_says_how_long(begun, train_mage, tmp_path):
    rows = shutil.move(tmp_path / "rows.jsonl", tmp_path / "renamed.jsonl")
    moved = shutil.move(begun, tmp_path / "moved")
    train_mage(*RESUME, "--learning_rate", 1e-3, "--train_file", rows, "--output_dir", moved, "--logging_steps", 1)
    card = (tmp_path / "moved/README.md").read_text()
    assert "| `learning_rate` | 0.001 |" in card and "| `steps` | 4 |" in card and "num_train_epochs" not in card


def test_a_checkpoint_without_a_record_is_checked_as_far_as_it_can_be(begun, train_mage, tmp_path):
    (begun / "checkpoint-2/training_run.json").unlink()
    tiny.write_jsonl(tmp_path / "rows.jsonl", [ROWS[0], ROWS[1] | {"context": "Tom ambled to the mill."}])
    assert "the vocabulary is another" in train_mage(*RESUME, status=2).err

    tiny.write_jsonl(tmp_path / "rows.jsonl", ROWS)
    assert "cannot be checked" in train_mage(*RESUME, "--learning_rate", 0.5).err

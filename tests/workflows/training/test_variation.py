"""Training with --distractor_text and --shuffle_sentences."""

import shutil

import pytest
import tiny
from safetensors.torch import load_file

from edgewise.modeling import MageProcessor

EXACT = ["--config_overrides", "num_hidden_layers=1,linker=exact,embedding_size=8"]


@pytest.fixture
def prose(tmp_path):
    file = tmp_path / "prose.txt"
    file.write_text(" ".join(f"Wave {number} broke." for number in range(200)))
    return file


@pytest.fixture
def batches(monkeypatch):
    """The passages of each training batch."""
    seen = []
    encode = MageProcessor.encode

    def encode_and_record(processor, examples):
        seen.append([example["context"][0] for example in examples])
        return encode(processor, examples)

    monkeypatch.setattr(MageProcessor, "encode", encode_and_record)
    return seen


@pytest.mark.parametrize("length", [["--max_steps", 18], ["--max_steps", -1, "--num_train_epochs", 18]])
def test_stories_grow_as_training_goes(length, train_mage, prose, batches):
    train_mage(*EXACT, *length, "--distractor_text", prose, "--distractor_words", 600)
    words_added = [3 * batch[0].count("Wave") for batch in batches[-18:]]
    assert max(words_added[:3]) <= 36
    assert 300 < max(words_added[12:]) <= 600


def test_validation_stories_have_the_full_length(train_mage, prose, monkeypatch):
    contexts = []
    predict = MageProcessor.predict_with_loss

    def predict_and_record(processor, model, examples, **options):
        contexts.extend(example["context"][0] for example in examples)
        return predict(processor, model, examples, **options)

    monkeypatch.setattr(MageProcessor, "predict_with_loss", predict_and_record)
    train_mage(*EXACT, "--distractor_text", prose, "--distractor_words", 90, "--validation_fraction", 0.25)
    assert {context.count("Wave") for context in contexts} == {30}


def test_each_epoch_shuffles_the_sentences_anew(train_mage, batches):
    train_mage(*EXACT, "--shuffle_sentences")
    first, second = map(sorted, batches[-2:])
    assert first != second
    assert sorted(map(sorted, first)) == sorted(map(sorted, second))


@pytest.mark.parametrize("strategy", ["random", "group_by_length"])
def test_a_resumed_run_sees_the_same_stories(strategy, train_mage, prose, tmp_path):
    flags = [*EXACT, "--distractor_text", prose, "--shuffle_sentences", "--train_sampling_strategy", strategy]
    flags += ["--max_steps", 6, "--save_steps", 3, "--per_device_train_batch_size", 2]
    train_mage(*flags)
    weights = {name: weight.clone() for name, weight in load_file(tmp_path / "model/model.safetensors").items()}
    shutil.rmtree(tmp_path / "model/checkpoint-6")
    flags += ["--resume_from_checkpoint", "true", "--overwrite_output_dir"]

    assert "--distractor_words changed" in train_mage(*flags, "--distractor_words", 7, status=2).err
    other_prose = tmp_path / "other.txt"
    other_prose.write_text("It rained.")
    assert "the distractor data changed" in train_mage(*flags, "--distractor_text", other_prose, status=2).err
    train_mage(*flags)
    resumed = load_file(tmp_path / "model/model.safetensors")
    assert all(weight.equal(resumed[name]) for name, weight in weights.items())


def test_what_cannot_work_is_refused(train_mage, prose, tmp_path):
    def refusal(*flags):
        return train_mage(*EXACT, "--distractor_text", prose, *flags, status=2).err

    assert "missing.txt" in refusal("--distractor_text", tmp_path / "missing.txt")
    assert "raise the config's max_tokens" in refusal("--distractor_words", 100_000)
    assert "random or group_by_length" in refusal("--train_sampling_strategy", "sequential")
    example = {"context": "Ana ran. She fell.", "query": "Who?", "answer": "Ana", "clusters": [[[0, 3], [9, 12]]]}
    assert "has clusters or edges" in refusal("--train_file", tiny.write_jsonl(tmp_path / "own.jsonl", [example]))
    beliefs = tiny.write_jsonl(tmp_path / "beliefs.jsonl", tiny.examples("breakpoint", 2))
    flags = ["--method", "breakpoint", "--train_file", beliefs, "--config_overrides", "head_size=8"]
    assert (
        "--distractor_text does not apply to breakpoint" in train_mage("--distractor_text", prose, *flags, status=2).err
    )

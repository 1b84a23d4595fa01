"""Stories that grow from one sentence, and a training run that takes them in order."""

import pytest
import tiny

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.formats.beliefs.babi import parse_sentences
from edgewise.data_builders.generators.belief_curriculum import curriculum_examples
from edgewise.data_builders.generators.world import World
from edgewise.modeling import BreakpointProcessor

STORY = [
    "Ana went to the barn.",
    "Ana took the key.",
    "Omar moved to the yard.",
    "Then he went to the barn.",
    "Ana gave the key to Omar.",
    "Omar went to the attic.",
    "Omar dropped the key.",
    "Ana went to the yard.",
]


@pytest.fixture
def babi_file(tmp_path):
    lines = [*STORY, "Where is Ana? \tyard\t8"]
    path = tmp_path / "stories.txt"
    path.write_text("".join(f"{number} {line}\n" for number, line in enumerate(lines, start=1)))
    return path


def test_babi_sentences_are_recombined_into_possible_stories_that_grow(babi_file):
    rows = build_dataset("breakpoint", babi_file)
    examples = list(curriculum_examples(rows, 100, seed=0))
    assert examples == list(curriculum_examples(rows, 100, seed=0)) != list(curriculum_examples(rows, 100, seed=1))

    lengths = [len(example["story"]) for example in examples]
    assert lengths == sorted(lengths) and set(lengths) == set(range(1, 9)) and lengths[50] == 8
    assert {sentence for example in examples for sentence in example["story"]} == set(STORY)
    assert len({tuple(example["story"]) for example in examples[60:]}) > 35
    assert all(example["questions"] for example in examples[60:])
    for example in examples:
        events = parse_sentences(example["story"])
        for question in example["questions"]:
            subject = question["question"].removeprefix("Where is ").removesuffix("?")
            column = example["propositions"].index(f"{subject} is in the {question['answer']}")
            assert example["labels"][-1][column] == "true"
        for index, (sentence, event) in enumerate(zip(example["story"], events, strict=True)):
            holder = World.after(events[:index]).holder_of("key")
            assert event.is_move or holder == (None if event.action == "take" else event.people[0])
            assert "Then he" not in sentence or event.people == ("Omar",)
            if event.action == "go":
                column = example["propositions"].index(f"{event.people[0]} is in the {event.targets[0]}")
                assert example["labels"][index][column] == "true"


def test_other_stories_are_cut_short_with_their_labels():
    example = {"story": STORY[:3], "propositions": ["Ana has the key"], "labels": [[None], ["true"], ["unknown"]]}
    examples = list(curriculum_examples(build_dataset("breakpoint", [example]), 20, seed=0))
    assert (examples[0]["story"], examples[0]["labels"]) == (STORY[:1], [[None]])
    assert (examples[-1]["story"], examples[-1]["labels"]) == (STORY[:3], example["labels"])


def test_stories_without_labelled_propositions_give_no_curriculum():
    rows = build_dataset("breakpoint", [{"story": STORY, "questions": [{"question": "Who?", "answer": "Ana"}]}])
    with pytest.raises(DataError, match="stories with labelled propositions"):
        next(curriculum_examples(rows, 1, seed=0))


def test_the_recipe_takes_the_curriculum_in_order_in_its_first_epoch(babi_file, backbone, run, tmp_path, monkeypatch):
    lengths = []
    encode = BreakpointProcessor.encode

    def encode_and_record(processor, examples):
        lengths.extend(example["length"] for example in examples)
        return encode(processor, examples)

    monkeypatch.setattr(BreakpointProcessor, "encode", encode_and_record)
    flags = ["--curriculum_examples", 31, "--num_train_epochs", 2, "--validation_fraction", 0, "--eval_strategy", "no"]
    paths = ["--model_name_or_path", backbone(), "--train_file", babi_file, "--output_dir", tmp_path / "model"]
    assert run("train", "breakpoint-paper-cpu", *paths, *flags).json()["train_examples"] == 32
    first_epoch, second_epoch = lengths[-64:-32], lengths[-32:]
    assert first_epoch == sorted(first_epoch) == sorted(second_epoch) != second_epoch


def test_other_methods_have_no_curriculum(run, tmp_path):
    data = tiny.write_jsonl(tmp_path / "cloze.jsonl", tiny.examples("mage", 4))
    flags = ["--method", "mage", "--train_file", data, "--output_dir", tmp_path / "model", "--curriculum_examples", 5]
    assert "mage has no curriculum" in run("train", *flags, status=2).err

"""Made-up stories, and what they entail."""

import re

from edgewise.data_builders import build_dataset, generate_kinship_examples
from edgewise.data_builders.generators.kinship_renaming import renamed_stories
from edgewise.data_builders.generators.stories import FEMALE_NAMES, MALE_NAMES
from edgewise.data_builders.generators.world import Event, World


def test_a_place_learned_late_holds_for_what_was_left_there():
    world = World()
    for action, person, target in [
        ("take", "A", "key"),
        ("drop", "A", "key"),
        ("go", "B", "barn"),
        ("leave", "C", "barn"),
    ]:
        world.apply(Event(action, (person,), (target,)))
    assert (world.is_in("key", "barn"), world.is_in("C", "barn"), world.is_in("C", "yard")) == (None, False, None)
    world.apply(Event("take", ("B",), ("key",)))
    assert world.place_of("A") == "barn"


def test_renamed_stories_keep_genders_and_labels():
    rows = build_dataset("breakpoint", generate_kinship_examples(10, max_hops=3))
    copies = build_dataset("breakpoint", renamed_stories(rows, 20, seed=0))
    assert len(copies) == 20
    for (old,), (new,) in zip([*rows["stories"]] * 2, copies["stories"], strict=True):
        before, after = (re.findall(r"\w+", " ".join(each["sentences"] + each["propositions"])) for each in (old, new))
        changes = set(zip(before, after, strict=True))
        assert before != after and len(changes) == len(set(before)) == len(set(after))
        assert all(a == b or {a, b} <= set(FEMALE_NAMES) or {a, b} <= set(MALE_NAMES) for a, b in changes)
        assert new["labels"] == old["labels"]


def test_generated_kinship_stories_are_seeded_and_keep_their_constraints():
    examples = list(generate_kinship_examples(60, seed=3))
    assert examples == list(generate_kinship_examples(60, seed=3)) != list(generate_kinship_examples(60, seed=4))
    for example in examples:
        question, last = example["questions"][0], example["labels"][-1]
        assert [option["answer"] for option in question["options"] if last[option["proposition"]] == "true"] == [
            question["answer"]
        ]
        for row in example["labels"]:
            for constraint in example["constraints"]:
                labels = [row[index] for index in constraint["propositions"]]
                assert labels.count("true") <= 1 if constraint["kind"] == "at-most-one" else len(set(labels)) == 1

import random
from itertools import permutations, product

import pytest
import tiny
import torch

from edgewise.data_builders import generate_kinship_examples
from edgewise.modeling import InputError
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, TRUE, UNKNOWN

RELATIONS = ["X is above Y", "X is below Y"]
STORY = ["Ana is above Omar.", "It was old.", "Hugo is below Omar.", "Ines is below Hugo."]
EXAMPLE = {"story": STORY, "propositions": ["Ana is above Omar", "Hugo is below Ana.", "Ines is above Ana"]}


@pytest.fixture
def reader(backbone):
    return tiny.reader("breakpoint", backbone(), head="relations", relations=RELATIONS, frozen_layers=3, dropout=0)


def beliefs(reader, *examples):
    model, processor = reader
    return model(**processor(list(examples))).logits.softmax(-1)


def chain(rng, rises):
    """Each person is above the next or below, told in any order and from either side."""
    people = rng.sample(["Ana", "Omar", "Hugo", "Ines", "Lena", "Ravi", "Tom", "Zoe", "Max"], len(rises) + 1)
    links = [tuple(people[at : at + 2][:: -1 if rise else 1]) for at, rise in enumerate(rises)]
    rng.shuffle(links)
    asked, above, labels = list(permutations(people, 2)), set(), []
    for high, low in links:
        over, under = {high} | {a for a, b in above if b == high}, {low} | {b for a, b in above if a == low}
        above |= set(product(over, under))
        labels.append(["true" if (a, b) in above else "false" if (b, a) in above else "unknown" for a, b in asked])
    story = [rng.choice(["{0} is above {1}.", "{1} is below {0}."]).format(*link) for link in links]
    return {"story": story, "propositions": [f"{a} is above {b}" for a, b in asked], "labels": labels}


def test_rules_from_chains_of_three_hold_for_chains_of_seven(reader):
    (model, processor), rng = reader, random.Random(0)
    short = ([chain(rng, rng.choices([0, 1], k=rng.randint(1, 3))) for _ in range(8)] for _ in range(300))
    tiny.fit(model, map(processor, short), 5e-3)
    long = [chain(rng, rises) for rises in [[0] * 7, [1] * 7, [0] * 4 + [1] * 3] * 3]
    inputs = processor(long)
    said, gold = model(**inputs).logits.argmax(-1), inputs["labels"]["beliefs"]
    assert (said == gold).float().mean() > 0.98
    first_above_last = said[:, -1, 6]
    assert (first_above_last == torch.tensor([TRUE, FALSE, UNKNOWN] * 3)).sum() >= 8


def test_a_belief_depends_on_no_later_sentence_and_no_other_story(reader):
    whole = beliefs(reader, EXAMPLE)[0]
    other = beliefs(reader, EXAMPLE | {"story": [*STORY[:3], "Ana is above Ines and Ravi!"]})[0]
    torch.testing.assert_close(whole[:3], other[:3], atol=1e-5, rtol=0)
    assert not torch.allclose(whole[3], other[3], atol=1e-4)
    crowded = beliefs(reader, chain(random.Random(0), [0] * 6), EXAMPLE | {"propositions": EXAMPLE["propositions"][1:]})
    torch.testing.assert_close(crowded[1, :4, :2], whole[:, 1:], atol=1e-5, rtol=0)


@pytest.mark.parametrize("story", [["it rained."], ["Ana sang."], ["Ravi is above Lena."]])
def test_nothing_is_known_of_people_who_are_not_in_the_story(story, reader):
    example = EXAMPLE | {"story": story, "labels": [["unknown"] * 3]}
    assert beliefs(reader, example)[..., 1].min() > 0.999
    reader[0].train()(**reader[1](example)).loss.backward()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"propositions": ["Ana is above the barn"]}, "has 1 capitalised names; the relations head needs two"),
        ({"propositions": ["Ana is beside Omar"]}, "none of the config's relations: X is above Y, X is below Y"),
        ({"story": [f"Ana met Omar{'a' * n}." for n in range(101)]}, "raise the config's max_names"),
        ({"story": [f"Ana met Omar{'a' * n}." for n in range(99)] * 3}, "raise the config's max_beliefs"),
    ],
)
def test_bad_examples_are_explained(fields, message, reader):
    with pytest.raises(InputError, match=message):
        reader[1](EXAMPLE | fields)


def test_training_finds_the_relations_in_the_data(backbone, run, tmp_path):
    data, model = tiny.write_jsonl(tmp_path / "kin", generate_kinship_examples(20, max_hops=3)), tmp_path / "model"
    flags = ["--train_file", data, "--output_dir", model, "--max_steps", 2, "--config_overrides", "head=relations"]
    run("train", "--method", "breakpoint", "--model_name_or_path", backbone(), *flags, "--bf16")
    result = run("predict", model, "--story", "Ana has a son, Omar.", "--proposition", "Ana is Omar's niece").json()
    assert result["beliefs"][0][0]["proposition"] == "Ana is Omar's niece"
    assert run("evaluate", model, data).json()["questions_answered"] == 1

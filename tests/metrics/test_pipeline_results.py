"""Every metric takes the pipeline's results and the builder's rows, and scores them as `edgewise evaluate` does."""

from importlib.resources import files

import evaluate
import pytest
import samples
import tiny
from transformers import pipeline

from edgewise.data_builders import build_dataset
from edgewise.data_builders.formats.beliefs.trip_files import Pair, Story
from edgewise.data_builders.formats.beliefs.trip_states import ATTRIBUTES, claims_about, is_place, label_of
from edgewise.metrics.trip_tiered.trip_results import reference_record

STORY = {
    "story": ["Noor lit the stove.", "She cooked."],
    "propositions": ["The stove is lit"],
    "labels": [["yes"], [True]],
}
PAIR = {
    "stories": [STORY, STORY | {"story": ["Noor sold the stove.", "She lit it."]}],
    "plausible": 0,
    "conflict": [0, 1],
}
GRID = {
    "para_id": "5",
    "sentence_texts": ["Wax drips into the dish.", "It hardens."],
    "participants": ["wax"],
    "states": [["?", "dish", "dish"]],
}
CASES = {
    "hotpotqa_joint": ("hotpotqa_joint", "git", tiny.examples("git", 3)),
    "cloze_accuracy": ("cloze_accuracy", "mage", tiny.examples("mage", 3)),
    "stories": ("proposition_scores", "breakpoint", tiny.examples("breakpoint", 3)),
    "pairs' beliefs": ("proposition_scores", "breakpoint", [PAIR, STORY]),
    "own pairs": ("trip_tiered", "breakpoint", [PAIR, PAIR | {"plausible": 1}]),
    "trip": ("trip_tiered", "breakpoint", [samples.trip_official(), samples.trip_official() | {"example_id": "8-C0"}]),
    "propara": ("propara", "breakpoint", [GRID, GRID | {"para_id": "6"}]),
}


def load(name):
    return evaluate.load(str(files("edgewise.metrics") / name), keep_in_memory=True)


@pytest.fixture(scope="module")
def pair_reader(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    for part in tiny.reader("breakpoint", backbone(), conflict_evidence=["breakpoints", "beliefs"]):
        part.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("case", CASES)
def test_results_and_rows_score_as_in_the_command(case, checkpoint, pair_reader, run, tmp_path):
    name, method, examples = CASES[case]
    folder = pair_reader if method == "breakpoint" else checkpoint(method)
    rows = build_dataset(method, examples)
    read = pipeline(tiny.TASKS[method], model=folder)
    results = list(read(rows))
    metric = load(name)
    scores = metric.compute(predictions=results, references=rows)
    command_scores = run("evaluate", folder, tiny.write_jsonl(tmp_path / "data", examples)).json()
    assert scores == pytest.approx({key: command_scores[key] for key in scores})

    assert metric.compute(predictions=read(rows), references=rows.with_format("torch")) == scores
    assert metric.compute(predictions=results, references=rows.to_pandas()) == scores
    if case not in ("trip", "propara"):
        assert metric.compute(predictions=read(examples), references=examples).items() <= scores.items()
    for scorer in (metric, evaluate.combine([metric])):
        scorer.add(prediction=results[0], reference=rows[0])
        scorer.add_batch(predictions=results[1:], references=rows[1:])
        assert scorer.compute() == scores
    with pytest.raises(ValueError, match=r"results|predictions?"):
        metric.compute(predictions=results * 2, references=rows)


def beliefs_of(story):
    """The result of a reader that is sure of the story's labels."""
    labels = ("false", "unknown", "true")
    beliefs = []
    for codes in story["labels"]:
        beliefs.append([])
        for proposition, code in zip(story["propositions"], codes, strict=True):
            probabilities = {label: float(label == labels[code]) for label in labels}
            belief = {"proposition": proposition, "label": labels[code], "score": 1.0, "probabilities": probabilities}
            beliefs[-1].append(belief)
    return {"beliefs": beliefs}


def test_right_beliefs_pass_every_tier_and_a_wrong_state_fails_the_last():
    rows = build_dataset("breakpoint", [samples.trip_official()])
    result = {"stories": [beliefs_of(story) for story in rows[0]["stories"]], "plausible": 0, "conflict": [0, 1]}
    metrics = evaluate.combine([load("trip_tiered"), load("proposition_scores")])
    scores = metrics.compute(predictions=[result], references=rows)
    assert [scores[name] for name in ("verifiability", "state_f1", "proposition_macro_f1")] == [1, 1, 1]
    [wet] = [belief for belief in result["stories"][1]["beliefs"][0] if belief["proposition"] == "the lamp is wet"]
    wet["label"] = "true"
    scores = metrics.compute(predictions=[result], references=rows)
    assert (scores["consistency"], scores["verifiability"]) == (1, 0)


@pytest.mark.parametrize("shift", range(9))
def test_the_metric_reads_back_every_state_that_the_builder_words(shift):
    claims = claims_about(["Noor", "stove"])
    states = {}
    for entity in ("Noor", "stove"):
        own = {claim.attribute: claim.value or 2 for claim in claims.values() if claim.entity == entity}
        before = [shift % (own[name] + 1) if name in own else 0 for name in ATTRIBUTES]
        after = [
            value if is_place(name) or name not in own else 2 - value
            for name, value in zip(ATTRIBUTES, before, strict=True)
        ]
        states[entity] = [[before, after]]
    codes = [("false", "unknown", "true").index(label_of(claim, states[claim.entity][0])) for claim in claims.values()]
    row = {"id": "1", "source": "trip", "plausible": 0, "conflict": []}
    record = reference_record(row | {"stories": [{"propositions": list(claims), "labels": [codes]}] * 2})
    assert record == Pair("1", [Story(["Noor cooked."], list(states), states)] * 2, 0, []).gold_result()


def test_results_in_another_order_than_their_rows_are_refused():
    rows = build_dataset("breakpoint", [STORY, STORY | {"propositions": ["Noor is fed"]}])
    results = [beliefs_of(row["stories"][0]) for row in rows]
    with pytest.raises(ValueError, match="row 0: the result in its place is about other propositions"):
        load("proposition_scores").compute(predictions=results[::-1], references=rows)


def test_a_cloze_answer_may_be_an_alias_or_rightly_empty():
    example = {"context": "Noor Aziz rowed.", "query": "Who rowed?", "answer": "Noor Aziz", "answer_aliases": ["Noor"]}
    examples = [example, example, example | {"answer": "", "answer_aliases": []}]
    expected = {"accuracy": 2 / 3, "answer_in_passage": 2 / 3, "accuracy_in_passage": 0.5, "accuracy_not_in_passage": 1}
    for references in (examples, build_dataset("mage", examples)):
        assert load("cloze_accuracy").compute(predictions=["noor", "", ""], references=references) == expected

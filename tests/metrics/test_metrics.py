import json
from pathlib import Path

import evaluate
import pytest

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match

GOLD = [
    {"_id": "a", "answer": "the Red Fox", "supporting_facts": [["A", 0], ["B", 1]]},
    {"_id": "b", "answer": "yes", "supporting_facts": [["C", 2]]},
]
SUBMISSION = {"answer": {"a": "A fox!", "b": "Yes"}, "sp": {"a": [["A", 0]], "b": [["C", 2], ["C", 2]]}}
# Question a has half of each part's recall, and b is right.
SCORES = {
    "em": 0.5,
    "f1": 5 / 6,
    "sp_prec": 1,
    "sp_recall": 0.75,
    "joint_em": 0.5,
    "joint_recall": 0.625,
    "joint_f1": 0.7,
}


def load(name):
    return evaluate.load(str(Path(__file__).parents[2] / "metrics" / name), keep_in_memory=True)


def test_hotpotqa_takes_every_layout():
    metric = load("hotpotqa_joint")
    scores = metric.compute(predictions=SUBMISSION, references=GOLD)
    assert len(scores) == 12 and {name: scores[name] for name in SCORES} == pytest.approx(SCORES)
    for row in GOLD:
        titles, numbers = map(list, zip(*row["supporting_facts"], strict=True))
        facts = [{"title": title, "sent_id": number} for title, number in SUBMISSION["sp"][row["_id"]]]
        metric.add(
            prediction={"answer": SUBMISSION["answer"][row["_id"]], "supporting_facts": facts},
            reference={
                "id": row["_id"],
                "answer": row["answer"],
                "supporting_facts": {"title": titles, "sent_id": numbers},
            },
        )
    assert metric.compute() == scores


def test_yes_and_no_get_no_partial_credit_except_in_musique():
    assert answer_match("no", "no way").f1 == 0
    context = ["A.", "B.", {"text": "C.", "is_supporting": True}]
    reference = {"answer": "never", "answer_aliases": ["no way"], "context": context}
    scores = load("hotpotqa_joint").compute(
        predictions=[{"answer": "no", "paragraphs": [1, 2]}], references=[reference]
    )
    assert (scores["answer_em"], scores["answer_f1"], scores["support_f1"]) == pytest.approx((0, 2 / 3, 2 / 3))


@pytest.fixture
def score(run, tmp_path):
    def command(metric, *contents, status=0):
        for number, content in enumerate(contents):
            (tmp_path / str(number)).write_text(json.dumps(content))
        return run("score", metric, *(tmp_path / str(number) for number in range(len(contents))), status=status)

    return command


def test_score_warns_of_missing_extra_and_retyped(score):
    result = score("hotpotqa", {"answer": {"a": "red fox", "x": ""}, "sp": {"a": [["A", "0"], ["B", 1.0]]}}, GOLD)
    assert result.json()["joint_f1"] == 0.5
    assert [line.removeprefix("edgewise: ") for line in result.err.splitlines()] == [
        "predictions whose id is in no reference, left out: 1",
        "references without a predicted answer, scored as 0: 1",
        "references without predicted facts, scored as 0: 1",
        "sentence numbers not typed as integers, which the official script may score otherwise: 2",
    ]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ({"answer": {"x": "y"}, "sp": {}}, "no prediction has the id of any reference"),
        ({"answer": {"a": "y"}, "sp": {"a": [["A", 0.5]]}}, "prediction a: a fact must be"),
        ({"answer": {"a": ["y"]}}, "prediction a: the answer must be text"),
        ([GOLD[0], GOLD[0]], "the id 'a' stands twice"),
    ],
)
def test_score_explains_what_it_cannot_use(predictions, message, score):
    assert message in score("hotpotqa", predictions, GOLD, status=2).err


def pair(identifier, suffix, story=1, conflict=(0, 2), effect=None, precondition=None):
    values = {"story": story, "conflict": list(conflict)}
    values |= {"effects": {"lamp": {"0": effect or {}}}, "preconditions": {"lamp": {"2": precondition or {}}}}
    return {"example_id": identifier, **{f"{name}_{suffix}": value for name, value in values.items()}}


def test_trips_tiers(score):
    guesses = [
        {"story": 0, "effect": {"power": 1}},
        {"conflict": [0, 1, 2]},
        {"effect": {"exist": 2}},  # A default is no state.
        {"effect": {"power": 1}, "precondition": {"power": 1}},
        {"effect": {"power": 1, "wet": 0}},
    ]
    predictions = [pair(number, "pred", **guess) for number, guess in enumerate(guesses)]
    references = [pair(number, "label", effect={"power": 1}, precondition={"power": 2}) for number in range(5)]
    expected = pytest.approx({"accuracy": 0.8, "consistency": 0.6, "verifiability": 0.2, "state_f1": 4 / 14})
    together = [one | other for one, other in zip(predictions, references, strict=True)]
    assert load("trip_tiered").compute(predictions=predictions, references=references[::-1]) == expected
    assert load("trip_tiered").compute(predictions=together) == expected
    assert score("trip", together).json() == score("trip", predictions, references).json() == expected
    assert "give the references in a second file" in score("trip", predictions, status=2).err


def test_proposition_scores():
    predictions, references = [[["true", "true"], ["false", "unknown"]]], [[["true", "false"], ["false", None]]]
    constraints = [[{"kind": "at-most-one", "propositions": [0, 1]}, {"kind": "equivalent", "propositions": [0, 1]}]]
    scores = load("proposition_scores").compute(predictions=predictions, references=references, constraints=constraints)
    thirds = {f"proposition_{name}": 2 / 3 for name in ("accuracy", "macro_f1", "f1_true", "f1_false")}
    assert scores == pytest.approx(thirds | {"constraint_violations": 0.5})
    with pytest.raises(ValueError, match="story 1: a label must be one of"):
        load("proposition_scores").compute(predictions=[*predictions, [[2]]], references=[*references, [["true"]]])


def test_an_implication_is_broken_only_by_true_premises_without_their_conclusion():
    rows = [["true", "true", last] for last in ("true", "unknown", "false")] + [["true", "unknown", "false"]] * 2
    constraints = [[{"kind": "implies", "propositions": [0, 1, 2]}]]
    scores = load("proposition_scores").compute(predictions=[rows], references=[rows], constraints=constraints)
    assert scores["constraint_violations"] == 2 / 5


def test_cloze_accuracy_is_split_by_whether_the_passage_has_the_answer():
    answers = {"predictions": ["Barn", "yard", "no"], "references": ["barn", "attic", "no"]}
    scores = load("cloze_accuracy").compute(**answers, contexts=["A barn.", "The attic", "nothing"])
    assert scores == pytest.approx(
        {"accuracy": 2 / 3, "answer_in_passage": 2 / 3, "accuracy_in_passage": 0.5, "accuracy_not_in_passage": 1}
    )

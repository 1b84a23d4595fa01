"""A prediction is scored against its own reference, the gold is never taken for it, and right ones are not refused."""

from importlib.resources import files

import evaluate
import pytest

from edgewise.data_builders import build_dataset

QUESTIONS = [
    {
        "id": name,
        "question": f"What does {name} play?",
        "context": [{"title": name, "text": f"{name} plays the {instrument}. It is loud."}],
        "answer": instrument,
        "supporting_facts": [[name, 0]],
    }
    for name, instrument in [("Eva", "Oboe"), ("Tom", "Tuba")]
]
GAPS = [{"id": each["id"], "context": "It is loud.", "query": "What?", "answer": each["answer"]} for each in QUESTIONS]
STORY = {"story": ["Eva sat.", "Eva rose."], "propositions": ["Eva sits"], "labels": [["true"], ["false"]]}
BELIEFS = {"beliefs": [[{"proposition": "Eva sits", "label": label}] for label in ("true", "false")]}
PAIR = {"stories": [STORY, STORY], "plausible": 0, "conflict": [0, 1]}


def compute(name, predictions, references):
    metric = evaluate.load(str(files("edgewise.metrics") / name))
    return metric.compute(predictions=predictions, references=references)


@pytest.mark.parametrize(
    ("name", "result", "row"),
    [
        ("cloze_accuracy", {"answer": "Oboe"}, GAPS[0]),
        ("proposition_scores", BELIEFS, STORY),
        ("trip_tiered", PAIR | {"stories": [BELIEFS, BELIEFS]}, PAIR),
    ],
)
def test_a_result_out_of_its_place_is_refused(name, result, row):
    results = [result | {"id": number} for number in (1, 2)]
    rows = [row | {"id": number} for number in "12"]
    assert set(compute(name, results, rows).values()) <= {0.0, 1.0}
    with pytest.raises(ValueError, match="the id '2' stands where '1' should"):
        compute(name, results[::-1], rows)


@pytest.mark.parametrize(
    ("name", "rows", "guess"),
    [("cloze_accuracy", GAPS, "Harp"), ("trip_tiered", [PAIR], 1), ("hotpotqa_joint", QUESTIONS, 2.5)],
)
def test_rows_with_a_guess_added_are_refused(name, rows, guess):
    with pytest.raises(ValueError, match="the gold"):
        compute(name, [row | {"guess": guess} for row in rows], rows)


def test_gold_in_another_case_is_still_gold():
    predictions = [{"id": row["id"], "answer": row["answer"].lower(), "guess": "Harp"} for row in QUESTIONS]
    with pytest.raises(ValueError, match="'guess'"):
        compute("hotpotqa_joint", predictions, QUESTIONS)


@pytest.mark.parametrize("remarks", [{"latency": 31}, {"model": "small"}, {"reasoning": "It says so."}, {"note": "!"}])
def test_right_answers_may_have_remarks(remarks):
    predictions = [{"id": row["id"], "answer": row["answer"], **remarks} for row in QUESTIONS]
    assert compute("hotpotqa_joint", predictions, QUESTIONS)["em"] == 1


def test_right_facts_may_stand_beside_their_question():
    predictions = [{name: row[name] for name in ("id", "question", "supporting_facts")} for row in QUESTIONS]
    assert compute("hotpotqa_joint", [each | {"answer": "Tuba"} for each in predictions], QUESTIONS)["joint_em"] == 0.5


def test_results_may_be_joined_to_their_rows():
    rows = build_dataset("git", QUESTIONS)
    assert compute("hotpotqa_joint", rows.map(lambda _: {"answer": "Tuba", "windows": 1}), rows)["joint_em"] == 0.5
    assert compute("cloze_accuracy", [row | {"score": 0.9, "note": "!"} for row in GAPS], GAPS)["accuracy"] == 1


def test_edited_facts_are_not_mixed_with_the_old_ones():
    edited = build_dataset("git", QUESTIONS).map(lambda row: {"supporting_facts": [{"title": row["id"], "sent_id": 1}]})
    predictions = [{"id": row["id"], "answer": "", "supporting_facts": [[row["id"], 1]]} for row in QUESTIONS]
    with pytest.raises(ValueError, match=r"reference Eva: .* build_dataset"):
        compute("hotpotqa_joint", predictions, edited)
    assert compute("hotpotqa_joint", predictions, build_dataset("git", edited))["sp_em"] == 1

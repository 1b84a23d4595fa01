"""Input that could be scored wrongly gets its right score or a refusal, alike from a metric and from the command."""

import unicodedata
from pathlib import Path

import evaluate
import numpy as np
import pandas as pd
import pytest
import tiny
from layout_samples import TABLES

from edgewise.data_builders import build_dataset
from edgewise.data_builders.formats.multi_hop.catalogue import MULTI_HOP_FORMATS
from edgewise.metrics.hotpotqa_joint.hotpotqa_layouts import RULES_OF_SOURCE

PORTS = {"Kestrel": "Brest", "Petrel": "Cádiz", "Gannet": "Leith"}
GOLD = [
    {
        "id": f"ship-{ship}",
        "question": f"Where does the {ship} lie?",
        "context": [{"title": ship, "text": f"The {ship} lies at {port}."}],
        "answer": port,
        "supporting_facts": [[ship, 0]],
    }
    for ship, port in PORTS.items()
]
RIGHT = [{"answer": row["answer"], "supporting_facts": row["supporting_facts"]} for row in GOLD]


def load(name, config_name=None):
    return evaluate.load(str(Path(__file__).parents[2] / "metrics" / name), config_name, keep_in_memory=True)


def without(name, rows):
    return [{key: value for key, value in row.items() if key != name} for row in rows]


@pytest.fixture(params=["metric", "command"])
def score(request, run, tmp_path, caplog):
    """The scores, with the `warnings` beside them; or with `refused`, the message."""

    def by_metric(predictions, references, refused=False, rules="hotpotqa"):
        metric = load("hotpotqa_joint", rules)
        if not refused:
            caplog.clear()
            return metric.compute(predictions=predictions, references=references) | {"warnings": caplog.text}
        with pytest.raises(ValueError) as error:
            metric.compute(predictions=predictions, references=references)
        return str(error.value)

    def by_command(predictions, references, refused=False, rules="hotpotqa"):
        files = [tiny.write_jsonl(tmp_path / "guesses", predictions), tiny.write_jsonl(tmp_path / "gold", references)]
        result = run("score", rules, *files, status=2 if refused else 0)
        return result.err if refused else result.json() | {"warnings": result.err}

    return by_metric if request.param == "metric" else by_command


@pytest.mark.parametrize("field", ["prediction", "llm", "model_answer"])
def test_gold_beside_an_unread_prediction_is_refused(field, score):
    for rows in (GOLD, without("context", without("question", GOLD)), without("answer", GOLD)):
        assert repr(field) in score([row | {field: "Turku"} for row in rows], GOLD, refused=True)


def test_gold_facts_that_came_with_the_row_are_refused(score):
    for field in ("answer", "predicted_answer"):
        assert "'supporting_facts' is its" in score([row | {field: "Turku"} for row in GOLD], GOLD, refused=True)
    cited_elsewhere = [row | {"answer": "Turku", "cited": []} for row in without("context", GOLD)]
    assert "'cited' is not read" in score(cited_elsewhere, GOLD, refused=True)


def test_the_gold_never_stands_in_for_a_missing_prediction(score):
    first, second, third = without("supporting_facts", GOLD)
    assert (
        score([first | {"predicted_answer": "Brest"}, second | {"predicted_answer": None}, third], GOLD)["em"] == 1 / 3
    )


def test_right_predictions_score_1(score):
    results = [row | {"score": 0.9, "paragraph": 0, "start": 3, "paragraphs": [0], "windows": 1} for row in RIGHT]
    assert score(GOLD, GOLD)["joint_em"] == score(results, GOLD)["joint_em"] == 1


@pytest.mark.parametrize("field", ["example_id", "ID", "ticket"])
def test_ids_under_another_name_are_never_overruled_by_order(field, score):
    predictions = [guess | {field: row["id"]} for guess, row in zip(RIGHT, GOLD, strict=True)]
    renamed = [row | {field: gold["id"]} for row, gold in zip(without("id", GOLD), GOLD, strict=True)]
    for references in (GOLD, renamed):
        assert repr(field) in score(predictions[::-1], references, refused=True)
        in_order = score(predictions, references)
        assert in_order["em"] == 1 and "in order" not in in_order["warnings"]


def test_order_is_announced_and_checked_against_numbers_and_questions(score):
    assert "paired with the references in order" in score(RIGHT, GOLD)["warnings"]
    numbered = [guess | {"idx": number} for number, guess in enumerate(RIGHT)]
    assert "'idx'" in score(numbered[::-1], GOLD, refused=True)
    assert "'question'" in score(without("id", GOLD)[::-1], GOLD, refused=True)
    assert "prediction 1 has no id" in score([GOLD[0], *RIGHT[1:]], GOLD, refused=True)


def test_numbers_of_another_file_are_refused(score):
    shifted = [guess | {"id": f"example-{number}"} for number, guess in enumerate(RIGHT, start=1)]
    assert "none is 'example-3'" in score(shifted, without("id", GOLD), refused=True)


def test_accents_count_alike_in_both_unicode_forms(score):
    reference = {"id": "a", "answer": "Cádiz", "supporting_facts": [["Cádiz", 0]]}
    decomposed = unicodedata.normalize("NFD", "Cádiz")
    scores = score([{"id": "a", "answer": decomposed, "supporting_facts": [[decomposed, 0]]}], [reference])
    assert scores["joint_em"] == 1 and "two Unicode forms" in scores["warnings"]


def test_nan_is_no_answer(score):
    blank = [{"id": "a", "answer": float("nan")}]
    assert "a has no answer" in score(blank, [*blank, {"id": "b", "answer": "nan"}], refused=True)
    assert score(blank, [{"id": "a", "answer": "nan"}])["em"] == 0


def test_the_rules_are_the_layouts_or_else_the_named_ones(score):
    own = GOLD[0] | {"evidences": [["Kestrel", "port", "Brest"]]}
    guess = [RIGHT[0] | {"id": own["id"]}]
    assert score(guess, [own])["joint_f1"] == 1
    assert score(guess, [own], rules="2wiki")["joint_f1"] == score(guess, [own | {"type": "bridge"}])["joint_f1"] == 0
    hedged = [{"id": "a", "answer": "no port"}]
    assert [score([{"id": "a", "answer": "no"}], hedged, rules=name)["f1"] for name in ("hotpotqa", "squad")] == [
        0,
        2 / 3,
    ]


def test_a_fact_repeated_in_another_case_is_reported_for_2wiki(score):
    guess = [{"id": GOLD[0]["id"], "answer": "x", "supporting_facts": [["Kestrel", 0], ["KESTREL", 0]]}]
    scores = score(guess, GOLD[:1], rules="2wiki")
    assert scores["sp_f1"] == 1 and "repeated in another case" in scores["warnings"]


@pytest.mark.parametrize("name", ["hotpotqa", "hotpotqa-hub", "2wiki", "2wiki-hub", "musique", "squad-hub"])
def test_the_metric_and_the_command_agree_on_each_data_set(name, run, tmp_path):
    records = TABLES[name].records
    built = build_dataset("git", records).to_list()
    guesses = [
        {"id": row["id"], "answer": f"no {row['answer']}", "supporting_facts": [{"paragraph": 0, "sent_id": 0}]}
        for row in built
    ]
    files = [tiny.write_jsonl(tmp_path / "guesses", guesses), tiny.write_jsonl(tmp_path / "gold", records)]
    expected = run("score", "hotpotqa", *files).json()
    for references in (records, built):
        assert load("hotpotqa_joint").compute(predictions=guesses, references=references) == expected


def test_each_format_with_official_scores_has_rules():
    evaluations = {each.name: each.evaluation for each in MULTI_HOP_FORMATS if each.evaluation}
    assert {name: rules.replace("answers", "squad") for name, rules in evaluations.items()} == RULES_OF_SOURCE
    with pytest.raises(ValueError, match="config_name must be one of hotpotqa, 2wiki"):
        load("hotpotqa_joint", "two-wiki")


def test_skipped_rows_keep_their_numbers(checkpoint, run, tmp_path):
    rows = without("id", GOLD)
    data = tiny.write_jsonl(tmp_path / "rows", [rows[0] | {"question": ""}, rows[1], {"context": "A."}, rows[2]])
    run("predict", checkpoint("git"), data, "--skip_invalid", "--output", tmp_path / "out")
    assert "example-1" in (tmp_path / "out").read_text() and "example-3" in (tmp_path / "out").read_text()
    assert run("score", "hotpotqa", tmp_path / "out", data, "--skip_invalid").json()["sp_f1"] == 2 / 3


PAIRS = [
    {"story_pred": story, "conflict_pred": [0, 2], "story_label": story, "conflict_label": [0, 2]} for story in (0, 1)
]


def test_pairs_of_stories_meet_by_id():
    named = [pair | {"id": name} for pair, name in zip(PAIRS, "ab", strict=True)]
    assert load("trip_tiered").compute(predictions=named[::-1], references=named)["consistency"] == 1
    named = [pair | {"uid": name} for pair, name in zip(PAIRS, "ab", strict=True)]
    with pytest.raises(ValueError, match="field 'uid' shows another order"):
        load("trip_tiered").compute(predictions=named[::-1], references=named)
    with pytest.raises(ValueError, match="1 predictions without an example_id cannot go with 2"):
        load("trip_tiered").compute(predictions=PAIRS[1:], references=PAIRS)


def test_a_conflict_has_no_direction_and_stories_start_at_0(caplog):
    assert load("trip_tiered").compute(predictions=[PAIRS[0] | {"conflict_pred": [2, 0]}])["consistency"] == 1
    assert "later sentence first" in caplog.text
    with pytest.raises(ValueError, match="story_pred must be 0 or 1; got 2"):
        load("trip_tiered").compute(predictions=[pair | {"story_pred": pair["story_pred"] + 1} for pair in PAIRS])


@pytest.mark.parametrize("name", ["hotpotqa_joint", "trip_tiered", "propara", "proposition_scores", "cloze_accuracy"])
@pytest.mark.parametrize(("predictions", "references"), [("mast", "most"), ([], []), ({"a": "x"}, {"a": "y"})])
def test_what_is_no_list_of_examples_is_refused(name, predictions, references):
    with pytest.raises(ValueError) as error:
        load(name).compute(predictions=predictions, references=references)
    assert error.value.is_user_mistake


def test_numpy_and_pandas_values_are_taken():
    guess = {"id": np.int64(7), "answer": np.str_("Brest"), "supporting_facts": [("Kestrel", np.int64(0))]}
    frame = pd.DataFrame([GOLD[0] | {"id": 7}])
    assert load("hotpotqa_joint").compute(predictions=[guess], references=frame)["joint_em"] == 1
    pair = PAIRS[1] | {"example_id": np.int64(1), "story_pred": np.int64(1), "conflict_pred": np.array([0, 2])}
    assert load("trip_tiered").compute(predictions=[pair])["consistency"] == 1
    labels = np.array([[["true", "false"]]])
    constraints = [[{"kind": "equivalent", "propositions": np.arange(2)}]]
    scores = load("proposition_scores").compute(predictions=labels, references=labels, constraints=constraints)
    assert scores["proposition_accuracy"] == scores["constraint_violations"] == 1
    actions = [(np.int64(1), np.int64(1), "salt", "MOVE", "sea", "pan")]
    assert load("propara").compute(predictions=actions, references=actions)["f1"] == 1
    answers = pd.Series(["mast", "keel"], index=[4, 9])
    assert load("cloze_accuracy").compute(predictions=answers[::-1], references=answers) == {"accuracy": 1}


def test_without_constraints_there_is_no_share_of_broken_ones():
    scores = load("proposition_scores").compute(predictions=[[["true"]]], references=[[["true"]]])
    assert "constraint_violations" not in scores


def test_a_gold_action_beside_a_predicted_one_is_refused():
    row = {"paragraph_id": 1, "step": 1, "participant": "salt", "action": "MOVE", "before": "sea", "after": "pan"}
    with pytest.raises(ValueError, match="'pred_after' is not read"):
        load("propara").compute(predictions=[row | {"pred_after": "jar"}], references=[row])

"""Each data set's scores as its own script gives them, alike from `evaluate` and from `predict` with `score`."""

import json
from pathlib import Path

import layout_samples
import pytest
import samples
import tiny
from hypothesis import given
from hypothesis import strategies as st
from layout_samples import HOTPOTQA, MUSIQUE, MUSIQUE_TWIN, TABLES, TRIPLES

from edgewise import workflows
from edgewise.data_builders import build_dataset
from edgewise.metrics.trip_tiered.trip_scoring import trip_scores
from edgewise.workflows.methods.registry import METHODS

PAIR_READER = Path(__file__).parents[1] / "released/v1/breakpoint/checkpoint"
CHUNKS = [{"title": "Log", "text": f"Entry {number}."} for number in range(3)]
QUESTION = {"question": "Who?", "answer": "Zoë Marsh", "context": CHUNKS}


def result(answer, *paragraphs):
    """A pipeline's result that cites the first sentence of each of these."""
    facts = [{"paragraph": index, "sent_id": 0} for index in paragraphs]
    return {"answer": answer, "supporting_facts": facts, "paragraphs": list(paragraphs)}


@pytest.fixture
def scores_of(tmp_path):
    """What `evaluate` gives for these results, once `score` has agreed on the file that `predict` writes."""

    def scores(records, results):
        references = tiny.write_jsonl(tmp_path / "references", records)
        rows = build_dataset("git", references)
        predictions = list(zip(rows, results, strict=True))
        with (tmp_path / "predictions").open("w") as stream:
            METHODS["git"].write_predictions(predictions, set(rows["source"]), stream)
        from_files = workflows.score("hotpotqa", tmp_path / "predictions", references)
        evaluated = METHODS["git"].score(predictions)
        assert from_files.items() <= evaluated.items()
        assert all(name.startswith("paragraph_") for name in evaluated.keys() - from_files.keys())
        return evaluated

    return scores


@pytest.fixture
def score(run, tmp_path):
    def command(metric, predictions, references, *flags, status=0):
        files = [tiny.write_jsonl(tmp_path / "guess", predictions), tiny.write_jsonl(tmp_path / "dev.json", references)]
        return run("score", metric, *files, *flags, status=status)

    return command


def part(scores, *names):
    return [scores.get(name) for name in names]


def test_chunks_of_one_title_are_told_apart(scores_of, score, tmp_path):
    record = QUESTION | {
        "id": "a",
        "supporting_facts": [{"paragraph": 0, "sent_id": 0}, {"paragraph": 2, "sent_id": 0}],
    }
    assert part(scores_of([record], [result("x", 0, 1)]), "sp_f1", "sp_em", "paragraph_recall") == [0.5, 0, 0.5]
    assert json.loads((tmp_path / "predictions").read_text())["sp"] == {"a": [["Log [0]", 0], ["Log [1]", 0]]}
    by_title = score("hotpotqa", [{"answer": {"a": "x"}, "sp": {"a": [["Log", 0]]}}], [record], status=2)
    assert "several chunks have the title 'Log'; cite one, as in 'Log [0]'" in by_title.err


def test_a_gold_paragraph_counts_though_it_was_never_retrieved(scores_of):
    records = [HOTPOTQA | {"_id": str(count), "context": HOTPOTQA["context"][count:]} for count in (1, 3)]
    scores = scores_of(records, [result("Port Ede", 1), result("")])
    assert part(scores, "paragraph_recall", "sp_recall", "em") == [0.25, 0.25, 0.5]


def test_aliases_numbers_and_titles_in_another_case(scores_of):
    context = [{"title": 1984, "text": "Ede."}, {"title": "Gull Rock", "text": "Ede."}]
    record = {"question": "Who?", "answer": 7.0, "answer_aliases": ["seven"], "context": context}
    records = [record | {"supporting_facts": [["1984", 0], ["gull  rock", 0]]}] * 2
    assert scores_of(records, [result("7", 0, 1), result("Seven!", 0, 1)])["joint_em"] == 1


def test_each_score_is_over_the_rows_that_have_its_labels(scores_of):
    by_sentence = QUESTION | {"supporting_facts": [{"paragraph": 0, "sent_id": 0}]}
    by_paragraph = QUESTION | {"context": [CHUNKS[0] | {"is_supporting": True}, CHUNKS[1]]}
    results = [result("Zoë Marsh", 0), result("nobody", 0, 1), result("Zoë Marsh", 1), result("", 0)]
    scores = scores_of([by_sentence, by_paragraph, QUESTION, QUESTION | {"is_impossible": True}], results)
    assert part(scores, "em", "answer_em", "joint_f1", "support_f1") == [0.75, None, 1, 2 / 3]
    assert part(scores, "has_answer_em", "no_answer_em", "answerability_accuracy") == [2 / 3, 1, 1]
    counts = {name.removesuffix("_examples"): count for name, count in scores.items() if name.endswith("_examples")}
    assert counts == {"has_answer": 3, "no_answer": 1, "sp": 1, "joint": 1, "support": 1, "paragraph": 2}
    assert scores_of([QUESTION], [result("Zoë", 0)]) == {"em": 0, "f1": 2 / 3, "prec": 1, "recall": 0.5}


def test_evaluate_and_score_agree_on_any_labels(scores_of):
    titles = st.sampled_from([None, "", "Log", "log", "Ede", "1"])
    paragraph = st.fixed_dictionaries({"title": titles, "text": st.sampled_from(["One.", "One. Two."])})
    marked_paragraph = st.builds(lambda each, mark: each | {"is_supporting": mark}, paragraph, st.booleans())
    fact = st.fixed_dictionaries({"paragraph": st.integers(0, 3), "sent_id": st.integers(0, 2)}) | st.just(["Lost", 0])
    answers = st.sampled_from(["yes", "the yes", "no way", "A"])
    record = st.fixed_dictionaries(
        {"question": st.just("Who?"), "answer": answers, "context": st.lists(marked_paragraph, min_size=3, max_size=3)},
        optional={"supporting_facts": st.lists(fact, max_size=3), "is_impossible": st.booleans()},
    )
    prediction = st.builds(
        lambda answer, cited: result(answer, *cited), answers, st.sets(st.integers(0, 2), min_size=1)
    )

    @given(st.lists(st.tuples(record, prediction), min_size=4, max_size=6))
    def check(pairs):
        assert all(0 <= value <= len(pairs) for value in scores_of(*zip(*pairs, strict=True)).values())

    check()


@pytest.mark.parametrize("name", [name for name, sample in TABLES.items() if sample.method == "git"])
def test_the_right_answers_score_1_in_every_layout(name, scores_of):
    _, _, records, expected = TABLES[name]
    results = [result(answers[-1] if answers[0] else "", *support) for _, _, answers, support in expected]
    scores = scores_of(records, results)
    assert scores.get("answer_f1", scores.get("f1")) == scores.get("paragraph_em", 1) == 1
    if TABLES[name].source in ("squad", "mrqa", "fid", "longbench"):
        assert not any(name.startswith(("sp_", "support_", "paragraph_")) for name in scores)


def test_squad_gives_partial_credit_beside_yes_and_no(scores_of, tmp_path):
    record = layout_samples.SQUAD_ROWS[0] | {"answers": {"text": ["no pier"], "answer_start": [0]}}
    scores = scores_of([record, layout_samples.SQUAD_ROWS[1]], [result("no", 0), result("Ede", 0)])
    assert part(scores, "f1", "has_answer_f1", "no_answer_em") == [1 / 3, 2 / 3, 0]
    assert json.loads((tmp_path / "predictions").read_text()) == {"s1": "no", "s2": "Ede"}


@pytest.mark.parametrize(("twins_answer", "group_f1"), [("", 1), ("Ede", 0)])
def test_musiques_twins_count_only_in_the_scores_of_pairs(twins_answer, group_f1, scores_of, tmp_path):
    scores = scores_of([MUSIQUE_TWIN, MUSIQUE], [result(twins_answer, 1), result("Ede", 0, 2)])
    assert part(scores, "answer_em", "support_f1", "answer_examples") == [1, 1, 1]
    assert part(scores, "group_answer_sufficiency_f1", "group_support_sufficiency_f1") == [group_f1] * 2
    lines = [json.loads(line) for line in (tmp_path / "predictions").read_text().splitlines()]
    assert [(line["id"], line["predicted_answerable"]) for line in lines] == [("h", bool(twins_answer)), ("h", True)]


def test_interleaved_data_sets_get_one_file_and_one_answer_score(scores_of, tmp_path):
    records = [HOTPOTQA | {"_id": "a"}, MUSIQUE, HOTPOTQA | {"_id": "b"}]
    scores = scores_of(records, [result("Port Ede", 2), result("x", 0, 2), result("x", 2)])
    assert part(scores, "em", "sp_examples", "support_f1") == [1 / 3, 2, 1]
    assert [json.loads(line)["id"] for line in (tmp_path / "predictions").read_text().splitlines()] == ["a", "h", "b"]


TWO_WIKI = HOTPOTQA | {
    "evidences": TRIPLES,
    "evidences_id": [["Q1", "keeper", "Q2"], ["Q2", "residence", "Q3"]],
    "answer_id": "Q3",
}
ALIASES = [{"Q_id": "Q3", "aliases": ["Ede"], "demonyms": ["Edean"]}]


def test_2wiki_counts_aliases_and_evidence_and_no_case(score, tmp_path):
    evidence = [["zoë marsh", "Residence", "Edean."], ["Zoë Marsh", "residence", "Oslo"], ["Gull Rock", "x", "y"]]
    guess = [{"answer": {"h": "Ede"}, "sp": {"h": [["gull rock", 1], ["ZOË MARSH", 0]]}, "evidence": {"h": evidence}}]
    without_aliases = score("2wiki", guess, [TWO_WIKI])
    assert part(without_aliases.json(), "em", "sp_em", "evi_f1") == [0, 1, 0] and "--aliases" in without_aliases.err

    scores = score("2wiki", guess, [TWO_WIKI], "--aliases", tiny.write_jsonl(tmp_path / "names", ALIASES)).json()
    assert part(scores, "em", "evi_prec", "evi_recall", "joint_f1", "joint_f1_without_evidence") == [
        1,
        1 / 3,
        0.5,
        0.4,
        1,
    ]
    (tmp_path / "names").rename(tmp_path / "id_aliases.json")
    assert score("hotpotqa", guess, [TWO_WIKI]).json() == scores


def test_2wikis_file_has_evidence_for_its_script(scores_of, tmp_path):
    assert scores_of([TWO_WIKI], [result("Ede", 2)])["em"] == 0
    tiny.write_jsonl(tmp_path / "id_aliases.json", ALIASES)
    assert part(scores_of([TWO_WIKI], [result("Ede", 2)]), "em", "joint_f1", "joint_f1_without_evidence") == [
        1,
        0,
        2 / 3,
    ]
    assert json.loads((tmp_path / "predictions").read_text())["evidence"] == {"h": []}


def test_a_blank_reference_is_refused_and_a_wordless_one_counted(score):
    guess = [{"answer": {"a": "the", "b": ""}}]
    assert (
        "line 2: reference b has no answer"
        in score("hotpotqa", guess, [{"id": "a", "answer": "A"}, {"id": "b", "answer": " "}], status=2).err
    )
    wordless = score("hotpotqa", guess, [{"id": "a", "answer": "A"}])
    assert part(wordless.json(), "em", "f1") == [1, 0] and "reduce to nothing, such as 'A': 1" in wordless.err


def test_the_commands_take_questions_that_training_cannot(checkpoint, run, tmp_path):
    data = tiny.write_jsonl(tmp_path / "data", [QUESTION, QUESTION | {"context": []}])
    evaluated = run("evaluate", checkpoint("git"), data)
    assert evaluated.json()["examples"] == 2 and "no paragraphs: 1" in evaluated.err
    assert run("predict", checkpoint("git"), data).json()["answer"]["example-1"] == ""
    training = [
        "train",
        "--model_name_or_path",
        checkpoint("git"),
        "--train_file",
        data,
        "--output_dir",
        tmp_path / "m",
    ]
    assert "2 of 2 examples have no supporting paragraph" in run(*training, status=2).err


def test_a_reader_that_never_learnt_to_decline_does_so_only_when_asked_to(checkpoint, run, tmp_path):
    data = tiny.write_jsonl(tmp_path / "data", layout_samples.SQUAD_ROWS)
    flags = ["--config_overrides", "no_answer_threshold=0"]
    answering = run("evaluate", checkpoint("git"), data, *flags)
    assert answering.json()["no_answer_em"] == 0
    assert run("evaluate", checkpoint("git"), data, *flags, "--handle_impossible_answer").json()["no_answer_em"] == 1


@pytest.mark.parametrize(("answer", "accuracy", "f1"), [("Marsh", 1, 1), ("Zoë Marsh", 1, 1), ("Zoë", 0, 2 / 3)])
def test_any_of_records_answers_is_right(answer, accuracy, f1):
    [row] = build_dataset("mage", TABLES["record"].records)
    assert part(METHODS["mage"].score([(row, {"answer": answer})]), "accuracy", "em", "f1") == [accuracy, accuracy, f1]


def test_a_tier_is_over_the_pairs_that_have_its_labels():
    pair = {"story_pred": 0, "conflict_pred": [0, 1], "story_label": 0}
    scores = trip_scores([pair | {"conflict_label": [0, 1]}, pair | {"conflict_label": []}])
    assert scores == {"accuracy": 1, "consistency": 1, "consistency_examples": 1}


def test_trips_order_set_is_read_on_request_and_scored_apart(run, tmp_path):
    cloze = samples.trip_official()
    order = cloze | {"example_id": "7-O0"}
    data = tmp_path / "data"
    data.write_text(json.dumps([{"train": [cloze | {"example_id": "8-C0"}], "test": [cloze]}, {"test": [order]}]))
    for flags, ids in [(["--split", "test"], ["7-C0"]), (["--split", "order_test"], ["7-O0"])]:
        run("predict", PAIR_READER, data, *flags, "--output", tmp_path / "out")
        assert [pair["example_id"] for pair in json.loads((tmp_path / "out").read_text())] == ids
        scored = run("score", "trip", tmp_path / "out", data, *flags)
        assert scored.json().items() <= run("evaluate", PAIR_READER, data, *flags).json().items()
        assert "without a prediction" not in scored.err
    assert [pair["example_id"] for pair in run("predict", PAIR_READER, data).json()] == ["8-C0", "7-C0"]
    assert "choose one with --split" in run("score", "trip", tmp_path / "out", data, status=2).err

    pair = {"conflict_pred": [0, 1], "conflict_label": [0, 1], "story_label": 0}
    scores = trip_scores(
        [pair | {"example_id": "7-C0", "story_pred": 0}, pair | {"example_id": "7-O0", "story_pred": 1}]
    )
    assert part(scores, "accuracy", "order_accuracy", "cloze_examples", "order_examples") == [1, 0, 1, 1]


def test_a_story_of_blank_labels_is_unlabelled_and_partial_scores_are_counted(checkpoint, run, tmp_path):
    story = {"story": ["Ana ran."], "propositions": ["Ana is out"]}
    asked = story | {"questions": [{"question": "Who ran?", "answer": "Ana"}]}
    data = tiny.write_jsonl(tmp_path / "data", [story | {"labels": [["true"]]}, story | {"labels": [[None]]}, asked])
    assert "1 of 3 examples have no answer or labels" in run("evaluate", checkpoint("breakpoint"), data, status=2).err
    scores = run("evaluate", checkpoint("breakpoint"), data, "--skip_invalid").json()
    assert part(scores, "examples", "proposition_examples", "answer_examples") == [2, 1, 1]

"""From ProPara's grids to beliefs, and back to its official file and scores."""

import json

import pytest
import tiny

from edgewise.data_builders import DataError, build_dataset
from edgewise.data_builders.building import count_notes
from edgewise.data_builders.formats.beliefs.propara import candidate_places
from edgewise.metrics.propara.propara_grids import gold_actions, predicted_actions
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS

PARAGRAPH = {
    "para_id": "12",
    "sentence_texts": ["Snow falls on the roofs.", "It melts into water.", "The water runs into a barrel."],
    "participants": ["snow; flakes", "water"],
    "states": [["?", "roof", "-", "-"], ["-", "-", "roof", "barrel"]],
}
UNLABELLED = {name: value for name, value in PARAGRAPH.items() if name != "states"}
ACTIONS = """\
12\t1\tsnow; flakes\tMOVE\t?\troofs
12\t2\tsnow; flakes\tDESTROY\troofs\t-
12\t3\tsnow; flakes\tNONE\t-\t-
12\t1\twater\tNONE\t-\t-
12\t2\twater\tCREATE\t-\troofs
12\t3\twater\tMOVE\troofs\tbarrel
"""


def history(story, proposition):
    column = story["propositions"].index(proposition)
    return " ".join("-" if row[column] < 0 else LABELS[row[column]] for row in story["labels"])


def story_of(paragraph):
    return build_dataset("breakpoint", [paragraph])[0]["stories"][0]


def test_a_grid_becomes_propositions_of_existence_and_location():
    story = story_of(PARAGRAPH)
    assert story["sentences"] == ["The process begins.", *PARAGRAPH["sentence_texts"]]
    assert history(story, "snow or flakes exists") == "true true false false"
    assert history(story, "snow or flakes is located in roofs") == "unknown true false false"
    assert history(story, "water is located in barrel") == "false false false true"

    beliefs = [
        [
            {"proposition": proposition, "label": LABELS[code], "score": 1.0}
            for proposition, code in zip(story["propositions"], row, strict=True)
        ]
        for row in story["labels"]
    ]
    actions = predicted_actions(build_dataset("breakpoint", [PARAGRAPH])[0], {"beliefs": beliefs})
    assert ["\t".join(map(str, action)) for action in actions] == ACTIONS.splitlines()


def test_places_come_from_the_text_and_never_from_the_grid():
    elsewhere = PARAGRAPH | {"states": [["sky", "roof", "-", "-"], PARAGRAPH["states"][1]]}
    story = story_of(elsewhere)
    assert story["propositions"] == story_of(UNLABELLED)["propositions"]
    assert history(story, "snow or flakes is located in roofs") == "- true false false"
    assert gold_actions(build_dataset("breakpoint", [elsewhere])[0])[0][3:] == ("MOVE", "sky", "roof")
    assert count_notes(build_dataset("breakpoint", [elsewhere])) == {"location_not_in_the_text": 1}
    assert candidate_places(["It is on the Oak's leaves, or on a leaf."]) == ["oak", "oak 's leaf", "leaf"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"states": [["?"], ["?"]]}, "must have 4 locations for each of 2 participants"),
        ({"participants": []}, "must not be empty"),
        ({"participants": ["a\tb", "c"]}, "must not have tabs"),
    ],
)
def test_a_faulty_grid_is_explained(change, message):
    with pytest.raises(DataError, match=f"row 0: .*{message}"):
        story_of(PARAGRAPH | change)


GRID = """\
12\tSID\tPARTICIPANTS\tsnow; flakes\twater
12\t\tPROMPT: How is a barrel filled?\t-=====\t-=====
12\tstate1\t\t?\t-
12\tevent1\tSnow falls on the roofs.
12\tstate2\t\troof\t-
12\tevent2\tIt melts into water.
12\tstate3\t\t-\troof
12\tevent3\tThe water runs into a barrel.
12\tstate4\t\t-\tbarrel
"""


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\t\t\r\n").encode("utf-16"),
        lambda text: text.replace("\n\n", "\n").replace("snow; flakes", '"snow; flakes"').strip().encode("utf-8-sig"),
    ],
)
def test_the_grids_as_text_are_read_as_their_json_is(saved, tmp_path):
    (tmp_path / "grids").write_bytes(saved(GRID + "\n" + GRID.replace("12\t", "13\t")))
    expected = build_dataset("breakpoint", [PARAGRAPH, PARAGRAPH | {"para_id": "13"}])
    assert build_dataset("breakpoint", tmp_path / "grids").to_list() == expected.to_list()


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (GRID.replace("roof\t-\n", "roof\n"), "line 5: expected a location for each of 2 participants"),
        (GRID.replace("event2", "event3"), "line 6: expected event2 of paragraph 12"),
        (GRID.partition("12\tstate4")[0], "line 1: paragraph 12 has no state4"),
    ],
)
def test_a_faulty_grid_as_text_costs_its_paragraph(damaged, message, tmp_path):
    (tmp_path / "grids").write_text(damaged + GRID.replace("12\t", "13\t"))
    with pytest.raises(DataError, match=message):
        build_dataset("breakpoint", tmp_path / "grids")
    assert build_dataset("breakpoint", tmp_path / "grids", skip_invalid=True)["id"] == ["13"]


def test_the_recipe_learns_a_grid_and_writes_the_official_file_without_its_gold(backbone, run, tmp_path):
    gold = tiny.write_jsonl(tmp_path / "gold", [PARAGRAPH])
    model = tmp_path / "model"
    flags = ["--model_name_or_path", backbone(), "--config_overrides", "encoder_layers=1,head_size=32"]
    flags += ["--max_steps", 50, "--warmup_steps", 0, "--learning_rate", 2e-2, "--logging_strategy", "no"]
    run(
        "train",
        "breakpoint-propara-cpu",
        "--train_file",
        gold,
        "--validation_file",
        gold,
        "--output_dir",
        model,
        *flags,
    )

    assert run("predict", model, tiny.write_jsonl(tmp_path / "bare", [UNLABELLED])).out == ACTIONS
    scores = run("evaluate", model, gold).json()
    assert scores["f1"] == 1 and "answer_accuracy" not in scores


def test_score_reads_action_files(run, tmp_path):
    answers, predictions = tmp_path / "answers.tsv", tmp_path / "predictions.tsv"
    answers.write_text(ACTIONS)
    nothing = [f"12\t{step}\t{name}\tNONE\t\t" for name in PARAGRAPH["participants"] for step in (1, 2, 3)]
    predictions.write_bytes("\r\n\r\n".join(nothing).encode("utf-16"))
    scores = run("score", "propara", predictions, answers).json()
    assert (len(scores), scores["precision"], scores["recall"], scores["f1"]) == (15, 1, 0, 0)

    assert "needs the answers" in run("score", "propara", predictions, status=2).err
    predictions.write_text(ACTIONS.replace("DESTROY", "MOVE"))
    assert "predictions.tsv, line 2: MOVE needs a place" in run("score", "propara", predictions, answers, status=2).err
    predictions.write_text(json.dumps(PARAGRAPH))
    assert "line 1: expected six values between tabs" in run("score", "propara", predictions, answers, status=2).err

"""What each format's builder makes of its files."""

import json

import numpy as np
import pytest
import samples
import tiny
import torch
from transformers import AutoModel, AutoProcessor, pipeline

from edgewise.data_builders import DataError, build_dataset, make_cloze_examples, read_conll
from edgewise.data_builders.building import count_notes
from edgewise.data_builders.io.word_vectors import load_word_vectors
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS


@pytest.fixture
def build(tmp_path):
    def rows(name, text=None, **options):
        (tmp_path / name).write_text(text or samples.FILES[name][1], "utf-8")
        return build_dataset(samples.FILES[name][0], tmp_path / name, **options)

    return rows


def history(story, proposition):
    column = story["propositions"].index(proposition)
    return " ".join("-" if row[column] < 0 else LABELS[row[column]] for row in story["labels"])


@pytest.mark.parametrize(
    ("name", "query", "answer", "candidates"),
    [
        ("babi", "Where is the kettle?", "attic", []),
        ("cbt", "So @placeholder thanked Wren .", "Pip", ["Pip", "Wren", "brook"]),
        ("cnn", "@placeholder left", "@entity4", ["@entity4", "@entity9", "@entity2"]),
        ("lambada", "she pointed at the @placeholder", "kettle", []),
        ("lambada-json", "Hugo said, “Good @placeholder", "goat", []),
        ("conll", "Then she entered the @placeholder", "wood", []),
    ],
)
def test_cloze_formats(name, query, answer, candidates, build):
    row = build(name)[0]
    assert (row["query"], row["answer"], row["candidates"]) == (query, answer, candidates)
    assert row["notes"] == (["single_word"] if name.startswith("lambada") else [])


@pytest.mark.parametrize(("name", "answer"), [("lambada", "kettle\n"), ("cnn", "@entity4\n\n"), ("cbt", "\tPip\t")])
def test_the_answer_never_reaches_the_structure(name, answer, build):
    other = answer.replace("kettle", "hugo").replace("entity4", "entity9").replace("Pip", "Wren")
    one, two = build(name)[0], build(name, samples.FILES[name][1].replace(answer, other))[0]
    assert one["answer"] != two["answer"] and one["edges"]["source"]
    assert all(one[part] == two[part] for part in ("tokens", "chains", "edges", "candidates"))
    assert one["tokens"].index("@placeholder") not in one["edges"]["target"]


def test_conll_clusters_nest_reach_the_pipeline_and_stop_short_of_the_gap(build, checkpoint, tmp_path):
    row = build("conll")[0]
    assert row["chains"] == [[[0, 1], [13, 14], [24, 25]], [[6, 9]], [[3, 9]]]
    document = read_conll(tmp_path / "conll")[0]
    result = pipeline("cloze", model=checkpoint("mage"))(document | {"query": "Who waited?"}, evidence=True)
    assert result["chains"][1] == [[6, 9], [26, 28]]


def test_cloze_examples_from_plain_text(build):
    text = "Ines kept her lantern by the door of the old mill, where no wind could reach it all night."
    text += " Tom lit the lantern."
    assert [(each["query"], each["answer"]) for each in make_cloze_examples(text)] == [
        ("Tom lit the @placeholder", "lantern")
    ]
    assert build("lambada", text, format="text")["context"] == [[text.partition(" Tom")[0]]]


def test_cnn_entities_stay_anonymous_and_splits_follow_the_folders(run, tmp_path):
    for folder, count in [("training", 3), ("validation", 2), ("test", 1)]:
        (tmp_path / "questions" / folder).mkdir(parents=True)
        for number in range(count):
            text = samples.CNN.replace("\n\n", f"\n\n{folder} ", 1)  # Validation leaves out training's passages.
            (tmp_path / "questions" / folder / f"{number}.question").write_text(text, "utf-8")
    scores = run(
        "train", "--method", "mage", "--train_file", tmp_path / "questions", "--output_dir", tmp_path / "m"
    ).json()
    assert (scores["train_examples"], scores["validation_examples"]) == (3, 2)
    assert run("evaluate", tmp_path / "m", tmp_path / "questions", "--split", "test").json()["examples"] == 1

    model, processor = AutoModel.from_pretrained(tmp_path / "m"), AutoProcessor.from_pretrained(tmp_path / "m")
    inputs = processor(build_dataset("mage", tmp_path / "questions")[0])
    given = [inputs[name] for name in ("input_ids", "word_ids", "chain_ids", "features")]
    draws = torch.cat([model.mage.embeddings.train()(*given) for _ in range(8)])
    assert torch.equal(draws[:, 1], draws[:, 8]) and len(draws[:, 1].unique(dim=0)) > 4


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_word_vectors_from_a_text_file(header, run, tmp_path):
    (tmp_path / "vectors").write_text(f"{header}The 1.0 2.0\nat home 3.0 0.0\nquokka -1.0 1.0\n")
    assert np.array_equal(load_word_vectors(str(tmp_path / "vectors"), {"the"})["the"], [1, 2])
    data = tiny.write_jsonl(tmp_path / "a", tiny.examples("mage", 5))
    flags = ["--word_vectors", tmp_path / "vectors", "--config_overrides", "freeze_words=true"]
    run("train", "--method", "mage", "--train_file", data, "--output_dir", tmp_path / "m", *flags)
    table, ids = (
        AutoModel.from_pretrained(tmp_path / "m").get_input_embeddings(),
        AutoProcessor.from_pretrained(tmp_path / "m").word_ids,
    )
    torch.testing.assert_close(table.weight[ids["quokka"]], torch.tensor([-2.0, 0]) / (10 / 6) ** 0.5)
    (tmp_path / "vectors").write_text("the 1.0 2.0\nkey 1.0 2.0 3.0\n")
    with pytest.raises(DataError, match="line 2: expected a word and then 2 numbers"):
        load_word_vectors(str(tmp_path / "vectors"), {"the"})


def test_word_vectors_from_a_model(backbone):
    vector = load_word_vectors(backbone(), ["barn"])["barn"]
    ids = tiny.reader("git", backbone())[1].tokenizer(" barn", add_special_tokens=False)["input_ids"]
    assert np.array_equal(
        vector, AutoModel.from_pretrained(backbone()).get_input_embeddings().weight[ids].mean(0).detach()
    )


def test_babi_beliefs_are_what_the_text_so_far_entails(build):
    rows = build("babi-beliefs")
    first, second = (row["stories"][0] for row in rows)
    assert history(first, "the kettle is in the yard") == "unknown false true true"
    assert history(first, "Zoë has the kettle") == "unknown true true false"
    assert history(first, "Hugo is in the attic") == "unknown unknown unknown false"
    assert history(second, "Hugo is in the shed") == "unknown"
    assert count_notes(rows) == {}
    assert count_notes(build("babi-beliefs", samples.BABI.replace("\tyard", "\tattic"))) == {
        "answer_differs_from_replay": 1
    }


def test_clutrr_leaves_out_the_labels_that_it_cannot_place(build):
    rows = build("clutrr")
    story = rows[0]["stories"][0]
    assert story["sentences"][0] == "Zoë baked with her son Hugo."
    assert history(story, "Zoë is Hugo's mother") == "true true true true"
    assert history(story, "Ines is Zoë's daughter") == "unknown unknown unknown true"
    assert history(story, "Ines is Zoë's son") == "unknown unknown unknown false"
    late = build("clutrr", samples.FILES["clutrr"][1].replace("[Ines].", "[Ines]. She is tall."))
    assert history(late[0]["stories"][0], "Ines is Zoë's daughter") == "unknown unknown unknown - true"
    left_out = sum(label < 0 for row in late[0]["stories"][0]["labels"] for label in row)
    assert count_notes(late) == {"edge_not_tied_to_a_sentence": 1, "label_left_out": left_out}
    hub = samples.as_csv([samples.CLUTRR_ROW | {"target": 7, "target_text": "daughter"}])
    assert build("clutrr", "\ufeff" + hub).to_list() == rows.to_list()


def test_the_authors_layout(build):
    story = build("authors")[0]["stories"][0]
    assert (history(story, "a"), history(story, "b"), story["questions"][0]["answer"]) == (
        "true false",
        "- unknown",
        "Zoë",
    )


def test_trips_layouts_agree(build):
    cgli, official = build("trip-cgli")[0], build("trip-official")[0]
    assert cgli == official | {"split": None} and (cgli["plausible"], cgli["conflict"]) == (0, [0, 1])
    faulty = cgli["stories"][1]
    assert history(faulty, "the lamp is functional") == "false true"
    assert history(faulty, "the lamp was functional") == "true true"
    assert history(faulty, "Zoë is somewhere new") == "false true"


def test_trip_is_learned_and_written_in_the_official_layout_without_its_gold(backbone, run, tmp_path):
    gold, model = tiny.write_jsonl(tmp_path / "gold", samples.trip_cgli()), tmp_path / "m"
    bare = [{name: row[name] for name in ("para_id", "sentence_texts", "participants")} for row in samples.trip_cgli()]
    flags = ["--max_steps", 150, "--learning_rate", 1e-2, "--validation_fraction", 0, "--extra_examples", 1]
    flags += ["--config_overrides", "dropout=0,frozen_layers=3", "--train_file", gold, "--output_dir", model]
    run("train", "--method", "breakpoint", "--model_name_or_path", backbone(), *flags)
    run("predict", model, tiny.write_jsonl(tmp_path / "bare", bare), "--output", tmp_path / "results.json")
    blind, with_gold = json.loads((tmp_path / "results.json").read_text())[0], run("predict", model, gold).json()[0]
    assert blind == {name: value for name, value in with_gold.items() if not name.endswith("_label")}
    assert blind["effects_pred"]["lamp"] == {"0": {"functional": 1}, "1": {}}
    perfect = {"accuracy": 1, "consistency": 1, "verifiability": 1, "state_f1": 1}
    assert run("score", "trip", tmp_path / "results.json", gold).json() == perfect
    assert perfect.items() <= run("evaluate", model, gold).json().items()

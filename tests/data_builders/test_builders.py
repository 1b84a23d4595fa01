"""The builders as `datasets` users call them, and the processor as the function of `map` and as a collator."""

from itertools import count, islice

import layout_samples
import pandas
import pytest
import samples
import tiny
import torch
from datasets import (
    ClassLabel,
    Dataset,
    DatasetBuilder,
    DatasetDict,
    IterableDataset,
    IterableDatasetDict,
    load_dataset,
)
from transformers import AutoModel, AutoProcessor, Trainer, TrainingArguments

from edgewise.data_builders import (
    BreakpointPropositionsBuilder,
    CoreferenceDagBuilder,
    DataError,
    GraphEdgesBuilder,
    build_dataset,
)
from edgewise.data_builders.building import stream_rows
from edgewise.data_builders.schemas import column_descriptions, schema_of
from edgewise.modeling import GITConfig, InputError

BUILDERS = {"git": GraphEdgesBuilder, "breakpoint": BreakpointPropositionsBuilder, "mage": CoreferenceDagBuilder}
CLOZE = {"context": "Noor rowed. She rested.", "query": "Who rested?", "answer": "Noor"}


def prepared(builder, **options):
    builder.download_and_prepare()
    return builder.as_dataset(**options)


def own_columns(rows, method="mage"):
    return rows.remove_columns(list(schema_of(method).features)).to_dict()


@pytest.mark.parametrize("method", tiny.METHODS)
def test_a_builder_makes_splits_on_disk_or_as_streams(method, tmp_path):
    examples = tiny.examples(method, 5)
    files = {"train": tiny.write_jsonl(tmp_path / "a", examples[:3]), "dev": tiny.write_jsonl(tmp_path / "b", examples)}
    builder = BUILDERS[method](data_files=files, cache_dir=tmp_path / "cache")
    assert isinstance(builder, DatasetBuilder) and builder.info.features == schema_of(method).features
    assert column_descriptions(method).keys() == builder.info.features.keys()
    streams = builder.as_streaming_dataset()
    splits = prepared(builder)
    assert isinstance(splits, DatasetDict) and splits.num_rows == {"train": 3, "dev": 5}
    assert splits["dev"].to_list() == [row | {"split": "validation"} for row in build_dataset(method, examples)]
    assert list(streams["dev"]) == list(streams["dev"]) == splits["dev"].to_list()
    assert len(builder.as_dataset("train[:2]+dev")) == 7

    again = BUILDERS[method](data_files=files, cache_dir=tmp_path / "cache").as_dataset("dev")
    assert again.cache_files == splits["dev"].cache_files


def test_splits_come_from_the_files_names_or_from_the_rows(tmp_path):
    (tmp_path / "data").mkdir()
    for name, size in [("train.jsonl", 2), ("dev.jsonl", 1)]:
        tiny.write_jsonl(tmp_path / "data" / name, [CLOZE] * size)
    builder = CoreferenceDagBuilder(data_dir=tmp_path / "data")
    assert prepared(builder).num_rows == {"train": 2, "validation": 1}
    assert len(list(builder.as_streaming_dataset("validation"))) == 1
    assert prepared(CoreferenceDagBuilder(data_dir=tmp_path / "data", data_files="dev.jsonl")).num_rows == {"train": 1}

    builder = CoreferenceDagBuilder([CLOZE | {"split": name, "tag": name} for name in ("test", "train", "test")])
    assert {name: rows["tag"][:] for name, rows in prepared(builder).items()} == {
        "test": ["test"] * 2,
        "train": ["train"],
    }
    with pytest.raises(DataError, match="row 1: the rows name several splits"):
        list(builder.as_streaming_dataset("train"))


def test_settings_are_the_configs_and_the_readers():
    [question] = tiny.examples("git", 1)
    renamed = {"prompt" if name == "question" else name: value for name, value in question.items()}
    rows = prepared(GraphEdgesBuilder([renamed], graph_builder="hgn", columns="question=prompt"), split="train")
    assert rows.to_list() == build_dataset("git", [question], config=GITConfig(graph_builder="hgn")).to_list()
    assert prepared(CoreferenceDagBuilder([CLOZE], linker="none"), split="train")[0]["chains"] == []
    with pytest.raises(InputError, match="linker"):
        CoreferenceDagBuilder([CLOZE], linkr="none")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give the builder either"),
        ({"data": CLOZE}, "Give a list of examples"),
        ({"data": [CLOZE], "config": GITConfig()}, "config must be that of a mage model"),
        ({"data_files": "hf://datasets/me/rows/train.jsonl"}, "only local files are read"),
        ({"data": {"test": [CLOZE, {"context": "Noor ran."}]}}, "test, row 1: field 'query' is missing"),
    ],
)
def test_a_builders_mistakes_are_named(arguments, message):
    with pytest.raises(DataError, match=message):
        CoreferenceDagBuilder(**arguments).download_and_prepare()


def test_a_builder_writes_parquet(tmp_path):
    CoreferenceDagBuilder([CLOZE | {"tag": 7}]).download_and_prepare(tmp_path / "out", file_format="parquet")
    [file] = (tmp_path / "out").glob("*.parquet")
    assert Dataset.from_parquet(str(file)).to_list() == build_dataset("mage", [CLOZE | {"tag": 7}]).to_list()


def test_build_dataset_gives_back_the_kind_that_it_got():
    rows = Dataset.from_list([CLOZE] * 2)
    built = build_dataset("mage", rows)
    splits = build_dataset("mage", DatasetDict(train=rows, held_out=rows.select([0])))
    assert isinstance(splits, DatasetDict) and splits["held_out"].to_list() == [built[0] | {"split": "held_out"}]
    streams = build_dataset("mage", IterableDatasetDict(test=rows.to_iterable_dataset()))
    assert isinstance(streams, IterableDatasetDict) and [row["split"] for row in streams["test"]] == ["test"] * 2
    for data in (rows.to_pandas(), rows[:], rows.with_format("pandas")):
        assert build_dataset("mage", data).to_list() == built.to_list()


def test_an_endless_stream_is_built_as_it_is_read(caplog):
    def endless():
        for number in count():
            yield CLOZE | {"number": number} | ({"query": None} if number == 1 else {})

    stream = build_dataset("mage", IterableDataset.from_generator(endless), skip_invalid=True)
    assert isinstance(stream, IterableDataset) and not caplog.text
    assert [row["number"] for row in islice(stream, 3)] == [0, 2, 3]
    assert "skipped row 1: field 'query' is empty" in caplog.text


def test_hotpotqas_type_and_level_are_kept(run, tmp_path):
    kinds = {"type": "bridge", "level": "hard"}
    [on_the_hub] = layout_samples.TABLES["hotpotqa-hub"].records
    assert own_columns(build_dataset("git", [on_the_hub | kinds]), "git") == {"type": ["bridge"], "level": ["hard"]}
    released = tiny.write_jsonl(tmp_path / "dev", [layout_samples.HOTPOTQA | kinds])
    run("build", "--method", "git", released, "--output_dir", tmp_path / "out")
    assert kinds.items() <= load_dataset(str(tmp_path / "out"))["train"][0].items()
    assert own_columns(build_dataset("breakpoint", [samples.trip_official()]), "breakpoint") == {}


def test_own_columns_keep_their_types_through_building_again():
    rows = Dataset.from_list([CLOZE | {"topic": 1, "weight": 2.0, "blank": None, "source": "diary", "split": "fold 3"}])
    built = build_dataset("mage", rows.cast_column("topic", ClassLabel(names=["land", "sea"])))
    expected = {
        "topic": [1],
        "weight": [2.0],
        "blank": [None],
        "original_source": ["diary"],
        "original_split": ["fold 3"],
    }
    assert own_columns(built) == expected and built.features["topic"].names == ["land", "sea"]
    tagged = built.add_column("tag", ["new"])
    assert list(stream_rows(tagged)) == tagged.to_list()
    again = build_dataset("mage", tagged)
    assert again.features == tagged.features and again.to_list() == tagged.to_list()


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (None, ["a"], [None, ["a"]]),
        (1, 2.5, [1.0, 2.5]),
        ({"a": 1}, {"b": "x"}, [{"a": 1, "b": None}, {"a": None, "b": "x"}]),
        (1, "two", ["1", "two"]),
        ([["Ede", 0]], {}, ['[["Ede", 0]]', "{}"]),
        ({}, {}, ["{}", "{}"]),
        (2**60 + 1, 0.5, [str(2**60 + 1), "0.5"]),
    ],
)
def test_an_own_column_gets_a_type_that_holds_its_last_value_too(first, last, expected, monkeypatch, tmp_path):
    monkeypatch.setattr("edgewise.data_builders.building._WRITER_BATCH_SIZE", 1)
    data = tiny.write_jsonl(tmp_path / "data", [CLOZE | {"own": first}, CLOZE | {"own": last}])
    assert own_columns(build_dataset("mage", data)) == {"own": expected}


def test_own_columns_of_frames_and_of_examples_that_span_rows(tmp_path):
    frame = pandas.DataFrame([CLOZE | {"day": pandas.Timestamp("2024-03-01")}, CLOZE | {3: "x"}])
    assert own_columns(build_dataset("mage", frame)) == {
        "day": [pandas.Timestamp("2024-03-01"), None],
        "3": [None, "x"],
    }
    (tmp_path / "sheet").write_text("id,question,text,Topic,rank\n1,Who?,Noor rowed.,sea,1\n,,Ivo slept.,,2\n")
    assert own_columns(build_dataset("git", tmp_path / "sheet"), "git") == {"topic": ["sea"], "rank": [["1", "2"]]}


def training_loss(folder, rows, output_dir, collates=True, **settings):
    processor = AutoProcessor.from_pretrained(folder)
    settings = {"remove_unused_columns": False, "save_strategy": "no", "disable_tqdm": True, "use_cpu": True} | settings
    arguments = TrainingArguments(output_dir, max_steps=1, per_device_train_batch_size=4, **settings)
    collator = processor if collates else None
    trainer = Trainer(AutoModel.from_pretrained(folder), arguments, collator, rows, processing_class=processor)
    return trainer.train().training_loss, trainer


@pytest.mark.parametrize("method", tiny.METHODS)
def test_what_map_and_with_format_give_trains_as_built_rows_do(method, checkpoint, tmp_path):
    folder = checkpoint(method)
    processor = AutoProcessor.from_pretrained(folder)
    examples = tiny.examples(method, 4)
    for example in examples if method == "git" else ():
        example["supporting_facts"] = [
            {"title": title, "sent_id": index} for title, index in example["supporting_facts"]
        ]
    raw = Dataset.from_list(examples)
    built = build_dataset(method, raw, config=processor.config)
    expected, trainer = training_loss(folder, built, tmp_path, collates=False)
    trainer.create_model_card()
    assert "datasets:" not in (tmp_path / "README.md").read_text()

    mapped = raw.map(processor, batched=True, batch_size=3)
    for rows in (mapped, raw.map(processor), built.with_format("torch").map(processor, batched=True)):
        assert training_loss(folder, rows, tmp_path)[0] == pytest.approx(expected)

    model = trainer.model.eval()
    loss = model(**processor(examples, padding=True, truncation=True)).loss
    stream = raw.to_iterable_dataset().map(processor, batched=True)
    built_stream = build_dataset(method, raw.to_iterable_dataset(), config=processor.config).with_format("torch")
    for other in (list(stream), list(built_stream), built.with_format("numpy")[:], raw[:]):
        torch.testing.assert_close(model(**processor(other, return_tensors="pt")).loss, loss)


def test_map_takes_a_first_batch_whose_lists_are_empty(checkpoint):
    rows = Dataset.from_list([CLOZE | {"context": "Rained hard.", "query": "Why?"}, CLOZE])
    mapped = rows.map(AutoProcessor.from_pretrained(checkpoint("mage")), batched=True, batch_size=1)
    assert [edges["type"] for edges in mapped["edges"]] == [[], ["coreference"]]


@pytest.mark.parametrize("method", tiny.METHODS)
def test_a_trainer_that_drops_the_text_is_told_what_to_set(method, checkpoint, tmp_path):
    examples = tiny.examples(method, 4)
    for rows, collates in [(build_dataset(method, examples), True), (examples, False)]:
        with pytest.raises(ValueError, match="remove_unused_columns=False"):
            training_loss(checkpoint(method), rows, tmp_path, collates, remove_unused_columns=True)


def test_a_checkpoint_without_its_processor_says_so(checkpoint, tmp_path):
    AutoModel.from_pretrained(checkpoint("mage")).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="the processor was not saved with the model"):
        AutoProcessor.from_pretrained(tmp_path)

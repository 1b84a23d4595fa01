"""A user's own edges: in an example, or from a function that a checkpoint must not lose."""

import importlib
import json
import sys
from functools import partial

import pandas
import pytest
import tiny
from stranger import run_python
from transformers import AutoModel, pipeline

from edgewise.data_builders import GraphEdgesBuilder, build_dataset
from edgewise.modeling import GITConfig, GITProcessor, InputError, register_edge_finder
from edgewise.modeling.common import edge_finders
from edgewise.modeling.common.checkpoints.code import code_files
from edgewise.modeling.git.graph.given import with_question

SOURCE = """
CUE = "see"


def cites(sentence):
    return CUE in sentence


def find_citations(question, paragraphs):
    for index, paragraph in enumerate(paragraphs):
        for number, sentence in enumerate(paragraph["sentences"]):
            if cites(sentence):
                yield {"source": {"paragraph": index, "sent_id": number}, "target": {"paragraph": 1}, "type": "cites"}
"""
EXAMPLE = {"question": "Who rowed?", "context": ["Eva swam. For more, see below.", "Tom rowed. He won."]}
TYPES = ["same-paragraph", "cites"]
CITATION = ("cites", ["For more, see below.", "Tom rowed. He won."])


def forget(monkeypatch):
    """As in a fresh process."""
    monkeypatch.setattr(edge_finders, "_registered", [])
    monkeypatch.setattr(edge_finders, "_by_name", {})


@pytest.fixture
def write_finder(tmp_path, monkeypatch):
    forget(monkeypatch)
    (tmp_path / "own").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "own")

    def write(source=SOURCE):
        name = f"own_edges_{len(list(tmp_path.glob('own/*.py')))}"
        (tmp_path / "own" / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        monkeypatch.delitem(sys.modules, name, raising=False)
        return importlib.import_module(name).find_citations

    return write


def joined_texts(row):
    texts = [row["context"][node["paragraph"]]["text"][node["start"] : node["end"]].strip() for node in row["nodes"]]
    return [(edge["type"], [texts[number] for number in edge["nodes"]]) for edge in row["edges"]]


def test_own_edges_are_added_alike_from_an_example_and_from_a_function(write_finder):
    ours = joined_texts(GITProcessor.add_structure(EXAMPLE, GITConfig()))
    found = GITProcessor.add_structure(EXAMPLE, GITConfig(edge_finder=write_finder()))
    edge = {"source": {"paragraph": 0, "sent_id": 1}, "target": {"paragraph": 1}, "type": "cites"}
    [given] = build_dataset("git", [EXAMPLE | {"edges": [edge]}])
    assert joined_texts(found) == joined_texts(given) == [*ours, CITATION]


def test_without_a_builder_there_are_only_own_edges(write_finder):
    config = GITConfig(graph_builder="none", edge_finder=write_finder(), edge_types=["cites"])
    [row] = build_dataset("git", [EXAMPLE], config=config, num_proc=2)
    assert joined_texts(row) == [CITATION] and len(row["nodes"]) == 2
    assert GITProcessor.add_structure(row, config) == row


def test_a_built_row_follows_the_function_and_its_edits(write_finder):
    config = GITConfig(edge_finder=write_finder())
    plain = GITProcessor.add_structure(EXAMPLE, GITConfig())
    found = GITProcessor.add_structure(plain, config)
    assert CITATION in joined_texts(found) and CITATION in joined_texts(with_question(found, "Who won?", config))
    assert GITProcessor.add_structure(found, GITConfig()) == plain
    edited = GITProcessor.add_structure(found | {"context": ["Eva swam.", "Tom rowed."]}, config)
    assert edited["edges"] == []


@pytest.mark.parametrize(("old", "new"), [('"see"', '"cf."'), ("CUE in", "CUE not in"), ('"cites"}', '"quotes"}')])
def test_a_change_of_a_constant_a_helper_or_the_function_builds_the_dataset_again(write_finder, old, new):
    finders = [write_finder(source) for source in (SOURCE, f"# A remark.\n{SOURCE}", SOURCE.replace(old, new))]
    first, same, changed = (GraphEdgesBuilder([EXAMPLE], edge_finder=finder).cache_dir for finder in finders)
    assert first == same != changed


def test_closures_partials_and_objects_are_told_apart_by_their_values():
    class Finder:
        def __init__(self, cue):
            self.cue = cue

        def __call__(self, question, paragraphs):
            return []

    for make in (Finder, lambda cue: partial(Finder.__call__, cue), lambda cue: lambda *_: [cue]):
        first, same, other = (GITConfig(edge_finder=make(cue)).edge_finder for cue in ("a", "a", "b"))
        assert first == same != other


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (None, "must return a list of edges; got nothing"),
        ([(0, 1)], r"'wrong\(\)\[0\]' must be an object"),
        ([{"source": {"paragraph": 0}, "target": {"paragraph": 7}}], r"\[0\].target' names paragraph 7"),
    ],
)
def test_a_wrong_result_names_the_function(returned, message):
    def wrong(question, paragraphs):
        return returned

    with pytest.raises(InputError, match=message):
        GITProcessor.add_structure(EXAMPLE, GITConfig(edge_finder=wrong))


def test_a_whole_graph_cannot_push_the_functions_edges_out(write_finder):
    example = EXAMPLE | {"nodes": [], "edges": []}
    for row in (example, GITProcessor.add_structure(example, GITConfig())):
        with pytest.raises(InputError, match="would replace the edges of find_citations"):
            GITProcessor.add_structure(row, GITConfig(edge_finder=write_finder()))


@pytest.mark.parametrize("name", ["os.system", "print", "json.loads@0123456789abcdef"])
def test_a_stored_name_finds_only_what_was_registered(name):
    with pytest.raises(InputError, match="is missing"):
        GITProcessor.add_structure(EXAMPLE, GITConfig(edge_finder=name))


@pytest.fixture
def saved(tmp_path, write_finder):
    backbone = tiny.save_backbone(tmp_path / "backbone", "bert")
    model, processor = tiny.reader("git", backbone, edge_types=TYPES, edge_finder=write_finder())
    read = pipeline("multi-hop-qa", model=model, processor=processor)
    read.save_pretrained(tmp_path / "saved")
    return str(tmp_path / "saved"), read(EXAMPLE, evidence=True)


def test_a_checkpoint_answers_with_its_function_or_not_at_all(saved, write_finder, monkeypatch, caplog):
    folder, expected = saved
    assert "saved_edge_finder.py" in code_files(folder)
    forget(monkeypatch)
    read = pipeline("multi-hop-qa", model=folder)
    with pytest.raises(InputError, match=r"find_citations@\w+ is missing"):
        read(EXAMPLE)
    changed = register_edge_finder(write_finder(SOURCE.replace('"see"', '"cf."')))
    with pytest.raises(InputError, match="find_citations has other code"):
        read(EXAMPLE)
    register_edge_finder(write_finder())
    tiny.assert_same(read(EXAMPLE, evidence=True), expected)

    model = AutoModel.from_pretrained(folder, edge_finder=changed)
    processor = GITProcessor.from_pretrained(folder, edge_finder=changed)
    assert "has other code" in caplog.text
    assert processor.predict(model, [EXAMPLE], evidence=True)[0]["sentence_scores"] != expected["sentence_scores"]


def test_the_saved_function_runs_when_it_is_trusted(saved, tmp_path, monkeypatch):
    folder, expected = saved
    forget(monkeypatch)
    tiny.assert_same(pipeline("multi-hop-qa", model=folder, trust_remote_code=True)(EXAMPLE, evidence=True), expected)
    code = f"""
import json, transformers
print(json.dumps(transformers.pipeline(model={folder!r}, trust_remote_code=True)({EXAMPLE!r}, evidence=True)))
"""
    tiny.assert_same(json.loads(run_python(code, tmp_path)), expected)


def test_a_function_that_the_model_was_not_given_is_not_dropped_unseen(tmp_path, write_finder):
    model, processor = tiny.reader("git", tiny.save_backbone(tmp_path, "bert"), edge_types=TYPES)
    config = model.config.updated(edge_finder=write_finder())
    with pytest.raises(InputError, match="the built row has edges from find_citations"):
        processor([GITProcessor.add_structure(EXAMPLE, config)])
    with pytest.raises(InputError, match="the processor has edges from find_citations"):
        pipeline("multi-hop-qa", model=model, processor=processor.with_config(config))


def test_a_processor_takes_a_data_frame(tmp_path):
    _, processor = tiny.reader("git", tiny.save_backbone(tmp_path, "bert"))
    rows = tiny.examples("git", 2)
    assert processor(pandas.DataFrame(rows, index=[5, 9]))["edges"].equal(processor(rows)["edges"])

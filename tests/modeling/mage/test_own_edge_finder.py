"""A user's function that finds a cloze reader's edges, and the manual's one for hypernyms on a small WordNet."""

import importlib
import json
import random
import re
import sys
from pathlib import Path

import pytest
import tiny
from stranger import run_python
from transformers import pipeline

from edgewise.data_builders import build_dataset
from edgewise.data_builders.generators.sentence_order import shuffled_sentences
from edgewise.modeling import InputError, MageConfig, MageProcessor
from edgewise.modeling.common import edge_finders

GUIDE = Path(__file__).parents[3] / "docs/own-model.md"
EXAMPLE = {"context": ["Ana fed a poodle.", "She sat. The dog slept."], "query": "Which animal slept?"}
COREFERENCE = ("Ana", "She", "coreference")
OWN = ("poodle", "dog", "is-a")
HYPERNYM_OF = {"animal": None, "dog": "animal", "poodle": "dog"}
add_structure = MageProcessor.add_structure


def find_dogs(query, context):
    spans = []
    for place, text in enumerate(context):
        spans += [[place, *word.span()] for word in re.finditer("poodle|dog", text)]
    return [{"source": spans[0], "target": span, "type": "is-a"} for span in spans[1:]]


def joined_words(row):
    edges = zip(row["edges"]["source"], row["edges"]["target"], row["edges"]["type"], strict=True)
    return [(row["tokens"][source], row["tokens"][target], kind) for source, target, kind in edges]


@pytest.mark.parametrize(("linker", "expected"), [("ranker", [COREFERENCE, OWN]), ("none", [OWN])])
def test_its_edges_add_to_the_linkers_in_the_builder_and_the_processor(linker, expected):
    config = MageConfig(linker=linker, edge_finder=find_dogs)
    [row] = build_dataset("mage", [EXAMPLE], config=config)
    assert joined_words(row) == joined_words(add_structure(EXAMPLE, config)) == expected
    assert add_structure(row, config) == row


def test_a_built_row_follows_the_function_and_the_text():
    config = MageConfig(edge_finder=find_dogs)
    given = {"source": [0, 4, 7], "target": [1, 4, 7], "type": "then"}
    plain = add_structure(EXAMPLE | {"edges": [given]}, MageConfig())
    found = add_structure(plain, config)
    assert joined_words(found) == [COREFERENCE, OWN, ("fed", "sat", "then")]
    assert add_structure(found, MageConfig()) == plain
    with pytest.raises(InputError, match="give it edge_finder=find_dogs too"):
        add_structure(found, MageConfig(edge_types=["coreference", "is-a"], edge_sizes=[4, 4]))

    row = add_structure(EXAMPLE, config)
    edited = add_structure(row | {"context": ["Ana fed a dog.", "She sat. The poodle slept."]}, config)
    assert joined_words(edited) == [COREFERENCE, ("dog", "poodle", "is-a")]
    assert joined_words(add_structure(row | {"chains": []}, config)) == [OWN]
    shuffled = shuffled_sentences(row, random.Random(1))
    assert shuffled["context"] != row["context"] and OWN in joined_words(add_structure(shuffled, config))


def test_edits_of_its_edges_are_kept():
    config = MageConfig(edge_finder=find_dogs)
    row = add_structure(EXAMPLE, config)
    edited = add_structure(
        row | {"edges": {"source": [0, 1], "target": [5, 6], "type": ["coreference", "then"]}}, config
    )
    assert joined_words(edited) == [COREFERENCE, ("fed", "sat", "then")]
    asked_again = add_structure(edited | {"query": "What slept?"}, config)
    assert joined_words(asked_again) == [COREFERENCE, OWN, ("fed", "sat", "then")]


def test_a_wrong_edge_names_the_function():
    def wrong(query, context):
        return [{"source": [0, 3], "target": [5, 0, 3], "type": "is-a"}]

    with pytest.raises(InputError, match=r"'wrong\(\)\[0\].target' names passage 5"):
        add_structure(EXAMPLE, MageConfig(edge_finder=wrong))


@pytest.fixture
def nltk_data(tmp_path, monkeypatch):
    """Three nouns in WordNet's format, where a sense is known by the offset of its line."""
    folder = tmp_path / "nltk_data/corpora/wordnet"
    folder.mkdir(parents=True)
    for kind in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{kind}", f"index.{kind}", f"{kind}.exc", "index.sense"):
            (folder / name).touch()
    offsets = {word: f"{100 * number:08}" for number, word in enumerate(HYPERNYM_OF)}
    senses = []
    for word, hypernym in HYPERNYM_OF.items():
        pointers = f"001 @ {offsets[hypernym]} n 0000" if hypernym else "000"
        senses.append(f"{offsets[word]} 00 n 01 {word} 0 {pointers} | a {word}".ljust(99) + "\n")
    (folder / "data.noun").write_bytes("".join(senses).encode())
    (folder / "index.noun").write_text("".join(f"{word} n 1 0 1 0 {offset}\n" for word, offset in offsets.items()))
    (folder / "lexnames").write_text("00 noun.animal 1\n")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path / "nltk_data")])
    return str(tmp_path / "nltk_data")


def test_a_reader_with_the_manuals_hypernyms_answers_with_them_or_not_at_all(nltk_data, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    [source] = [block for block in blocks if "def find_hypernyms" in block]
    (tmp_path / "own").mkdir()
    (tmp_path / "own/hypernyms.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path / "own")
    monkeypatch.delitem(sys.modules, "hypernyms", raising=False)
    settings = {"edge_types": ["coreference", "hypernym"], "edge_sizes": [4, 4]}
    model, processor = tiny.reader("mage", edge_finder=importlib.import_module("hypernyms").find_hypernyms, **settings)
    read = pipeline("cloze", model=model, processor=processor)
    hypernyms = [("poodle", "dog", "hypernym"), ("dog", "animal", "hypernym")]
    assert joined_words(read.preprocess(EXAMPLE)) == [COREFERENCE, *hypernyms]
    expected = read(EXAMPLE, evidence=True)
    [without] = processor.with_config(model.config.updated(edge_finder=None)).predict(model, [EXAMPLE], evidence=True)
    assert without["attention"] != pytest.approx(expected["attention"], abs=1e-6)

    folder = str(tmp_path / "saved")
    read.save_pretrained(folder)
    code = f"""
import json, transformers
print(json.dumps(transformers.pipeline(model={folder!r}, trust_remote_code=True)({EXAMPLE!r}, evidence=True)))
"""
    tiny.assert_same(json.loads(run_python(code, tmp_path, NLTK_DATA=nltk_data)), expected, tolerance=1e-6)

    monkeypatch.setattr(edge_finders, "_registered", [])
    monkeypatch.setattr(edge_finders, "_by_name", {})
    with pytest.raises(InputError, match=r"find_hypernyms@\w+ is missing"):
        pipeline("cloze", model=folder)(EXAMPLE)

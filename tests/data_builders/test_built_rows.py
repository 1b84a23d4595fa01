"""A built row gives what its text, labels and settings say now, whatever it was built from."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tiny
from datasets import ClassLabel, Dataset, load_dataset
from transformers import pipeline

from edgewise.data_builders import DataError, build_dataset
from edgewise.modeling import (
    BreakpointConfig,
    BreakpointProcessor,
    GITConfig,
    GITProcessor,
    InputError,
    MageConfig,
    MageProcessor,
)
from edgewise.modeling.git.graph.builders import check_graph_fits, joined_pairs

RELEASED = Path(__file__).parents[1] / "released"
PROCESSORS = {"git": GITProcessor, "mage": MageProcessor, "breakpoint": BreakpointProcessor}
CONFIGS = {"git": GITConfig(), "mage": MageConfig(linker="exact"), "breakpoint": BreakpointConfig()}
BUILDERS_OWN = ("id", "group", "source", "split")

CLOZE = {
    "context": "Vera oiled a hinge. Kofi sold a kite. Vera hummed.",
    "query": "What did Vera oil?",
    "answer": "hinge",
}
GLASS = {"title": "Green Glass", "text": "Green Glass is a play. Vera Lund wrote it."}
VERA = {"title": "Vera Lund", "text": "Vera Lund grew up in Tartu. She works in Graz."}
KOFI = {"title": "Kofi Boateng", "text": "Kofi Boateng sells kites in Graz."}
QUESTION = {
    "question": "Where did the writer of Green Glass grow up?",
    "context": [GLASS, VERA, KOFI],
    "answer": "Tartu",
    "supporting_facts": [["Green Glass", 1], ["Vera Lund", 0]],
}
STORY = {"story": "Vera shut the gate. Kofi woke.", "propositions": ["The gate is shut"], "labels": [["true"], [None]]}
EXAMPLES = {"git": QUESTION, "mage": CLOZE, "breakpoint": STORY}


def structure(method, example, **settings):
    config = CONFIGS[method].updated(**settings) if settings else CONFIGS[method]
    row = PROCESSORS[method].add_structure(example, config)
    return json.loads(json.dumps({name: value for name, value in row.items() if name not in BUILDERS_OWN}))


def as_version_1(row):
    later_columns = ("digests", "linker", "language", "num_found_edges")
    return {name: value for name, value in row.items() if name not in later_columns} | {"format_version": 1}


@pytest.fixture(params=[dict, as_version_1], ids=["version 2", "version 1"])
def stored(request):
    return lambda method, example, **settings: request.param(structure(method, example, **settings))


def linked_words(row):
    tokens = row["tokens"]
    return [(tokens[source], tokens[target], kind) for source, target, kind in zip(*row["edges"].values(), strict=True)]


def with_edge(row, source, target, kind):
    added = {"source": source, "target": target, "type": kind}
    return row | {"edges": {name: [*row["edges"][name], added[name]] for name in added}}


def with_paragraph(row, index, **fields):
    context = list(row["context"])
    context[index] = context[index] | fields
    return row | {"context": context}


def joined_texts(row, kind):
    nodes = [row["nodes"][number] for edge in row["edges"] if edge["type"] == kind for number in edge["nodes"]]
    return [row["context"][node["paragraph"]]["text"][node["start"] : node["end"]] for node in nodes]


@pytest.mark.parametrize(
    ("method", "edit"),
    [
        ("mage", {}),
        ("mage", {"query": "What did Kofi sell?"}),
        ("mage", {"query": "What did Kofi oil?"}),
        ("mage", {"context": ["Kofi slept.", "A hinge woke Kofi."]}),
        ("mage", {"context": "Vera oiled a hinge. Kofi sold a kite. Vera hummed. Kofi left."}),
        ("mage", {"answer": "anvil"}),
        ("mage", {"answer": "a kite"}),
        ("mage", {"clusters": [[[0, 4], [20, 24]]]}),
        ("git", {}),
        ("git", {"question": "Who works in Graz?"}),
        ("git", {"answer": "Graz"}),
        ("git", {"answer": "Narva"}),
        ("git", {"is_impossible": True}),
        ("git", {"supporting_facts": [{"title": "Kofi Boateng", "sent_id": 0}]}),
        ("git", {"supporting_facts": []}),
        ("git", {"context": [VERA, GLASS]}),
        ("breakpoint", {"story": "Kofi shut the gate. Vera woke."}),
        ("breakpoint", {"story": ["Kofi slept."], "propositions": ["Kofi sleeps"], "labels": [["true"]]}),
    ],
)
def test_an_edited_row_is_what_the_edited_example_would_be_built_into(method, edit, stored):
    example = EXAMPLES[method]
    assert structure(method, stored(method, example) | edit) == structure(method, example | edit)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("mage", {"linker": "none"}),
        ("mage", {"linker": "ranker"}),
        ("git", {"graph_builder": "hgn"}),
        ("git", {"language": "de"}),
    ],
)
def test_a_row_follows_other_settings_and_comes_back(method, settings, stored):
    example = EXAMPLES[method]
    other = structure(method, stored(method, example), **settings)
    assert other == structure(method, example, **settings) != structure(method, example)
    assert structure(method, stored(method, example, **settings)) == structure(method, example)


def test_the_processor_and_the_builder_follow_edits_and_settings():
    rows = build_dataset("mage", [CLOZE], config=CONFIGS["mage"])
    processor = MageProcessor.from_examples(rows, MageConfig(linker="none"))
    assert rows[0]["edges"]["source"] and processor([rows[0]])["edges"].tolist() == [[]]

    edited = rows.map(lambda row: {"query": "Who sold a kite?"})
    [row] = build_dataset("mage", edited, config=MageConfig(linker="none"))
    assert (row["tokens"][-2:], row["edges"]["source"], row["linker"]) == (["kite", "?"], [], "none")


@pytest.mark.parametrize(
    ("method", "edit", "settings"),
    [
        ("mage", {"query": "What did Kofi sell?"}, "linker=none"),
        ("git", {"question": "Who sells kites in Graz?"}, "language=de"),
        ("breakpoint", {"propositions": ["Kofi sleeps"]}, "language=de"),
    ],
)
def test_the_pipeline_and_the_commands_read_an_edited_row_as_raw_text(
    method, edit, settings, checkpoint, run, tmp_path
):
    raw = EXAMPLES[method] | edit | {"id": "a"}
    [row] = build_dataset(method, [EXAMPLES[method] | {"id": "a"}]).map(lambda _: edit)
    read = pipeline(CONFIGS[method].task, model=checkpoint(method))
    assert read(row) == read(raw)
    predict = ["predict", checkpoint(method), "--config_overrides", settings]
    outputs = [run(*predict, tiny.write_jsonl(tmp_path / name, [each])).out for name, each in (("a", row), ("b", raw))]
    assert outputs[0] == outputs[1]


def test_a_models_processor_refuses_edges_that_it_would_not_follow(checkpoint):
    processor = GITProcessor.from_pretrained(checkpoint("git"))
    row = structure("git", QUESTION)
    row["edges"].append({"type": "same_paragraph", "nodes": [0, 2]})
    with pytest.raises(InputError, match=r"'same_paragraph' is not among .* did you mean 'same-paragraph'"):
        processor(row)
    with pytest.raises(InputError, match="give the example its own 'edges', or the config an edge_finder"):
        processor.with_config(processor.config.updated(edge_types=["cites"]))(QUESTION)


def test_each_line_of_a_chat_is_one_sentence_of_a_story():
    lines = ["[09:01] Vera: Hello. The gate is shut", "[09:02] Kofi: thanks", "[09:03] Vera: bye"]
    assert structure("breakpoint", {"story": "\n".join(lines), "propositions": []})["stories"][0]["sentences"] == lines


@pytest.mark.parametrize("method", EXAMPLES)
def test_a_damaged_row_is_refused_by_a_message(method):
    row = structure(method, EXAMPLES[method])
    for version in (row, as_version_1(row)):
        for name in version:
            others = {key: value for key, value in version.items() if key != name}
            for damage in ({}, *({name: value} for value in (None, 3, "x", [], [3], [None], [[3]], {}, [{}]))):
                with suppress(InputError):  # Any other error fails the test.
                    rebuilt = structure(method, others | damage)
                    assert structure(method, rebuilt) == rebuilt


@pytest.mark.parametrize("method", EXAMPLES)
def test_a_stored_row_is_not_built_again(method, monkeypatch):
    rows = build_dataset(method, [EXAMPLES[method]], config=CONFIGS[method])
    step = {"git": "git.graph.structure._label_columns", "mage": "mage.structure._text_columns"}
    monkeypatch.setattr(f"edgewise.modeling.{step.get(method, 'breakpoint.structure._story')}", None)
    copies = [rows.with_format("numpy")[0], rows.with_format("torch")[0], rows.to_pandas().to_dict("records")[0]]
    for row in (rows[0], *copies):
        assert PROCESSORS[method].add_structure(row, CONFIGS[method]) == rows[0]


def test_the_users_clusters_and_edges_outlast_other_settings_and_edits_elsewhere(stored):
    own = {"clusters": [[[20, 24], [38, 42]]], "edges": [{"source": [13, 18], "target": [32, 36], "type": "rhymes"}]}
    row = stored("mage", CLOZE | own)
    expected = [("Kofi", "Vera", "coreference"), ("hinge", "kite", "rhymes")]
    assert linked_words(structure("mage", row, linker="none")) == expected
    edited = row | {"context": ["Rain fell. " + CLOZE["context"]], "query": "Who hummed?"}
    assert linked_words(structure("mage", edited)) == expected
    with pytest.raises(InputError, match="own clusters or edges lie in the part of the text that has changed"):
        structure("mage", row | {"context": [CLOZE["context"].replace("Kofi", "Imre")]})


def test_an_edge_added_to_a_cloze_row_counts_and_outlasts_the_linkers(stored):
    row = with_edge(stored("mage", CLOZE), 8, 3, "rhymes")
    assert linked_words(structure("mage", row))[-2:] == [("Vera", "Vera", "coreference"), ("hinge", "kite", "rhymes")]
    assert linked_words(structure("mage", row, linker="none")) == [("hinge", "kite", "rhymes")]
    with pytest.raises(InputError, match="names token 99"):
        structure("mage", with_edge(row, 0, 99, "rhymes"))


def test_edited_chains_give_the_edges_and_removed_edges_stay_away():
    row = structure("mage", CLOZE)
    rechained = structure("mage", row | {"chains": [[[3, 4], [8, 9]]]})
    assert linked_words(structure("mage", rechained, linker="none")) == [("hinge", "kite", "coreference")]

    bare = structure("mage", row | {"edges": {"source": [], "target": [], "type": []}})
    assert linked_words(structure("mage", bare | {"answer": "kite"})) == []
    with pytest.raises(InputError, match="edges were removed"):
        structure("mage", bare | {"query": "Who hummed?"})
    with pytest.raises(InputError, match="tokens were edited"):
        structure("mage", row | {"tokens": ["Imre", *row["tokens"][1:]]})


def test_equal_edges_count_once():
    example = {"context": "The head of Otter Mill came. The head of Otter Mill went.", "query": "Who?"}
    long, short = [[0, 22], [29, 51]], [[12, 22], [41, 51]]
    edge = {"source": [18, 22], "target": [47, 51], "type": "coreference"}
    turned = edge | {"source": edge["target"], "target": edge["source"]}
    for own in ({"clusters": [long, short]}, {"clusters": [short, short]}, {"edges": [edge, turned]}):
        row = structure("mage", example | own)
        assert linked_words(row).count(("Mill", "Mill", "coreference")) == 1
        assert structure("mage", with_edge(row, 4, 11, "coreference"))["edges"] == row["edges"]
    assert linked_words(structure("mage", row, linker="none")) == [("Mill", "Mill", "coreference")]


def test_token_spans_count_in_the_users_tokens_beside_the_text():
    tokens = ["Mx.", "D'Arcy", "flies", "U.K.", "kites", ".", "They", "left", "."]
    example = {"context_tokens": tokens, "query": "Who left?", "token_clusters": [[[1, 2], [6, 7]]]}
    for context in ("Mx. D'Arcy flies U.K. kites.\nThey left.", ["Mx. D'Arcy flies U.K. kites.", "They left."]):
        clusters = [[[1, 2], [6, 7] if isinstance(context, str) else [1, 0, 1]]]
        row = structure("mage", example | {"context": context, "token_clusters": clusters})
        assert linked_words(row) == [("D'Arcy", "They", "coreference")]
        assert structure("mage", row | {"query": "Who flew?"})["tokens"][:9] == tokens
    with pytest.raises(InputError, match="'context_tokens' has 'flies' as token 2, where 'context' goes on with 'flew"):
        structure("mage", example | {"context": "Mx. D'Arcy flew U.K. kites. They left."})


def test_paragraphs_that_are_edited_moved_or_dropped_take_their_labels_along(stored):
    row = stored("git", QUESTION)
    longer = VERA | {"text": "Vera Lund, a playwright, grew up in Tartu. She works in Graz."}
    assert structure("git", with_paragraph(row, 1, **longer)) == structure("git", with_paragraph(QUESTION, 1, **longer))
    as_long = GLASS | {"text": GLASS["text"].replace("Vera Lund", "Imre Toth")}
    assert structure("git", with_paragraph(row, 0, **as_long)) == structure(
        "git", with_paragraph(QUESTION, 0, **as_long)
    )
    for order in ([2, 1, 0], [0, 1], [1, 2]):
        edited, raw = (each | {"context": [each["context"][index] for index in order]} for each in (row, QUESTION))
        assert structure("git", edited) == structure("git", raw)
    with pytest.raises(InputError, match="had 2 sentences and now has 3"):
        structure("git", with_paragraph(row, 1, text="Rain fell. " + VERA["text"]))


def test_edited_marks_and_titles_give_the_facts():
    row = structure("git", QUESTION)
    remarked = structure("git", with_paragraph(row, 1, supporting_sentences=[1]))
    assert remarked["supporting_facts"][1] == {"title": "Vera Lund", "sent_id": 1}
    retitled = structure("git", with_paragraph(row, 1, title="V. Lund"))
    assert [fact["title"] for fact in retitled["supporting_facts"]] == ["Green Glass", "V. Lund"]


def test_a_row_whose_titles_are_taken_away_keeps_its_support():
    row = structure("git", QUESTION)
    context = [{name: value for name, value in each.items() if name != "title"} for each in row["context"]]
    untitled = {"context": [each["text"] for each in context], "supporting_facts": [["0", 1], ["1", 0]]}
    assert structure("git", row | {"context": context}) == structure("git", QUESTION | untitled)


def test_sentences_that_came_split_stay_so_until_their_text_changes():
    row = structure("git", {"question": "Who?", "context": [["Vera sang", "Kofi sat. He ate."]]})
    assert structure("git", row, language="de")["context"] == row["context"]
    [paragraph] = structure("git", with_paragraph(row, 0, text="Imre left. Rain fell."))["context"]
    assert paragraph["sentence_spans"] == [[0, 10], [11, 21]]


def test_an_edge_added_to_a_multi_hop_row_counts_and_outlasts_the_builders(stored):
    row = stored("git", QUESTION)
    row["edges"].append({"type": "cites", "nodes": [0, 1]})
    sentences = ["Green Glass is a play.", "Vera Lund wrote it."]
    built = structure("git", row)
    assert list(joined_pairs(built, "cites", built["edges"][-1]["nodes"])) == [(0, 1)]
    assert joined_texts(structure("git", row | {"question": "Who wrote it?"}), "cites") == sentences
    assert joined_texts(structure("git", row, graph_builder="dfgn"), "cites") == sentences
    with pytest.raises(InputError, match=r"'cites' is not among .* did you mean 'cited'"):
        check_graph_fits(built, GITConfig(edge_types=["same-paragraph", "cited"]))


def test_an_own_graph_follows_its_paragraphs_or_is_refused():
    graph = {"nodes": [{"paragraph": 0}, {"paragraph": 2}], "edges": [{"source": 0, "target": 1, "type": "cites"}]}
    row = structure("git", QUESTION | graph)
    moved = structure("git", row | {"context": row["context"][::-1], "question": "Who?"}, graph_builder="hgn")
    assert joined_texts(moved, "cites") == [GLASS["text"], KOFI["text"]]
    with pytest.raises(InputError, match=r"nodes\[1\] in paragraph 2, which has changed"):
        structure("git", with_paragraph(row, 2, text="Kofi Boateng sells kites in Graz and in Linz."))


def test_edges_taken_from_a_builders_graph_never_come_back_unseen():
    row = structure("git", QUESTION)
    thinned = structure("git", row | {"edges": row["edges"][1:]})
    assert structure("git", thinned | {"answer": "Graz"})["edges"] == row["edges"][1:]
    with pytest.raises(InputError, match="so have its graph builder's edges"):
        structure("git", thinned | {"question": "Who?"})


def test_a_model_whose_edges_no_builder_finds_needs_a_graph():
    config = GITConfig(edge_types=["cites"])
    with pytest.raises(InputError, match="follows edges of type cites, and the graph builder 'sae' finds only"):
        check_graph_fits(structure("git", QUESTION), config)
    check_graph_fits(structure("git", QUESTION | {"nodes": [], "edges": []}), config)


def test_an_edited_story_is_checked_and_measured_again(stored):
    row = stored("breakpoint", STORY)
    [story] = row["stories"]
    longer = story | {"sentences": [*story["sentences"], "Rain fell."]}
    with pytest.raises(InputError, match="'labels' has 2 rows, and the story has 3 sentences"):
        structure("breakpoint", row | {"stories": [longer]})
    relabelled = structure("breakpoint", row | {"stories": [longer | {"labels": [[2], ["no"], [-1]]}]})
    assert (relabelled["stories"][0]["labels"], relabelled["length"]) == ([[2], [0], [-1]], 3)


def test_a_story_is_split_again_in_another_language_unless_it_has_labels():
    example = {"story": "Vera kam am 3. Mai heim. Kofi schlief.", "propositions": ["Vera ist da"]}
    row, german = structure("breakpoint", example), structure("breakpoint", example, language="de")
    assert row["stories"] != german["stories"]
    assert structure("breakpoint", row, language="de") == german
    labelled = structure("breakpoint", example | {"labels": [["true"]] * row["length"]})
    with pytest.raises(InputError, match="language=de splits its story otherwise"):
        structure("breakpoint", labelled, language="de")


@pytest.mark.parametrize("builder", ["sae", "dfgn", "hgn"])
@pytest.mark.parametrize(
    ("title", "mention", "other"),
    [
        ("周文", "这部戏是周文写的。", "她住在南京。"),
        ("さくら堂", "この本はさくら堂で買った。", "京都にある。"),
        ("मीरा सेन", "यह नाटक मीरा सेन ने लिखा।", "वह पुणे में रहती है।"),
        ("สมชาย", "ละครนี้สมชายเป็นคนเขียน", "เขาอยู่ที่เชียงใหม่"),
        ("김하늘", "이 연극은 김하늘이 썼다.", "부산에 산다."),
        ("Зелёное стекло", "Она написала пьесу Зелёное стекло зимой.", "Это драма."),
        ("Otter", "这部戏是Otter出版的。", "它在南京。"),
    ],
)
def test_a_verbatim_title_links_paragraphs_in_any_script(builder, title, mention, other):
    kind = {"sae": "shared-entity", "dfgn": "same-entity", "hgn": "sentence-link"}[builder]
    row = structure(
        "git", {"question": "?", "context": [mention, {"title": title, "text": other}]}, graph_builder=builder
    )
    links = [edge["nodes"] for edge in row["edges"] if edge["type"] == kind]
    assert [{row["nodes"][number]["paragraph"] for number in link} for link in links] == [{0, 1}]


@pytest.mark.parametrize(("title", "text"), [("मीरा", "यह मीराबाई का गीत है।"), ("kite", "Zoë flew a kite in 南京.")])
def test_a_title_inside_a_word_or_in_english_text_adds_no_link(title, text):
    assert structure("git", {"question": "?", "context": [text, {"title": title, "text": "1."}]})["edges"] == []


HUGE = "Vera sang. " * 600_000


@pytest.mark.parametrize(
    ("method", "fields"),
    [
        ("git", lambda: {"question": HUGE}),
        ("git", lambda: {"answer": HUGE}),
        ("git", lambda: {"answer_aliases": [HUGE]}),
        ("git", lambda: {"context": [{"title": HUGE, "text": "Vera sang."}]}),
        ("git", lambda: {"supporting_facts": [[HUGE, 0]]}),
        ("mage", lambda: {"query": "x" * len(HUGE)}),
        ("mage", lambda: {"context": "Vera" + " " * len(HUGE)}),
        ("mage", lambda: {"context_tokens": [HUGE]}),
        ("mage", lambda: {"answer": HUGE}),
        ("mage", lambda: {"candidates": ["hinge", HUGE]}),
        ("breakpoint", lambda: {"propositions": [HUGE]}),
        ("breakpoint", lambda: {"questions": [HUGE]}),
        ("breakpoint", lambda: {"questions": [{"question": "Who?", "options": [{"answer": HUGE, "proposition": 0}]}]}),
    ],
)
def test_every_text_field_has_a_limit(method, fields):
    with pytest.raises(InputError, match="over the limit"):
        structure(method, EXAMPLES[method] | fields())


def test_arrays_and_empty_cells_are_read_as_lists_and_absent_fields():
    arrays = {"id": np.int64(7), "candidates": np.array(["hinge", "kite"]), "clusters": np.array([[[0, 4], [38, 42]]])}
    lists = {name: value.tolist() for name, value in arrays.items()}
    assert structure("mage", CLOZE | arrays | {"edges": np.nan}) == structure("mage", CLOZE | lists)
    assert structure("breakpoint", STORY | {"labels": np.array([[True], [False]])})["stories"][0]["labels"] == [
        [2],
        [0],
    ]
    facts = [{"paragraph": np.int32(0), "sent_id": np.int64(1)}, np.array(["Vera Lund", "0"])]
    assert structure("git", QUESTION | {"supporting_facts": facts}) == structure("git", QUESTION)

    examples = [CLOZE | {"id": 1, "candidates": ["hinge", "kite"]}, {"id": 2, "context": "Imre ran.", "query": "Who?"}]
    frame = pd.DataFrame(examples)
    expected = build_dataset("mage", examples).to_list()
    assert build_dataset("mage", frame).to_list() == expected
    assert build_dataset("mage", frame.to_dict("records")).to_list() == expected
    with pytest.raises(DataError, match="Give a list of examples"):
        build_dataset("mage", CLOZE)


@pytest.mark.parametrize(("method", "name"), [("git", "multi-hop"), ("breakpoint", "beliefs"), ("mage", "cloze")])
def test_a_sheet_gives_the_same_rows_through_pandas(method, name):
    sheet = Path(__file__).parents[2] / f"examples/data/{name}.csv"
    assert build_dataset(method, pd.read_csv(sheet)).to_list() == build_dataset(method, sheet).to_list()


def test_rows_name_their_labels_split_and_settings():
    rows = build_dataset("breakpoint", [STORY | {"split": "dev"}])
    assert rows.features["stories"].feature["labels"].feature.feature == ClassLabel(names=["false", "unknown", "true"])
    assert (rows[0]["split"], rows[0]["language"], rows[0]["notes"]) == ("validation", "en", [])

    old_rows = Dataset.from_list([as_version_1(structure("mage", CLOZE)) | {"id": "a", "group": "a"}])
    [row] = build_dataset("mage", old_rows.map(lambda _: {"notes": ["from_split_test"]}), config=CONFIGS["mage"])
    assert (row["split"], row["linker"], row["notes"], row["format_version"]) == ("test", "exact", [], 2)


def test_rows_hold_no_absolute_path(tmp_path):
    origins = [{"source": str(tmp_path / "vera.md"), "url": "/wiki/Vera"}, {"id": "C:\\Users\\kofi\\kofi.md"}]
    [row] = build_dataset("git", [QUESTION | {"context": [VERA | origins[0], KOFI | origins[1]]}])
    assert [json.loads(paragraph["origin"]) for paragraph in row["context"]] == [
        {"source": "vera.md", "url": "/wiki/Vera"},
        {"id": "kofi.md"},
    ]


@pytest.mark.parametrize(
    "folder", sorted(RELEASED.glob("*/*/dataset")), ids=lambda folder: "/".join(folder.parts[-3:-1])
)
def test_a_released_row_keeps_every_value(folder):
    def assert_kept(new, old):
        if isinstance(old, dict):
            for name in old.keys() - {"format_version", "notes"}:
                assert_kept(new[name], old[name])
        elif isinstance(old, list):
            for pair in zip(new, old, strict=True):
                assert_kept(*pair)
        else:
            assert new == old

    processor = PROCESSORS[next(method for method in PROCESSORS if method in folder.parent.name)]
    checkpoint = folder.with_name("checkpoint")
    config = processor.config_class.from_pretrained(checkpoint) if checkpoint.exists() else processor.config_class()
    for row in load_dataset(str(folder), streaming=True)["train"]:
        assert_kept(processor.add_structure(row, config), row)

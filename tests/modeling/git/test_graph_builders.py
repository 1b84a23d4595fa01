import pytest
import tiny
import torch

from edgewise.data_builders import build_dataset
from edgewise.modeling import GITConfig, InputError
from edgewise.modeling.git.graph.given import with_question
from edgewise.modeling.git.graph.structure import add_structure

EXAMPLE = {
    "question": " who taught the painter of Blue Harbour",
    "context": [
        {"title": "Blue Harbour (painting)", "text": "It hangs in Porto. Rui Sal painted it in Lisbon."},
        {"title": "Rui Sal", "text": ["He is a painter.", "Eva Lund taught him in Lisbon."]},
    ],
    "answer": "Eva Lund",
    "supporting_facts": [["Blue Harbour (painting)", 1], ["Rui Sal", 1]],
}
HANGS, PAINTED = "It hangs in Porto.", "Rui Sal painted it in Lisbon."
PAINTER, TAUGHT = EXAMPLE["context"][1]["text"]
FIRST, SECOND = f"{HANGS} {PAINTED}", f"{PAINTER} {TAUGHT}"
HGN = {"graph_builder": "hgn", "edge_heads": [0, 0, 0, 0, 1, 0, 2, 3]}  # The tiny backbones have four heads.


def edges_as_text(processor):
    """From each edge type to its pairs, as the tokens that the reader's masks pick out."""
    inputs = processor(EXAMPLE)
    texts = [processor.tokenizer.decode(inputs["input_ids"][0][mask]).strip() for mask in inputs["node_mask"][0]]
    edges = {name: set() for name in processor.config.edge_types}
    for source, target, edge_type in inputs["edges"][0].tolist():
        edges[processor.config.edge_types[edge_type]].add((texts[source], texts[target]))
    return edges


def test_dfgn_joins_mentions_by_sentence_name_and_title(backbone):
    _, processor = tiny.reader("git", backbone(), graph_builder="dfgn")
    painting = "Blue Harbour (painting)"
    assert edges_as_text(processor) == {
        "same-sentence": {("Rui Sal", "Lisbon"), ("Eva Lund", "Lisbon")},
        "same-entity": {("Rui Sal", "Rui Sal"), ("Lisbon", "Lisbon")},
        "title-entity": {
            *[(painting, "Porto"), (painting, "Rui Sal"), (painting, "Lisbon")],
            *[("Rui Sal", "Eva Lund"), ("Rui Sal", "Lisbon")],
        },
    }


@pytest.mark.parametrize(
    ("kind", "question"),
    [("bert", "who taught the painter of Blue Harbour"), ("t5", "Who taught the painter of Blue Harbour")],
)
def test_hgn_joins_the_question_paragraphs_sentences_and_entities(kind, question, backbone):
    _, processor = tiny.reader("git", backbone(kind), selector_name_or_path=backbone(), **HGN)
    edges = edges_as_text(processor)
    assert len(edges.pop("self-loop")) == 12  # Of 13 nodes, two read "Lisbon".
    assert edges == {
        "question-paragraph": {(question, FIRST), (question, SECOND)},
        "question-entity": {(question, "Blue Harbour")},
        "paragraph-paragraph": {(FIRST, SECOND)},
        "paragraph-sentence": {(FIRST, HANGS), (FIRST, PAINTED), (SECOND, PAINTER), (SECOND, TAUGHT)},
        "sentence-link": {(PAINTED, SECOND)},
        "next-sentence": {(HANGS, PAINTED), (PAINTER, TAUGHT)},
        "sentence-entity": {
            *[(HANGS, "Porto"), (PAINTED, "Rui Sal"), (PAINTED, "Lisbon")],
            *[(TAUGHT, "Eva Lund"), (TAUGHT, "Lisbon")],
        },
    }


def test_hgns_paragraph_nodes_do_not_hide_its_finer_edges(backbone):
    model, processor = tiny.reader("git", backbone(), question_edges=False, git_layers=[1], **HGN)
    model.set_attn_implementation("eager")
    inputs = processor(EXAMPLE)
    hangs, painted, painter, taught = inputs["sentence_mask"][0]
    sees = model(**inputs, output_attentions=True).attentions[1][0] > 0  # [heads, tokens, tokens]
    itself = torch.eye(len(hangs), dtype=torch.bool)
    assert torch.equal(sees[1, hangs], itself[hangs])
    assert torch.equal(sees[1, painted], itself[painted] | painter | taught)
    assert (sees[3, hangs] == hangs | painted).all()


def test_a_mention_is_not_found_inside_a_longer_word():
    row = add_structure({"question": "Who?", "context": ["an iPad and a Pad"]}, GITConfig(graph_builder="dfgn"))
    assert [(node["start"], node["end"]) for node in row["nodes"]] == [(3, 7), (14, 17)]


def test_another_question_gets_nodes_of_its_own():
    config = GITConfig(graph_builder="hgn")
    row = with_question(add_structure(EXAMPLE, config), "Is Porto old?", config)
    assert [(node["start"], node["end"]) for node in row["nodes"] if node["part"]] == [(0, 13), (3, 8)]


@pytest.mark.parametrize("settings", [{"graph_builder": "dfgn"}, HGN])
def test_each_graph_trains_answers_and_leaves_the_selector_its_features(settings, backbone, run, tmp_path):
    model, processor = tiny.reader("git", backbone(), graph="both", **settings)
    no_entities = {"question": "why?", "context": ["it rained"], "answer": "rained", "supporting_facts": [["0", 0]]}
    for example in (EXAMPLE, no_entities):
        assert model(**processor(example)).loss.isfinite()
    _, sae_processor = tiny.reader("git", backbone())
    torch.testing.assert_close(processor(EXAMPLE)["selector_inputs"], sae_processor(EXAMPLE)["selector_inputs"])

    model.save_pretrained(tmp_path / "model")
    processor.save_pretrained(tmp_path / "model")
    examples = tiny.write_jsonl(tmp_path / "examples.jsonl", [EXAMPLE, no_entities])
    run("explain", tmp_path / "model", examples, "--output", tmp_path / "page.html")
    assert processor.config.edge_types[2] in (tmp_path / "page.html").read_text()


def test_a_built_row_gets_the_configs_graph_unless_it_brought_its_own():
    dfgn = GITConfig(graph_builder="dfgn")
    own_graph = EXAMPLE | {"nodes": [{"paragraph": 0}]}
    by_sae, brought = build_dataset("git", [EXAMPLE, own_graph])
    assert add_structure(by_sae, dfgn) == build_dataset("git", [EXAMPLE], config=dfgn)[0]
    assert add_structure(brought, dfgn) == brought


def test_edge_types_follow_the_builder_unless_they_are_given():
    assert GITConfig().updated(graph_builder="dfgn").edge_types == ("same-sentence", "same-entity", "title-entity")
    assert GITConfig(graph_builder="dfgn", edge_types=["same-entity"]).edge_types == ("same-entity",)


@pytest.mark.parametrize(
    ("settings", "moved"),
    [
        ({"graph": "none"}, []),
        ({"graph": "module"}, ["type_logits", "support_logits"]),
        ({"graph": "module", "reader_heads": "direct"}, ["support_logits"]),
        ({"graph": "git"}, ["start_logits", "type_logits", "support_logits"]),
    ],
)
def test_the_config_chooses_what_the_graph_feeds(settings, moved, backbone):
    model, processor = tiny.reader("git", backbone(), **settings)
    inputs = processor(EXAMPLE)
    with_edges = model(**inputs)
    without_edges = model(**{**inputs, "edges": inputs["edges"][:, :0]})
    names = ["start_logits", "type_logits", "support_logits"]
    assert [name for name in names if not torch.equal(with_edges[name], without_edges[name])] == moved


def test_saes_heads_follow_its_equations(backbone):
    model, processor = tiny.reader("git", backbone(), graph="module", graph_module_hops=1)
    inputs = processor([EXAMPLE, *tiny.examples("git", 1)])  # So that one of the two is padded.
    outputs = model(**inputs, output_hidden_states=True)
    heads, module = model.heads, model.graph_module
    for row, states in enumerate(outputs.hidden_states[-1]):
        nodes = []
        for mask in inputs["sentence_mask"][row]:
            scores = heads.pooling(states[mask])[:, 0] + heads.span(states[mask]).sum(-1)
            nodes.append(scores.softmax(0) @ states[mask])
        edges = inputs["edges"][row].tolist()
        updated = []
        for number, node in enumerate(nodes):
            update = module.self_projection(node)
            for edge_type, weight in enumerate(module.neighbours.weight.chunk(3, dim=1)):
                neighbours = [a + b - number for a, b, kind in edges if kind == edge_type and number in (a, b)]
                update = update + sum(weight @ nodes[other] / len(neighbours) for other in neighbours)
            gate = module.gate(torch.cat([update, node])).sigmoid()
            updated.append(gate * update.tanh() + (1 - gate) * node)
        sentences = torch.stack(updated)
        support_logits = heads.support(sentences)[:, 0]
        torch.testing.assert_close(outputs.support_logits[row], support_logits)
        torch.testing.assert_close(outputs.type_logits[row], heads.answer_type(support_logits.softmax(0) @ sentences))


def test_a_t5_cannot_have_saes_heads(backbone):
    with pytest.raises(InputError, match="reader_heads cannot be sae for a T5"):
        tiny.reader("git", backbone("t5"), reader_heads="sae")

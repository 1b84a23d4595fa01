import copy

import pytest
import tiny
import torch
from datasets.fingerprint import Hasher

from edgewise.modeling import GraphCollator, InputError, text_graph

PARAGRAPHS = [{"title": "Blue Tide", "text": "It is a novel. Ines Roca wrote it."}, "Ines Roca lives in Porto."]
SENTENCES = ["It is a novel.", "Ines Roca wrote it.", "Ines Roca lives in Porto."]
CONTEXT = "Blue Tide: It is a novel. Ines Roca wrote it.\nInes Roca lives in Porto."


@pytest.fixture
def tokenizer():
    return copy.deepcopy(tiny._tokenizer("[CLS] $A [SEP]"))


def texts_under(masks, ids, tokenizer):
    return [tokenizer.decode(ids[mask]).strip() for mask in masks]


@pytest.mark.parametrize(
    ("has_separator", "options", "text"),
    [
        (True, {}, f"[CLS]{CONTEXT}[SEP]"),
        (True, {"question": "Who?"}, f"[CLS]Who?[SEP]{CONTEXT}[SEP]"),
        (False, {"question": "Who?"}, f"[CLS]{CONTEXT}\n\nWho?[SEP]"),
        (True, {"question": "Who?", "template": "[CLS]{x} {question} {context}"}, f"[CLS]{{x}} Who? {CONTEXT}"),
    ],
)
def test_nodes_and_the_question_lie_on_their_own_tokens(tokenizer, has_separator, options, text):
    tokenizer.sep_token = "[SEP]" if has_separator else None
    batch = text_graph(PARAGRAPHS, tokenizer, **options)
    [ids] = batch["input_ids"]
    assert tokenizer.decode(ids) == text
    assert texts_under(batch["node_mask"][0], ids, tokenizer) == SENTENCES
    assert texts_under(batch["question_mask"], ids, tokenizer) == [options.get("question", "")]
    assert batch["edges"].tolist() == [[[0, 1, 0], [1, 2, 2]]]


def test_edges_are_numbered_by_edge_types_and_may_be_ones_own(tokenizer):
    cites = [{"source": {"paragraph": 0, "start": 8, "end": 13}, "target": {"paragraph": 1}, "type": "cites"}]
    batch = text_graph(PARAGRAPHS, tokenizer, edges=cites, edge_types=["cites", "shared-entity"])
    assert batch["edges"].tolist() == [[[1, 2, 1], [3, 2, 0]]]
    assert texts_under(batch["node_mask"][0, 3:], batch["input_ids"][0], tokenizer) == ["novel"]
    with pytest.raises(InputError, match="'cites' is not among"):
        text_graph(PARAGRAPHS, tokenizer, edges=cites)


def test_only_the_answer_has_labels_and_it_changes_no_edge(tokenizer):
    tokenizer.eos_token = "[SEP]"
    prompt, whole = (text_graph(PARAGRAPHS, tokenizer, "Where?", answer=answer) for answer in (None, " Porto"))
    length = prompt["input_ids"].shape[1]
    assert whole["labels"][0, :length].eq(-100).all() and tokenizer.decode(whole["labels"][0, length:]) == " Porto[SEP]"
    assert whole["edges"].equal(prompt["edges"]) and whole["node_mask"].sum() == prompt["node_mask"].sum()
    assert whole["attention_mask"].all()


def test_a_map_that_calls_it_can_be_cached():
    """The hasher follows the functions that it calls, and fails on any two that call each other."""
    assert Hasher.hash(lambda text: text_graph(text, None)) != Hasher.hash(lambda text: text_graph([text], None))


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_collator_keeps_nodes_on_their_tokens(tokenizer, side):
    tokenizer.padding_side = side
    short = {name: tensor[0].tolist() for name, tensor in text_graph("Bo [SEP] ran.", tokenizer).items()}
    batch = GraphCollator(tokenizer)([short | {"label": 1}, {**text_graph(PARAGRAPHS, tokenizer), "label": 0}])
    nodes = [texts_under(masks, ids, tokenizer) for masks, ids in zip(batch.node_mask, batch.input_ids, strict=True)]
    assert nodes == [["Bo [SEP] ran.", "", ""], SENTENCES]
    assert batch["input_ids"][0].eq(tokenizer.sep_token_id).sum() == 1
    assert batch["attention_mask"][0, 0] == (side == "right") and batch["edges"][0].eq(-1).all()
    assert batch["labels"].equal(torch.tensor([1, 0]))


@pytest.mark.parametrize(
    ("paragraphs", "options", "message"),
    [
        ([], {}, "no paragraphs"),
        (" ", {}, "no text"),
        ("Bo ran. " * 40, {}, "tokens, and 64 fit"),
        ("Bo ran.", {"question": "Who?", "template": "{context}"}, "the template must have"),
        ("Bo [SEP] ran.", {"template": "{context}"}, r"has the special token \[SEP\]"),
        ("Bo ran.", {"edge_type": ["cites"]}, "did you mean 'edge_types'"),
    ],
)
def test_bad_input_is_refused(tokenizer, paragraphs, options, message):
    tokenizer.model_max_length = 64
    with pytest.raises(InputError, match=message):
        text_graph(paragraphs, tokenizer, **options)

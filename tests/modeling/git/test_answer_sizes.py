"""Lists, units, accents and the wording of yes/no questions, on tiny models."""

import pytest
import tiny
import torch
from transformers import pipeline

from edgewise.modeling import GITConfig, GITProcessor
from edgewise.modeling.git.answers.confidence import FEATURE_NAMES, ConfidenceHead
from edgewise.modeling.git.answers.results import heading_doubt
from edgewise.modeling.git.reading.reader import quote
from edgewise.modeling.git.selection.retrieval import gather
from edgewise.modeling.git.terms import as_spelt_in, is_yes_no, words_of
from edgewise.modeling.git.types import Answer, Reading, Selection, SentenceSpan
from edgewise.workflows import explain

PACKING = [
    {"title": "Hut", "text": "Bring these:\n\nmap (old), or none\n\nrope", "is_supporting": True},
    {"title": "Lake", "text": "It is cold. Take 5; no more.", "is_supporting": True},
]
TAUGHT = {"What do I bring?": "map (old); rope; 5", "What is the lake like?": "cold", "Is there a stove?": ""}


@pytest.fixture(scope="module")
def taught_reader(backbone):
    torch.manual_seed(0)
    settings = {"instruction": "", "yes_no_instruction": "or not", "not_said_text": "open", "max_answer_items": 4}
    model, processor = tiny.reader("git", backbone("t5"), use_gold_paragraphs=True, dropout=0.0, **settings)
    examples = []
    for question, answer in TAUGHT.items():
        examples.append({"question": question, "context": PACKING, "answer": answer, "is_impossible": not answer})
    return pipeline("multi-hop-qa", model=tiny.fit(model, [processor(examples)] * 120, 1e-2), processor=processor)


def test_a_list_is_learnt_and_each_item_is_placed_and_cited(taught_reader):
    result = taught_reader({"question": "What do I bring?", "context": PACKING})
    assert result["answer"] == "map (old); rope; 5" and "start" not in result and result["score"] > 0.5
    quoted = [PACKING[item["paragraph"]]["text"][item["start"] : item["end"]] for item in result["items"]]
    assert quoted == [item["answer"] for item in result["items"]] == ["map (old)", "rope", "5"]
    cited = {(fact["paragraph"], fact["sent_id"]) for fact in result["supporting_facts"]}
    assert cited >= {(item["paragraph"], item["sent_id"]) for item in result["items"]}


def test_the_evidence_page_marks_each_item(taught_reader):
    page = explain(taught_reader, {"question": "What do I bring?", "context": PACKING})._repr_html_()
    assert all(f"{item}&lt;/mark" in page for item in ["map (old)", "rope", "5"])


def test_a_single_answer_is_no_list_and_a_list_stops_at_its_limit(taught_reader, monkeypatch):
    result = taught_reader({"question": "What is the lake like?", "context": PACKING})
    assert (result["answer"], result["start"]) == ("cold", 6) and "items" not in result
    monkeypatch.setattr(taught_reader.model.config, "max_answer_items", 2)
    assert taught_reader({"question": "What do I bring?", "context": PACKING})["answer"] == "map (old); rope"


def test_a_yes_no_question_has_its_own_instruction_and_its_own_decline(taught_reader):
    example = {"question": "Is there a stove?", "context": PACKING, "is_impossible": True}
    inputs = taught_reader.processor(example)
    decode = taught_reader.processor.tokenizer.decode
    assert decode(inputs["input_ids"][0], skip_special_tokens=True).endswith("Is there a stove? or not")
    assert decode(inputs["labels"]["answer_ids"][0], skip_special_tokens=True).strip() == "open"
    result = taught_reader(example, handle_impossible_answer=True)
    assert result["answer"] == "" and result["score"] > 0.9


def test_a_claim_is_a_yes_no_question_even_with_an_or():
    assert is_yes_no("Is it true that we must return or destroy what we hold?")
    assert not is_yes_no("Is it red or green?")


@pytest.mark.parametrize(
    ("text", "chosen", "question", "expected"),
    [
        ("It took less than a week.", "a week", "How long did it take?", "less than a week"),
        ("We pay up to 40 euros a night.", "40", "What do we pay?", "up to 40 euros"),
        ("Reply within five working days.", "five", "How soon do I reply?", "five working days"),
        ("It weighs 12 kg.", "12", "How heavy is it?", "12 kg"),
        ("The trail runs 12 miles.", "12", "How many miles is the trail?", "12"),
        ("In 2019 most left.", "2019", "When did they leave?", "2019"),
    ],
)
def test_an_answer_keeps_its_qualifier_and_its_unit(text, chosen, question, expected):
    example = GITProcessor.add_structure({"question": question, "context": text}, GITConfig())
    start = text.index(chosen)
    assert quote(example, SentenceSpan(0, 0, start, start + len(chosen)), 1.0).text == expected


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("Where is jorgen Lukasz?", "Jørgen Łukasz is in Évora.", "Where is Jørgen Łukasz?"),
        ("Who is Renée?", "Renee is a pilot.", "Who is Renee?"),
        ("Is my resume ready?", "We resume when the résumé is ready.", "Is my resume ready?"),
    ],
)
def test_a_name_is_the_same_with_its_accents_and_without(question, text, expected):
    assert as_spelt_in(question, [{"title": None, "text": text}]) == expected
    assert words_of(question) == words_of(expected)


@pytest.mark.parametrize(("one_hop", "missing", "num_searches"), [(0.95, 0.05, 1), (0.95, 0.4, 2), (0.6, 0.0, 2)])
def test_only_a_selector_that_is_sure_of_one_hop_saves_the_second_search(one_hop, missing, num_searches):
    config = GITConfig(selector_features="names", min_hops=1)
    paragraphs = GITProcessor.add_structure({"question": "Who?", "context": PACKING}, config)["context"]
    selection = Selection({(0,): one_hop, (0, 1): 1 - one_hop}, missing)
    _, queries = gather("Who?", lambda query: paragraphs, lambda *_: selection, config)
    assert len(queries) == num_searches


def test_a_version_1_confidence_head_weighs_only_the_features_that_it_was_fitted_to():
    config = GITConfig.from_dict({"model_type": "edgewise-git", "format_version": 1, "calibrated": True})
    head = ConfidenceHead(config.confidence_features)
    head.weight.data.fill_(1)
    assert head(torch.ones(len(FEATURE_NAMES))).tolist() == [28, 28] and len(FEATURE_NAMES) > 28


def test_only_a_yes_no_question_is_declined_from_its_own_threshold(taught_reader, monkeypatch):
    monkeypatch.setattr(taught_reader.model.config, "no_answer_threshold", 1.0)
    examples = [{"question": each, "context": PACKING} for each in ("Is there a stove?", "What is the lake like?")]
    assert all(result["answer"] for result in taught_reader(examples, handle_impossible_answer=True))
    monkeypatch.setattr(taught_reader.model.config, "not_said_threshold", 0.0)
    assert [result["answer"] for result in taught_reader(examples, handle_impossible_answer=True)] == ["", "cold"]


@pytest.mark.parametrize(
    ("title", "question", "answer", "is_doubted"),
    [
        ("Plan (Non-Goals)", "Will it sync offline?", "yes", True),
        ("Out of scope", "Will it sync offline?", "yes", True),
        ("What is not included", "Will it sync offline?", "yes", True),
        ("Plan (Goals)", "Will it sync offline?", "yes", False),
        ("Plan (Non-Goals)", "Will it sync offline?", "no", False),
        ("Plan (Non-Goals)", "Is offline sync a non-goal?", "yes", False),
    ],
)
def test_a_yes_from_under_a_negating_heading_is_only_a_guess(title, question, answer, is_doubted):
    example = {"question": question, "context": [{"title": title, "text": "Offline sync"}]}
    reading = Reading([Answer(answer, 0.9)], no_answer=0.0, support={}, num_windows=1)
    assert (heading_doubt(example, reading, [0]) is not None) == is_doubted

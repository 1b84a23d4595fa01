"""Question edges, declining, alternatives, callers' own keys and retrievers, on tiny models."""

import json
import math
from types import SimpleNamespace

import pytest
import tiny
import torch
from transformers import AutoModelForSeq2SeqLM, pipeline

from edgewise.modeling import GITConfig, GITForMultiHopQA, GITProcessor, InputError
from edgewise.modeling.git.reading.t5_decoder import PrefixScorer, TokenRun, agreement_with_best, search_runs
from edgewise.modeling.git.selection.retrieval import next_query

QUESTION = "Where was the author of Blue Tide born?"
CONTEXT = [
    {"title": "Notes", "text": "Blue Tide is a novel by Ines Roca.", "id": 7, "source": "books.md"},
    {"title": "Notes", "text": "It rained all week. Ines Roca grew up in Porto.", "url": "/people", "score": 3.5},
]
EXAMPLE = {"question": QUESTION, "context": CONTEXT}
LABELS = {"answer": "Porto", "supporting_facts": [{"paragraph": 0, "sent_id": 0}, {"paragraph": 1, "sent_id": 1}]}


@pytest.fixture(params=["bert", "t5"])
def reader(request, backbone):
    torch.manual_seed(0)
    if request.param == "bert":
        model, processor = tiny.reader("git", backbone())
        model.heads.answer_type[-1].bias.data[0] = 10  # Always a span.
        return model, processor
    settings = {"selector_features": "names", "calibrated": True, "instruction": "", "max_answer_tokens": 6}
    return tiny.reader("git", backbone("t5"), selector_name_or_path=backbone(), **settings)


def answerer(model, processor):
    return pipeline("multi-hop-qa", model=model, processor=processor)


def test_in_a_typed_head_a_sentence_sees_the_question_and_no_unrelated_sentence(reader):
    model, processor = reader
    model.set_attn_implementation("eager")
    inputs = processor({"question": QUESTION, "context": [paragraph["text"] for paragraph in CONTEXT]})
    novel, rain, childhood = inputs["node_mask"][0]
    question = inputs["question_mask"][0]

    def seen_from_novel():
        attentions = model(**inputs, output_attentions=True).attentions[model.git.graph_layers[0]]
        shared_entity_head = attentions[0, 2]
        return (shared_entity_head[novel] > 0).any(0)

    assert torch.equal(seen_from_novel(), novel | childhood | question)
    assert rain.any() and not seen_from_novel()[rain].any()
    model.config.question_edges = False
    assert torch.equal(seen_from_novel(), novel | childhood)


def test_sdpa_follows_the_question_edges_as_eager_attention_does(reader):
    model, processor = reader
    inputs = processor([EXAMPLE, {"question": "Who?", "context": ["Ana ran."]}])
    by_sdpa = model(**inputs, output_hidden_states=True).hidden_states[-1]
    model.set_attn_implementation("eager")
    by_eager = model(**inputs, output_hidden_states=True).hidden_states[-1]
    is_token = inputs["attention_mask"].bool()
    torch.testing.assert_close(by_sdpa[is_token], by_eager[is_token], atol=1e-4, rtol=1e-4)


def test_question_edges_are_on_for_new_configs_and_off_for_version_1_without_them():
    saved = json.loads(GITConfig().to_json_string())
    assert GITConfig.from_dict(saved).question_edges is True
    del saved["question_edges"]
    saved["format_version"] = 1
    assert GITConfig.from_dict(saved).updated(window=64).question_edges is False


def test_citations_keep_the_callers_keys_and_offsets_under_a_shared_title(reader):
    facts = answerer(*reader)(EXAMPLE)["supporting_facts"]
    assert (facts[0]["id"], facts[0]["source"], facts[-1]["url"]) == (7, "books.md", "/people")
    assert facts[-1]["score"] <= 1 and facts[-1]["metadata"]["score"] == 3.5
    for fact in facts:
        assert CONTEXT[fact["paragraph"]]["text"][fact["start"] : fact["end"]] == fact["text"]


@pytest.mark.parametrize(
    "as_document",
    [
        lambda text, meta: SimpleNamespace(page_content=text, metadata=meta, id=None),
        lambda text, meta: SimpleNamespace(content=text, meta=meta, id=None, score=0.3),
        lambda text, meta: {"page_content": text, "metadata": meta},
    ],
)
def test_documents_of_other_libraries_read_as_dicts_do(as_document, backbone):
    answer = answerer(*tiny.reader("git", backbone()))
    documents = []
    for paragraph in CONTEXT:
        documents.append(as_document(paragraph["text"], {key: paragraph[key] for key in paragraph.keys() - {"text"}}))
    assert answer({"question": QUESTION, "context": documents}) == answer(EXAMPLE)


def test_alternatives_are_distinct_slices_and_leave_the_best_as_it_was(reader):
    answer = answerer(*reader)
    result = answer(EXAMPLE, top_k=3)
    alternatives = result.pop("alternatives")
    tiny.assert_same(result, answer(EXAMPLE))
    assert len({each["answer"] for each in [result, *alternatives]}) == 3
    assert result["score"] >= alternatives[0]["score"] >= alternatives[1]["score"]
    for each in [result, *alternatives]:
        if "start" in each:
            assert CONTEXT[each["paragraph"]]["text"][each["start"] : each["end"]] == each["answer"]
    with pytest.raises(InputError, match="top_k must be a whole number from 1"):
        answer(EXAMPLE, top_k=0)


def test_any_reader_declines_when_asked_to_and_then_cites_nothing(reader):
    model, processor = reader
    model.config.no_answer_threshold = 0
    answer = answerer(model, processor)
    guess = answer(EXAMPLE)["answer"]
    declined = answer(EXAMPLE, handle_impossible_answer=True, top_k=2)
    assert guess and declined["answer"] == "" and declined["supporting_facts"] == [] and "start" not in declined
    assert [each["answer"] for each in declined["alternatives"]] == [guess]


def test_a_retriever_is_asked_again_with_the_names_found_so_far(reader):
    def search(query, k):
        return [paragraph for paragraph in CONTEXT if set(paragraph["text"].split()) & set(query.split())][:k]

    result = answerer(*reader)({"question": QUESTION}, retriever=search)
    assert result["queries"][:2] == [QUESTION, "author born Ines Roca"]
    assert result["context"] == CONTEXT and result["paragraphs"] == [0, 1]
    assert result["supporting_facts"][0]["source"] == "books.md"


def test_a_query_falls_back_on_the_sentence_when_it_has_no_name():
    found = GITProcessor.add_structure({"question": "x", "context": ["keys hang by coats"]}, GITConfig())["context"]
    assert next_query("Which room has the keys?", found, GITConfig()) == "room keys hang by coats"


def test_a_retriever_that_finds_nothing_or_returns_no_list_is_explained(backbone):
    answer = answerer(*tiny.reader("git", backbone()))
    result = answer({"question": QUESTION}, retriever=lambda query, k: [" "], handle_impossible_answer=True)
    assert (result["answer"], result["supporting_facts"], result["context"]) == ("", [], [])
    for retriever, message in [
        (lambda query, k: None, "found no paragraph"),
        (lambda query, k: "text", "must return a list"),
        (lambda query, k: [{"body": "text"}], r"retrieved\[0\].text"),
        ("notes/", "must be a function"),
    ]:
        with pytest.raises(InputError, match=message):
            answer({"question": QUESTION}, retriever=retriever)


def test_of_a_large_context_the_selector_sees_a_shortlist(backbone):
    model, processor = tiny.reader("git", backbone(), shortlist_above=5, retrieval_size=1, max_hops=2)
    context = [f"Entry {number} is blank." for number in range(30)]
    context[11], context[23] = CONTEXT
    assert processor.predict(model, [{"question": QUESTION, "context": context}])[0]["paragraphs"] == [11, 23]


def test_it_trains_on_questions_with_and_without_an_answer_and_saves_whole(reader, tmp_path):
    model, processor = reader
    impossible = {"question": "Who?", "context": ["Ana ran.", "Rui sat."], "is_impossible": True}
    batch = processor([EXAMPLE | LABELS, impossible])
    assert batch["labels"]["start"][1].nonzero().tolist() == [[0]]
    model(**batch).loss.backward()
    untrained = {name.split(".")[0] for name, weight in model.named_parameters() if weight.grad is None}
    assert untrained <= {"confidence"}

    answerer(model, processor).save_pretrained(tmp_path)
    tiny.assert_same(pipeline("multi-hop-qa", model=str(tmp_path))(EXAMPLE), answerer(model, processor)(EXAMPLE))


def test_validation_gives_the_loss_and_results_of_separate_calls(reader):
    model, processor = reader
    examples = [processor.add_structure(each, model.config) for each in [EXAMPLE | LABELS, *tiny.examples("git", 2)]]
    loss, results = processor.predict_with_loss(model, examples)
    torch.testing.assert_close(loss, model(**processor(examples)).loss)
    tiny.assert_same(results, processor.predict(model, examples))


@torch.no_grad()
def test_the_answer_search_finds_what_scoring_every_answer_with_t5_finds(backbone):
    model = GITForMultiHopQA.from_backbone(backbone("t5"), use_gold_paragraphs=True, graph="none")
    t5 = AutoModelForSeq2SeqLM.from_pretrained(backbone("t5"))
    input_ids = torch.arange(10, 30)[None]
    runs = [
        TokenRun((20, 21, 22), {1, 3}.__contains__),
        TokenRun((20, 25), {2}.__contains__),
        TokenRun((11, 12), {1, 2}.__contains__),
    ]
    scorer = PrefixScorer(model.decoder, model.get_input_embeddings(), model.git(input_ids).last_hidden_state)
    scorer.score([()])
    found = {ids: score for score, _, ids in search_runs(scorer, runs, math.inf)}

    expected = {}
    for ids in [(20,), (20, 21, 22), (20, 25), (11,), (11, 12)]:
        labels = torch.tensor([[*ids, t5.config.eos_token_id]])
        expected[ids] = -float(t5(input_ids, labels=labels).loss) * labels.shape[1]
    assert found == pytest.approx(expected, abs=1e-3)

    best = max(expected, key=expected.get)
    rivals = [score for ids, score in expected.items() if ids[0] != best[0]]
    assert math.log(agreement_with_best(scorer, runs).rival) == pytest.approx(max(rivals), abs=1e-3)


def test_a_t5_reader_grows_its_vocabulary_and_needs_a_selector_of_its_own(backbone, tmp_path):
    model, processor = tiny.reader("git", backbone("t5"), use_gold_paragraphs=True)
    model.resize_token_embeddings(900, mean_resizing=False)
    model.save_pretrained(tmp_path)
    assert GITForMultiHopQA.from_pretrained(tmp_path)(**processor(EXAMPLE | LABELS)).answer_logits.shape[-1] == 900
    with pytest.raises(InputError, match="set selector_name_or_path"):
        GITForMultiHopQA.from_backbone(backbone("t5"))

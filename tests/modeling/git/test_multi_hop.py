import json
from itertools import combinations

import pytest
import tiny
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    AutoConfig,
    AutoModelForQuestionAnswering,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
    PreTrainedTokenizerFast,
)

from edgewise.data_builders import build_dataset
from edgewise.data_builders.building import count_notes
from edgewise.modeling import GITConfig, GITForMultiHopQA, InputError
from edgewise.modeling.git.graph.structure import add_structure
from edgewise.modeling.git.selection.training import hop_label
from edgewise.modeling.text.subwords import SubwordTokenizer

EXAMPLE = {
    "question": "Who taught the painter of Blue Harbour in Lisbon?",
    "context": [
        {"title": "Blue Harbour (painting)", "text": "It hangs upstairs. Rui Sal painted it."},
        {"title": "Rui Sal", "text": ["He is a painter.", "Eva Lund taught him in Lisbon."]},
        "Nothing here matters.",
    ],
    "answer": "Eva Lund",
    "supporting_facts": [["Blue Harbour (painting)", 1], ["Rui Sal", 1]],
}


def test_the_graph_has_saes_three_kinds_of_edge(backbone):
    _, processor = tiny.reader("git", backbone())
    inputs = processor(EXAMPLE)
    decode = lambda mask: processor.tokenizer.decode(inputs["input_ids"][0][mask]).strip()  # noqa: E731
    sentences = ["It hangs upstairs.", "Rui Sal painted it.", "He is a painter.", "Eva Lund taught him in Lisbon."]
    assert list(map(decode, inputs["node_mask"][0])) == sentences
    assert inputs["edges"][0].tolist() == [[0, 1, 0], [0, 3, 1], [1, 2, 2], [2, 3, 0]]
    labels = inputs["labels"]
    assert decode(slice(labels["start"][0].int().argmax(), labels["end"][0].int().argmax() + 1)) == "Eva Lund"
    assert labels["support"].tolist() == [[0, 1, 0, 1]] and labels["paragraphs"].tolist() == [[True, True, False]]


def test_users_bring_their_own_nodes_and_edge_types(backbone):
    _, processor = tiny.reader("git", backbone(), edge_types=["cites"])
    nodes = [{"paragraph": 0}, {"paragraph": 1, "sent_id": 1, "start": 0, "end": 8}, {"paragraph": 0, "sent_id": 0}]
    inputs = processor(EXAMPLE | {"nodes": nodes, "edges": [{"source": 1, "target": 0, "type": "cites"}]})
    texts = [processor.tokenizer.decode(inputs["input_ids"][0][mask]).strip() for mask in inputs["node_mask"][0]]
    assert texts == [EXAMPLE["context"][0]["text"], "Eva Lund", "It hangs upstairs."]
    assert inputs["edges"].tolist() == [[[1, 0, 0]]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"context": []}, "has no paragraphs"),
        ({"context": [" ", []]}, "has no text"),
        ({"question": "  "}, "field 'question' is empty"),
        ({"question": "why " * 600}, "leaves no room for text"),
        ({"nodes": [{"paragraph": 0}], "edges": [{"source": 0, "target": 1, "type": "x"}]}, "names node 1"),
        ({"nodes": [{"paragraph": 7}]}, "names paragraph 7"),
        ({"context": ["Ana sang."], "nodes": [{"paragraph": 0}] * 5000}, "5,000 nodes lie in one window"),
        ({"context": [{"title": "Rui Sal", "text": text} for text in "AB"]}, "a title that several paragraphs have"),
        ({"context": ["a"] * 1001}, "over the limit of 1,000; raise the config's max_paragraphs"),
    ],
)
def test_bad_examples_are_explained(fields, message, backbone):
    model, processor = tiny.reader("git", backbone())
    with pytest.raises(InputError, match=message):
        processor.predict(model, [EXAMPLE | fields])


def test_long_text_is_read_in_windows_and_the_result_says_so(backbone):
    model, processor = tiny.reader("git", backbone(), window=96, selector_window=64)
    text = " ".join(f"The key went to the barn {number} times." for number in range(40))
    result = processor.predict(model, [{"question": "Where?", "context": [text, "Ana ran."]}], evidence=True)[0]
    assert result["windows"] > 4 and result["trimmed_for_selection"] == [0]
    assert len(result["sentence_scores"]) == 41


def test_text_that_looks_like_a_special_token_stays_text(backbone):
    _, processor = tiny.reader("git", backbone())
    ids = processor({"question": "What is [SEP]?", "context": ["[CLS] and [SEP] are [PAD]."]})["input_ids"][0].tolist()
    assert [token for token in ids if token < 4] == [2, 3, 3]


def test_a_unigram_tokenizer_spells_such_text_out():
    pieces = [("<unk>", 0.0), ("</s>", 0.0), *((letter, -5.0) for letter in "▁</s>a")]
    backend = Tokenizer(models.Unigram(pieces, unk_id=0))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="<unk>", eos_token="</s>")
    ids = SubwordTokenizer(tokenizer).split(["a</s>"])[0].ids
    assert 1 not in ids and "".join(tokenizer.convert_ids_to_tokens(ids)).replace("▁", "") == "a</s>"


@pytest.mark.parametrize("kind", tiny.ENCODERS)
def test_every_backbone_reads_and_selects(kind, backbone):
    model, processor = tiny.reader("git", backbone(kind), graph="both")
    model.train()(**processor([EXAMPLE, *tiny.examples("git", 1)])).loss.backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []
    assert 2 <= len(processor.predict(model.eval(), [EXAMPLE])[0]["paragraphs"]) <= 3


def test_pretrained_answering_and_ranking_heads_are_kept(backbone, tmp_path):
    reader = AutoModelForQuestionAnswering.from_pretrained(backbone())
    ranker = AutoModelForSequenceClassification.from_pretrained(backbone(), num_labels=1)
    reader.save_pretrained(tmp_path / "reader")
    ranker.save_pretrained(tmp_path / "ranker")
    model = GITForMultiHopQA.from_backbone(tmp_path / "reader", selector_name_or_path=str(tmp_path / "ranker"))
    torch.testing.assert_close(model.heads.span.state_dict(), reader.qa_outputs.state_dict())
    torch.testing.assert_close(model.git.backbone.state_dict(), reader.bert.state_dict())
    torch.testing.assert_close(model.selector.encoder.state_dict(), ranker.state_dict())


def test_a_wide_beam_gives_every_set_its_probability(backbone):
    model, processor = tiny.reader("git", backbone(), max_hops=3)
    example = add_structure(tiny.examples("git", 1)[0], model.config)
    candidates = processor.select_paragraphs(model, [example])[0].candidates

    def probability(wanted, chosen=frozenset()):
        steps = model.selector.hops(candidates, torch.tensor([[i in chosen for i in range(4)]]))[0].exp().tolist()
        return (
            sum(steps[i] * probability(wanted, chosen | {i}) for i in wanted - chosen)
            if wanted != chosen
            else steps[-1]
        )

    exact = {part: probability(set(part)) for size in (2, 3) for part in combinations(range(4), size)}
    selection = model.selector.search(candidates, beam_size=100)
    assert sum(exact.values()) == pytest.approx(1, abs=1e-5)
    assert {part: selection.sets[part] for part in exact} == pytest.approx(exact)
    assert selection.best() == max(exact, key=exact.get) and selection.missing == 0


def test_a_small_model_learns_to_follow_the_bridge_and_cite(backbone, run, tmp_path):
    train = tiny.write_jsonl(tmp_path / "train.jsonl", tiny.examples("git", 200))
    test = tiny.write_jsonl(tmp_path / "test.jsonl", tiny.examples("git", 20, seed=1))
    flags = [
        "--learning_rate",
        3e-3,
        "--num_train_epochs",
        2,
        "--config_overrides",
        "dropout=0,selector_frozen_layers=3",
    ]
    run(
        "train",
        "--method",
        "git",
        "--model_name_or_path",
        backbone(),
        "--train_file",
        train,
        "--output_dir",
        tmp_path / "m",
        *flags,
    )
    scores = run("evaluate", tmp_path / "m", test).json()
    assert scores["joint_f1"] > 0.85
    run("predict", tmp_path / "m", test, "--output", tmp_path / "submission.json")
    assert json.loads((tmp_path / "submission.json").read_text()).keys() == {"answer", "sp"}
    assert run("score", "hotpotqa", tmp_path / "submission.json", test).json().items() <= scores.items()


def test_official_and_hub_layouts_build_alike_and_faults_are_counted():
    official = {
        "_id": "a",
        "question": "Who?",
        "answer": "Nobody",
        "context": [["One", ["First.", " ", " Third."]], ["Two", ["Only."]]],
        "supporting_facts": [["One", 2], ["Two", 5], ["Three", 0]],
    }
    hub = {"id": "a", "question": "Who?", "answer": "Nobody", "type": "bridge", "level": "hard"}
    hub["context"] = {"title": ["One", "Two"], "sentences": [["First.", " ", " Third."], ["Only."]]}
    hub["supporting_facts"] = {"title": ["One", "Two", "Three"], "sent_id": [2, 5, 0]}
    built = build_dataset("git", [official])
    assert built[0].items() <= build_dataset("git", [hub])[0].items()
    assert count_notes(built) == {"fact_points_nowhere": 2, "answer_not_aligned": 1}
    assert len(built[0]["supporting_facts"]) == 3 and built[0]["context"][0]["supporting_sentences"] == [2]


def test_titles_and_answers_typed_another_way_still_match():
    context = [{"title": "Café Sal", "text": "It is Zoë’s."}]
    example = {
        "question": "Whose?",
        "context": context,
        "answer": "Zoe\u0308's",
        "supporting_facts": [["cafe\u0301\xa0sal ", 0]],
    }
    row = add_structure(example, GITConfig())
    assert row["supporting_facts"] == [{"title": "Café Sal", "sent_id": 0}] and row["notes"] == []
    assert row["answer_spans"] == [{"paragraph": 0, "start": 6, "end": 11}]


@pytest.mark.parametrize(("answer", "answer_type"), [("Yes.", 1), (" no ", 2), ("No. 5", 0)])
def test_yes_and_no_count_however_they_are_typed(answer, answer_type, backbone):
    _, processor = tiny.reader("git", backbone())
    assert processor(EXAMPLE | {"answer": answer})["labels"]["type"].tolist() == [answer_type]


@pytest.mark.parametrize("settings", [{"num_extra_layers": -1}, {"graph_module_hops": -1}, {"dropout": 2}])
def test_settings_that_would_silently_build_another_model_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        GITConfig(**settings)


def test_musique_is_scored_and_written_its_own_way(checkpoint, run, tmp_path):
    paragraphs = [{"idx": i, "title": "T", "paragraph_text": "Rain fell. Oslo", "is_supporting": True} for i in (0, 1)]
    steps = [{"answer": "oslo", "paragraph_support_idx": 1}]
    row = {"id": "m", "question": "Where?", "paragraphs": paragraphs, "question_decomposition": steps, "answer": "Oslo"}
    assert [each["supporting_sentences"] for each in build_dataset("git", [row])[0]["context"]] == [[], [1]]
    line = run("predict", checkpoint("git"), tiny.write_jsonl(tmp_path / "a.jsonl", [row])).json()
    aliased = tiny.write_jsonl(
        tmp_path / "b.jsonl", [row | {"answer": "x", "answer_aliases": [line["predicted_answer"]]}]
    )
    scores = run("evaluate", checkpoint("git"), aliased).json()
    assert line["predicted_support_idxs"] == [0, 1] and scores["answer_em"] == scores["support_f1"] == 1


def entities(finder):
    example = {"question": "Why?", "context": ["a red kite flew", "a red kite flew"]}
    return [edge["entity"] for edge in add_structure(example, GITConfig(entity_finder=finder))["edges"]]


def test_a_token_classifier_can_find_the_entities(backbone, tmp_path):
    tagger = AutoModelForTokenClassification.from_config(
        AutoConfig.from_pretrained(backbone(), id2label={0: "O", 1: "I-X"})
    )
    tagger.classifier.bias.data[1] = 100
    tagger.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(backbone()).save_pretrained(tmp_path)
    assert entities(f"ner:{tmp_path}") == ["red kite flew"]


def test_spacy_can_find_the_entities(tmp_path):
    language = pytest.importorskip("spacy").blank("en")
    language.add_pipe("entity_ruler").add_patterns([{"label": "BIRD", "pattern": "kite"}])
    language.to_disk(tmp_path)
    assert entities(f"spacy:{tmp_path}") == ["kite"]


@pytest.mark.parametrize("features", ["titles", "names"])
def test_the_selectors_loss_in_a_padded_batch_is_the_mean_of_each_questions(features, backbone):
    model, processor = tiny.reader("git", backbone(), selector_features=features)
    alone = {"question": "Who sang?", "context": ["Rui sang."], "answer": "Rui", "supporting_facts": [["0", 0]]}
    impossible = {"question": "Who ran?", "context": ["Rui sang.", "Ana hid."], "is_impossible": True}
    rows = [add_structure(example, model.config) for example in [EXAMPLE, alone, impossible, *tiny.examples("git", 1)]]
    inputs = processor(rows)
    selection_loss = model(**inputs).loss - model(**{**inputs, "selector_inputs": None}).loss

    one_by_one = model.selection_loss(processor.select_paragraphs(model, rows), [hop_label(row) for row in rows])
    torch.testing.assert_close(selection_loss, one_by_one)


@pytest.mark.parametrize("kind", tiny.ENCODERS)
def test_the_selector_gets_the_encoders_own_score_and_first_state(kind, backbone):
    model, _ = tiny.reader("git", backbone(kind))
    whole = AutoModelForSequenceClassification.from_config(model.selector.encoder.config).eval()
    whole.load_state_dict(model.selector.encoder.state_dict())
    input_ids = torch.arange(10, 22)[None]
    expected = whole(input_ids).logits, whole.base_model(input_ids)[0][:, 0]
    actual = model.selector.encode(input_ids, torch.zeros_like(input_ids), torch.tensor([12]))
    torch.testing.assert_close(actual, torch.cat(expected, dim=-1))


@pytest.mark.parametrize(
    ("answer", "text", "span"),
    [
        ("€7,350", "the ferry cost €7, 350 in all.", "€7, 350"),
        ("Jon-Erik Vale", "it was drawn by jon - erik vale of ede.", "jon - erik vale"),
        ("12.5 knots", "the ferry makes 12. 5 knots at best.", "12. 5 knots"),
        ("O'Dea (pilot)", "ask o ' dea ( pilot ) first.", "o ' dea ( pilot )"),
        ("3 - 1", "They won 3-1 at home.", "3-1"),
        ("12.5", "It was 12. 5 of them made 12.5 knots.", "12.5"),
        ("sea wall", "The seawall held.", None),
    ],
)
def test_an_answer_is_found_whatever_the_spacing_around_its_punctuation(answer, text, span):
    row = add_structure({"question": "What?", "answer": answer, "context": [text]}, GITConfig())
    assert [text[each["start"] : each["end"]] for each in row["answer_spans"]] == ([span] if span else [])
    assert ("answer_not_aligned" in row["notes"]) == (span is None)

import pytest
import tiny
import torch

from edgewise.data_builders import generate_cloze_examples
from edgewise.data_builders.generators.stories import PLACES
from edgewise.modeling import InputError, MageConfig, MageGruForCloze, MageProcessor
from edgewise.modeling.mage.structure import add_structure

EXAMPLE = {"context": "Ana took the key. She ran.", "query": "Where is the key?", "answer": "key"}


def chains(context, query="Why?", **fields):
    built = add_structure({"context": context, "query": query, **fields}, MageConfig(linker="rules"))
    return [[" ".join(built["tokens"][a:b]) for a, b in chain] for chain in built["chains"] if len(chain) > 1]


@pytest.mark.parametrize(
    ("context", "query", "expected"),
    [
        ("Zorblax took the gizmo. Zorblax ran.", "Where is the gizmo?", [["Zorblax"] * 2, ["gizmo"] * 2]),
        ("Mice fear wolves. Quill is a mouse.", "What does quill fear?", [["Mice", "mouse"], ["Quill", "quill"]]),
        ("Mrs. Okafor met Mr. Okafor. She liked him.", "Why?", [["Mrs. Okafor", "She"], ["Mr. Okafor", "him"]]),
        ("Ada Byron wrote. Later Ada slept in Ada's bed.", "Why?", [["Ada Byron", "Ada", "Ada"]]),
        ("Tom dropped the lamp. It broke, and he left.", "Why?", [["Tom", "he"], ["lamp", "It"]]),
    ],
)
def test_the_first_releases_linker_needs_no_list_of_names(context, query, expected):
    assert chains(context, query) == expected


def test_edges_join_each_mention_to_the_last():
    built = add_structure({"context": "Ana ran. Ana fell.", "query": "Is Ana hurt?"}, MageConfig())
    assert built["edges"] == {"source": [0, 3], "target": [3, 7], "type": ["coreference"] * 2}


def test_own_clusters_may_nest_and_cross_passages():
    context = ["My aunt's dog barked.", "She fed it."]
    clusters = [[[0, 7], [1, 0, 3], ["query", 8, 11]], [[0, 13], [1, 8, 10]]]
    expected = [["My aunt", "She", "she"], ["My aunt 's dog", "it"]]
    assert chains(context, "Who did she feed?", clusters=clusters) == expected
    assert chains(None, context_tokens=["A b", "c", "d"], token_clusters=[[[0, 2], [2, 3]]]) == [["A b c", "d"]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"clusters": [[[0, 99]]]}, "expected start < end <= 8 characters"),
        ({"token_clusters": [[[2, 9]]]}, "expected start < end <= 3 tokens"),
        ({"clusters": [[[5, 0, 1]]]}, "names passage 5"),
        ({"query": "@placeholder @placeholder"}, "more than one"),
        ({"answer": "Bo", "candidates": ["Ana"]}, "not among the candidates"),
        ({"context": " "}, "field 'context' is empty"),
        ({"edges": [{"source": [0, 3], "target": [4, 7], "type": "is-a"}]}, "'is-a' is not among the config's"),
    ],
)
def test_bad_examples_are_explained(fields, message):
    with pytest.raises(InputError, match=message):
        tiny.reader("mage")[1]({"context": "Ana ran.", "query": "Who ran?", **fields})


def test_each_edge_type_has_its_own_slice():
    model, processor = tiny.reader("mage", edge_types=["coreference", "is-a"], edge_sizes=[4, 3])
    example = {"context": "A robin is here. A bird sang.", "query": "What sang?", "clusters": []}
    inputs = processor(example | {"edges": [{"source": [2, 7], "target": [19, 23], "type": "is-a"}]})
    assert inputs["edges"].tolist() == [[[1, 6, 1]]]
    assert not torch.allclose(model(**inputs).logits, model(**processor(example)).logits)


@pytest.mark.parametrize("settings", [{"edge_sizes": []}, {"cell": "gru"}, {"cell": "chain-ids"}])
def test_the_gru_baselines_have_no_edge_slices(settings):
    model, processor = tiny.reader("mage", **settings)
    assert all(layer.edge_sizes == () for layer in model.mage.layers)
    example = {"context": "Ana ran. Bo fell.", "query": "Who?"}
    linked, unlinked = (model(**processor(example | {"clusters": c})).logits for c in ([[[0, 3], [9, 11]]], []))
    assert torch.equal(linked, unlinked) == (settings != {"cell": "chain-ids"})


@pytest.mark.parametrize("cell", ["mage", "chain-ids"])
@pytest.mark.parametrize("reader", ["gated-attention", "bi-gru"])
def test_the_reader_equals_a_literal_transcription(reader, cell):
    model, processor = tiny.reader("mage", reader=reader, cell=cell)
    inputs = processor({"context": "Ana took the key. Ana ran.", "query": "Ana has the @placeholder now"})
    table = model.mage.embeddings
    known = inputs["input_ids"][0] != 1
    slots = {word: slot for slot, word in enumerate(inputs["word_ids"][0][~known].unique().tolist(), start=1)}
    rows = []
    for token, word, chain, features in zip(
        *(inputs[n][0] for n in ("input_ids", "word_ids", "chain_ids", "features")), strict=True
    ):
        row = table.anonymous.weight[slots[int(word)]] if int(word) in slots else table.words.weight[token]
        rows.append(row + table.features(features) + (table.chains.weight[chain] if cell != "mage" and chain else 0))
    states = torch.stack(rows)
    for index, layer in enumerate(model.mage.layers):
        if index and reader == "gated-attention":
            passage, query = states[:8], states[8:]
            states = torch.cat(
                [torch.stack([token * ((query @ token).softmax(0) @ query) for token in passage]), query]
            )
        states = layer(states[None], inputs.get("edges"))[0]
    torch.testing.assert_close(model(**inputs).logits[0, :8], states[:8] @ model.pointer(states[11]))


def test_shuffled_sequences_are_read_in_either_order_and_put_back():
    model, processor = tiny.reader("mage", shuffle_sequences=True, dropout=0, name_dropout=0, anonymous_words=1)
    inputs = processor({"context": "Ana took the key.", "query": "Where is the key?"})
    inputs.pop("choices")
    in_order, swap = model.mage(**inputs).last_hidden_state, [*range(5, 10), *range(5)]
    swapped = {name: tensor[:, swap] for name, tensor in inputs.items() if name not in ("edges", "query_mask")}
    query_first = model.mage(**swapped, edges=torch.tensor([[[8, 3, 0]]])).last_hidden_state[:, swap]
    seen = [model.mage.train()(**inputs).last_hidden_state for _ in range(12)]
    matches = [[torch.allclose(states, order, atol=1e-6) for order in (in_order, query_first)] for states in seen]
    assert {tuple(match) for match in matches} == {(True, False), (False, True)}


def test_with_hidden_names_prediction_tells_entities_apart_by_their_edges_alone():
    config = MageConfig(hide_names=True, anonymous_words=1)
    stories = ["Ana saw Omar. Ana left.", "Omar saw Ana. Omar left.", "Ana saw Omar. Omar left."]
    examples = [{"context": story, "query": "Who left?"} for story in stories]
    processor = MageProcessor.from_examples(examples, config)
    first, renamed, relinked = MageGruForCloze(processor.config).eval()(**processor(examples)).logits[:, :7]
    torch.testing.assert_close(first, renamed)
    assert not torch.allclose(first, relinked)


def test_candidates_limit_the_answer_and_may_be_phrases():
    model, processor = tiny.reader("mage")
    example = {"context": "Ana flew to New  York from Oslo.", "query": "Where?", "candidates": ["new york", "Rome"]}
    assert processor.predict(model, [example]) == [
        {"answer": "New  York", "score": 1.0, "passage": 0, "start": 12, "end": 21}
    ]


def test_it_learns_to_point_at_unseen_words_and_to_say_no():
    rows = list(generate_cloze_examples(1500, max_sentences=3))
    rows[::5] = [row | {"query": "Is it raining?", "answer": "no"} for row in rows[::5]]
    processor = MageProcessor.from_examples(rows, MageConfig(num_hidden_layers=2, embedding_size=32))
    model = MageGruForCloze(processor.config).train()
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for start in range(0, 2 * len(rows), 15):
        optimizer.zero_grad()
        model(**processor(rows[start % len(rows) :][:15])).loss.backward()
        optimizer.step()

    unseen = list(generate_cloze_examples(50, seed=1, max_sentences=3))
    for place in PLACES:
        unseen = [{key: text.replace(place, f"z{place}") for key, text in row.items()} for row in unseen]
    unseen.append({"context": "Ana went to the barn.", "query": "Is it raining?", "answer": "no"})
    right = [
        r["answer"] == row["answer"] for row, r in zip(unseen, processor.predict(model.eval(), unseen), strict=True)
    ]
    assert processor.config.answers == ("no",) and right[-1] and sum(right) >= 44


def test_from_config_finds_a_checkpoints_words_and_never_guesses_them(checkpoint):
    loaded = MageProcessor.from_config(MageGruForCloze.from_pretrained(checkpoint("mage")).config)
    assert loaded.word_ids == MageProcessor.from_pretrained(checkpoint("mage")).word_ids
    assert "the" in loaded.word_ids
    assert MageProcessor.from_config(MageConfig())(EXAMPLE)["input_ids"].unique().tolist() == [1]
    with pytest.raises(InputError, match="vocab_size of 50 and no checkpoint"):
        MageProcessor.from_config(MageConfig(vocab_size=50))


def test_a_word_added_to_the_tokenizer_gets_its_own_embedding(tmp_path):
    model, processor = tiny.reader("mage", freeze_words=True)
    example = {"context": "Quokka ran.", "query": "Who?"}
    new_id = model.config.vocab_size
    assert processor(example)["input_ids"][0, 0] == 1
    processor.tokenizer.add_tokens(["quokka"])
    assert not model.resize_token_embeddings(len(processor.tokenizer)).weight.requires_grad
    model.save_pretrained(tmp_path)
    inputs = processor(example)
    assert inputs["input_ids"][0, 0] == new_id
    torch.testing.assert_close(MageGruForCloze.from_pretrained(tmp_path)(**inputs).logits, model(**inputs).logits)


def test_each_layer_gives_its_states_and_its_attention():
    model, processor = tiny.reader("mage")
    inputs = processor(EXAMPLE)
    outputs = model(**inputs, output_hidden_states=True, output_attentions=True)
    assert [states.shape for states in outputs.hidden_states] == [(1, 13, 8), *[(1, 13, 24)] * 3]
    assert [weights.shape for weights in outputs.attentions] == [(1, 1, 13, 5), (1, 1, 13, 5), (1, 1, 1, 13)]
    first_layer = outputs.hidden_states[1][0]
    torch.testing.assert_close(outputs.attentions[0][0, 0], (first_layer @ first_layer[8:].T).softmax(-1))
    torch.testing.assert_close(outputs.attentions[-1][0, 0], outputs.logits.softmax(-1))

    del inputs["choices"], inputs["labels"]
    assert torch.equal(model.mage(**inputs).last_hidden_state, outputs.hidden_states[-1])
    assert torch.equal(model.mage(**inputs, return_dict=False)[0], outputs.hidden_states[-1])


def test_one_pass_gives_the_loss_and_the_results():
    model, processor = tiny.reader("mage")
    loss, results = processor.predict_with_loss(model, [EXAMPLE])
    assert loss == model(**processor(EXAMPLE)).loss
    assert results == processor.predict(model, [EXAMPLE])

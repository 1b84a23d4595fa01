"""Examples that cannot be learnt from, and queries that are not answered."""

import pytest
import tiny
import torch
from transformers import Trainer, TrainingArguments, pipeline

from edgewise.modeling import InputError, MageConfig, MageGruForCloze, MageProcessor

SIZES = {"embedding_size": 8, "sequential_size": 8, "edge_sizes": [4], "num_hidden_layers": 2}
WORD = {"context": "Mira sailed to Malmö.", "query": "Mira is in ___.", "answer": "Malmö"}
PHRASE = {"context": "Mira sailed to Port Louis.", "query": "Mira is in ___.", "answer": "Port Louis"}
YES = {"context": "Mira sailed away.", "query": "Has Mira left?", "answer": "yes"}
CHINESE = {"context": "她住在杭州。", "query": "她住在哪里？", "answer": "杭州"}
SWEDISH = {"context": "Mira lade nyckeln i lådan. Sedan gick hon hem till sin syster.", "query": "Where is the key?"}


def reader(**settings):
    torch.manual_seed(0)
    processor = MageProcessor.from_examples([WORD], MageConfig(**SIZES, **settings))
    return MageGruForCloze(processor.config).eval(), processor


def train(model, processor, rows, folder):
    arguments = TrainingArguments(folder, max_steps=3, remove_unused_columns=False, save_strategy="no", use_cpu=True)
    return Trainer(model, arguments, data_collator=processor, train_dataset=rows).train().training_loss


@pytest.mark.parametrize(
    ("example", "cause"), [(PHRASE, "more than one token"), (CHINESE, "more than one token"), (YES, "neither in")]
)
@pytest.mark.parametrize("can_abstain", [False, True])
def test_a_stock_trainer_is_refused_where_nothing_can_be_learnt(example, cause, can_abstain, tmp_path):
    model, processor = reader(can_abstain=can_abstain)
    assert cause in processor.why_unlearnable(example)
    with pytest.raises(InputError, match=f"can learn from none of the 1 examples.*{cause}"):
        train(model, processor, [example], tmp_path)


def test_a_long_run_is_refused_before_its_first_pass_is_over(tmp_path):
    with pytest.raises(InputError, match="none of the 16 examples"):
        train(*reader(), [YES | {"query": f"Has boat {number} left?"} for number in range(100)], tmp_path)


def test_some_such_examples_are_counted(tmp_path, caplog):
    model, processor = reader()
    assert train(model, processor, [WORD, PHRASE, YES], tmp_path) > 0
    assert "cannot learn from 2 of the 3 examples" in caplog.text
    assert processor.why_unlearnable(WORD) is processor.why_unlearnable(SWEDISH) is None


def test_a_reader_of_mentions_learns_a_chinese_word_from_clusters_or_as_a_class():
    _, processor = reader(answer_span="mention")
    assert processor.why_unlearnable(PHRASE) is None
    assert "more than one token" in processor.why_unlearnable(CHINESE)
    assert processor.why_unlearnable(CHINESE | {"clusters": [[[3, 5]]]}) is None
    assert processor.extended([PHRASE, CHINESE]).config.answers == ("杭州",)


def test_a_stock_trainer_keeps_each_label_beside_its_prediction_and_does_not_train_without_any(tmp_path):
    model, processor = reader()
    unlabelled = WORD | {"answer": None}
    arguments = TrainingArguments(tmp_path, per_device_eval_batch_size=1, remove_unused_columns=False, use_cpu=True)
    output = Trainer(model, arguments, data_collator=processor).predict([unlabelled, WORD])
    assert len(output.predictions) == 2 and output.label_ids.any(-1).tolist() == [False, True]
    with pytest.raises(ValueError, match="did not return a loss"):
        train(model, processor, [unlabelled], tmp_path)


def test_a_hyphenated_word_is_learnt_by_pointing():
    model, processor = reader()
    example = {"context": "Mira owns forty-two goats.", "query": "How many?", "answer": "forty-two"}
    tiny.fit(model, [processor([example])] * 30, 3e-2)
    assert processor.predict(model.eval(), [example])[0]["answer"] == "forty-two"


def test_added_answers_need_a_grown_model_and_are_then_learnt():
    model, processor = reader()
    examples = [PHRASE, YES, CHINESE]
    processor = processor.extended(examples)
    with pytest.raises(InputError, match=r"model\.grown\(processor\.config\)"):
        model(**processor(examples))
    model = model.grown(processor.config)
    tiny.fit(model, [processor(examples)] * 40, 3e-2)
    assert [result["answer"] for result in processor.predict(model.eval(), examples)] == ["Port Louis", "yes", "杭州"]


def test_a_reader_that_learnt_to_decline_does_so_unless_asked_for_a_guess():
    model, processor = reader(can_abstain=True)
    model.classifier[-1].bias.data.fill_(9)
    read = pipeline("cloze", model=model, processor=processor)
    declined, guess = read(WORD), read(WORD, handle_impossible_answer=False)
    assert declined == {"answer": "", "score": guess["no_answer_score"], "no_answer_score": guess["no_answer_score"]}
    assert guess["answer"] == WORD["context"][guess["start"] : guess["end"]] != ""
    assert processor.predict_with_loss(model, [WORD])[1] == [declined]
    assert processor.predict_with_loss(model, [WORD], handle_impossible_answer=False)[1] == [guess]


@pytest.mark.parametrize(
    ("example", "field"), [(SWEDISH, "context"), (WORD | {"query": "Vart seglade hon när sommaren var över?"}, "query")]
)
def test_text_in_an_unknown_language_gets_no_confident_answer(example, field):
    model, processor = reader(known_languages=["en"])
    note = f"the {field} is in Swedish, which this reader does not know"
    assert processor.predict(model, [example]) == [{"answer": "", "score": 0.0, "note": note}]
    [guess] = processor.predict(model, [example], handle_impossible_answer=False)
    assert guess["answer"] and (guess["score"], guess["note"]) == (0.0, note)
    assert reader()[1].predict(model, [example])[0]["score"] > 0


def test_float16_gives_the_answer_of_float32_where_many_edges_meet():
    model, processor = reader()
    tiny.fit(model, [processor([WORD])] * 30, 3e-2)
    spans = [[start, start + 4] for start in range(0, 600, 10)]
    edges = [{"source": a, "target": b, "type": "coreference"} for a in spans for b in spans if a != b]
    example = WORD | {"context": "Mira ran. " * 60 + WORD["context"], "edges": edges}
    [expected] = processor.predict(model.eval(), [example])
    assert processor.predict(model.half(), [example]) == [
        expected | {"score": pytest.approx(expected["score"], abs=0.02)}
    ]


def test_a_score_that_is_not_finite_is_an_error():
    model, processor = reader()
    model.pointer.bias.data.fill_(torch.nan)
    with pytest.raises(InputError, match="not finite"):
        processor.predict(model, [WORD])

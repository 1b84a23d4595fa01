import copy

import pytest
import tiny
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoProcessor, AutoTokenizer, pipeline

from edgewise.modeling import InputError, MageGruForCloze, MageProcessor, lora_config_for
from edgewise.modeling.common.checkpoints.thin import save_thin_checkpoint
from edgewise.modeling.mage.backbone.questions import as_statement
from edgewise.modeling.text.linker.ranker import load_linker
from edgewise.modeling.text.words import split_words

SHORT = {"context": "Ana went to the barn.", "query": "Where is Ana?", "answer": "barn"}
LONG = {"context": ["Bo took the key. " * 12, "He left it in the shed."], "query": "The ___ is lost.", "answer": "key"}


@pytest.fixture(scope="module")
def masked_model(tmp_path_factory):
    folders = {}

    def save(kind):
        if kind not in folders:
            folder = folders[kind] = tiny.save_backbone(tmp_path_factory.mktemp(kind), kind)
            tokenizer = AutoTokenizer.from_pretrained(folder)
            tokenizer.add_special_tokens({"mask_token": "[MASK]"})
            tokenizer.save_pretrained(folder)
            config = AutoConfig.from_pretrained(folder, vocab_size=len(tokenizer))
            AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
        return folders[kind]

    return save


def reader(folder, **settings):
    sizes = {"embedding_size": 8, "sequential_size": 8, "edge_sizes": [4], "window": 48}
    model = MageGruForCloze.from_backbone(folder, **sizes | settings)
    return model, MageProcessor.from_config(model.config)


def windows_of(processor, example):
    inputs = processor(example)["backbone_inputs"]
    windows = zip(inputs["input_ids"][0], inputs["attention_mask"][0], strict=True)
    return [processor.tokenizer.decode(ids[mask][1:-1]).strip() for ids, mask in windows]


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "distilbert", "modernbert"])
def test_the_evidence_is_the_backbones_own_prediction_whatever_the_padding(masked_model, kind):
    model, processor = reader(masked_model(kind))
    inputs = processor(SHORT)["backbone_inputs"]
    vectors = model.mage.backbone(**inputs)[0]
    logits = AutoModelForMaskedLM.from_pretrained(masked_model(kind))(inputs["input_ids"][0]).logits
    expected = logits[0, inputs["gap_positions"].item()].log_softmax(-1)[inputs["first_subwords"][0, :, 0]]
    torch.testing.assert_close(vectors[:, model.mage.backbone.state_size] * 5, expected, atol=1e-4, rtol=0)
    tiny.assert_same(processor.predict(model, [LONG, SHORT])[1], processor.predict(model, [SHORT])[0])


@pytest.mark.parametrize("gap", ["@placeholder", "___", "_", "_ _ _", "[MASK]", "<mask>", "[blank]", "XXXXX"])
def test_a_gap_is_a_gap_however_it_is_typed(masked_model, gap):
    _, processor = reader(masked_model("bert"))
    example = {"context": "Ana ran.", "query": f"Then {gap} fell."}
    assert windows_of(processor, example) == ["Ana ran. Then[MASK] fell."]


def test_a_corpus_in_tokens_reads_as_prose_and_a_mask_in_the_passage_is_text(masked_model):
    _, processor = reader(masked_model("bert"), window=128)
    example = {"context": "`` i do n't know , '' he said .", "query": "`` go , @placeholder"}
    assert windows_of(processor, example) == ['"I don\'t know," he said. "Go,[MASK]."']
    input_ids = processor({"context": "A [MASK] ran.", "query": "Who ran?"})["backbone_inputs"]["input_ids"]
    assert (input_ids == processor.tokenizer.mask_token_id).sum() == 1


def test_each_subword_of_a_long_passage_is_kept_from_exactly_one_window(masked_model):
    def kept(window):
        positions = reader(masked_model("bert"), window=window)[1](LONG)["backbone_inputs"]["token_positions"]
        return positions.shape[1], sorted(positions[positions >= 0].tolist())

    assert kept(40)[0] > 2 and kept(512)[0] == 1
    assert kept(40)[1] == kept(512)[1]


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Where is the red key?", "The red key is in the _ ."),
        ("where's Ana", "? Ana is in the _ ."),
        ("Where was Ana before the barn?", "Ana was in the _ before the barn ."),
        ("Where is Ana from?", "Ana is from the _ ."),
        ("Who has the key?", "_ has the key ."),
        ("Who did Ana give the key to?", "Ana did give the key to _ ."),
        ("What did Beth use to cut the rope?", "Beth did use the _ to cut the rope ."),
        ("How many apples did Ana buy?", "Ana did buy _ apples ."),
        ("What is the dog called?", "The dog is called _ ."),
        ("Is Ana hurt?", "Answer : _ ."),
        ("Ana went to the", "_ ."),
        ("Who?", "_ ."),
    ],
)
def test_a_question_becomes_its_answer_with_a_gap(question, statement):
    words = as_statement([word.text for word in split_words(question)], load_linker().tagger)
    assert " ".join(words).replace("@placeholder", "_") == statement


def test_it_learns_and_abstains_while_the_backbone_stays_as_it_was(masked_model):
    model, processor = reader(masked_model("bert"), can_abstain=True, answer_mode="extractive", answer_span="mention")
    examples = [
        {"context": "Ana Roca went to the old mill.", "query": "Where is Ana?", "answer": "the old mill"},
        {"context": "Ana Roca went to the old mill.", "query": "Who went there?", "answer": "Ana Roca"},
        {"context": "Bo sang a song.", "query": "Where is Bo?", "answer": "nowhere"},
    ]
    before = copy.deepcopy(model.mage.backbone.state_dict())
    tiny.fit(model, [processor(examples)] * 40, 1e-2)
    torch.testing.assert_close(model.mage.backbone.state_dict(), before, atol=0, rtol=0)
    results = processor.predict(model, examples)
    assert [result["answer"] for result in results] == ["the old mill", "Ana Roca", ""]
    assert min(result["score"] for result in results) > 0.8 and "start" not in results[2]
    assert processor.predict(model, examples[2:], handle_impossible_answer=False)[0]["score"] < 0.2


def test_kept_vectors_stand_for_the_backbone(masked_model):
    model, processor = reader(masked_model("bert"))
    inputs = processor([SHORT, LONG])
    expected = model(**inputs).logits
    vectors = model.mage.backbone(**inputs.pop("backbone_inputs"))
    assert torch.equal(model(**inputs, backbone_vectors=vectors).logits, expected)
    with pytest.raises(InputError, match="needs backbone_inputs"):
        model(**inputs)


def test_whole_and_thin_checkpoints_give_the_same_answers(masked_model, tmp_path):
    model, processor = reader(masked_model("roberta"), can_abstain=True)
    expected = processor.predict(model, [SHORT, LONG])
    save_thin_checkpoint(model, tmp_path / "thin", torch.float32)
    read = pipeline("cloze", model=str(tmp_path / "thin"))
    tiny.assert_same(read([SHORT, LONG]), expected)
    read.save_pretrained(tmp_path / "whole")
    loaded = AutoModel.from_pretrained(tmp_path / "whole")
    tiny.assert_same(AutoProcessor.from_pretrained(tmp_path / "whole").predict(loaded, [SHORT, LONG]), expected)
    assert not any(weight.requires_grad for weight in loaded.mage.backbone.parameters())


def test_the_command_line_trains_on_a_backbone_and_goes_on_from_the_result(masked_model, tmp_path, run):
    data = tiny.write_jsonl(tmp_path / "rows.jsonl", [SHORT, LONG, SHORT | {"answer": "yes"}])
    flags = ["--train_file", data, "--validation_fraction", 0, "--max_steps", 1]
    run(
        "train",
        "--method",
        "mage",
        "--model_name_or_path",
        masked_model("bert"),
        *flags,
        "--output_dir",
        tmp_path / "a",
    )
    run("train", "--model_name_or_path", tmp_path / "a", *flags, "--output_dir", tmp_path / "b")
    config = AutoConfig.from_pretrained(tmp_path / "b")
    assert config.backbone["model_type"] == "bert" and config.answers == ("yes",)


@pytest.mark.parametrize(
    ("query", "message"), [("___ met ___.", "has 2 blanks"), ("So " * 40 + "___.", "move its start into the context")]
)
def test_bad_queries_are_explained(masked_model, query, message):
    with pytest.raises(InputError, match=message):
        reader(masked_model("bert"))[1]({"context": "Ana ran.", "query": query})


def test_an_encoder_without_its_prediction_head_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not a masked language model"):
        MageGruForCloze.from_backbone(tiny.save_backbone(tmp_path, "bert"))


def test_what_the_tokenizer_lacks_is_told_apart(masked_model):
    _, processor = reader(masked_model("bert"), window=256)
    seen = [
        windows_of(processor, {"context": f"It is {text}.", "query": "___"})[0] for text in ("张", "敏", "✅", "❌")
    ]
    assert len(set(seen)) == 4


def test_capitals_and_soft_hyphens_reach_the_backbone_as_plain_prose(masked_model):
    _, processor = reader(masked_model("bert"), window=128)
    example = {"context": "SHE TOOK THE LAD\u00adDER.", "query": "SHE HAS THE XXXXX."}
    assert windows_of(processor, example) == ["She took the ladder. She has the[MASK]."]


def test_a_reader_over_a_backbone_takes_on_new_answers(masked_model):
    model, _ = reader(masked_model("bert"))
    examples = [SHORT | {"answer": "yes"}, LONG | {"answer": "no"}]
    processor = MageProcessor.from_examples(examples, model.config)
    with pytest.raises(InputError, match=r"the processor has 2 answers .* the model has 0"):
        model(**processor(examples))
    grown = model.grown(processor.config)
    torch.testing.assert_close(grown.mage.state_dict(), model.mage.state_dict(), atol=0, rtol=0)
    tiny.fit(grown, [processor(examples)] * 30, 1e-2)
    assert [result["answer"] for result in processor.predict(grown.eval(), examples)] == ["yes", "no"]


@pytest.mark.parametrize("targets", [["query", "value"], "all-linear", None])
def test_peft_trains_each_weight_that_it_adds_and_the_wrapped_reader_answers(masked_model, targets):
    model, processor = reader(masked_model("roberta"), answer_span="mention", can_abstain=True)
    before = processor.predict(model, [SHORT, LONG])
    lora = lora_config_for(model) if targets is None else LoraConfig(target_modules=targets)
    wrapped = get_peft_model(model, lora).eval()
    tiny.assert_same(processor.predict(wrapped, [SHORT, LONG]), before)

    wrapped(**processor([SHORT, LONG])).loss.backward()
    grads = [weight.grad for weight in wrapped.parameters() if weight.requires_grad]
    assert all(grad is not None and grad.isfinite().all() for grad in grads) and any(grad.any() for grad in grads)
    processor.calibrate(wrapped, [SHORT, LONG])
    assert model.config.temperature != 1

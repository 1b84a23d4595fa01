"""GIT in a model of the user's own."""

import copy
import pickle

import pytest
import tiny
import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel, PrefixTuningConfig, PromptTuningConfig, get_peft_model
from stranger import run_python
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForMultipleChoice,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    Trainer,
    TrainingArguments,
)

from edgewise.modeling import GITModel, GraphCollator, InputError, add_graph, text_graph
from edgewise.modeling.layers import graph_attention

CAUSAL = ["gpt2", "llama", "mistral", "qwen2", "qwen3"]
FAMILIES = ["bert", "deberta-v2", "t5", "gpt2", "llama"]
NODES = [range(1, 4), range(4, 7), range(8, 10), range(12, 15)]
EDGES = [(0, 3, 0), (2, 1, 1)]
QUESTION = [0, 15]
HEADS = [[3], [0]]
SETTINGS = {"edge_types": ["a", "b"], "edge_heads": [3, 0], "git_layers": [1]}
GRAPH_KEYS = ("node_mask", "edges", "question_mask")
GREEDY = {"max_new_tokens": 5, "min_new_tokens": 5, "output_logits": True, "return_dict_in_generate": True}


@pytest.fixture(autouse=True)
def heads_apart(monkeypatch):
    """As for a long text. A short one has a mask for all heads, which is the way of eager attention."""
    monkeypatch.setattr(graph_attention, "_MAX_PAIRS_IN_ONE_CALL", 0)


def bare(kind, attention="sdpa", auto_class=None):
    """Always the same weights. Llama's kind share each key among two heads, and Mistral has a sliding window."""
    settings = {"vocab_size": 800, "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "initializer_range": 0.2}
    settings |= tiny._SETTINGS.get(kind, tiny._SIZES)
    if kind in CAUSAL[1:]:
        settings |= {"num_key_value_heads": 2, "head_dim": 8} | ({"sliding_window": 12} if kind == "mistral" else {})
    usual_class = AutoModelForSeq2SeqLM if kind == "t5" else AutoModelForSequenceClassification
    auto_class = auto_class or (AutoModelForCausalLM if kind in CAUSAL else usual_class)
    torch.manual_seed(0)
    attention = "eager" if kind == "deberta-v2" else attention
    return auto_class.from_config(AutoConfig.for_model(kind, **settings), attn_implementation=attention).eval()


def with_graph(kind, attention="sdpa"):
    return add_graph(bare(kind, attention), **SETTINGS)


def inputs(kind=None, left_padding=0):
    tokens = range(-left_padding, 16)
    given = {
        "input_ids": torch.tensor([[10 + token if token >= 0 else 0 for token in tokens]]),
        "attention_mask": torch.tensor([[int(token >= 0) for token in tokens]]),
        "node_mask": torch.tensor([[[token in node for token in tokens] for node in NODES]]),
        "edges": torch.tensor([EDGES]),
        "question_mask": torch.tensor([[token in QUESTION for token in tokens]]),
    }
    return given | ({"labels": torch.tensor([[5, 6]])} if kind == "t5" else {})


def text_only(given):
    return {name: value for name, value in given.items() if name not in GRAPH_KEYS}


@pytest.mark.parametrize("kind", [*tiny.ENCODERS, "t5", *CAUSAL])
def test_a_typed_head_follows_its_edges_and_the_rest_is_untouched(kind):
    name = "encoder_attentions" if kind == "t5" else "attentions"
    ours = with_graph(kind, "eager")(**inputs(kind), output_attentions=True)
    theirs = bare(kind, "eager")(**text_only(inputs(kind)), output_attentions=True)
    torch.testing.assert_close(ours[name][0], theirs[name][0])
    torch.testing.assert_close(ours[name][1][:, 1:3], theirs[name][1][:, 1:3])
    for (one, other, _), [head] in zip(EDGES, HEADS, strict=True):
        for number, node in enumerate(NODES):
            allowed = {*QUESTION, *node, *(NODES[one + other - number] if number in (one, other) else ())}
            for token in node:
                seen, seen_before = (
                    set(each[name][1][0, head, token].nonzero()[:, 0].tolist()) for each in (ours, theirs)
                )
                assert seen == (allowed & seen_before if kind in CAUSAL else allowed)
    torch.testing.assert_close(with_graph(kind)(**inputs(kind)).logits, ours.logits, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "modernbert", "t5", "gpt2", "mistral"])
def test_a_short_text_gives_the_same_in_one_call(kind, monkeypatch):
    model = with_graph(kind)
    expected = model(**inputs(kind)).logits
    monkeypatch.undo()
    torch.testing.assert_close(model(**inputs(kind)).logits, expected)


@pytest.mark.parametrize("kind", FAMILIES)
def test_without_a_graph_the_model_is_unchanged(kind):
    model, before, given = with_graph(kind), bare(kind), text_only(inputs(kind))
    assert type(model) is type(before) and model.state_dict().keys() == before.state_dict().keys()
    assert not torch.allclose(model(**inputs(kind)).logits, before(**given).logits)
    assert torch.equal(model(**given).logits, before(**given).logits)


def test_it_is_the_graph_of_gitmodel(backbone):
    git = GITModel.from_backbone(backbone(), edge_types=["a", "b"], heads_per_type=2)
    model = add_graph(AutoModelForSequenceClassification.from_pretrained(backbone()), ["a", "b"], heads_per_type=2)
    given = inputs()
    expected = model(**given, output_hidden_states=True).hidden_states[-1]
    embeddings = git.get_input_embeddings()(given.pop("input_ids"))
    torch.testing.assert_close(git(inputs_embeds=embeddings, **given).last_hidden_state, expected)
    assert git.graph_layout.heads == [(0, 1), (2, 3)]


@pytest.mark.parametrize("kind", CAUSAL)
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_logits_do_not_depend_on_later_tokens(kind, attention):
    model, given = with_graph(kind, attention), inputs()
    expected = model(**given).logits
    for first_changed in (3, 6, 9, 13, 15):
        ids = given["input_ids"].clone()
        ids[:, first_changed:] += 50
        assert torch.equal(model(**given | {"input_ids": ids}).logits[:, :first_changed], expected[:, :first_changed])


@pytest.mark.parametrize("kind", ["gpt2", "llama", "mistral", "t5"])
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize("options", [{}, {"num_beams": 3}], ids=["greedy", "beams"])
def test_cached_generation_equals_uncached_with_any_padding(kind, attention, options):
    model = add_graph(bare(kind, attention), **SETTINGS | {"git_layers": [0, 1]})
    expected = model.generate(**inputs(), use_cache=False, **GREEDY, **options).logits
    assert not torch.allclose(model.generate(**text_only(inputs()), **GREEDY, **options).logits[0], expected[0])
    for padding in (0, 3):
        logits = model.generate(**inputs(left_padding=padding), **GREEDY, **options).logits
        torch.testing.assert_close(logits, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", ["llama", "mistral"])
@pytest.mark.parametrize("cache", [{"prefill_chunk_size": 7}, {"cache_implementation": "static"}], ids=str)
def test_the_graph_holds_across_a_prompt_in_chunks_and_in_a_static_cache(kind, cache):
    model = with_graph(kind)
    expected = model.generate(**inputs(), use_cache=False, **GREEDY).logits
    torch.testing.assert_close(model.generate(**inputs(), **GREEDY, **cache).logits, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", FAMILIES)
def test_copies_and_checkpoints_keep_the_graph(kind, tmp_path):
    model = with_graph(kind)
    expected = model(**inputs(kind)).logits
    model.save_pretrained(tmp_path)
    copies = [copy.deepcopy(model), pickle.loads(pickle.dumps(model)), type(model).from_pretrained(tmp_path)]
    copies += [add_graph(type(model).from_pretrained(tmp_path, attn_implementation="eager"), ["a", "b"])]
    for weight in model.parameters():
        weight.data.zero_()
    for other in copies:
        torch.testing.assert_close(other(**inputs(kind)).logits, expected, atol=1e-4, rtol=1e-4)
    replica = model._replicate_for_data_parallel()
    assert replica.forward.__self__ is replica


def test_a_checkpoint_is_refused_without_edgewise_unless_the_graph_is_waived(tmp_path):
    with_graph("bert").save_pretrained(tmp_path / "model")
    code = """
from transformers import AutoModel
try:
    AutoModel.from_pretrained("model")
except ValueError as error:
    print(error, type(AutoModel.from_pretrained("model", attn_implementation="sdpa")))
"""
    output = run_python(code, tmp_path)
    assert "edgewise_graph" in output and "BertModel" in output


@pytest.mark.parametrize("kind", ["bert", "llama", "t5"])
def test_a_stock_trainer_gives_the_same_step_with_accumulation_and_checkpointing(kind, tmp_path):
    tokenizer = tiny._tokenizer("$A [SEP]")

    def encode(row):
        answer = row["answer"] if kind == "llama" else None
        labels = {"bert": {"label": 1}, "t5": {"labels": [5, 6]}}.get(kind, {})
        return {**text_graph(row["context"], tokenizer, row["question"], answer=answer), **labels}

    rows = Dataset.from_list([row | {"supporting_facts": None} for row in tiny.examples("git", 4)]).map(encode)

    def trained(rows, **options):
        model = add_graph(bare(kind), git_layers=[0, 1])
        for module in model.modules():
            vars(module).update({name: 0.0 for name in ("p", "dropout") if name in vars(module)})
        options |= {"max_steps": 1, "optim": "sgd", "learning_rate": 0.1, "save_strategy": "no", "use_cpu": True}
        arguments = TrainingArguments(tmp_path, **options)
        Trainer(model, arguments, train_dataset=rows, data_collator=GraphCollator(tokenizer)).train()
        return torch.cat([weight.flatten() for weight in model.parameters()])

    expected = trained(rows, per_device_train_batch_size=4)
    halves = {"per_device_train_batch_size": 2, "gradient_accumulation_steps": 2, "gradient_checkpointing": True}
    torch.testing.assert_close(trained(rows, **halves), expected, atol=1e-5, rtol=1e-4)
    assert not torch.allclose(trained(rows.remove_columns("edges")), expected, atol=1e-5)


def test_peft_runs_under_the_graph_and_an_adapter_without_it_is_refused(tmp_path):
    lora = LoraConfig(task_type="CAUSAL_LM", target_modules=["q_proj"], init_lora_weights=False)
    model = add_graph(get_peft_model(bare("llama"), lora), **SETTINGS).eval()
    expected = model(**inputs()).logits
    assert not torch.allclose(model(**text_only(inputs())).logits, expected)
    model.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="call add_graph"):
        PeftModel.from_pretrained(bare("llama"), tmp_path)(**inputs())
    loaded = PeftModel.from_pretrained(with_graph("llama"), tmp_path)
    torch.testing.assert_close(loaded.generate(**inputs(), **GREEDY).logits[0], expected[:, -1])
    torch.testing.assert_close(loaded.merge_and_unload()(**inputs()).logits, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("method", [PromptTuningConfig, PrefixTuningConfig])
def test_virtual_tokens_would_shift_the_nodes_and_are_refused(method):
    model = get_peft_model(with_graph("llama"), method(task_type="CAUSAL_LM", num_virtual_tokens=2))
    with pytest.raises(InputError, match=r"node_mask must have shape \[1, N, 18\]"):
        model(**inputs())


def test_a_multiple_choice_head_has_a_graph_for_each_choice():
    model = add_graph(bare("bert", auto_class=AutoModelForMultipleChoice), **SETTINGS)
    choices = {name: torch.stack([value, value], dim=1) for name, value in inputs().items()}
    choices["edges"][0, 1] = -1
    assert model(**choices).logits.unique().numel() == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: add_graph(bare("mobilebert", "eager")), "the mobilebert backbone is not supported"),
        (lambda: add_graph(torch.nn.Linear(1, 1)), "takes a transformers model"),
        (lambda: add_graph(bare("llama"), edge_types="cites"), "edge_types must be a list"),
        (
            lambda: add_graph(bare("llama"), list("abcde")),
            "the edge types need 5 attention heads, and this backbone has 4",
        ),
        (lambda: with_graph("gpt2")(**inputs() | {"node_mask": None}), "edges need a node_mask"),
        (lambda: add_graph(bare("gpt2"), ["a"])(**inputs()), "type out of range"),
    ],
)
def test_what_cannot_be_served_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()

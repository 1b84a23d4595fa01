"""Tiny backbones, models and examples, made here so that no test downloads anything."""

import json
import random
from functools import cache
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, PreTrainedTokenizerFast

from edgewise.data_builders import generate_belief_examples, generate_cloze_examples
from edgewise.data_builders.generators.stories import FEMALE_NAMES, PLACES, THINGS
from edgewise.modeling import (
    BreakpointForPropositionCls,
    BreakpointProcessor,
    GITForMultiHopQA,
    GITProcessor,
    MageConfig,
    MageGruForCloze,
    MageProcessor,
)

TASKS = {"git": "multi-hop-qa", "breakpoint": "belief-tracking", "mage": "cloze"}
METHODS = list(TASKS)
NUM_LAYERS = 3  # Of every tiny encoder, and of MAGE by default.
ENCODERS = ["bert", "roberta", "xlm-roberta", "distilbert", "electra", "albert", "deberta-v2", "modernbert"]
_SIZES = {"hidden_size": 32, "num_hidden_layers": NUM_LAYERS, "num_attention_heads": 4, "intermediate_size": 32}
_SETTINGS = {
    "distilbert": {"dim": 32, "n_layers": NUM_LAYERS, "n_heads": 4, "hidden_dim": 32},
    "electra": {**_SIZES, "embedding_size": 16},
    "albert": {**_SIZES, "embedding_size": 16},
    "deberta-v2": {**_SIZES, "relative_attention": True, "pos_att_type": ["c2p", "p2c"], "pooler_hidden_size": 32},
    "modernbert": {**_SIZES, "local_attention": 8, "cls_token_id": 2, "sep_token_id": 3},
    **{kind: {**_SIZES, "num_key_value_heads": 2, "head_dim": 8} for kind in ("llama", "mistral", "qwen2", "qwen3")},
    "t5": {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 0},
}


def multi_hop_examples(count, seed=0):
    """Questions that lead from a thing to its maker to a place, with a second such chain as a distractor."""
    rng = random.Random(seed)
    for number in range(count):
        people = rng.sample(FEMALE_NAMES, 2)
        places = rng.sample(PLACES, 2)
        things = rng.sample(THINGS, 2)
        context = []
        for thing, person in zip(things, people, strict=True):
            context.append({"title": thing.title(), "text": f"The {thing} is old. {person} made it."})
        for person, place in zip(people, places, strict=True):
            context.append({"title": person, "text": f"{person} works in the {place}. She sings."})
        rng.shuffle(context)
        yield {
            "id": f"q{number}",
            "question": f"Where does the maker of the {things[0]} work?",
            "context": context,
            "answer": places[0],
            "supporting_facts": [[things[0].title(), 1], [people[0], 0]],
        }


def examples(method, count, seed=0):
    """Labelled examples, as a user would write them."""
    if method == "git":
        return list(multi_hop_examples(count, seed))
    generate = generate_belief_examples if method == "breakpoint" else generate_cloze_examples
    return list(generate(count, seed, max_sentences=6))


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


@cache
def _tokenizer(single):
    """A byte-level tokenizer that knows the examples' words. `single` is its template for one text."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    special = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    texts = [f" {row['context']} {row['query']} has in" for row in examples("mage", 300)]
    texts += [f" {row['question']} {row['context']}" for row in examples("git", 20)]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=800, special_tokens=list(special.values()), initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=single, pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)


def save_backbone(folder, kind):
    """Save a randomly initialised model of that architecture, always the same one, with its tokenizer."""
    tokenizer = _tokenizer("$A [SEP]" if kind == "t5" else "[CLS] $A [SEP]")
    ids = {"vocab_size": len(tokenizer), "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    config = AutoConfig.for_model(kind, **ids, **_SETTINGS.get(kind, _SIZES), initializer_range=0.1)
    auto_class = AutoModelForSeq2SeqLM if kind == "t5" else AutoModel
    with torch.random.fork_rng():
        torch.manual_seed(0)
        auto_class.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def reader(method, backbone=None, **settings):
    """An untrained model and its processor."""
    if method == "mage":
        config = MageConfig().updated(**{"embedding_size": 8, "sequential_size": 8, "edge_sizes": [4], **settings})
        processor = MageProcessor.from_examples(examples("mage", 40), config)
        return MageGruForCloze(processor.config).eval(), processor
    if method == "git":
        model = GITForMultiHopQA.from_backbone(backbone, **{"selector_size": 16, **settings})
        return model, GITProcessor.from_config(model.config)
    model = BreakpointForPropositionCls.from_backbone(backbone, **{"head_size": 16, **settings})
    return model, BreakpointProcessor.from_config(model.config)


def fit(model, batches, rate):
    """Take a step on each batch, and return the model ready to predict."""
    optimizer = torch.optim.Adam(model.train().parameters(), rate)
    for batch in batches:
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    return model.eval()


def assert_same(actual, expected, tolerance=1e-4):
    """Equal results, with scores equal to within rounding."""
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        for key in expected:
            assert_same(actual[key], expected[key], tolerance)
    elif isinstance(expected, list):
        for one, other in zip(actual, expected, strict=True):
            assert_same(one, other, tolerance)
    elif isinstance(expected, float):
        assert abs(actual - expected) <= tolerance
    else:
        assert actual == expected


def contents(folder):
    """Every file under a folder with its bytes, to show that nothing changed."""
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}

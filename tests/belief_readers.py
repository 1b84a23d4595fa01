"""A tiny reader for each belief head and each path through the model, with examples that it can take."""

from functools import cache
from pathlib import Path

import tiny
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

SAMPLING = {"train_propositions": 3, "labels_per_sentence": 2}
# The backbone's architecture, and the reader's settings.
READERS = {
    "published": ("bert", {"head": "published"}),
    "published-sampled": ("modernbert", {"head": "published", "lookahead": True, "freeze_words": True, **SAMPLING}),
    "published-t5": ("t5", {"head": "published", "multi_pass": True, "constraint_loss_weight": 0.1}),
    "published-causal": ("gpt2", {"head": "published", "sentence_positions": True}),
    "paper": ("deberta-v2", {"head": "paper", "belief_layers": 1}),
    "memory": ("roberta", {"head": "memory"}),
    "memory-frozen": ("bert", {"head": "memory", "frozen_layers": tiny.NUM_LAYERS, **SAMPLING}),
    "relations": ("bert", {"head": "relations", "relations": ["X is above Y", "X is below Y"]}),
    "entailment": ("entailment", {"head": "entailment", "context_tokens": 12, "separate_layers": 1, **SAMPLING}),
    "locations": ("bert", {"head": "locations", "lookahead": True}),
    "pairs": ("bert", {"head": "published", "conflict_evidence": ["breakpoints", "beliefs", "entailment"]}),
}

_STORY = ["Ana is above Omar.", "Omar took the key to the barn.", "Hugo is below Omar.", "The key fell in the yard."]
_RELATION_PROPOSITIONS = ["Ana is above Omar", "Hugo is below Ana", "Omar is above Ana", "Hugo is above Zoe"]
_PROPOSITIONS = ["the key exists", "the key is in the barn", "the key is in the yard", "Omar is in the old barn"]
_LABELS = [
    ["true", "unknown", "unknown", "unknown"],
    ["true", "true", "false", "true"],
    ["true", "true", "false", None],
    ["true", "false", "true", "true"],
]


@cache
def entailment_backbone(deberta_folder):
    """The folder of a DeBERTa-v3 with an entailment classifier, from that of a tiny DeBERTa."""
    folder = Path(deberta_folder).with_name("entailment")
    config = AutoConfig.from_pretrained(deberta_folder)
    config.update({"position_biased_input": False, "share_att_key": True, "norm_rel_ebd": "layer_norm"})
    config.update({"position_buckets": 16, "initializer_range": 0.3})
    config.id2label = {0: "ENTAILMENT", 1: "CONTRADICTION", 2: "NEUTRAL"}
    config.label2id = {name: number for number, name in config.id2label.items()}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(deberta_folder).save_pretrained(folder)
    return str(folder)


def reader(name, backbone, **settings):
    """A model without any dropout, and its processor. `backbone` is the fixture."""
    kind, default_settings = READERS[name]
    folder = entailment_backbone(backbone("deberta-v2")) if kind == "entailment" else backbone(kind)
    model, processor = tiny.reader("breakpoint", folder, dropout=0.0, **default_settings | settings)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return model, processor


def story(name, num_sentences=4, num_propositions=4):
    """A labelled example. One with a few sentences and propositions has a question and constraints too."""
    propositions = _RELATION_PROPOSITIONS if name == "relations" else _PROPOSITIONS
    example = {
        "story": _STORY[:num_sentences],
        "propositions": propositions[:num_propositions],
        "labels": [row[:num_propositions] for row in _LABELS[:num_sentences]],
    }
    if num_sentences >= 3 and num_propositions >= 3:
        options = [{"answer": "barn", "proposition": 1}, {"answer": "yard", "proposition": 2}]
        example["questions"] = [{"question": "Where is the key?", "answer": "barn", "sentence": 2, "options": options}]
        example["constraints"] = [
            {"kind": "at-most-one", "propositions": [1, 2]},
            {"kind": "persists", "propositions": [0, 1]},
        ]
    return example


def examples(name):
    """Stories of several shapes, and a pair of them where the reader takes pairs."""
    stories = [story(name), story(name, 1, 2), story(name, 3, 3)]
    if name != "pairs":
        return stories
    reordered = story(name) | {"story": _STORY[::-1]}
    return [*stories, {"stories": [story(name), reordered], "plausible": 0, "conflict": [0, 2]}]

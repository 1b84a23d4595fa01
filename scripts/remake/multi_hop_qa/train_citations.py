"""Fit the citation head: its lexical part on every training question, then its linear part on the encoder's states."""

import random
from typing import NamedTuple, cast

import torch
from mix import Example, without_titles
from torch import Tensor, nn
from variants import alone

from edgewise.modeling import GITConfig, GITProcessor
from edgewise.modeling.git.reading.citations import CitationHead, sentence_features
from edgewise.modeling.git.types import Example as BuiltExample

_UNTITLED_SHARE = 0.25
# The reader's answer is wrong about this often, and the head must still find the other supporting sentences.
_NO_ANSWER_SHARE = 0.15
_LEXICAL_STEPS = 1500
_LEXICAL_BATCH_SIZE = 256
_SEMANTIC_PENALTY = 0.3
_UNSETTLED_SHARE = 0.3  # Of the batches, whose states the adapters went on to change most.


class Sentences(NamedTuple):
    features: Tensor  # [sentences, features]
    labels: Tensor  # [sentences]


def labelled_sentences(examples: list[Example], config: GITConfig) -> Sentences:
    """Those of the supporting paragraphs."""
    rng = random.Random(0)
    features = []
    labels = []
    for example in examples:
        example = alone(without_titles(example) if rng.random() < _UNTITLED_SHARE else example)
        built = GITProcessor.add_structure(example | {"nodes": []}, config)
        sentences = []
        for index, paragraph in enumerate(built["context"]):
            for number in range(len(paragraph["sentence_spans"])):
                sentences.append((index, number))
                labels.append(float(number in paragraph["supporting_sentences"]))
        answer = "" if rng.random() < _NO_ANSWER_SHARE else built["answer"]
        features.append(torch.from_numpy(sentence_features(cast(BuiltExample, built), sentences, answer)))
    return Sentences(torch.cat(features), torch.tensor(labels))


def train_lexical(head: CitationHead, sentences: Sentences) -> dict[str, Tensor]:
    """Returns that part's weights."""
    generator = torch.Generator().manual_seed(0)
    optimizer = torch.optim.AdamW(head.lexical.parameters(), 1e-2, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _LEXICAL_STEPS)
    for _ in range(_LEXICAL_STEPS):
        rows = torch.randint(len(sentences.labels), (_LEXICAL_BATCH_SIZE,), generator=generator)
        logits = head.lexical(sentences.features[rows])[:, 0]
        nn.functional.binary_cross_entropy_with_logits(logits, sentences.labels[rows]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return dict(head.lexical.state_dict())


def train_semantic(head: CitationHead, encoded: list[tuple[Tensor, ...]]) -> None:
    """A ridge logistic regression, for what the lexical part leaves unexplained.

    `encoded` has each batch's states, features and labels, as training the adapters left them.
    """
    settled = encoded[int(len(encoded) * _UNSETTLED_SHARE) :]
    states, features, labels = (torch.cat(part).float() for part in zip(*settled, strict=True))
    with torch.no_grad():
        lexical_logits = head.lexical(features)[:, 0]
    optimizer = torch.optim.LBFGS(head.semantic.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = lexical_logits + head.semantic(states)[:, 0]
        total = nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        total = total + _SEMANTIC_PENALTY * head.semantic.weight.square().sum()
        total.backward()
        return total

    optimizer.step(loss)

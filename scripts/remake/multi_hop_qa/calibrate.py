"""Fit the confidence head to the reader's answers on held-out questions."""

import random
from typing import NamedTuple

import torch
from everyday import everyday_examples
from mix import Example, without_answer, without_titles
from relevance import RelevanceCache
from torch import Tensor
from variants import alone, unanswerable, without_answer_sentences

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.modeling import GITForMultiHopQA
from edgewise.modeling.git.answers.confidence import RIGHT_FROM_F1, confidence_features
from edgewise.modeling.git.types import Example as BuiltExample
from edgewise.modeling.git.types import Reading, Selection

# How many questions of each source are read with their answer, and how many without.
_COUNTS = {"hotpotqa": (450, 140), "2wiki": (70, 20), "musique": (25, 15), "single-hop": (60, 20), "notes": (80, 0)}
_NUM_WITHOUT_ANSWER_SENTENCE = 25
_NUM_UNANSWERABLE = 30
_NUM_SQUAD = 400
_UNANSWERABLE_SEED = 30_000
_UNTITLED_SHARE = 0.25


class Outcome(NamedTuple):
    example: BuiltExample
    selection: Selection
    reading: Reading

    @property
    def f1(self) -> float:
        answers = [self.example["answer"] or "", *self.example["answer_aliases"]]
        return max(answer_match(self.reading.answers[0].text, answer).f1 for answer in answers)


def calibration_examples(held_out: dict[str, list[Example]], squad: list[Example]) -> list[Example]:
    rng = random.Random(0)
    examples = []
    for source, (num_intact, num_without) in _COUNTS.items():
        originals = [without_titles(each) if rng.random() < _UNTITLED_SHARE else each for each in held_out[source]]
        if source == "single-hop":
            originals[::2] = map(alone, originals[::2])
        lacking = [each for each in map(without_answer, reversed(originals)) if each is not None]
        examples += originals[:num_intact] + lacking[:num_without]

    near_misses = [each for each in map(without_answer_sentences, held_out["single-hop"]) if each is not None]
    examples += near_misses[:_NUM_WITHOUT_ANSWER_SENTENCE]
    examples += unanswerable(held_out, _NUM_UNANSWERABLE, _UNANSWERABLE_SEED)
    return examples + squad[:_NUM_SQUAD] + everyday_examples()


@torch.inference_mode()
def read(model: GITForMultiHopQA, examples: list[Example], cache: RelevanceCache) -> list[Outcome]:
    """As the pipeline does, but with the reranker's scores from the cache."""
    processor = cache.processor
    built = [cache.build(each | {"group": each["source"]}) for each in examples]
    selections = []
    for row in built:
        candidates = cache.candidates(row)
        selection = cache.selector.search(candidates, model.config.beam_size)
        selection.relevance = dict(enumerate(candidates.encoded[:, 0].tolist()))
        selections.append(selection)
    return list(map(Outcome, built, selections, processor.read_paragraphs(model, built, selections)))


def features_and_labels(outcomes: list[Outcome]) -> tuple[Tensor, Tensor]:
    """[outcomes, features], and [outcomes, 2]: whether there is an answer, and whether the reader's is right."""
    features = []
    labels = []
    for outcome in outcomes:
        features.append(confidence_features(*outcome))
        labels.append([outcome.example["answer"] != "", outcome.f1 >= RIGHT_FROM_F1])
    return torch.tensor(features), torch.tensor(labels).float()


def fit_confidence(model: GITForMultiHopQA, outcomes: list[Outcome]) -> None:
    """As `GITProcessor.calibrate` does, but from zero, with a free bias, and with HotpotQA's own F1."""
    assert model.confidence is not None
    model.confidence.weight.zero_()
    model.fit_confidence(*features_and_labels(outcomes), bias_penalty=0)

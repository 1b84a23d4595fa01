"""Fit the confidence head to the reader's answers on held-out questions."""

import random
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import torch
from documents import licensed
from everyday import everyday_examples
from mix import Example, without_answer, without_titles
from torch import Tensor
from variants import alone, unanswerable, without_answer_sentences

from benchmarks.multi_hop.document_sets import indexed
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.modeling.git.answers.confidence import RIGHT_FROM_F1, confidence_features
from edgewise.modeling.git.types import Example as BuiltExample
from edgewise.modeling.git.types import Reading, Selection

# How many questions of each source are read with their answer, and how many without.
_COUNTS = {"hotpotqa": (320, 60), "2wiki": (50, 10), "musique": (25, 10), "single-hop": (30, 10), "notes": (40, 0)}
# The share of each set's validation questions that is asked.
_DOCUMENT_SHARES = {"written": 1.0, "TAT-QA": 1.0, "ContractNLI": 0.7, "COVID-QA": 0.35}
_COMPUTED_SHARE = 0.2
_NUM_WITHOUT_ANSWER_SENTENCE = 15
_NUM_UNANSWERABLE = 30
_NUM_SQUAD = 120
_UNANSWERABLE_SEED = 30_000
_UNTITLED_SHARE = 0.25

Labels = tuple[str, str, list[str]]  # A question's group, its answer, and other right answers.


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


def paragraph_outcomes(model: GITForMultiHopQA, examples: list[Example]) -> list[Outcome]:
    processor = GITProcessor.from_config(model.config)
    outcomes = []
    for example in examples:
        labels = example["source"], example["answer"], example.get("answer_aliases", [])
        outcomes += _outcomes(model, processor, example, labels)
    return outcomes


def document_outcomes(model: GITForMultiHopQA, data: Path, parent: Path) -> list[Outcome]:
    """As `ask` answers: each validation document has an index of its own, under `parent`."""
    processor = GITProcessor.from_config(model.config)
    outcomes = []
    for name, share in _DOCUMENT_SHARES.items():
        rng = random.Random(0)
        for folder in licensed(name, "validation", data):
            index = indexed(folder, parent)
            for question in folder.questions:
                if rng.random() < (_COMPUTED_SHARE if question.kind in ("arithmetic", "count") else share):
                    labels: Labels = f"{name}, {question.kind}", question.answer, []
                    outcomes += _outcomes(model, processor, {"question": question.text}, labels, index.search)
    return outcomes


def _outcomes(
    model: GITForMultiHopQA, processor: GITProcessor, example: Example, labels: Labels, retriever: object = None
) -> list[Outcome]:
    """What the pipeline's last step is given. Nothing if there was no text to quote."""
    with mock.patch.object(model, "assess", wraps=model.assess) as assess, torch.inference_mode():
        processor.predict(model, [example], retriever=retriever)
    built, selection, reading = assess.call_args.args
    group, answer, aliases = labels
    built |= {"group": group, "answer": answer, "answer_aliases": aliases}
    return [Outcome(built, selection, reading)] if reading.answers else []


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

"""Fit the confidence head to the reader's answers on held-out questions."""

import random
from typing import NamedTuple

import torch
from everyday import everyday_examples
from mix import Example, without_answer, without_titles
from relevance import RelevanceCache
from torch import Tensor, nn
from variants import alone, unanswerable, without_answer_sentences

from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.modeling import GITForMultiHopQA
from edgewise.modeling.git.git_answering import Reader
from edgewise.modeling.git.git_choosing import Choice
from edgewise.modeling.git.git_confidence import ConfidenceHead, confidence_features
from edgewise.modeling.git.git_readings import Reading
from edgewise.modeling.git.git_results import used_paragraphs

# How many questions of each source are read with their answer, and how many without.
_COUNTS = {"hotpotqa": (450, 140), "2wiki": (70, 20), "musique": (25, 15), "single-hop": (60, 20), "notes": (80, 0)}
_NUM_WITHOUT_ANSWER_SENTENCE = 25
_NUM_UNANSWERABLE = 30
_NUM_SQUAD = 400
_UNANSWERABLE_SEED = 30_000
_UNTITLED_SHARE = 0.25
# An answer counts as right from this F1, so that "Porto" is right for "Porto, Portugal".
RIGHT_FROM_F1 = 0.5
_PENALTY = 1.0


class Outcome(NamedTuple):
    example: Example
    choice: Choice
    reading: Reading

    @property
    def f1(self) -> float:
        answers = [self.example["answer"], *self.example["answer_aliases"]]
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
    reader = Reader(model, processor.subwords, model.config)
    built = [processor.add_structure(each | {"group": each["source"]}, model.config) for each in examples]
    choices = []
    for row in built:
        candidates = cache.candidates(row)
        selection = cache.selector.search(candidates, model.config.beam_size)
        choices.append(Choice(selection, dict(enumerate(candidates.encoded[:, 0].tolist()))))
    return list(map(Outcome, built, choices, reader.answer(built, choices, top_k=1)))


def features_and_labels(outcomes: list[Outcome]) -> tuple[Tensor, Tensor]:
    """[outcomes, features], and [outcomes, 2]: whether there is an answer, and whether the reader's is right."""
    features = []
    labels = []
    for outcome in outcomes:
        features.append(confidence_features(*outcome, used_paragraphs(outcome.choice, outcome.reading)))
        labels.append([outcome.example["answer"] != "", outcome.f1 >= RIGHT_FROM_F1])
    return torch.tensor(features), torch.tensor(labels).float()


def fit_confidence(head: ConfidenceHead, features: Tensor, labels: Tensor, penalty: float = _PENALTY) -> None:
    """Ridge logistic regressions. The second learns only from the questions that have an answer."""
    has_answer = labels[:, 0]
    weights = torch.stack([torch.ones_like(has_answer), has_answer], dim=1)
    head.requires_grad_(True)
    optimizer = torch.optim.LBFGS(head.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = nn.functional.binary_cross_entropy_with_logits(head(features), labels, weights, reduction="sum")
        total = total + penalty * head.weight.square().sum()
        total.backward()
        return total

    optimizer.step(loss)

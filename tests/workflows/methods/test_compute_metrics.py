"""The scores that a stock Trainer gets, on logits small enough to check by eye."""

from types import SimpleNamespace

import numpy as np
import pytest
from transformers import EvalPrediction

from edgewise.workflows import compute_metrics_for

PAD = -100


def scores_of(method, predictions, labels):
    """The same whether the Trainer joins its batches or keeps them in lists."""
    compute_metrics = compute_metrics_for(SimpleNamespace(config=SimpleNamespace(method=method, model_type="")))
    scores = compute_metrics(EvalPrediction(predictions, labels))
    assert compute_metrics(EvalPrediction([predictions] * 2, [labels] * 2)) == pytest.approx(scores)
    return scores


def test_cloze_scores_leave_out_the_padding():
    logits = np.log([[0.6, 0.3, 0.1], [0.2, 0.8, 1.0]])
    logits[1, 2] = PAD
    labels = np.array([[True, False, True], [True, False, PAD]], dtype=bool)
    assert scores_of("mage", logits, labels) == pytest.approx({"top_choice_accuracy": 0.5, "answer_probability": 0.45})


def test_belief_scores_count_only_labelled_beliefs():
    logits = np.eye(3)[[[2, 2, 0], [1, 1, 1]]]
    scores = scores_of("breakpoint", logits, {"beliefs": np.array([[2, 0, 0], [-1, PAD, PAD]])})
    assert scores == pytest.approx(
        dict.fromkeys(["proposition_accuracy", "proposition_macro_f1", "proposition_f1_false"], 2 / 3)
        | {"proposition_f1_true": 2 / 3}
    )


def test_multi_hop_scores_judge_types_spans_and_citations():
    start_logits = np.array([[0.0, 5, 1], [5, 0, 1], [0, 1, PAD]])
    end_logits = np.array([[0.0, 1, 5], [0, 1, 5], [0, 1, PAD]])
    support_logits = np.array([[1.0, 1], [-1, 1], [1, PAD]])
    labels = {
        "start": np.array([[0, 1, 0], [0, 1, 0], [0, 0, PAD]], dtype=bool),
        "end": np.array([[0, 0, 1], [0, 0, 1], [0, 0, PAD]], dtype=bool),
        "type": np.array([0, 0, 1]),
        "support": np.array([[1, 0], [1, -1], [1, PAD]]),
        "windows": np.array([1, 1, 1]),
        "window_tokens": np.array([3, 3, 2]),
    }
    scores = scores_of("git", (start_logits, end_logits, np.eye(3)[[0, 0, 2]], support_logits), labels)
    assert scores == pytest.approx({"answer_type_accuracy": 2 / 3, "span_accuracy": 0.5, "support_f1": 2 / 3})


def test_a_generated_answer_is_right_only_if_every_token_is():
    answer_logits = np.eye(4)[[[1, 2, 3], [1, 3, 0], [2, 2, 2]]]
    labels = {"answer_ids": np.array([[1, 2, 3], [1, 2, PAD], [2, PAD, PAD]]), "support": np.array([[1], [1], [0]])}
    labels |= {"windows": np.array([1, 1, 1]), "answer_tokens": np.array([3, 2, 1])}
    scores = scores_of("git", (np.array([[1.0], [-1], [1]]), answer_logits), labels)
    assert scores == pytest.approx({"answer_accuracy": 2 / 3, "support_f1": 0.5})


def test_each_window_of_an_example_is_scored_by_itself():
    span_logits = np.array([[5.0, 0, 1, 2], [0, 1, 0, PAD]])  # Two windows of two tokens, and one of three.
    is_bound = np.array([[1, 0, 1, 0], [0, 1, 0, PAD]], dtype=bool)
    type_logits = np.array([[1.0, 0, 0, 0, 1, 0], [1, 0, 0, PAD, PAD, PAD]])
    labels = {"start": is_bound, "end": is_bound, "type": np.array([0, 0]), "support": np.array([[1], [1]])}
    labels |= {"windows": np.array([2, 1]), "window_tokens": np.array([2, 3])}
    scores = scores_of("git", (span_logits, span_logits, type_logits, np.ones((2, 1))), labels)
    assert scores == pytest.approx({"answer_type_accuracy": 2 / 3, "span_accuracy": 2 / 3, "support_f1": 1})

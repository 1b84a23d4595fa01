"""The record of the Graph-Induced Transformer."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from edgewise.modeling import GITConfig, GITForMultiHopQA, GITProcessor
from edgewise.modeling.common.modeling import TRAINER_PADDING
from edgewise.modeling.git.graph.labels import ANSWER_TYPES, SPAN_ANSWER, answer_type, supporting_paragraphs

from ..errors import loading
from ..official.multi_hop import HOTPOTQA
from ..report.views.git import as_page, as_text
from ..training.run_arguments import RunArguments
from ..typedefs import Example, Flags, Scores
from .method import CardText, Method, Passages, batches_of, lower_two_thirds

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from datasets import Dataset
    from transformers import EvalPrediction

_MAX_COPIED_PARAGRAPHS = 10  # An unanswerable example is trained on all of its paragraphs.


def _create(config: GITConfig, rows: Dataset, arguments: RunArguments) -> tuple[GITForMultiHopQA, GITProcessor]:
    backbone_name = arguments.backbone_name()
    with loading(backbone_name, config.selector_name_or_path or backbone_name):
        model = GITForMultiHopQA.from_backbone(backbone_name, config)
        return model, GITProcessor.from_config(model.config)


def _learnt_settings(rows: Dataset) -> dict[str, bool]:
    """A reader that is trained on questions without an answer learns to decline, and then does so by default."""
    return {"can_abstain": True} if "" in rows["answer"][:] else {}


def _fine_tuning_flags(config: GITConfig) -> Flags:
    rates = {"learning_rate": 5e-4, "head_learning_rate": 1e-4, "num_train_epochs": 1}
    return {**rates, "lora_rank": 8, "unanswerable_share": 0.5, "config_overrides": lower_two_thirds(config)}


def _has_calibration(config: GITConfig) -> bool:
    return bool(config.confidence_head and config.selector and not config.use_gold_paragraphs)


def _without_answer(row: Example, other: Example) -> Example | None:
    """The question on its own paragraphs, less the sentences that answer it: a near miss, as real ones mostly are."""
    context = _paragraphs_without_answer(row, row) or _paragraphs_without_answer(other, row)
    return {"question": row["question"], "context": context, "is_impossible": True} if context else None


def _paragraphs_without_answer(source: Example, row: Example) -> list[Example]:
    """What is left of `source`'s paragraphs without its own answer, and without any mention of `row`'s."""
    is_span = answer_type(row["answer"]) == SPAN_ANSWER
    answers = [answer.casefold() for answer in (row["answer"], *row["answer_aliases"]) if answer and is_span]
    supporting = supporting_paragraphs(source)
    others = [index for index in range(len(source["context"])) if index not in supporting]

    paragraphs = []
    for index in sorted([*supporting, *others][:_MAX_COPIED_PARAGRAPHS]):
        paragraph = source["context"][index]
        sentences = []
        for number, (start, end) in enumerate(paragraph["sentence_spans"]):
            text = f"{paragraph['title'] or ''} {paragraph['text'][start:end]}".casefold()
            if not _gives_answer(source, index, number) and not any(answer in text for answer in answers):
                sentences.append(paragraph["text"][start:end])
        if sentences:
            paragraphs.append({"title": paragraph["title"], "text": sentences})
    return paragraphs


def _gives_answer(row: Example, index: int, sentence: int) -> bool:
    """Whether a sentence holds part of the answer or, for one that stands nowhere, such as yes, supports it."""
    paragraph = row["context"][index]
    if not row["answer_spans"]:
        marked = paragraph["supporting_sentences"]
        return bool(paragraph["is_supporting"] and (sentence in marked or not marked))
    start, end = paragraph["sentence_spans"][sentence]
    spans = [span for span in row["answer_spans"] if span["paragraph"] == index]
    return any(span["start"] < end and start < span["end"] for span in spans)


def _lack_for_training(row: Example) -> str | None:
    is_unanswerable = row["answer"] == "" and bool(row["context"])
    if is_unanswerable or supporting_paragraphs(row):
        return None
    return "no supporting paragraph among those given, which training needs and edgewise evaluate does not"


def _why_unlearnable(processor: GITProcessor, row: Example) -> str | None:
    if "answer_not_aligned" in row["notes"] and not processor.config.has_decoder:
        return (
            "the answer does not stand in the supporting paragraphs, where an encoder must point at it (a T5 need not)"
        )
    return None


def _passages_of(row: Example) -> Passages:
    texts = [paragraph["text"] for paragraph in row["context"]]
    return Passages(texts, [texts[index] for index in supporting_paragraphs(row)])


def _limits(config: GITConfig) -> str:
    declining = "It was not trained to decline, so it guesses even where the paragraphs lack an answer."
    if config.can_abstain:
        declining = (
            'It answers "" where the paragraphs seem to lack an answer; `handle_impossible_answer=False` asks for a '
            "guess."
        )
    scores = "Its scores are not calibrated: take them as a ranking."
    if config.calibrated:
        scores = "A `score` is fitted to be the probability that the result is right."
    return f"{declining} {scores} Its word features are for English."


def _compute_metrics(prediction: EvalPrediction) -> Scores:
    """How well the windows of the supporting paragraphs are read. The selector has no part in these scores."""
    counts: Counter[str] = Counter()
    for outputs, labels in batches_of(prediction):
        has_decoder = "answer_ids" in labels
        if has_decoder:
            support_logits, answer_logits = outputs[:2]
            answers = _by_window([answer_logits, labels["answer_ids"]], labels, "answer_tokens")
            counts.update(_count_generated_answers(*answers))
        else:
            start_logits, end_logits, type_logits, support_logits = outputs[:4]
            spans = _by_window([start_logits, end_logits, labels["start"], labels["end"]], labels, "window_tokens")
            counts.update(_count_spans(*spans))
            counts.update(_count_types(type_logits, labels["type"]))
        counts.update(_count_citations(support_logits, labels["support"]))

    scores = {}
    if counts["answers"]:
        scores["answer_accuracy"] = counts["right_answers"] / counts["answers"]
    if counts["types"]:
        scores["answer_type_accuracy"] = counts["right_types"] / counts["types"]
    if counts["spans"]:
        scores["span_accuracy"] = counts["right_spans"] / counts["spans"]
    if counts["cited_plus_supporting"]:
        scores["support_f1"] = 2 * counts["rightly_cited"] / counts["cited_plus_supporting"]
    return scores


def _by_window(arrays: list[np.ndarray], labels: dict[str, np.ndarray], width_name: str) -> list[np.ndarray]:
    """A Trainer has each example's windows side by side. This gives each window a row, padded as a Trainer would."""
    widths = labels[width_name]
    results = []
    for array in arrays:
        shape = (labels["windows"].sum(), widths.max(), *array.shape[2:])
        by_window = np.full(shape, np.array(TRAINER_PADDING).astype(array.dtype))
        first = 0
        for row, count, width in zip(array, labels["windows"], widths, strict=True):
            by_window[first : first + count, :width] = row[: count * width].reshape(count, width, *array.shape[2:])
            first += count
        results.append(by_window)
    return results


def _count_types(logits: np.ndarray, types: np.ndarray) -> dict[str, int]:
    """`logits` is [examples, windows × 3], and `types` [examples]."""
    by_window = logits.reshape(len(logits), -1, len(ANSWER_TYPES))
    is_window = (by_window[..., 0] != TRAINER_PADDING) & (types[:, None] >= 0)
    is_right = is_window & (by_window.argmax(-1) == types[:, None])
    return {"types": int(is_window.sum()), "right_types": int(is_right.sum())}


def _count_generated_answers(logits: np.ndarray, answer_ids: np.ndarray) -> dict[str, int]:
    """An answer is right if each of its tokens is the likeliest, which is when greedy decoding would give it."""
    is_token = answer_ids >= 0  # [windows, answer tokens]
    has_answer = is_token.any(-1)
    has_wrong_token = (is_token & (logits.argmax(-1) != answer_ids)).any(-1)
    return {"answers": int(has_answer.sum()), "right_answers": int((has_answer & ~has_wrong_token).sum())}


def _count_spans(
    start_logits: np.ndarray, end_logits: np.ndarray, is_start: np.ndarray, is_end: np.ndarray
) -> dict[str, int]:
    has_span = _marks(is_start, start_logits).any(-1)
    is_right = _is_best_marked(start_logits, is_start) & _is_best_marked(end_logits, is_end)
    return {"spans": int(has_span.sum()), "right_spans": int(is_right.sum())}


def _count_citations(logits: np.ndarray, labels: np.ndarray) -> dict[str, int]:
    """`labels` is [windows, sentences] of 1 or 0, and negative where a sentence has no label."""
    is_cited = (logits > 0) & (labels >= 0)
    is_supporting = labels == 1
    return {
        "rightly_cited": int((is_cited & is_supporting).sum()),
        "cited_plus_supporting": int(is_cited.sum() + is_supporting.sum()),
    }


def _marks(labels: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """[W, T], true at the right tokens. The Trainer's padding reads as true in a Boolean array."""
    return np.where(logits == TRAINER_PADDING, False, labels)


def _is_best_marked(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    best_tokens = logits.argmax(-1)
    return np.asarray(_marks(labels, logits)[np.arange(len(logits)), best_tokens])


GIT = Method(
    model_class=GITForMultiHopQA,
    processor_class=GITProcessor,
    create=_create,
    learnt_settings=_learnt_settings,
    fine_tuning_flags=_fine_tuning_flags,
    # Copies are easier to decline than real near misses. Without them, the reader keeps its own fit of declining.
    calibrates_on_copies=False,
    has_calibration=_has_calibration,
    without_answer=_without_answer,
    is_unanswerable=lambda row: row["answer"] == "",
    lack_for_training=_lack_for_training,
    why_unlearnable=_why_unlearnable,
    passages_of=_passages_of,
    edge_types_in=lambda row: [edge["type"] for edge in row["edges"]],
    edge_types_read=lambda config: () if config.graph == "none" else config.edge_types,
    default_evaluation=HOTPOTQA,
    compute_metrics=_compute_metrics,
    as_page=as_page,
    as_text=as_text,
    card=CardText(
        summary=(
            "A reader that answers across documents and cites its sentences, with a text graph inside the attention."
        ),
        example={
            "question": "Where was the author of Blue Tide born?",
            "context": [
                {"title": "Blue Tide", "text": "Blue Tide is a novel by Ines Roca."},
                {"title": "Ines Roca", "text": "Ines Roca is a writer. She was born in Porto."},
            ],
        },
        limits=_limits,
        citation="Hong et al. (2022), the Graph-Induced Transformer, on Tu et al. (2020), Select, Answer and Explain.",
    ),
)

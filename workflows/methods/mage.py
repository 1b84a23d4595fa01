"""The record of MAGE-GRU."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import torch

from edgewise.data_builders.formats.cloze.running_text import examples_from_rows
from edgewise.data_builders.io.word_vectors import as_embeddings, load_word_vectors
from edgewise.metrics.cloze_accuracy.cloze_scoring import ClozeTally
from edgewise.modeling import MageConfig, MageGruForCloze, MageProcessor
from edgewise.modeling.common.backbones import with_pretrained
from edgewise.modeling.common.modeling import TRAINER_PADDING
from edgewise.modeling.mage.configuration_mage import SPECIAL_WORDS
from edgewise.modeling.mage.types import ANSWER_NOT_IN_PASSAGE
from edgewise.modeling.text.sentences import sentence_spans

from ..errors import UsageError, loading
from ..report.views.mage import as_page, as_text
from ..training.run_arguments import RunArguments
from ..typedefs import Example, Scores
from .mage_variation import vary
from .method import CardText, Method, Passages, batches_of

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from datasets import Dataset
    from transformers import EvalPrediction

logger = logging.getLogger(__name__)

# Frozen vectors mean the same for words that training never saw, so the commonest of those are kept too.
NUM_UNSEEN_WORDS = 50_000


def _create(config: MageConfig, rows: Dataset, arguments: RunArguments) -> tuple[MageGruForCloze, MageProcessor]:
    if arguments.model_name_or_path:
        return _with_backbone(config, rows, arguments)
    processor = MageProcessor.from_examples(_streamed(rows), config, arguments.min_word_count)
    if arguments.word_vectors:
        return _with_word_vectors(processor, arguments.word_vectors, arguments.config_overrides.get("embedding_size"))
    return MageGruForCloze(processor.config), processor


def _streamed(rows: Dataset) -> Iterator[Example]:
    """A selection of rows is read several times as fast in batches as by its own iterator."""
    from edgewise.data_builders.building import stream_rows

    return stream_rows(rows)


def _with_backbone(config: MageConfig, rows: Dataset, arguments: RunArguments) -> tuple[MageGruForCloze, MageProcessor]:
    if arguments.word_vectors:
        raise UsageError("--word_vectors is for a reader without a backbone; leave it out, or --model_name_or_path")
    name = str(arguments.model_name_or_path)
    with loading(name):
        config = with_pretrained(config, "backbone", name)
        processor = MageProcessor.from_examples(_streamed(rows), config)
        return MageGruForCloze.from_backbone(name, processor.config), processor


def _with_word_vectors(
    processor: MageProcessor, vectors_name: str, max_size: int | None
) -> tuple[MageGruForCloze, MageProcessor]:
    """A model whose embeddings start from pretrained vectors, at their own width unless `max_size` is less."""
    words = sorted(processor.word_ids.keys() - set(SPECIAL_WORDS))
    num_unseen_words = NUM_UNSEEN_WORDS if processor.config.freeze_words else 0
    with loading(vectors_name):
        vectors = load_word_vectors(vectors_name, dict.fromkeys(words), num_unseen_words, max_size)
    width = len(next(iter(vectors.values())))
    embedding_size = min(width, max_size or width)
    num_found = len(vectors.keys() & words)
    logger.info("word vectors: %d of %d words have one; width %d", num_found, len(words), embedding_size)

    processor = processor.with_words(vectors, embedding_size=embedding_size)
    model = MageGruForCloze(processor.config)
    word_ids = [processor.word_ids[word] for word in vectors]
    model.get_input_embeddings().weight.data[word_ids] = as_embeddings(vectors, embedding_size)
    return model, processor


def _extend(
    model: MageGruForCloze, processor: MageProcessor, rows: Dataset, arguments: RunArguments
) -> tuple[MageGruForCloze, MageProcessor]:
    """Add the new data's words and answers."""
    processor = processor.extended(_streamed(rows), arguments.min_word_count)
    return model.grown(processor.config), processor


def _without_answer(row: Example, other: Example) -> Example | None:
    """The query on its own passages, less the sentences that hold the answer."""
    answers = [answer.casefold() for answer in (row["answer"], *row["answer_aliases"])]
    passages = _passages_without(answers, row) or _passages_without(answers, other)
    return {"query": row["query"], "context": passages, "is_impossible": True} if passages else None


def _passages_without(answers: list[str], row: Example) -> list[str]:
    passages = []
    for passage in row["context"]:
        sentences = [passage[start:end] for start, end in sentence_spans(passage)]
        kept = [sentence for sentence in sentences if not any(answer in sentence.casefold() for answer in answers)]
        if kept:
            passages.append(" ".join(kept))
    return passages


def _why_unlearnable(processor: MageProcessor, row: Example) -> str | None:
    processor.label_check = None  # As a collator it would count the same examples again.
    return processor.why_unlearnable(row)


def _limits(config: MageConfig) -> str:
    limits = [
        "It answers with words of the passage, one of the candidates, or an answer seen in training.",
        "On text unlike its validation data, take its scores as a ranking.",
        "Coreference is found by a small linker for English unless you give clusters.",
    ]
    if config.can_abstain:
        limits.append('It answers "" where the passages seem to lack an answer.')
    if not config.backbone:
        limits.append("It knows only text like its training data.")
    return " ".join(limits)


def _compute_metrics(prediction: EvalPrediction) -> Scores:
    """The pipeline adds up the mentions of each word before it chooses, which logits alone do not allow."""
    is_top_choice_right = []
    answer_probabilities = []
    for outputs, labels in batches_of(prediction):
        is_padding = outputs[0] == TRAINER_PADDING
        logits = np.where(is_padding, -np.inf, outputs[0])  # [examples, choices]
        is_right = np.logical_and(labels, ~is_padding)
        probabilities = torch.from_numpy(logits).softmax(-1).numpy()
        is_top_choice_right.extend(is_right[np.arange(len(logits)), logits.argmax(-1)])
        answer_probabilities.extend(probabilities.sum(-1, where=is_right))
    return {
        "top_choice_accuracy": float(np.mean(is_top_choice_right)),
        "answer_probability": float(np.mean(answer_probabilities)),
    }


MAGE = Method(
    model_class=MageGruForCloze,
    processor_class=MageProcessor,
    create=_create,
    extend=_extend,
    fine_tuning_flags=lambda config: {"learning_rate": 1e-3, "num_train_epochs": 3, "unanswerable_share": 0.5},
    has_calibration=lambda config: config.can_abstain,
    without_answer=_without_answer,
    is_unanswerable=lambda row: row["answer"] == "" or ANSWER_NOT_IN_PASSAGE in row["notes"],
    extra_examples=examples_from_rows,
    vary=vary,
    why_unlearnable=_why_unlearnable,
    passages_of=lambda row: Passages(row["context"]),
    edge_types_in=lambda row: row["edges"]["type"],
    edge_types_read=lambda config: config.edge_types if config.uses_edges else (),
    new_tally=ClozeTally,
    main_scores=("accuracy",),
    compute_metrics=_compute_metrics,
    as_page=as_page,
    as_text=as_text,
    card=CardText(
        summary="A reader that answers a question or fills a gap, with coreference as its memory.",
        example={"context": "Ana took the key. Then she went to the barn.", "query": "Where is the key?"},
        limits=_limits,
        citation="Dhingra et al. (2017). Linguistic Knowledge as Memory for Recurrent Neural Networks.",
    ),
)

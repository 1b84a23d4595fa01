import logging
from argparse import Namespace
from typing import Any

from edgewise.data_builders.formats.text_cloze import examples_from_rows
from edgewise.data_builders.formats.word_vectors import as_embeddings, load_word_vectors
from edgewise.metrics.cloze_accuracy.cloze_scoring import cloze_scores
from edgewise.modeling import MageConfig, MageGruForCloze, MageProcessor
from edgewise.modeling.mage.configuration_mage import SPECIAL_WORDS

from ..errors import UsageError, loading
from ..report.view_mage import as_page, as_text
from .method import CardText, Method, Predictions

logger = logging.getLogger(__name__)


# Frozen vectors mean the same for words that training never saw, so the commonest of those are kept too.
_FURTHER_WORDS = 50_000


def _create(config: MageConfig, rows: Any, arguments: Namespace) -> tuple[MageGruForCloze, MageProcessor]:
    if arguments.model_name_or_path:
        raise UsageError(
            f"{arguments.model_name_or_path}: mage has no backbone; to use its embeddings, pass --word_vectors"
        )
    processor = MageProcessor.from_examples(rows, config, arguments.min_word_count)
    if not arguments.word_vectors:
        return MageGruForCloze(processor.config), processor
    with loading(arguments.word_vectors):
        wanted = [word for word in processor.word_ids if word not in SPECIAL_WORDS]
        vectors = load_word_vectors(
            arguments.word_vectors, dict.fromkeys(sorted(wanted)), _FURTHER_WORDS * config.freeze_words
        )
    width = len(next(iter(vectors.values())))
    size = min(width, arguments.config_overrides.get("embedding_size", width))
    logger.info("word vectors: %d of %d words have one; width %d", len(vectors.keys() & wanted), len(wanted), size)
    processor = processor.with_words(vectors, embedding_size=size)
    model = MageGruForCloze(processor.config)
    model.get_input_embeddings().weight.data[[processor.word_ids[word] for word in vectors]] = as_embeddings(
        vectors, size
    )
    return model, processor


def _extend(model: MageGruForCloze, processor: MageProcessor, rows: Any, arguments: Namespace) -> tuple[Any, Any]:
    processor = processor.extended(rows, arguments.min_word_count)
    return model.grown(processor.config), processor


def _score(predictions: Predictions) -> dict[str, float]:
    rows = [
        (result["answer"], row["answer"], "answer_not_in_passage" not in row["notes"]) for row, result in predictions
    ]
    return cloze_scores(*zip(*rows, strict=True))


MAGE = Method(
    model_class=MageGruForCloze,
    processor_class=MageProcessor,
    create=_create,
    extend=_extend,
    extra_examples=examples_from_rows,
    is_labelled=lambda example: example["answer"] is not None,
    score=_score,
    main_scores=("accuracy",),
    as_page=as_page,
    as_text=as_text,
    card=CardText(
        "A reader that answers a question or fills a gap, with coreference as its memory.",
        {"context": "Ana took the key. Then she went to the barn.", "query": "Where is the key?"},
        "It answers with a word of the passage, one of the candidates, or an answer seen in training. Coreference is "
        "found by rules for English unless you give clusters. It has no pretrained encoder, so it knows only text like "
        "its training data.",
        "Dhingra et al. (2017). Linguistic Knowledge as Memory for Recurrent Neural Networks.",
    ),
)

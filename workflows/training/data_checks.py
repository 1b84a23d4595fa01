"""What the training rows can teach this model. A run that would learn nothing, or not what was asked, is refused."""

import logging
from collections import Counter
from collections.abc import Collection

from datasets import Dataset

from edgewise.data_builders.building import stream_rows
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.text.languages import language_name, unknown_language_code

from ..errors import UsageError, check_name
from ..methods.method import Method
from ..prediction.loading import Reader

logger = logging.getLogger(__name__)

_LANGUAGE_SAMPLE_SIZE = 1000
_MIN_LANGUAGE_SHARE = 0.01  # Of the examples. Less is a stray quotation, or the identifier's mistake.


def check_rows_teach(reader: Reader, rows: Dataset, are_edge_types_chosen: bool) -> int:
    """Log the edges of each type, and the examples that cannot be learnt from. Returns the number of those.

    Where the user chose the model's edge types for this data, a type that no example has is refused.
    """
    causes: Counter[str] = Counter()
    edge_counts: Counter[str] = Counter()
    for row in stream_rows(rows):
        edge_counts.update(reader.method.edge_types_in(row))
        cause = reader.method.why_unlearnable(reader.processor, row)
        if cause:
            causes[cause] += 1

    _check_edges(edge_counts, reader.method.edge_types_read(reader.model.config), are_edge_types_chosen)
    reasons = "; ".join(f"{count:,} since {cause}" for cause, count in causes.most_common())
    if causes.total() == len(rows):
        raise UsageError(f"none of the {len(rows):,} training examples can be learnt from: {reasons}")
    if causes:
        logger.warning(
            "cannot learn from %s of %s training examples: %s", f"{causes.total():,}", f"{len(rows):,}", reasons
        )
    return causes.total()


def _check_edges(counts: Counter[str], read_types: tuple[str, ...], were_asked_for: bool) -> None:
    if not read_types:
        return
    entries = [f"{name}: {counts[name]:,}" for name in read_types]
    entries += [f"{name}: {count:,} (not read)" for name, count in counts.items() if name not in read_types]
    logger.info("edges in the training data: %s", "; ".join(entries))
    for name in read_types if were_asked_for else ():
        check_name(name, counts, "edge_types: no training example has an edge of the type")


def fit_config_to_rows(method: Method, config: ReaderConfig, rows: Dataset, fixed_settings: Collection[str]) -> None:
    """Change, in place, the settings that say what training on these rows teaches a reader."""
    settings = {**method.learnt_settings(rows), "known_languages": _languages_after_training(method, config, rows)}
    for name, value in settings.items():
        if name not in fixed_settings:
            setattr(config, name, value)


def _languages_after_training(method: Method, config: ReaderConfig, rows: Dataset) -> tuple[str, ...]:
    """A checkpoint's `known_languages` with those of the training text, on which it would otherwise decline."""
    if not config.known_languages:
        return ()
    sample = rows.select(range(0, len(rows), max(1, len(rows) // _LANGUAGE_SAMPLE_SIZE)))
    counts: Counter[str | None] = Counter()
    for row in sample:
        passages = method.passages_of(row)
        text = "\n".join(passages.supporting or passages.all)
        counts[unknown_language_code(text, config.known_languages)] += 1
    new_codes = [code for code, count in counts.most_common() if code and count >= _MIN_LANGUAGE_SHARE * len(sample)]
    if new_codes:
        logger.info(
            "the training text adds to the reader's known_languages: %s", ", ".join(map(language_name, new_codes))
        )
    return (*config.known_languages, *new_codes)

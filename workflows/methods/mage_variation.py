"""What `--distractor_text` and `--shuffle_sentences` do to the cloze reader's training rows."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import TYPE_CHECKING

from edgewise.data_builders.generators.long_stories import DistractorText
from edgewise.data_builders.generators.sentence_order import shuffled_sentences
from edgewise.modeling import MageConfig
from edgewise.modeling.mage.structure import add_structure

from ..errors import UsageError
from ..training.run_arguments import RunArguments
from ..typedefs import Example, Splits, Variation

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from datasets import Dataset


# The most words that a story may get grow geometrically from this, and reach `--distractor_words` part of the way.
FIRST_WORDS = 20
GROWING_SHARE_OF_RUN = 2 / 3
# A book has the story's words many times over, and a short stretch seldom has any. So training puts them in.
LOOKALIKE_SHARE = 0.5


@dataclass
class _StoryVariation:
    shuffles_sentences: bool
    prose: DistractorText | None
    max_words: int

    def __call__(self, rows: list[Example], progress: float, rng: random.Random) -> list[Example]:
        if self.shuffles_sentences:
            rows = [shuffled_sentences(row, rng) for row in rows]
        if self.prose is None:
            return rows
        num_words = rng.randint(0, self._most_words(progress))  # One length a batch, to spare padding.
        return [self.prose.scatter(row, num_words, rng, LOOKALIKE_SHARE) for row in rows]

    def _most_words(self, progress: float) -> int:
        first_words = min(FIRST_WORDS, self.max_words)
        growth: float = (self.max_words / first_words) ** min(1.0, progress / GROWING_SHARE_OF_RUN)
        return round(first_words * growth)


def vary(splits: Splits, config: MageConfig, arguments: RunArguments) -> tuple[Variation, Splits]:
    """Validation stories keep their order. They are scattered once, at the full length."""
    if arguments.distractor_text is None:
        return _StoryVariation(arguments.shuffle_sentences, None, 0), splits

    prose = DistractorText.read(arguments.distractor_text)
    _check_links_can_be_remade(splits.train, config, arguments.distractor_words)
    if splits.validation is not None:
        _check_links_can_be_remade(splits.validation, config, arguments.distractor_words)
        splits = splits._replace(validation=_scattered(splits.validation, prose, arguments.distractor_words, config))
    return _StoryVariation(arguments.shuffle_sentences, prose, arguments.distractor_words), splits


def _check_links_can_be_remade(rows: Dataset, config: MageConfig, num_words: int) -> None:
    """The linker reads a story again with its prose, so any links of the user's own would be lost."""
    config.check_limit("max_tokens", max(rows["length"]) + num_words, "or more tokens in a story with its prose")
    for row in rows.select_columns(["id", "context", "query", "edges"]):
        linked = add_structure({"context": row["context"], "query": row["query"]}, config)
        if linked["edges"] != row["edges"]:
            raise UsageError(
                f"--distractor_text: example {row['id']!r} has clusters or edges that the linker {config.linker!r} "
                "would not find again among the prose; leave them out"
            )


def _scattered(rows: Dataset, prose: DistractorText, num_words: int, config: MageConfig) -> Dataset:
    from edgewise.data_builders import build_dataset

    rng = random.Random(0)  # The same for every seed, so that runs can be compared.
    examples = [prose.scatter(row, num_words, rng, LOOKALIKE_SHARE) for row in rows]
    return build_dataset(config.method, examples, config=config)

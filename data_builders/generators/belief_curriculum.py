"""Training stories that grow from one sentence to full length, for a head that cannot start on whole stories."""

import random
import statistics
from collections.abc import Iterable, Iterator

from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, NO_LABEL

from ..errors import DataError
from ..formats.base.format import Example
from ..formats.beliefs.babi import BABI_BELIEFS
from .babi_recombining import StoryRecombiner

# The share of the examples over which the stories grow. The rest are whole.
GROWING_SHARE = 0.5
# The first length before rounding. One sentence is soon learned, and two take the longest.
FIRST_LENGTH = 1.3


def curriculum_examples(rows: Iterable[Example], count: int, seed: int) -> Iterator[Example]:
    """Make examples from built training rows, the shortest first.

    bAbI's few stories would be learned by heart, so their sentences are recombined into new ones. Other stories are
    cut short.

    Args:
        rows: Rows of a built dataset.
        count: How many examples.
        seed: The same seed gives the same examples.

    Returns:
        Examples for the belief tracker, with `story`, `propositions`, `labels` and `constraints`.
    """
    stories = []
    sources = set()
    for row in rows:
        stories += [story for story in row["stories"] if story["labels"] and story["propositions"]]
        sources.add(row["source"])
    if not stories:
        raise DataError("a curriculum is made from stories with labelled propositions, and the training data has none")
    recombiner = StoryRecombiner(stories) if sources == {BABI_BELIEFS.name} else None
    mean_length = statistics.mean(len(story["sentences"]) for story in stories)

    rng = random.Random(seed)
    for number in range(count):
        story = rng.choice(stories)
        length = len(story["sentences"])
        progress = number / (GROWING_SHARE * count)
        if progress < 1:
            length = min(length, round(FIRST_LENGTH * (mean_length / FIRST_LENGTH) ** progress))
        yield recombiner.example(length, rng) if recombiner else _opening(story, length)


def _opening(story: Example, length: int) -> Example:
    labels = []
    for row in story["labels"][:length]:
        labels.append([None if label == NO_LABEL else LABELS[label] for label in row])
    return {
        "story": story["sentences"][:length],
        "propositions": story["propositions"],
        "labels": labels,
        "constraints": story["constraints"],
    }

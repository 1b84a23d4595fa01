"""The baseline: the backbone alone, held to the same choices as the reader."""

from collections import defaultdict
from collections.abc import Sequence

from state_cache import Row, StateCache

from edgewise.modeling import MageGruForCloze
from edgewise.modeling.mage.backbone.windows import NUM_SPELLINGS
from edgewise.modeling.text.words import fold, is_content_word


def zero_shot_answers(model: MageGruForCloze, rows: Sequence[Row], cache: StateCache) -> list[str]:
    """The candidate, or else the passage's content word, whose first subword is likeliest in the gap."""
    assert model.mage.backbone is not None
    first_column = model.mage.backbone.state_size
    answers = []
    for row, vectors in zip(rows, cache.encode(rows), strict=True):
        query_start = row["sequence_starts"][-1]
        log_probabilities = vectors[:query_start, first_column : first_column + NUM_SPELLINGS].amax(1).tolist()
        candidates = {fold(candidate) for candidate in row["candidates"]}
        by_word = defaultdict(list)
        for word, log_probability in zip(map(fold, row["tokens"]), log_probabilities, strict=False):
            if word in candidates if candidates else is_content_word(word):
                by_word[word].append(log_probability)
        answers.append(max(by_word, key=lambda word: max(by_word[word]), default=""))
    return answers

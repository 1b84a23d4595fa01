"""Find the answers that a decoder finds likeliest, among given runs of tokens.

The decoder never writes freely, so an answer cannot be made up. Since what may follow a token is known from the text,
one pass scores several tokens of several candidates at once, and two or three passes usually end the search.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from ..common.errors import check_finite

Prefix = tuple[int, ...]

_RUNS_PER_PASS = 4
_TOKENS_AHEAD = 6
_MAX_PASSES = 8
# An open prefix this far below the best one waits, since the pass that is about to run will probably rule it out.
_FRONTIER_MARGIN = math.log(5)


class Run(NamedTuple):
    """Tokens that an answer may start with."""

    ids: Prefix
    lengths: frozenset[int]  # After how many of them it may end.


class Match(NamedTuple):
    log_probability: float
    run: int  # Its index among the runs.
    length: int


class PrefixScorer:
    """A decoder's next-token log-probabilities for one window, kept for every prefix that has been scored."""

    def __init__(self, decoder: Any, embeddings: Callable[[Tensor], Tensor], encoder_states: Tensor) -> None:
        """`encoder_states` is [1, tokens, size]."""
        self.decoder = decoder
        self.embeddings = embeddings
        self.encoder_states = encoder_states
        self.after: dict[Prefix, NDArray[np.float32]] = {}
        self._cache = EncoderDecoderCache(DynamicCache(), DynamicCache())

    def score(self, sequences: Sequence[Prefix]) -> None:
        """Score all prefixes of the sequences in one row. T5's positions are relative, so they can stand end to end."""
        input_ids = []
        owners = []
        prefixes = []
        for number, sequence in enumerate(sequences):
            input_ids += [self.decoder.start_id, *sequence]
            owners += [number] * (len(sequence) + 1)
            prefixes += [sequence[:length] for length in range(len(sequence) + 1)]

        states = self.encoder_states
        owner_ids = torch.tensor(owners, device=states.device)
        may_attend = (owner_ids[:, None] == owner_ids).tril()
        mask = states.new_zeros(may_attend.shape).masked_fill(~may_attend, -torch.inf)
        self._cache.self_attention_cache = DynamicCache()  # Only the keys and values of the text are used again.
        logits = self.decoder(
            self.embeddings(torch.tensor([input_ids], device=states.device)),
            states,
            attention_mask=mask[None, None],
            cache=self._cache,
            use_cache=True,
        )
        check_finite(logits.sum())
        for prefix, log_probabilities in zip(prefixes, logits[0].log_softmax(-1).cpu().numpy(), strict=True):
            self.after.setdefault(prefix, log_probabilities)

    def log_probability(self, sequence: Prefix) -> float:
        """Of starting with `sequence`, which has been scored."""
        return sum(float(self.after[sequence[:length]][token]) for length, token in enumerate(sequence))


def search_distinct(scorer: PrefixScorer, runs: Sequence[Run], count: int) -> list[Match]:
    """Every mention of the `count` likeliest answers, none of which is part of another. The likeliest come first."""
    found: list[Match] = []
    for _ in range(count):
        matches = search_runs(scorer, runs)
        if not matches:
            break
        best = matches[0]
        best_ids = runs[best.run].ids[: best.length]
        # A search that ran out of passes may have missed a likelier answer. The first must not depend on `count`.
        if not found or best.log_probability < found[-1].log_probability:
            found += [match for match in matches if runs[match.run].ids[: match.length] == best_ids]
        if count > 1:
            runs = [_apart_from(run, best_ids) for run in runs]
    return found


def rival_probability(scorer: PrefixScorer, runs: Sequence[Run]) -> float:
    """The chance of the likeliest answer, or start of one, that has less than half in common with the best.

    The best's own chance is low also where it is only unclear how many words belong to it.
    """
    search_runs(scorer, runs)
    matches, frontier = _walk(scorer, runs)
    if not matches:
        return 0.0
    best = set(runs[matches[0].run].ids[: matches[0].length])
    for log_probability, index, length in sorted(matches + frontier, reverse=True):
        tokens = set(runs[index].ids[:length])
        if len(tokens & best) < (len(tokens) + len(best)) / 4:
            return math.exp(log_probability)
    return 0.0


def _apart_from(run: Run, answer: Prefix) -> Run:
    """The run without the ends at which it would hold the answer, or be part of it."""
    lengths = []
    for length in sorted(run.lengths):
        if _holds(run.ids[:length], answer):
            break
        if not _holds(answer, run.ids[:length]):
            lengths.append(length)
    return Run(run.ids[: max(lengths, default=0)], frozenset(lengths))


def _holds(whole: Prefix, part: Prefix) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole) - len(part) + 1))


def search_runs(scorer: PrefixScorer, runs: Sequence[Run], margin: float = 0) -> list[Match]:
    """Best-first search, until nothing unexplored could come within `margin` of the best's log-probability.

    Returns:
        Every whole answer that was scored, the likeliest first.
    """
    matches, frontier = _walk(scorer, runs)
    for _ in range(_MAX_PASSES):
        floor = matches[0].log_probability - margin if matches else -math.inf
        sequences = list(_next_sequences(frontier, runs, floor))
        if not sequences:
            break
        scorer.score(sequences)
        matches, frontier = _walk(scorer, runs)
    return matches


def _walk(scorer: PrefixScorer, runs: Sequence[Run]) -> tuple[list[Match], list[Match]]:
    """Follow each run as far as it has been scored. Returns the whole answers, and the prefixes that are still open."""
    matches = []
    frontier = []
    for index, run in enumerate(runs):
        log_probability = 0.0
        for length, token in enumerate(run.ids, start=1):
            log_probability += float(scorer.after[run.ids[: length - 1]][token])
            following = scorer.after.get(run.ids[:length])
            if following is None:
                frontier.append(Match(log_probability, index, length))
                break
            if length in run.lengths:
                matches.append(Match(log_probability + float(following[scorer.decoder.end_id]), index, length))
    matches.sort(key=lambda match: -match.log_probability)
    frontier.sort(key=lambda match: -match.log_probability)
    return matches, frontier


def _next_sequences(frontier: list[Match], runs: Sequence[Run], floor: float) -> Iterator[Prefix]:
    """One continuation of each of the likeliest open prefixes. Scoring it also opens the prefix's other branches."""
    taken: set[Prefix] = set()
    for log_probability, index, length in frontier:
        if log_probability < floor or len(taken) == _RUNS_PER_PASS:
            return
        if taken and log_probability < frontier[0].log_probability - _FRONTIER_MARGIN:
            return
        prefix = runs[index].ids[:length]
        if prefix not in taken:
            taken.add(prefix)
            yield runs[index].ids[: length + _TOKENS_AHEAD]

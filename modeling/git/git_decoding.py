"""From the reader's logits to an answer and its citations, as slices of the user's text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch

from ..text.sentences import trimmed
from .configuration_git import GITConfig
from .git_heads import Readings
from .git_windows import Window
from .structure_git import ANSWER_TYPES


class _Span(NamedTuple):
    strength: float  # against "not in this window", so that windows can be compared
    probability: float
    paragraph: int
    sentence: int
    start: int
    end: int


def decode(
    windows: Sequence[Window], readings: Sequence[Readings], config: GITConfig
) -> tuple[dict[str, Any], dict[tuple[int, int], float]]:
    """One question's result, and the support score of every sentence that was read."""
    context = windows[0].example["context"]
    support: dict[tuple[int, int], float] = {}
    for window, reading in zip(windows, readings, strict=True):
        for place, score in zip(window.sentences, reading.support_logits.sigmoid().tolist(), strict=False):
            support[place] = max(score, support.get(place, 0.0))
    # A paragraph was chosen because something in it is needed, so its best sentence is always cited.
    cited = {place[0]: place for place in sorted(support, key=support.__getitem__)}
    places = {*cited.values(), *(place for place, score in support.items() if score >= config.support_threshold)}

    types = torch.stack([reading.type_logits for reading in readings]).softmax(-1).mean(0)
    kind = int(types.argmax())
    result: dict[str, Any] = {"answer": ANSWER_TYPES[kind], "score": float(types[kind])}
    if kind == 0:
        spans = [_best_span(*pair, config.max_answer_tokens) for pair in zip(windows, readings, strict=True)]
        span = max(filter(None, spans), default=None)
        result = _quoted(span, context, result["score"]) if span else {"answer": "", "score": 0.0}
        places |= {(span.paragraph, span.sentence)} if span else set()
    facts = [_fact(context, *place) | {"score": support[place]} for place in sorted(places)]
    return result | {"supporting_facts": facts}, support


def _best_span(window: Window, reading: Readings, max_tokens: int) -> _Span | None:
    """An answer lies within one sentence, and starts and ends on something other than white space."""
    places, context = torch.from_numpy(window.places), window.example["context"]
    visible = torch.tensor([p >= 0 and bool(context[p]["text"][a:b].strip()) for p, _, a, b in window.places.tolist()])
    allowed = (places[:, None, :2] == places[None, :, :2]).all(-1) & visible[:, None] & visible
    if not (allowed := allowed.triu().tril(max_tokens - 1)).any():
        return None
    starts, ends = reading.start_logits[: len(places)], reading.end_logits[: len(places)]
    scores = (starts[:, None] + ends).masked_fill(~allowed, -torch.inf)
    first, last = divmod(int(scores.argmax()), len(places))
    probability = (scores[first, last] - scores.logsumexp((0, 1))).exp()
    paragraph, sentence, start, _ = places[first].tolist()
    return _Span(
        float(scores[first, last] - starts[0] - ends[0]),
        float(probability),
        paragraph,
        sentence,
        start,
        int(places[last, 3]),
    )


def _quoted(span: _Span, context: Sequence[Mapping[str, Any]], type_score: float) -> dict[str, Any]:
    """Offsets count in the string that the user gave: the paragraph's text, or the sentence if it came as a list."""
    paragraph = context[span.paragraph]
    start, end = trimmed(paragraph["text"], span.start, span.end)
    origin = paragraph["sentence_spans"][span.sentence][0] if paragraph["came_split"] else 0
    return {
        "answer": paragraph["text"][start:end],
        "score": type_score * span.probability,
        "paragraph": span.paragraph,
        "sent_id": span.sentence,
        "start": start - origin,
        "end": end - origin,
    }


def _fact(context: Sequence[Mapping[str, Any]], index: int, sentence: int) -> dict[str, Any]:
    start, end = context[index]["sentence_spans"][sentence]
    return {
        "title": context[index]["title"],
        "sent_id": sentence,
        "text": context[index]["text"][start:end],
        "paragraph": index,
    }

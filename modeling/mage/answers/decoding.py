"""From the probabilities of an example's logits to its result: the best answer, or a decline."""

from ...common.parts import load_part
from ...text.languages import unknown_language
from ...text.words import Span, fold
from ..configuration_mage import BEST_MENTION, NO_ANSWER, MageConfig
from ..tokens import answer_key, place_of, whole_words
from ..types import SINGLE_WORD, ClozeExample, ClozeResult
from .choices import Choice, Choices, without_article

_NEGLIGIBLE_SHARE = 1e-4  # Of the likeliest token's probability. A token below it is not widened to a word or mention.


def decode(
    example: ClozeExample, choices: Choices, probabilities: list[float], config: MageConfig, may_decline: bool
) -> ClozeResult:
    """The best answer, unless no answer is likelier or the text is in a language that the reader does not know."""
    result = best_answer(example, choices, probabilities, config)
    note = _note_on_language(example, config)
    if note:
        result["score"] = 0.0
        result["note"] = note
    declines = may_decline and (note is not None or result.get("no_answer_score", 0.0) > result["score"])
    if not declines:
        return result

    result["answer"] = NO_ANSWER
    result["score"] = 0.0 if note else result["no_answer_score"]
    if "passage" in result:
        del result["passage"], result["start"], result["end"]
    return result


def best_answer(example: ClozeExample, choices: Choices, probabilities: list[float], config: MageConfig) -> ClozeResult:
    """The choice whose tokens and class together have the highest probability, which is the attention sum."""
    if _has_free_form(example) and config.answer_span == "word":
        choices = _by_written_word(example, choices, probabilities)
    num_tokens = len(probabilities) - len(config.answer_classes)
    scores = {}
    for key, choice in choices.items():
        scores[key] = sum(probabilities[position] for position in choice.positions)
        if choice.answer_index is not None:
            scores[key] += probabilities[num_tokens + choice.answer_index]
    no_answer_score = scores.pop(NO_ANSWER) if config.can_abstain else None

    result: ClozeResult
    best_key = max(scores, key=scores.__getitem__, default=None)
    if best_key is None:
        result = {"answer": "", "score": 0.0, "note": "no candidate is in the passage or among the known answers"}
    else:
        result = _answer_of(example, best_key, choices[best_key], scores[best_key], probabilities, config)
    result["score"] = min(1.0, result["score"])  # Rounding can take a sum past 1.
    if no_answer_score is not None:
        result["no_answer_score"] = no_answer_score
    return result


def _answer_of(
    example: ClozeExample, key: str, choice: Choice, score: float, probabilities: list[float], config: MageConfig
) -> ClozeResult:
    """The words that a choice stands for, and their place if they were pointed at."""
    if choice.answer_index is not None and not choice.positions:
        return {"answer": config.answer_classes[choice.answer_index], "score": score}

    position = max(choice.positions, key=probabilities.__getitem__)
    span = (position, position + 1)
    if example["candidates"]:
        span = _candidate_span(example, key, position, config)
    elif _has_free_form(example) and config.answer_span == "mention":
        span, score = load_part(BEST_MENTION)(example, _likely_tokens(example, probabilities), config)
    elif _has_free_form(example):
        span = whole_words(example, span)

    passage, start, end = place_of(example, span)
    answer = example["context"][passage][start:end]
    if example["candidates"] and config.answer_span == "mention" and answer_key(answer) != key:
        # The passage has it with another article.
        answer = next(candidate for candidate in example["candidates"] if answer_key(candidate) == key)
    return {"answer": answer, "score": score, "passage": passage, "start": start, "end": end}


def _has_free_form(example: ClozeExample) -> bool:
    """Whether the task leaves it to the reader where an answer starts and ends."""
    return not example["candidates"] and SINGLE_WORD not in example["notes"]


def _likely_tokens(example: ClozeExample, probabilities: list[float]) -> dict[int, float]:
    """The probability of each token of the passages that is worth widening, by its position, likeliest first."""
    passage_probabilities = probabilities[: example["sequence_starts"][-1]]
    threshold = _NEGLIGIBLE_SHARE * max(passage_probabilities)
    positions = [position for position, probability in enumerate(passage_probabilities) if probability >= threshold]
    positions.sort(key=probabilities.__getitem__, reverse=True)
    return {position: probabilities[position] for position in positions}


def _by_written_word(example: ClozeExample, choices: Choices, probabilities: list[float]) -> Choices:
    """The tokens of "twenty-five" are one choice, and another than a "five" that stands alone."""
    threshold = _NEGLIGIBLE_SHARE * max(probabilities)
    positions_by_key: dict[str, list[int]] = {key: [] for key in choices}
    for key, choice in choices.items():
        for position in choice.positions:
            whole_key = key
            if probabilities[position] >= threshold:
                start, end = whole_words(example, (position, position + 1))
                whole_key = " ".join(map(fold, example["tokens"][start:end]))
            positions_by_key.setdefault(whole_key, []).append(position)

    regrouped = {}
    for key, positions in positions_by_key.items():
        answer_index = choices[key].answer_index if key in choices else None
        if positions or answer_index is not None:
            regrouped[key] = Choice(positions, answer_index)
    return regrouped


def _candidate_span(example: ClozeExample, key: str, position: int, config: MageConfig) -> Span:
    """The tokens of the candidate that was pointed at here."""
    if config.answer_span == "word":
        return position, position + key.count(" ") + 1
    tokens = example["tokens"]
    bare_key = without_article(key)
    length = bare_key.count(" ") + 1
    is_start = answer_key(" ".join(tokens[position : position + length])) == bare_key
    start = position if is_start else position + 1 - length
    has_article = bare_key != key and start not in example["sequence_starts"]
    has_article = has_article and answer_key(tokens[start - 1]) == key.partition(" ")[0]
    return start - has_article, start + length


def _note_on_language(example: ClozeExample, config: MageConfig) -> str | None:
    if not config.known_languages:
        return None
    for name, text in (("context", "\n".join(example["context"])), ("query", example["query"])):
        if language := unknown_language(text, config.known_languages):
            return f"the {name} is in {language}, which this reader does not know"
    return None

"""Keep text in a language that the reader does not know out of its answers."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..text.languages import unknown_language
from .configuration_git import GITConfig
from .git_readings import Doubt, Reading


def foreign_paragraphs(example: Mapping[str, Any], paragraphs: Iterable[int], config: GITConfig) -> list[int]:
    """Those of the `paragraphs` that are in a language which the reader does not know."""
    context = example["context"]
    return [index for index in paragraphs if unknown_language(context[index]["text"], config.known_languages)]


def language_doubt(example: Mapping[str, Any], reading: Reading, used: list[int], config: GITConfig) -> Doubt | None:
    """Whether the question, a paragraph that was used or the answer's own sentence is in an unknown language."""
    texts = [("question", example["question"])]
    texts += [("text", example["context"][index]["text"]) for index in used]
    place = reading.answers[0].place if reading.answers else None
    if place is not None:
        paragraph = example["context"][place.paragraph]
        start, end = paragraph["sentence_spans"][place.sentence]
        # The answer itself may well be foreign, as a title or a motto is.
        texts.append(("text", paragraph["text"][start : place.start] + paragraph["text"][place.end : end]))

    for name, text in texts:
        language = unknown_language(text, config.known_languages)
        if language:
            return Doubt(f"the {name} seems to be in {language}, which this reader does not know", weight=0.0)
    return None

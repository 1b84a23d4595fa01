"""Keep text in a language that the reader does not know out of its answers."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..text.languages import unknown_language
from .configuration_git import GITConfig
from .git_readings import Doubt, Reading

_BLANK_LINE = re.compile(r"\n\s*\n")
_MIN_WORDS_TO_TELL = 5  # A shorter block, such as a heading, passes for any language.


def foreign_paragraphs(example: Mapping[str, Any], paragraphs: Iterable[int], config: GITConfig) -> list[int]:
    """Those of the `paragraphs` in which the reader can read nothing."""
    return [index for index in paragraphs if _foreign_throughout(example["context"][index]["text"], config)]


def _foreign_throughout(text: str, config: GITConfig) -> str | None:
    """The text's language, unless it is known, or a block between blank lines is in a known one."""
    language = unknown_language(text, config.known_languages)
    if language is None:
        return None
    blocks = [block for block in _BLANK_LINE.split(text) if len(block.split()) >= _MIN_WORDS_TO_TELL]
    return language if all(unknown_language(block, config.known_languages) for block in blocks) else None


def language_doubt(example: Mapping[str, Any], reading: Reading, used: list[int], config: GITConfig) -> Doubt | None:
    """Whether the question, a paragraph that was used or the text around the answer is in an unknown language."""
    if not config.known_languages:
        return None
    if language := unknown_language(example["question"], config.known_languages):
        return _doubt("question", language)
    for text in [*(example["context"][index]["text"] for index in used), *_around_answer(example, reading)]:
        if language := _foreign_throughout(text, config):
            return _doubt("text", language)
    return None


def _doubt(part: str, language: str) -> Doubt:
    return Doubt(f"the {part} seems to be in {language}, which this reader does not know", weight=0.0)


def _around_answer(example: Mapping[str, Any], reading: Reading) -> list[str]:
    """The sentence and the block that the answer comes from, without the answer, which may be a title or a motto."""
    if not reading.answers or not reading.support:
        return []
    place = reading.answers[0].place
    index, number = place[:2] if place else max(reading.support, key=reading.support.__getitem__)
    text = example["context"][index]["text"]
    sentence_start, sentence_end = example["context"][index]["sentence_spans"][number]
    start, end = place[2:] if place else (sentence_start, sentence_start)
    sentence = text[sentence_start:start] + text[end:sentence_end]
    block = _BLANK_LINE.split(text[:start])[-1] + _BLANK_LINE.split(text[end:], maxsplit=1)[0]
    return [sentence, block]

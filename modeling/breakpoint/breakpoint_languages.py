"""What a reader does with text outside its `known_languages`: it refuses a story, and passes over a lone sentence."""

from collections.abc import Sequence

from torch import Tensor

from ..common.errors import InputError
from ..common.inputs import describe
from ..text.languages import language_name, unknown_language
from .configuration_breakpoint import LABELS

UNREAD = ""  # What the model is given in place of a foreign sentence.
# An unread sentence may have changed anything, so the beliefs after it keep this share. No score then exceeds a half.
CONFIDENCE_AFTER_UNREAD = 0.25
JUDGED_TOGETHER = 20  # A short sentence shows its language only among others: the story's last this many.


def readable_sentences(sentences: Sequence[str], known_languages: Sequence[str]) -> list[str]:
    """The sentences, with `UNREAD` in place of each that is surely in another language."""
    return [UNREAD if unknown_language(sentence, known_languages) else sentence for sentence in sentences]


def unread_indices(readable: Sequence[str]) -> list[int]:
    return [index for index, sentence in enumerate(readable) if sentence == UNREAD]


def check_story_language(
    sentences: Sequence[str], readable: Sequence[str], propositions: Sequence[str], known_languages: Sequence[str]
) -> None:
    """Refuse a story that is foreign as a whole. `readable` is from `readable_sentences`."""
    if not known_languages:
        return
    if readable.count(UNREAD) > max(1, len(sentences) / 2):
        _check_language(sentences[readable.index(UNREAD)], "the story", known_languages)
    latest = readable[-JUDGED_TOGETHER:]
    _check_language("\n".join(latest), "the story", known_languages)
    _check_language("\n".join([*latest, *propositions[:JUDGED_TOGETHER]]), "the story", known_languages)


def check_proposition_languages(propositions: Sequence[str], known_languages: Sequence[str]) -> None:
    """Refuse a proposition that is surely in another language."""
    if known_languages:
        for proposition in propositions:
            _check_language(proposition, f"the proposition {describe(proposition)}", known_languages)


def with_doubt(probabilities: Tensor, readable: Sequence[str]) -> Tensor:
    """The probabilities [T, P, 3], nearer to even after each unread sentence. No label changes."""
    unread = unread_indices(readable)
    if not unread:
        return probabilities
    doubted = probabilities.clone()
    doubted[unread] = CONFIDENCE_AFTER_UNREAD * probabilities[unread] + (1 - CONFIDENCE_AFTER_UNREAD) / len(LABELS)
    return doubted


def _check_language(text: str, what: str, known_languages: Sequence[str]) -> None:
    language = unknown_language(text, known_languages)
    if language is not None:
        known = " and ".join(map(language_name, known_languages))
        raise InputError(
            f"{what} is in {language}, and this reader knows only {known}; translate it, or train a reader whose "
            "known_languages include it"
        )

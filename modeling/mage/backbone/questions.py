"""Turn an English question into its answer with a gap, which is what a masked language model can fill."""

from collections.abc import Sequence

from ...text.linker.tagger import Tagger
from ...text.words import PLACEHOLDER, SENTENCE_ENDS, fold, word_set

# What stands in the answer where the question word would.
_ANSWERS = {
    "who": [PLACEHOLDER],
    "whom": [PLACEHOLDER],
    "whose": [PLACEHOLDER, "'s"],
    "what": ["the", PLACEHOLDER],
    "which": ["the", PLACEHOLDER],
    "where": ["in", "the", PLACEHOLDER],
    "when": ["on", PLACEHOLDER],
    "why": ["because", "of", "the", PLACEHOLDER],
    "how": ["by", PLACEHOLDER],
}
_TAKES_A_NOUN = word_set("what which whose how")
_FORMS_OF_DO = word_set("do does did")
_AUXILIARIES = _FORMS_OF_DO | word_set("am is are was were 's has have had will would can could should may might must")
_PREPOSITIONS = word_set("to from with for in on at of about by into")
_OPENS_AN_ADJUNCT = word_set("before after when while because now first last then today yesterday")
_NOUNS = ("noun", "plural", "name", "pronoun")
_VERBS = ("verb", "participle")


def as_statement(tokens: Sequence[str], tagger: Tagger) -> list[str]:
    """The words that follow a query without a gap: "Ana is in the @placeholder ." follows "Where is Ana?"."""
    words = [fold(token) for token in tokens]
    end = len(words)
    while end and words[end - 1] in SENTENCE_ENDS:
        end -= 1
    sentence_start = max((index + 1 for index in range(end) if words[index] in SENTENCE_ENDS), default=0)
    question_word = next((index for index in range(sentence_start, end) if words[index] in _ANSWERS), None)

    is_finished = end < len(words) or words[0] in _AUXILIARIES
    opens_sentence = question_word is not None and question_word - sentence_start <= 1
    if question_word is None or not (is_finished or opens_sentence):
        # "Ana went to the" only lacks its last word.
        return ["Answer", ":", PLACEHOLDER, "."] if is_finished else [PLACEHOLDER, "."]

    statement = _Question(tokens[sentence_start:end], question_word - sentence_start, tagger).answer()
    if statement[0] != PLACEHOLDER:
        statement[0] = statement[0][0].upper() + statement[0][1:]
    return [*statement, "."] if is_finished else ["?", *statement, "."]


class _Question:
    def __init__(self, tokens: Sequence[str], question_word: int, tagger: Tagger) -> None:
        self.tokens = list(tokens)
        self.words = [fold(token) for token in tokens]
        self.tags = tagger([*tokens, "?"]).parts_of_speech
        self.question_word = question_word

    def answer(self) -> list[str]:
        verb = self._end_of_question_phrase()
        phrase = self._answering_phrase(verb)
        opening = self.tokens[: self.question_word]
        if len(opening) == 1 and self.words[0] in _PREPOSITIONS:  # "To whom did ..."
            phrase = [self.words[0], *phrase[phrase[0] in _PREPOSITIONS :]]
            opening = []

        is_inverted = verb + 1 < len(self.words) and self.words[verb] in _AUXILIARIES
        if not is_inverted or self._asks_for_subject(verb):
            return [*opening, *phrase, *self.tokens[verb:]]

        subject_end = self._end_of_subject(verb)
        auxiliary = "is" if self.words[verb] == "'s" else self.tokens[verb]
        place = self._place_of_answer(subject_end)
        if self.words[place - 1] in _PREPOSITIONS and phrase[0] in _PREPOSITIONS:  # "Where is he from?"
            phrase = phrase[1:]
        if self.words[place - 1] in ("called", "named") or self.words[-1] == "name":
            phrase = [PLACEHOLDER]
        subject = self.tokens[verb + 1 : subject_end]
        return [*opening, *subject, auxiliary, *self.tokens[subject_end:place], *phrase, *self.tokens[place:]]

    def _end_of_question_phrase(self) -> int:
        """Past the "many apples" of "How many apples"."""
        end = self.question_word + 1
        if self.words[self.question_word] in _TAKES_A_NOUN:
            while end < len(self.words) and self.words[end] not in _AUXILIARIES and self.tags[end] != "verb":
                end += 1
        return end

    def _answering_phrase(self, end: int) -> list[str]:
        word = self.words[self.question_word]
        nouns = self.tokens[self.question_word + 1 : end]
        if not nouns or word == "whose":
            return [*_ANSWERS[word], *nouns]
        if word == "how":
            return [PLACEHOLDER, *nouns[1:]]
        return ["at", PLACEHOLDER] if nouns == ["time"] else ["the", PLACEHOLDER, *nouns]

    def _asks_for_subject(self, auxiliary: int) -> bool:
        """As "Who has the key?" and "Who was ill?" do, and "Who has Ana met?" does not."""
        if self.words[self.question_word] in ("where", "when", "why"):
            return False
        if self.tags[auxiliary + 1] in (*_VERBS, "preposition", "adverb"):
            return True
        has_main_verb = any(tag in _VERBS for tag in self.tags[auxiliary + 2 :])
        if has_main_verb or self.words[auxiliary] in _FORMS_OF_DO or self.words[-1] in _PREPOSITIONS:
            return False
        return self.words[self.question_word] in ("who", "which") or self.words[auxiliary] in ("has", "have", "had")

    def _end_of_subject(self, auxiliary: int) -> int:
        end = auxiliary + 2
        while end < len(self.words):
            follows_noun = self.tags[end - 1] in _NOUNS
            goes_on = self.tags[end] == "possessive" or (self.words[end] in ("of", "and") and end + 1 < len(self.words))
            is_compound = self.tags[end] == self.tags[end - 1] != "pronoun" and end + 1 < len(self.words)
            ends_question = end + 1 == len(self.words) and self.words[auxiliary] not in _FORMS_OF_DO
            if follows_noun and not (goes_on or is_compound or (ends_question and self.tags[end] in _NOUNS)):
                break
            end += 1
        return end

    def _place_of_answer(self, subject_end: int) -> int:
        """An object follows the main verb, as in "did use ___ to cut it". A place or a time follows the object."""
        end = subject_end
        while end < len(self.words) and self.words[end] not in _OPENS_AN_ADJUNCT:
            end += 1
        asks_for_object = self.words[self.question_word] not in ("where", "when", "why")
        if asks_for_object and self.words[end - 1] not in _PREPOSITIONS:
            for index in range(subject_end + 1, end):
                if self.words[index] in _PREPOSITIONS:
                    return index
        return end

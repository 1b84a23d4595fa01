"""Whichever token of an answer the reader points at, the answer is whole."""

import pytest

from edgewise.modeling import MageConfig
from edgewise.modeling.mage.answers.choices import find_choices
from edgewise.modeling.mage.answers.decoding import best_answer
from edgewise.modeling.mage.structure import add_structure
from edgewise.modeling.text.linker.capitals import in_ordinary_case
from edgewise.modeling.text.linker.ranker import load_linker
from edgewise.modeling.text.words import fold, split_words


def answer_at(context, query, weights, answer_span="mention", **fields):
    """The result if the first token with each text had that probability."""
    config = MageConfig(answer_span=answer_span)
    example = add_structure({"context": context, "query": query, **fields}, config)
    tokens = example["tokens"][: example["sequence_starts"][-1]]
    probabilities = [0.0] * example["length"]
    for token, weight in weights.items():
        probabilities[tokens.index(token)] = weight
    result = best_answer(example, find_choices(example, config), probabilities, config)
    assert example["context"][result["passage"]][result["start"] : result["end"]] == result["answer"]
    return result


@pytest.mark.parametrize("answer_span", ["word", "mention"])
@pytest.mark.parametrize(
    "word", ["2031-04-09", "09/04/2031", "forty-two", "020-7946", "D'Souza", "-7", "5/8", "$4.50", "mira@example.org"]
)
def test_the_tokens_of_a_written_word_are_one_answer(word, answer_span):
    tokens = {token.text for token in split_words(word)}
    weights = dict.fromkeys(tokens, 0.6 / len(tokens)) | {"wrote": 0.4}
    result = answer_at(["It rained", f"She wrote {word} twice"], "What?", weights, answer_span)
    assert (result["answer"], result["score"]) == (word, pytest.approx(0.6))


@pytest.mark.parametrize(
    ("context", "query", "token", "answer"),
    [
        ("The gate was oiled by Niamh O'Dea.", "Who oiled it?", "Niamh", "Niamh O'Dea"),
        ("The gate was oiled by Niamh O'Dea.", "Who oiled it?", "Dea", "Niamh O'Dea"),
        ("The cup went to Anne-Sofie Lund.", "Who won?", "Anne", "Anne-Sofie Lund"),
        ("Add 5/8 cup of oil.", "How much oil?", "cup", "5/8 cup"),
        ("It is in the cup\u00adboard.", "Where is it?", "cup\u00adboard", "the cup\u00adboard"),
        ("It is Mira's kite.", "Whose is it?", "Mira", "Mira"),
        ("LENA OWNS A FARM. SHE PAID RENÉ TO PLOUGH IT.", "Who was paid?", "RENÉ", "RENÉ"),
        ("THE BOARD REPRIMANDED KOFI ADJEI.", "WHO?", "ADJEI", "KOFI ADJEI"),
        ("The farm PAID RENÉ last week.", "Who was paid?", "RENÉ", "RENÉ"),
        ("SHE FARMS IN KERRY COUNTY.", "Where?", "KERRY", "KERRY COUNTY"),
        ("SHE SAW A GREEN BOAT.", "What colour was it?", "GREEN", "GREEN"),
        ("The trip took less than an hour.", "How long was it?", "hour", "less than an hour"),
        ("The hall seats at most 90.", "How many fit?", "90", "at most 90"),
        ("The hall seats at most 90.", "It seats at most ___.", "90", "90"),
        ("The town has over two hundred and six wells.", "How many wells?", "two", "over two hundred and six"),
        ("They spoke about 1931.", "What did they speak of?", "1931", "1931"),
        ("It sold for $3 million.", "What was the price?", "3", "$3 million"),
        ("It has 1 250 000 books.", "How many books?", "250", "1 250 000"),
        ("Ring +44 20 7946 0018 today.", "What is the number?", "7946", "+44 20 7946 0018"),
        ("Ring (555) 010-0199 today.", "What is the number?", "010", "(555) 010-0199"),
        ("In 1931 two ships sank.", "How many sank?", "two", "two"),
        ("The bus goes at 7:15 p.m. daily.", "When does it go?", "7:15", "7:15 p.m."),
        ("It opened on 9 April 2031.", "When did it open?", "9", "9 April 2031"),
        ("It opened on April 9, 2031.", "When did it open?", "2031", "April 9, 2031"),
        ("It opened on April 9, 2031.", "In which year did it open?", "2031", "2031"),
        ("She likes Mira more than a dog.", "What?", "dog", "a dog"),
    ],
)
def test_a_mention_is_whole_and_no_more(context, query, token, answer):
    assert answer_at(context, query, {token: 1.0})["answer"] == answer


@pytest.mark.parametrize("fields", [{"single_word": True}, {"candidates": ["mill", "barn"]}])
def test_a_benchmark_that_names_the_form_of_its_answers_gets_that_form(fields):
    assert answer_at("she left the mill-house .", "she went to the ___", {"mill": 1.0}, **fields)["answer"] == "mill"


def test_what_a_users_clusters_leave_out_is_still_a_whole_mention():
    result = answer_at("Mira left. She is in the loft.", "Where?", {"loft": 1.0}, clusters=[[[0, 4], [11, 14]]])
    assert result["answer"] == "the loft"


def test_invisible_characters_neither_split_a_word_nor_make_it_another():
    words = [word.text for word in split_words("\ufeffcup\u00adboard \u200ecup\u200bboard\u2060 cupboard")]
    assert list(map(fold, words)) == ["cupboard"] * 3


@pytest.mark.parametrize(
    "text", ["She joined NASA , ESA and the BANK OF GHANA .", "J . R . Holt and I met .", "The U . S . won ."]
)
def test_acronyms_and_initials_keep_their_capitals(text):
    assert in_ordinary_case(text.split(), load_linker().tagger) == text.split()

import random

import pytest
import tiny

from edgewise.modeling import InputError, MageConfig
from edgewise.modeling.mage.answers.choices import find_choices
from edgewise.modeling.mage.answers.decoding import best_answer
from edgewise.modeling.mage.answers.matches import find_matches
from edgewise.modeling.mage.structure import add_structure

MENTIONS = MageConfig(answer_span="mention")
PASSAGE = "Ana Roca left her brass key at the old mill. Later Ana saw a red door in the mill."


def answer_when_pointing(query, probability_of_word, **fields):
    """The result if the last token of each of these words had that probability."""
    example = add_structure({"context": PASSAGE, "query": query, **fields}, MENTIONS)
    tokens = example["tokens"][: example["sequence_starts"][-1]]
    probabilities = [0.0] * example["length"]
    for word, probability in probability_of_word.items():
        probabilities[len(tokens) - 1 - tokens[::-1].index(word)] = probability
    choices = find_choices(example, MENTIONS)
    return best_answer(example, choices, probabilities, MENTIONS)


@pytest.mark.parametrize(
    ("query", "word", "answer"),
    [
        ("Where is the key?", "mill", "the old mill"),
        ("Who left it?", "Ana", "Ana Roca"),
        ("What did she leave?", "key", "her brass key"),
        ("What colour is the door?", "red", "red"),
        ("She went back to ___.", "mill", "the old mill"),
        ("She went back to the ___.", "mill", "old mill"),
        ("She went back to the old ___.", "mill", "mill"),
        ("She went back to the dark ___.", "mill", "mill"),
        ("___ Roca went back.", "Ana", "Ana"),
        ("Ana ___ went back.", "Roca", "Roca"),
        ("What did she do?", "left", "left"),
    ],
)
def test_the_answer_is_the_fullest_mention_that_fits_the_gap(query, word, answer):
    result = answer_when_pointing(query, {word: 1.0})
    assert result["answer"] == answer == PASSAGE[result["start"] : result["end"]]


def test_the_words_of_one_mention_add_up():
    result = answer_when_pointing("Who?", {"Ana": 0.3, "Roca": 0.3, "mill": 0.4})
    assert (result["answer"], result["score"]) == ("Ana Roca", 0.6)


def test_a_task_may_ask_for_one_word():
    assert answer_when_pointing("She went to ___", {"mill": 1.0}, single_word=True)["answer"] == "mill"


@pytest.mark.parametrize(
    ("word", "answer", "span"), [("old", "the old mill", "the old mill"), ("door", "the red door", "red door")]
)
def test_a_candidate_is_found_whatever_its_article(word, answer, span):
    result = answer_when_pointing("What?", {word: 1.0}, candidates=["the old mill", "the red door", "the barn"])
    assert (result["answer"], PASSAGE[result["start"] : result["end"]], result["score"]) == (answer, span, 1.0)


def test_matches_are_those_of_a_plain_search():
    rng = random.Random(0)
    for _ in range(200):
        words = rng.choices("abc", k=30)
        phrases = [" ".join(rng.choices("abc", k=rng.randint(1, 5))) for _ in range(8)]
        for phrase, starts in find_matches(phrases, words, MENTIONS).items():
            length = len(phrase.split())
            assert starts == [start for start in range(30) if words[start : start + length] == phrase.split()]


@pytest.mark.parametrize(
    ("fields", "setting"),
    [
        ({"candidates": ["shed " * count for count in range(1, 9)]}, "max_matches"),
        ({"query": "Where " * 11}, "max_query_tokens"),
        ({"token_clusters": [[[0, 100]]] * 6}, "max_edges"),
    ],
)
def test_what_would_cost_a_product_of_two_sizes_has_a_limit(fields, setting):
    config = MageConfig(max_matches=500, max_query_tokens=10, max_edges=500)
    example = {"context": "shed " * 100, "query": "Where?", "candidates": ["shed"]}
    add_structure(example, config)
    with pytest.raises(InputError, match=f"raise the config's {setting}"):
        add_structure(example | fields, config)


def test_only_a_reader_that_can_abstain_declines():
    model, processor = tiny.reader("mage")
    with pytest.raises(InputError, match="trained with can_abstain"):
        processor.predict(model, [{"context": "Ana ran.", "query": "Who?"}], handle_impossible_answer=True)


def test_an_i_in_a_transcript_answers_with_its_speakers_name():
    context = "Ilka: Who has the key?\nBram: I have it."
    assert answer_when_pointing("Who has the key?", {"I": 1.0}, context=context)["answer"] == "Bram"
    assert answer_when_pointing("Who has the key?", {"I": 1.0}, context="I have the key.")["answer"] == "I"

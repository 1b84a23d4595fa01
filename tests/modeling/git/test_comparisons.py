"""Comparisons are split into two questions, and the two answers are compared."""
# ruff: noqa: E501

import pytest

from edgewise.modeling import GITConfig
from edgewise.modeling.git.git_comparisons import compare, plan_comparison
from edgewise.modeling.git.git_question_forms import is_yes_no
from edgewise.modeling.git.git_readings import Answer, Reading
from edgewise.modeling.git.structure_git import add_structure

CONTEXT = [
    {"title": "Salt and Ash (1998 film)", "text": "Salt and Ash is a film directed by Ines Roca."},
    {"title": "First Frost", "text": "First Frost is a film directed by Tom Adler."},
    {"title": "Ines Roca", "text": "Ines Maria Roca (born 3 May 1960) is a Portuguese director."},
    "Tom Adler (1921–1999) was a Swiss director.",
    "The Porto office has 40 desks.",
    "The Lyon office has 12 desks.",
]


def planned(question):
    example = add_structure({"question": question, "context": CONTEXT}, GITConfig())
    return example, plan_comparison(example, range(len(CONTEXT)))


@pytest.mark.parametrize(
    ("question", "first_question", "side_answers", "expected"),
    [
        ("Who is older, Ines Roca or Tom Adler?", "When was Ines Roca born?", ["3 May 1960", "1921"], "Tom Adler"),
        ("Between Tom Adler and Ines Roca, who was born later?", "When was Tom Adler born?", ["1921", "1960"], "Ines Maria Roca"),
        ("Who died first, Ines Roca or Tom Adler?", "When did Ines Roca die?", ["1960–1990", "1921–1999"], "Ines Maria Roca"),
        ("Which came out later, First Frost or Salt and Ash?", "When was First Frost released?", ["2 June 1998", "May 9, 1998"], "First Frost"),
        ("Which film has the director born earlier, Salt and Ash (1998 Film) or First Frost?", "When was Ines Roca born?", ["1960", "1921"], "First Frost"),
        ("Is Ines Roca younger than Tom Adler?", "When was Ines Roca born?", ["1960", "1921"], "yes"),
        ("Which has fewer desks, the Porto office or the Lyon office?", "How many desks does the Porto office have?", ["1,040", "twelve"], "The Lyon office"),
        ("Are Ines Roca and Tom Adler from the same country?", "What nationality is Ines Roca?", ["Portuguese", "Swiss"], "no"),
        ("Are Ines Roca and Tom Adler of the same nationality?", "What nationality is Ines Roca?", ["India", "Indian"], "yes"),
        ("Are Ines Roca and Tom Adler of the same nationality?", "What nationality is Ines Roca?", ["United States", "U.S."], "yes"),
        ("Are both Ines Roca and Tom Adler Swiss?", "Is Ines Roca Swiss?", ["no", "yes"], "no"),
        ("Were Ines Roca and Tom Adler both directors?", "Was Ines Roca directors?", ["yes", "yes"], "yes"),
        ("Who is older, Ines Roca or Tom Adler?", "When was Ines Roca born?", ["1960", "May 1960"], None),
        ("Who is taller, Ines Roca or Tom Adler?", "How tall is Ines Roca?", ["6 feet", "170 cm"], None),
    ],
)  # fmt: skip
def test_a_comparison_is_split_and_decided(question, first_question, side_answers, expected):
    example, comparison = planned(question)
    assert comparison.sides[0].question == first_question
    parts = [Reading([Answer(text, 0.9)], 0.0, {}, 1) for text in side_answers]
    reading = compare(example, comparison, parts)
    assert (reading and reading.answers[0].text) == expected


@pytest.mark.parametrize(
    "question",
    [
        "Who directed Salt and Ash?",
        "Who is Swiss, Ines Roca or Tom Adler?",
        "Did Ines Roca and Tom Adler work together?",
        "Who is older, Ines Roca or Zoltan Kiss?",
        "Is it or?",
    ],
)
def test_other_questions_are_read_as_they_stand(question):
    assert planned(question)[1] is None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("is the office open", True),
        ("Ana has a car. Does Rui have one too?", True),
        ("Is the lift working or not?", True),
        ("Will Ana come?", True),
        ("Will Adler was born where?", False),
        ("Is it Ana's or Rui's?", False),
        ("Can you tell me who Ana is?", False),
        ("Ana, who sings, is from which town?", False),
    ],
)
def test_yes_no_questions_are_told_by_their_wording(question, expected):
    assert is_yes_no(question) is expected

"""Comparisons are split into two questions, and the two answers are compared."""
# ruff: noqa: E501

import pytest

from edgewise.modeling import GITConfig
from edgewise.modeling.git.answers.comparisons import compare, is_unsettled, split_comparison
from edgewise.modeling.git.answers.quantities import is_larger, read_amount
from edgewise.modeling.git.graph.structure import add_structure
from edgewise.modeling.git.terms import is_yes_no
from edgewise.modeling.git.types import Answer, Reading, SentenceSpan

CONTEXT = [
    {"title": "Salt and Ash (1998 film)", "text": "Salt and Ash is a film directed by Ines Roca."},
    {"title": "First Frost", "text": "First Frost is a film directed by Tom Adler."},
    {"title": "Ines Roca", "text": "Ines Maria Roca (born 3 May 1960) is a Portuguese director."},
    "Tom Adler (1921–1999) was a Swiss director.",
    "The Porto office has 40 desks.",
    "The Lyon office has 12 desks.",
    "The Graz office is quieter than the Lyon office. Its rent is 9 euros per desk.",
]


def split(question, context=CONTEXT):
    example = add_structure({"question": question, "context": context}, GITConfig())
    return example, split_comparison(example, range(len(context)))


@pytest.mark.parametrize(
    ("question", "first_question", "side_answers", "expected"),
    [
        ("Who is older, Ines Roca or Tom Adler?", "When was Ines Roca born?", ["3 May 1960", "1921"], "Tom Adler"),
        ("Between Tom Adler and Ines Roca, who was born later?", "When was Tom Adler born?", ["1921", "1960"], "Ines Maria Roca"),
        ("Who died first, Ines Roca or Tom Adler?", "When did Ines Roca die?", ["1960–1990", "1921–1999"], "Ines Maria Roca"),
        ("Who passed away first, Ines Roca or Tom Adler?", "When did Ines Roca die?", ["2001", "1999"], "Tom Adler"),
        ("Which came out later, First Frost or Salt and Ash?", "When was First Frost released?", ["2 June 1998", "May 9, 1998"], "First Frost"),
        ("Which film has the director born earlier, Salt and Ash (1998 Film) or First Frost?", "When was Ines Roca born?", ["1960", "1921"], "First Frost"),
        ("Is Ines Roca younger than Tom Adler?", "When was Ines Roca born?", ["1960", "1921"], "yes"),
        ("Which has fewer desks, the Porto office or the Lyon office?", "How many desks does the Porto office have?", ["1,040", "twelve"], "The Lyon office"),
        ("Are Ines Roca and Tom Adler from the same country?", "What is the country of Ines Roca?", ["Portuguese", "Swiss"], "no"),
        ("Are Ines Roca and Tom Adler of the same nationality?", "What is the nationality of Ines Roca?", ["India", "Indian"], "yes"),
        ("Are Ines Roca and Tom Adler of the same nationality?", "What is the nationality of Ines Roca?", ["United States", "U.S."], "yes"),
        ("Are both Ines Roca and Tom Adler Swiss?", "Is Ines Roca Swiss?", ["no", "yes"], "no"),
        ("Were Ines Roca and Tom Adler both famous?", "Was Ines Roca famous?", ["yes", "yes"], "yes"),
        ("Who is older, Ines Roca or Tom Adler?", "When was Ines Roca born?", ["1960", "May 1960"], None),
        ("Who is taller, Ines Roca or Tom Adler?", "How tall is Ines Roca?", ["6 feet", "170 cm"], None),
    ],
)  # fmt: skip
def test_a_comparison_is_split_and_decided(question, first_question, side_answers, expected):
    example, comparison = split(question)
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
    assert split(question)[1] is None


def about_offices(wording):
    return f"{wording}, the Porto office or the Lyon office?"


@pytest.mark.parametrize(
    ("wording", "first_question", "asks_for_larger"),
    [
        ("Which is cheaper", "How much does {} cost?", False),
        ("Which is more expensive", "How much does {} cost?", True),
        ("Which is more cheaply priced", "How much does {} cost?", False),
        ("Which is the least cheap", "How much does {} cost?", True),
        ("Which is less affordable", "How much does {} cost?", True),
        ("Which is the most inexpensive", "How much does {} cost?", False),
        ("Which costs less to heat", "How much does {} cost to heat?", False),
        ("Which has the lower rent before tax", "What is the rent of {} before tax?", False),
        ("Which had more visitors after the move", "How many visitors does {} have after the move?", True),
        ("Which has the cheaper canteen", "How much does the canteen of {} cost?", False),
        ("Which is larger in area", "What is the area of {}?", True),
        ("Which was opened less recently", "When was {} opened?", False),
        ("Which is less old", "When did {} start?", True),
        ("Which is higher priced", "How much does {} cost?", True),
        ("After the move, which had fewer desks", "How many desks does {} have after the move?", False),
        ("Which is CHEAPER", "How much does {} cost?", False),
    ],
)
def test_direction_and_measure_follow_the_whole_wording(wording, first_question, asks_for_larger):
    _, comparison = split(about_offices(wording))
    assert comparison.sides[0].question == first_question.format("the Porto office")
    assert comparison.asks_for_larger is asks_for_larger


@pytest.mark.parametrize(
    "question",
    [
        about_offices("Which is not more expensive"),
        about_offices("Which isn't older"),
        about_offices("Which is never the cheaper"),
        about_offices("Which is newer and cheaper"),
        about_offices("Which is more sparsely populated"),
        about_offices("Which has more new desks"),
        about_offices("Which has the higher rank"),
        about_offices("Which has the older lift"),
        about_offices("Which opened before 1990"),
        about_offices("Which costs more per desk"),
        about_offices("Which is better"),
        about_offices("Which is higher rated"),
        about_offices("Which is the cheap one"),
        about_offices("Which fails to be cheaper"),
        about_offices("Which costs more than the Graz office"),
        "Is the Porto office cheaper compared to the Lyon office?",
        about_offices("Which is the second oldest"),
        about_offices("Which is cheapest, the Graz office"),
        "Which is cheaper, the Porto office or the Lyon office or the Graz office?",
        "Which is not quieter, the Graz office or the Lyon office?",
        "Which office is the cheapest?",
        "Who died younger, Ines Roca or Tom Adler?",
        "Who is older, Ines Roca or Zoltan Kiss?",
        "Is Ines Roca not older than Tom Adler?",
        "Is Ines Roca 5 years older than Tom Adler?",
        "Is Ines Roca as old as Tom Adler?",
        "Are Ines Roca and Zoltan Kiss older than Tom Adler?",
        "Are Ines Roca and Tom Adler not of the same nationality?",
    ],
)
def test_a_comparison_whose_direction_or_measure_is_uncertain_is_not_split_and_is_only_a_guess(question):
    example, comparison = split(question)
    assert comparison is None and is_unsettled(example, range(len(CONTEXT)), range(len(CONTEXT)))


@pytest.mark.parametrize(
    "question",
    [
        "Which is quieter, the Graz office or the Lyon office?",
        "Who is Swiss, Ines Roca or Tom Adler?",
        "Which is named after a season, First Frost or Salt and Ash?",
        "Who is not Swiss, Ines Roca or Tom Adler?",
        "Does the Porto office have more than 30 desks?",
        "Does the Porto office have more than thirty desks?",
        "Does the Porto office have at least 30 desks?",
        "How many days after a film or office visit is the rent due?",
        "Who directed First Frost?",
    ],
)
def test_what_the_text_states_and_what_is_no_comparison_is_left_to_the_reader(question):
    example, _ = split(question)
    assert not is_unsettled(example, range(len(CONTEXT)), range(len(CONTEXT)))


@pytest.mark.parametrize(
    ("question", "context", "expected"),
    [
        ("What is the latest edition?", ["Edition 7 is the newest."], False),
        ("Which ferry is last?", ["The Heron is the final ferry of the day."], False),
        ("Which ferry is cheaper?", ["The Heron costs 7 euros.", "The Tern costs 9 euros."], True),
        ("Which ferry is slower?", ["The Heron is faster than the Tern."], True),
    ],
)
def test_an_open_question_is_a_comparison_only_if_the_text_has_things_to_weigh(question, context, expected):
    example, _ = split(question, context)
    assert is_unsettled(example, range(len(context)), [0]) is expected


def test_stated_ages_are_compared_with_each_other_but_not_with_a_birth():
    question = "Who is older, Noor Haddad or Bram Visser?"
    noor = "Noor Haddad is 29 years old. She started in 2015."
    example, comparison = split(question, [noor, "Bram Visser is 63. He started in 2020."])
    assert comparison.sides[0].question == "How old is Noor Haddad?"
    parts = [Reading([Answer(text, 0.9)], 0.0, {}, 1) for text in ("29 years old", "63")]
    assert compare(example, comparison, parts).answers[0].text == "Bram Visser"
    assert split(question, [noor, "Bram Visser was born in 1961."])[1] is None


@pytest.mark.parametrize(("rate", "expected"), [("per week", "The Tern"), ("weekly", "The Tern"), ("a year", None)])
def test_a_rate_counts_though_the_answer_leaves_it_out(rate, expected):
    context = ["The Heron costs 90 euros a week.", f"The Tern costs 70 euros {rate}."]
    example, comparison = split("Which is cheaper, the Heron or the Tern?", context)
    answers = [
        Answer("90 euros", 0.9, span=SentenceSpan(0, 0, 16, 24)),
        Answer("70 euros", 0.9, span=SentenceSpan(1, 0, 15, 23)),
    ]
    reading = compare(example, comparison, [Reading([answer], 0.0, {}, 1) for answer in answers])
    assert (reading and reading.answers[0].text) == expected


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("-12 degrees", "3 degrees"),
        ("twelve", "twenty-five"),
        ("₹90", "₹400"),
        ("800 euros", "3 400 euros"),
        ("£700 million", "£3bn"),
        ("$8/day", "$9 a day"),
        ("300 m (984 ft)", "410 m"),
    ],
)
def test_amounts_keep_their_sign_and_all_their_words(smaller, larger):
    assert is_larger(read_amount(larger), read_amount(smaller)) is True


@pytest.mark.parametrize(
    ("first", "second"),
    [("3.400,50 euros", "800 euros"), ("$3M", "$800,000"), ("1 hour 50 minutes", "1.5 hours"), ("10 to 30", "20")],
)
def test_amounts_that_are_read_only_in_part_are_not_compared(first, second):
    assert is_larger(read_amount(first), read_amount(second)) is None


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

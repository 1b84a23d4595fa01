"""A paragraph without a title is known by the names in its first sentence."""

import pytest

from edgewise.modeling import GITConfig
from edgewise.modeling.git.graph.structure import add_structure
from edgewise.modeling.git.terms import ContextWords, subject_names, usual_names


def built(question, context):
    return add_structure({"question": question, "context": context}, GITConfig())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ines Maria Roca (born 1960) is a writer.", ["Ines Maria Roca", "Ines Roca", "Maria Roca", "Ines Maria"]),
        ("Thomas Adler Jr. was a clockmaker.", ["Thomas Adler Jr.", "Thomas Adler"]),
        ("The Harbour Line, also known as the Blue Route, is a tramway.", ["Harbour Line", "Blue Route"]),
        ("The billing service is written in Go.", ["billing service"]),
    ],
)
def test_the_names_of_a_subject(text, expected):
    [paragraph] = built("Who?", [text])["context"]
    assert subject_names(paragraph) == expected


@pytest.mark.parametrize(
    ("question", "other_text", "expected"),
    [
        ("Where was Samuel Okoro born?", "It rained.", "Samuel Okoro"),
        ("Where was Sam Okoro born?", "It rained.", "sam okoro"),
        ("Where was the founder born?", "Heron Press was founded by Chidi Okoro.", "Chidi Okoro"),
        ("Where was Ada Okoro born?", "It rained.", "Samuel Chidi Okoro"),
    ],
)
def test_the_name_that_the_question_or_another_paragraph_uses_is_taken(question, other_text, expected):
    context = built(question, ["Samuel Chidi Okoro (born 1970) is a printer.", other_text])["context"]
    assert usual_names(context, ContextWords(question, context))[0] == expected

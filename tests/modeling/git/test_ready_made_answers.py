"""The ready-made reader, with its real backbones, on notes that it was not trained on."""

import pytest
import torch
from transformers import pipeline

from edgewise.modeling import GITForMultiHopQA

pytestmark = pytest.mark.downloads

NOTES = [
    {"title": "Books", "text": "Blue Tide is a novel by Ines Roca. I read it twice.", "source": "books.md"},
    {"text": "Ines Roca was born in Porto in 1961, and teaches the cello.", "source": "people.md"},
    {"text": "Tom Adler was born in Basel in 1948. He repairs clocks.", "source": "people.md"},
    {
        "title": "Garden",
        "text": "The plum tree is pruned in July. The shed key hangs by the door.",
        "source": "home.md",
    },
]


KETTLES = [
    "The Wren kettle is electric. It costs 30 pounds. It had 8 faults before the recall and 1 fault after it.",
    "The Finch kettle is electric. It costs 75 pounds. It had 2 faults before the recall and 5 faults after it.",
]


@pytest.fixture(scope="module")
def answer():
    return pipeline("multi-hop-qa")


def test_it_answers_cites_compares_and_declines(answer):
    assert isinstance(answer.model, GITForMultiHopQA) and answer.model.git.graph_layers == (8, 9, 10)
    expected = {
        "Where was the author of Blue Tide born?": ("Porto", ["books.md", "people.md"]),
        "When is the plum tree pruned?": ("July", ["home.md"]),
        "Who is older, Ines Roca or Tom Adler?": ("Tom Adler", ["people.md"]),
        "Does Tom Adler repair clocks?": ("yes", ["people.md"]),
        "What is the capital of Japan?": ("", []),
    }
    results = answer([{"question": question, "context": NOTES} for question in expected], batch_size=5)
    for (text, sources), result in zip(expected.values(), results, strict=True):
        assert result["answer"] == text and result["score"] > 0.5
        assert {fact["source"] for fact in result["supporting_facts"]} == set(sources)


@pytest.mark.parametrize(
    ("question", "context", "expected"),
    [
        ("Where did Tom Adler study?", "Tom Adler was born in Basel.", ""),
        ("Which is the least cheap, the Wren kettle or the Finch kettle?", KETTLES, "The Finch kettle"),
        ("Which had more faults after the recall, the Wren kettle or the Finch kettle?", KETTLES, "The Finch kettle"),
        ("Which is not cheaper, the Wren kettle or the Finch kettle?", KETTLES, ""),
        ("Is the sauna open?", "Sauna open: ❌", "no"),
        ("Is the stove packed?", "☑ Tent packed\n☐ Stove packed", "no"),
        ("Is the parcel over 2 kg?", "The parcel is < 2 kg.", "no"),
        ("Where does 章伟 work?", "张伟 works in Leeds. 章伟 works in Hull.", "Hull"),
        ("Who plays the oboe?", "Νίκος plays the harp. Δάφνη plays the oboe.", "Δάφνη"),
        ("Where was Tom Adler born?", "Tom Adler wurde in Basel geboren und repariert dort alte Uhren.", ""),
    ],
)
def test_it_is_right_or_declines_on_awkward_wording_symbols_and_scripts(answer, question, context, expected):
    assert answer({"question": question, "context": context})["answer"] == expected


def test_float16_autocast_gives_float32s_answer(answer):
    example = {"question": "What does Tom Adler repair?", "context": NOTES[2:3]}
    with torch.autocast("cpu", dtype=torch.float16):
        result = answer(example)
    assert (result["answer"], result["score"]) == ("clocks", pytest.approx(answer(example)["score"], abs=0.02))


DRILLS = [
    {"title": "Charging (Otter 3 Max drill)", "text": "A full charge takes 90 minutes."},
    {"title": "Charging (Otter 3 drill)", "text": "A full charge takes less than an hour."},
    {"title": "In the box (Otter 3 drill)", "text": "The box holds:\n\na charger\n\ntwo batteries\n\na belt clip"},
    {"title": "Not covered (Warranty)", "text": "Worn drill bits\n\nWater damage"},
    {"title": "Service", "text": "Repairs are done by Åsa Bjørk in Malmö."},
]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How long does the Otter 3 take to charge?", "less than an hour"),
        ("What comes in the box?", "a charger; two batteries; a belt clip"),
        ("Does the warranty cover water damage?", "no"),
        ("Is the charger waterproof?", ""),
        ("Where does Asa Bjork work?", "Malmö"),
    ],
)
def test_it_lists_keeps_names_apart_and_tells_no_from_not_said(answer, question, expected):
    assert answer({"question": question, "context": DRILLS})["answer"].removeprefix("in ") == expected

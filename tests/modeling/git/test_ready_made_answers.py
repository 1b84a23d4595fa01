"""The ready-made reader, with its real backbones, on notes that it was not trained on."""

import pytest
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


def test_it_answers_cites_compares_and_declines():
    answer = pipeline("multi-hop-qa", handle_impossible_answer=True)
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

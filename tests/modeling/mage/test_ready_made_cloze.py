"""The ready-made cloze reader, with its real backbone, on text that it was not trained on."""

import pytest
from transformers import pipeline

from edgewise.modeling import DownloadError

STORY = "Ines Varga inherited an old mill from her uncle. She hired Tomas to mend its roof."


@pytest.mark.downloads
def test_it_answers_with_whole_mentions_or_declines():
    read = pipeline("cloze")
    answers = {
        "When the work was done, Tomas sent his bill to ___.": "Ines Varga",
        "What did Ines inherit?": "an old mill",
        "Where does her sister live?": "",
    }
    results = read([{"context": STORY, "query": query} for query in answers])
    assert [result["answer"] for result in results] == list(answers.values())
    assert all(0.9 < result["score"] <= 1 for result in results[1:])
    assert STORY[results[1]["start"] : results[1]["end"]] == "an old mill"

    chosen = read({"context": STORY, "query": "___ brought a ladder.", "candidates": ["Ines Varga", "Tomas"]})
    assert chosen["answer"] == "Tomas"

    awkward = {
        ("The fair opens on 2031-04-09 in Bergen.", "When does the fair open?"): "2031-04-09",
        ("LENA OWNS A FARM. SHE PAID RENÉ TO PLOUGH IT.", "Who was paid?"): "RENÉ",
        ("Lena hired 张敏 to mend the roof.", "Who was hired?"): "张敏",
        ("Mira lade nyckeln i lådan. Sedan gick hon hem.", "Var är nyckeln?"): "",
    }
    results = read([{"context": context, "query": query} for context, query in awkward])
    assert [result["answer"] for result in results] == list(awkward.values())


def test_with_no_network_and_no_cache_one_message_names_the_download():
    with pytest.raises(DownloadError, match="FacebookAI/roberta-base"):
        pipeline("cloze")

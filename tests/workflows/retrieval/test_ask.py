import shutil
from pathlib import Path

import pytest

NOTES = Path(__file__).parents[3] / "examples/notes"
QUESTION = "Where was the author of Blue Tide born?"


@pytest.fixture
def ask(run, checkpoint):
    """The command with an untrained reader."""
    return lambda *words, **options: run("ask", *words, "--model", checkpoint("git"), **options)


def test_facts_stand_verbatim_at_their_source_and_line(ask, tmp_path):
    (tmp_path / "books").mkdir()
    (tmp_path / "books/tide.md").write_text("# Blue Tide\n\n*Blue Tide* is by\n[Zoë](zoe.txt).\n", "utf-8")
    (tmp_path / "zoe.txt").write_text("\n\nZoë was born in Porto.\n", "utf-8")
    result = ask(tmp_path, "--question", QUESTION, "--always_answer", "--top_k", 2).json()
    facts = {fact["source"]: (fact["line"], fact["text"], fact["path"]) for fact in result["supporting_facts"]}
    assert facts == {
        "books/tide.md": (3, "*Blue Tide* is by\n[Zoë](zoe.txt).", str(tmp_path / "books/tide.md")),
        "zoe.txt": (3, "Zoë was born in Porto.", str(tmp_path / "zoe.txt")),
    }
    assert result["answer"] and result["alternatives"]


def test_the_page_names_its_sources_and_is_never_read_as_a_document(ask, tmp_path):
    notes = shutil.copytree(NOTES, tmp_path / "notes")
    ask(notes, "--question", QUESTION, "--always_answer", "--output", notes / "page.html")
    assert "people/ines-duarte.txt" in (notes / "page.html").read_text("utf-8")
    assert f"skipped {notes}/page.html: it is an evidence page" in ask(notes, "--question", QUESTION).err


@pytest.mark.parametrize("flags", [[], ["--always_answer"], ["--top_k", "3"]])
def test_a_question_that_matches_nothing_is_not_found(flags, ask, tmp_path):
    result = ask(NOTES, "--question", "Quokkas?", "--output", tmp_path / "page.html", *flags).json()
    assert (result["answer"], result["supporting_facts"]) == ("", [])
    assert result["note"].startswith("not found")
    assert "Not found" in (tmp_path / "page.html").read_text("utf-8")


def test_mistakes_get_one_message(ask, run, checkpoint, tmp_path):
    assert "there is no document to read" in ask(tmp_path, "--question", QUESTION, status=2).err
    assert "--question is empty" in ask(NOTES, "--question", " ", status=2).err
    assert "bytes that are not text" in ask(NOTES, "--question", "Tide \udce9?", "--always_answer", status=2).err
    assert "expected a regular file" in ask(NOTES, "--question", QUESTION, "--output", tmp_path, status=2).err
    wrong_model = run("ask", NOTES, "--question", QUESTION, "--model", checkpoint("mage"), status=2)
    assert "this model is for cloze" in wrong_model.err

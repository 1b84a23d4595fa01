import io
import json
import shutil
import sys
from pathlib import Path

import pytest
from openpyxl import Workbook
from pptx import Presentation
from transformers import pipeline

from edgewise.workflows import index_documents
from edgewise.workflows.prediction import loading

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
    assert "people/ines-duarte.txt, line " in (notes / "page.html").read_text("utf-8")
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


def test_each_question_gets_a_line_and_a_part_of_the_page(ask, tmp_path):
    questions = [QUESTION, "Quokkas?"]
    out = ask(NOTES, "--question", questions[0], "--question", questions[1], "--output", tmp_path / "page.html").out
    results = [json.loads(line) for line in out.splitlines()]
    assert [result["question"] for result in results] == questions
    assert results[1] == ask(NOTES, "--question", questions[1]).json()
    assert all(f"<h2>{question}</h2>" in (tmp_path / "page.html").read_text("utf-8") for question in questions)


def test_not_found_is_certain_only_where_every_file_was_read(ask, notes):
    result = ask(notes, "--question", "Quokkas?").json()
    assert (result["score"], result["files"]) == (1, {"read": 2, "partly_read": 0, "not_read": 0, "excluded": 0})

    (notes / "quokkas.docx").write_bytes(b"PK")
    (notes / "rows.jsonl").write_text('{"text": "Ana ran."}\n{"name": "Bo"}\n')
    (notes / "draft.txt").write_text("Quokkas smile.")
    for _ in range(2):
        result = ask(notes, "--question", "Quokkas?", "--exclude", "draft*", "--exclude", "*.bak").json()
        assert result["files"] == {"read": 2, "partly_read": 1, "not_read": 1, "excluded": 1}
        assert result["score"] == 2.5 / 4 and "1 file was not read" in result["note"]
    assert ask(notes, "--question", "Heron?", "--always_answer").json()["files"]["not_read"] == 1


def test_the_page_holds_uncited_passages_only_on_request(ask, notes, tmp_path):
    sentences = [f"Keeper {name} feeds the heron." for name in "Abe Bea Cyd Dov Eli Fay Gus Hal".split()]
    for number, sentence in enumerate(sentences):
        (notes / f"keeper{number}.txt").write_text(sentence)
    words = [notes, "--question", "Which keeper feeds the heron?", "--always_answer", "--output", tmp_path / "p.html"]
    cited = {fact["source"] for fact in ask(*words).json()["supporting_facts"]}
    page = (tmp_path / "p.html").read_text("utf-8")
    assert 0 < len(cited) < len(sentences)
    for number, sentence in enumerate(sentences):
        is_cited = f"keeper{number}.txt" in cited
        assert (sentence.split()[1] in page.partition("</style>")[2]) == (f"keeper{number}" in page) == is_cited

    ask(*words, "--show_uncited")
    assert all(f"keeper{number}.txt" in (tmp_path / "p.html").read_text("utf-8") for number in range(len(sentences)))


def test_the_page_replaces_no_file_in_a_skipped_folder(ask, notes):
    words = [notes, "--question", "Heron?", "--output", notes / "sub/b.md"]
    (notes / ".gitignore").write_text("sub/")
    assert "overwrite the input" in ask(*words, status=2).err


def test_the_page_gives_each_cited_sentence_its_own_line(ask, notes, tmp_path):
    (notes / "wren.md").write_text("# Wren\n\nIt is small.\nIt sings.\nIt nests in hedges.\n")
    words = ["--question", "Wren?", "--always_answer", "--config_overrides", "support_threshold=0"]
    facts = ask(notes, *words, "--output", tmp_path / "page.html").json()["supporting_facts"]
    assert [fact["line"] for fact in facts] == [3, 4, 5]
    assert all(f"<span>line {line}</span>" in (tmp_path / "page.html").read_text("utf-8") for line in (3, 4, 5))


def test_python_gives_the_commands_answer_facts_and_closest(ask, checkpoint, backbone):
    printed = ask(NOTES, "--question", QUESTION, "--always_answer", "--embedding_model", backbone()).json()
    index = index_documents(NOTES, embedding_model=backbone())
    result = pipeline("multi-hop-qa", model=checkpoint("git"))({"question": QUESTION}, retriever=index.search)
    assert (result["answer"], result["score"]) == (printed["answer"], printed["score"])
    for key in ("supporting_facts", "closest"):
        assert [index.cite(each) for each in result[key]] == printed[key]
    assert len(printed["closest"]) == 3
    for passage in printed["closest"]:
        line = Path(passage["path"]).read_text("utf-8").splitlines()[passage["line"] - 1]
        assert passage["text"].split()[0] in line


def test_a_terminal_gets_text_that_cannot_command_it(ask, notes, monkeypatch):
    (notes / "wren\x1b[2J.md").write_text("# Wren\n\nThe wren \x1b]0;x\x07sings\nall day.")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    quotation = [rf"  {notes}/wren\x1b[2J.md:3  Wren", r"  > The wren \x1b]0;x\x07sings all day.", ""]
    answered = ask(notes, "--question", "Wren?", "--always_answer").out
    assert answered.splitlines()[-3:] == quotation and "\x1b" not in answered
    declined = ask(notes, "--question", "Wren?", "--config_overrides", "no_answer_threshold=0").out
    assert declined.startswith("Not found") and declined.splitlines()[-5:] == ["The closest passages:", "", *quotation]


def test_a_slide_and_a_cell_are_cited_by_their_places(ask, notes, monkeypatch):
    book = Workbook()
    book.active.title = "Fleet"
    for row in [("Boat", "Port"), ("Curlew", "Orlen"), ("Gannet", "Skarra")]:
        book.active.append(row)
    book.save(notes / "boats.xlsx")
    talk = Presentation()
    for title, text in [("Welcome", "Sit down."), ("Birds", "The wren sings.")]:
        slide = talk.slides.add_slide(talk.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    talk.save(notes / "talk.pptx")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    printed = ask(notes, "--question", "Gannet?", "--question", "Wren?", "--always_answer").out
    assert f"{notes}/boats.xlsx, sheet Fleet, cell A3" in printed and "> Gannet | Skarra\n" in printed
    assert f"{notes}/talk.pptx, slide 2" in printed and "> The wren sings.\n" in printed


def pipe_in(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_piped_questions_get_a_line_each(ask, notes, monkeypatch):
    pipe_in(monkeypatch, b"\xef\xbb\xbfHeron?\r\n\r\nOtter?")
    results = [json.loads(line) for line in ask(notes).out.splitlines()]
    assert [(each["question"], each["closest"][0]["source"]) for each in results] == [
        ("Heron?", "a.txt"),
        ("Otter?", "sub/b.md"),
    ]
    for data, message in {b"\n": "there is no question", b"Heron?\nCaf\xe9?": "line 2 of standard input"}.items():
        pipe_in(monkeypatch, data)
        assert message in ask(notes, status=2).err


def test_at_the_prompt_the_reader_loads_once_the_index_follows_edits_and_a_mistake_ends_nothing(
    ask, notes, monkeypatch
):
    def typed():
        yield "Heron?"
        (notes / "a.txt").write_text("The heron is blue.")
        yield from ["", "Heron? " * 10_000, "Heron?"]

    def read_line(prompt, lines=typed()):  # noqa: B008
        print(prompt, end="")
        for line in lines:
            return line
        raise EOFError

    loads = []
    load_pipeline = loading.load_pipeline
    monkeypatch.setattr(loading, "load_pipeline", lambda *words: loads.append(words) or load_pipeline(*words))
    monkeypatch.setattr("builtins.input", read_line)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    (notes / "photo.jpg").touch()
    printed = ask(notes)
    texts = [json.loads(line)["closest"][0]["text"] for line in printed.out.splitlines()]
    assert texts == ["The heron is grey.", "The heron is blue."]
    assert len(loads) == printed.err.count("photo.jpg") == printed.err.count("69,999") == 1

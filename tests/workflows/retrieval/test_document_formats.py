import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdf_files import LOCKED, make_pdf

from edgewise.workflows.retrieval.blocks import DocumentFile
from edgewise.workflows.retrieval.documents import read_document
from edgewise.workflows.retrieval.formats.markdown import read_markdown
from edgewise.workflows.retrieval.passages import MAX_PASSAGE_LENGTH, Passage, make_passages, title_from_headings


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, encoding=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(path, name, encoding)

    return write_and_read


def titled(document):
    return [(passage.title, passage.text) for passage in document.passages]


def quote(document, words):
    """The citation of some words, after a round trip through the index's storage."""
    passage = next(passage for passage in document.passages if words in passage.text)
    start = passage.text.index(words)
    return Passage.from_json(passage.to_json()).quote(start, start + len(words))


TEXT = """Zoë Reyes
=========

She was born in a small town to the north of the city of
Porto. Her first book came out in 1987.

Early life

She lived in:
- Braga
- Faro

Door code: 4711
Wifi: heron
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_is_cut_at_paragraphs_however_it_was_saved(encoding, line_end, read):
    document = read("note.txt", TEXT.replace("\n", line_end).encode(encoding), encoding="cp1252")
    assert titled(document) == [
        (
            "Zoë Reyes",
            "She was born in a small town to the north of the city of Porto. Her first book came out in 1987.",
        ),
        ("Zoë Reyes (Early life)", "She lived in:\n\n- Braga\n\n- Faro"),
        ("Zoë Reyes (Early life)", "Door code: 4711\n\nWifi: heron"),
    ]
    assert quote(document, "city of Porto.").text == "city of\nPorto."
    assert quote(document, "Her first book").line == 5


def test_a_line_that_may_be_a_heading_or_a_fact_is_both(read):
    document = read("my_notes.txt", "It rained.\n\nAna keeps the spare key\n\nIt opens the shed.")
    assert titled(document) == [
        ("my notes", "It rained."),
        ("my notes (Ana keeps the spare key)", "Ana keeps the spare key\n\nIt opens the shed."),
    ]


def test_a_stray_zero_byte_does_not_make_a_text_binary(read):
    assert titled(read("a.txt", "Ana ran to the old\0 barn by the river.")) == [
        ("a", "Ana ran to the old barn by the river.")
    ]


def test_unwrapped_lines_are_paragraphs(read):
    lines = [f"Line {number} says this. " * 12 for number in range(3)]
    assert [text for _, text in titled(read("a.txt", "\n".join(lines)))] == [line.strip() for line in lines]


@pytest.mark.parametrize("text", ["Ana ran far. " * 900, "word " * 2000, "x" * 5000, "東京に行きました。" * 600])
def test_a_long_paragraph_is_cut_and_nothing_is_lost(text, read):
    texts = [text for _, text in titled(read("a.txt", text))]
    assert max(map(len, texts)) <= MAX_PASSAGE_LENGTH
    assert "".join(texts).replace(" ", "") == text.replace(" ", "")
    assert {piece[-1] for piece in texts} == {text.strip()[-1]}


MARKDOWN = """---
title: "Authors"
tags: books
---

## Ines Duarte

**Ines Duarte** wrote [Blue Tide](http://example.org/wrote) &amp; `two`
others. She met [[Tomas]] once.

### Early life

> She was born in *Porto*.

1. One
2. Two

| Book | Year |
|---|---|
| *Blue Tide* | 1987 |

```sh
make tea
```

## Lunch with Ana on Friday
"""


def test_markdown_is_read_without_its_markup_and_cited_with_it(read):
    document = read("a.md", MARKDOWN)
    section = "Ines Duarte (Authors, Early life)"
    assert titled(document) == [
        ("Authors", 'title: "Authors"\n\ntags: books'),
        ("Ines Duarte (Authors)", "Ines Duarte wrote Blue Tide & two others. She met Tomas once."),
        (section, "She was born in Porto."),
        (section, "One\n\nTwo"),
        (section, "Book: Blue Tide; Year: 1987"),
        (section, "make tea"),
        ("Authors", "Lunch with Ana on Friday"),
    ]
    sentence = quote(document, "Ines Duarte wrote Blue Tide & two others.")
    assert sentence.text == "**Ines Duarte** wrote [Blue Tide](http://example.org/wrote) &amp; `two`\nothers."
    quotes = [quote(document, words) for words in ("She met Tomas once.", "Two", "Year: 1987", "make tea")]
    assert [(block.line, block.text) for block in quotes] == [
        (9, "She met [[Tomas]] once."),
        (16, "Two"),
        (20, "| *Blue Tide* | 1987 |"),
        (23, "make tea"),
    ]


PIECES = [
    "Ana",
    "é",
    ". ",
    " ",
    "\n",
    "\n\n",
    "**",
    "_",
    "`",
    "[",
    "](u)",
    "# ",
    "- ",
    "> ",
    "&lt;",
    "\\*",
    "\t",
    "\u00ad",
]


@given(st.integers())
def test_a_quote_always_stands_in_the_file_at_its_line(seed):
    rng = random.Random(seed)
    source = "Ana " + "".join(rng.choices(PIECES, k=150))
    for passage in make_passages(read_markdown(DocumentFile("a.md", source.encode())), "a"):
        for block in passage.blocks:
            quoted = block.quote(rng.randrange(len(block.plain_text)), len(block.plain_text))
            assert quoted.text in source
            assert quoted.text.split("\n")[0] in source.split("\n")[quoted.line - 1]
            assert block.quote(0, len(block.plain_text)).plain_text == block.plain_text


HTML = """<title>Site</title><style>p {color: red}</style>
<nav><ul><li>Home</ul></nav>
<h1>Heron <i>Press</i></h1>
<p>It is in
  <b>Bris</b>tol &amp; Bath.<br>It is small.<script>alert("<p>no</p>")</script>
<h2>Staff</h2>
<ul><li>Ana<li><p>Omar</p></ul>
<table><tr><th>Book<th>Year<tr><td>Blue Tide<td>1987</table>
"""


def test_html_gives_what_a_browser_shows(read):
    document = read("a.html", HTML)
    assert titled(document) == [
        ("Heron Press", "It is in Bristol & Bath. It is small."),
        ("Staff (Heron Press)", "Ana\n\nOmar"),
        ("Staff (Heron Press)", "Book Year"),
        ("Staff (Heron Press)", "Book: Blue Tide; Year: 1987"),
    ]
    assert quote(document, "It is small.").line == 4
    assert titled(read("deep.html", "<div>" * 5000 + "Deep.")) == [("deep", "Deep.")]


def test_a_pdf_has_pages_headings_and_whole_words(read):
    first_page = [(20, ["Zoë Reyes"]), (11, ["She is a well-known trans-", "lator of novels."]), (11, ["She sails."])]
    third_page = [(11, ["Running title"]), (11, ["She was born, as were her sisters, in"]), (11, ["Porto."])]
    document = read("a.PDF", make_pdf([first_page, [], third_page]))
    assert titled(document) == [
        ("Zoë Reyes", "She is a well-known translator of novels."),
        ("Zoë Reyes", "She sails."),
        ("Zoë Reyes", "Running title"),
        ("Zoë Reyes", "She was born, as were her sisters, in Porto."),
    ]
    assert quote(document, "translator").text == "trans-\nlator"
    assert quote(document, "Porto").metadata == {"page": 3}
    assert document.omissions == ["pages with no text to extract: 2"]


def test_json_lines_keep_their_ids_and_name_their_bad_lines(read):
    records = [
        {"id": 7, "title": "Heron", "text": "One.\n\nTwo."},
        {"page_content": "Three.", "metadata": {"url": "u"}},
        {"name": "no text"},
        {"text": "\ud800"},
    ]
    document = read("a.jsonl", "\n".join(map(json.dumps, records)) + "\n{broken\n")
    assert titled(document) == [("Heron", "One."), ("Heron", "Two."), ("", "Three.")]
    assert quote(document, "Two.").metadata == {"line": 1, "id": 7}
    assert quote(document, "Three.").metadata == {"line": 2, "url": "u"}
    assert [omission[:23] for omission in document.omissions] == [
        "line 3: the record has ",
        "line 4: the text has ha",
        "line 5: not valid JSON:",
    ]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", b"", "it has no text"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary data"),
        ("a.txt", random.Random(0).randbytes(4000), "binary data"),
        ("a.jsonl", gzip.compress(b'{"text": "Ana ran."}' * 9, mtime=0), "binary data"),
        ("a.json", b'{"name": "package"}', "the record has no text"),
        ("a.pdf", make_pdf([[(11, ["Secret."])]], LOCKED), "it is encrypted"),
        ("a.pdf", make_pdf([[]]), "a scan needs OCR"),
        ("a.pdf", make_pdf([[(11, ["Cut."])]])[:90], "it is damaged"),
        ("a.pdf", b"Plain words.", "it is damaged, or is no PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, content, reason, read):
    passages, (omission,) = read(name, content)
    assert not passages and reason in omission


@pytest.mark.parametrize(
    ("headings", "title"),
    [
        (["Ines Duarte", "Early Life"], "Ines Duarte (Early Life)"),
        (["people", "Ines Duarte"], "Ines Duarte (people)"),
        (["Mercury (planet)", "Its orbit"], "Mercury (planet) (Its orbit)"),
        (["Heron", "1. Scope"], "Heron (1. Scope)"),
        (["Heron", "Heron"], "Heron"),
    ],
)
def test_a_title_leads_with_its_subject(headings, title):
    assert title_from_headings(headings) == title

import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise.workflows.documents.formats import html, markdown, org, plain_text, rst
from edgewise.workflows.documents.model import DocumentFile
from edgewise.workflows.documents.passages import Passage, make_passages


def quote(document, words):
    """The citation of some words, after a round trip through the index's storage."""
    passage = next(passage for passage in document.passages if words in passage.text)
    start = passage.text.index(words)
    return Passage.from_json(passage.to_json()).quote(start, start + len(words))


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("The toll is <del>4</del> <ins>5</ins> pounds.<p><s>It is free.</s>", "The toll is 5 pounds."),
        (
            "<style>.a{text-decoration:line-through} @media print{p{display:none}}</style><p>Ada <i class=a>Bo</i>",
            "Ada",
        ),
        ("<style>p{display:none} .open{display:block}</style><p>Old.<p class=open>New.", "New."),
        (
            '<p hidden>No.<p>It is <span style="DISPLAY: none">007</span>7 m deep.<dialog>No.</dialog>',
            "It is 7 m deep.",
        ),
        ("<p>May dogs come?<div hidden>They may.</div>", "May dogs come? ¶ They may."),
        ("<p aria-controls=d>Dogs<p id=d style='display:none'>On a lead.", "Dogs ¶ On a lead."),
        ("<details><summary>Dogs</summary>On a lead.</details>", "Dogs ¶ On a lead."),
        ("It has 12<sup>3</sup> gates and 10<sup><a href=#n>4</a></sup> keys.", "It has 12 gates and 10 keys."),
        ("On the 2<sup>nd</sup>, 10<sup>4</sup> m<sup>3</sup> ran out.", "On the 2nd, 10^4 m^3 ran out."),
        (
            "It has 12<sup>1)</sup> gates, 8<sup>iv</sup> keys and 2<sup>n+1</sup>.",
            "It has 12 gates, 8 keys and 2^n+1.",
        ),
        ("<style>.c{vertical-align:super}</style>It has 12<span class=c>3</span> gates.", "It has 12 gates."),
        ("It has 12<a href=#n>3</a> gates, by rule <a href=#r>4</a>.", "It has 12 gates, by rule 4."),
        ("<p>These may sign:<ul><li><a href=#k>The keeper</a></ul>", "These may sign: ¶ The keeper"),
        ("Boat <input value=Skua> at <select><option>Low<option selected>Top</select> .", "Boat Skua at Top ."),
        ("<p>Pick<div><select><option>one</div><p>It is open.", "Pick ¶ one ¶ It is open."),
        ("<nav>Home<p>It is open.", "Home ¶ It is open."),
        (f"<p>It is open. &#{'9' * 5000};", "It is open. \ufffd"),
        ("<p>It is open. " + "a <b " * 20_000 + ">", "It is open. a"),
        ("<div><nav><a>Home</a></div><p>It is open.", "It is open."),
        ("<![ endif]><![foo]>It is <b>op</b>en.<script>'<p>no'</script>", "It is open."),
        ("<center>Skua</center><center>Tern</center>", "Skua ¶ Tern"),
        ("Keeper: Ada<br>Deputy: Bo, who<br>rows", "Keeper: Ada ¶ Deputy: Bo, who rows"),
        ("<dl><dt>Keeper<dd>Ada<dt>Deputy<dd>Bo</dl>", "The Keeper is Ada. ¶ The Deputy is Bo."),
        ("<h2>Table of contents</h2><ul><li><a href=#a>Tolls</a></ul><p>Pay.<a href=#a>¶</a>", "Pay."),
        ("<table><tr><td>Menu<td><table><tr><td>It is open.</table></table>", "Menu ¶ It is open."),
        ('<head><script src="a.js"/></head><p>It is open.</p>', "It is open."),
        ("<div>" * 5000 + "Deep.", "Deep."),
    ],
    ids=lambda text: text[:30],
)
def test_html_gives_what_a_browser_shows(source, shown, passages_of):
    assert passages_of("a.html", source) == [f"[a] {shown}"]


@pytest.mark.parametrize(
    ("head", "encoding", "word"),
    [
        ('<meta charset="iso-8859-2">', "iso-8859-2", "Gdańsk"),
        ('<meta charset="iso-8859-2">', "utf-8", "Gdańsk"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=gbk">', "gbk", "运河"),
        ('<?xml version="1.0" encoding="koi8-r"?>', "koi8-r", "Шлюз"),
    ],
)
def test_a_page_has_the_encoding_that_it_declares_unless_it_is_unicode(head, encoding, word, passages_of):
    assert passages_of("a.html", f"{head}<p>{word}.".encode(encoding), "cp1252") == [f"[a] {word}."]


def test_a_page_is_cited_by_line_and_names_an_end_that_is_lost(document_of):
    document = document_of("a.html", "<h1>Locks</h1>\n<p>\nOne <b>is</b>\nold.\n<p>Two is new.\n<!-- Three\n<p>Four")
    assert [(block.line, block.text) for block in document.passages[0].blocks] == [
        (3, "One is old."),
        (5, "Two is new."),
    ]
    assert "never closed" in document.omissions[0]
    assert "never closed" in document_of("a.html", "<p>One.<style>p{}<p>Two.").omissions[0]
    assert not document_of("a.html", "<p>One.<style>p{}</style>").omissions


@pytest.mark.parametrize("tag", ["s", "strike"])
def test_a_strike_that_reaches_the_end_of_the_page_is_named(tag, document_of):
    page = f"<body><p>One is <{tag}>old.</p>\n<p>Two is new.{{}}</p>\n</body>\n"
    assert "never closed" in document_of("a.html", page.format("")).omissions[0]
    assert not document_of("a.html", page.format(f"</{tag}> It floats.")).omissions
    assert not document_of("a.html", f"<p>One is <{tag}>old.</{tag}></p>\n").omissions


@pytest.mark.parametrize(
    ("head", "title"),
    [("<title>Ferry Skua</title>", "Timetable (Ferry Skua)"), ("<title>Timetable | Ferries</title>", "Timetable")],
)
def test_a_pages_title_stands_above_a_heading_that_it_does_not_repeat(head, title, passages_of):
    assert passages_of("a.html", f"{head}<h1>Timetable</h1><p>It leaves at six.") == [f"[{title}] It leaves at six."]


def test_the_heading_of_a_side_bar_holds_for_it_alone(passages_of):
    assert passages_of("a.html", "<h1>Ada</h1><aside><h1>Bo</h1><p>He sails.</aside><p>She rows.") == [
        "[Bo (Ada)] He sails.",
        "[Ada] She rows.",
    ]


@pytest.mark.parametrize(
    ("name", "source", "shown"),
    [
        ("a.md", "It is ~~Bo~~ <del>Cy</del> Ada's, at 45<sup>1</sup> m<sup>2</sup>.", "It is Ada's, at 45 m^2."),
        ("a.md", "See `x[y[0]]\nhere` and [[boats/Skua|Skua]], ==now==. ^ab12c", "See x[y[0]] here and Skua, now."),
        ("a.md", "Zoë %% née Bö %% rows.\n\n%%\nOld.\n%%\n\n```\n%% a %%\n```", "Zoë rows. ¶ %% a %%"),
        ("a.md", "It won[^1].\n\n![[a.png|90]]\n\n[^1]: Ghent", "It won. ¶ Ghent"),
        ("a.md", "- [ ] Paint it\n- [x] Oil it", "To do: Paint it ¶ Done: Oil it"),
        ("a.md", "**Born:** Ghent\n**Died:** Bruges", "Born: Ghent ¶ Died: Bruges"),
        ("a.md", "<script> is banned.\n\nAsk Ada.", "<script> is banned. ¶ Ask Ada."),
        ("a.md", "<?php is banned.\n\n<STYLE> too.\n\nAsk Ada.", "<?php is banned. ¶ <STYLE> too. ¶ Ask Ada."),
        ("a.md", "{% comment %}\n\nOld.\n\n{% endcomment %}\n\n{% tip %}New. {/* Older. */}", "New."),
        ("a.md", "> [!tip] Tolls\n> Pay now.\n\nSign here:\n\n- [Ada](#ada)", "Tolls ¶ Pay now. ¶ Sign here: ¶ Ada"),
        ("a.rst", ".. deprecated:: 2.0\n\n   Row\0\n   home.", "Deprecated since 2.0 ¶ Row home."),
        ("a.md", "<div hidden>\n\nOld.\n\n</div>\n\n<!-- Older.\n\nOldest. -->\n\nNew.", "New."),
        ("a.md", "".join(f"{'  ' * n}- a\n" for n in range(40)) + "\nEnd.", "a ¶ " * 40 + "End."),
        ("a.md", '- [Tolls](#tolls)\n\nSee [the map]({% link "a map" %}).', "See the map."),
        (
            "a.rst",
            "See :ref:`Ada <ada>`, ``*x*`` and `it <u>`_ [1]_.\n\n.. Bo did.\n\n.. _a: u",
            "See Ada, *x* and it.",
        ),
        ("a.rst", ".. toctree::\n\n   intro\n\n.. seealso:: Tolls\n   :class: a\n\n   Pay *now*.", "Tolls ¶ Pay now."),
        ("a.rst", ".. contents::\n\nRun::\n\n  ls *a*\n\n.. testcode::\n\n   f(*b*)", "Run: ¶ ls *a* ¶ f(*b*)"),
        ("a.md", f"# {'It is open. ' * 20}", ("It is open. " * 20).strip()),
        ("a.rst", ":Keeper: Ada\n\n:Depth: 10\\ :sup:`2` cm", "The Keeper is Ada. ¶ The Depth is 10^2 cm."),
        (
            "a.org",
            "It is +Bo's+ [[u][Ada's]] *new* boat.\n# No.\n* COMMENT Old\n** Older\nNo.",
            "It is Ada's new boat.",
        ),
        ("a.org", ":PROPERTIES:\n:Keeper: Ada\n:END:\n#+begin_src sh\n# ls\n#+end_src", "Keeper: Ada ¶ # ls"),
        ("a.txt", "Checked by: Ada Voss\nApproved by: Bo", "Checked by: Ada Voss ¶ Approved by: Bo"),
        ("a.txt", "It rains.  Stay in.\nIt snows.  Go out.", "It rains. Stay in. ¶ It snows. Go out."),
        ("a.txt", "Ana ran to the old\0 barn by the river.", "Ana ran to the old barn by the river."),
    ],
    ids=lambda text: text[:30],
)
def test_markup_is_read_as_it_is_shown(name, source, shown, passages_of):
    assert passages_of(name, source) == [f"[a] {shown}"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.txt", "Ada Voss\n---\n\nShe rows.\n\nPiet Lomm\n---\n- Born in Ghent"),
        ("a.txt", "# Ada Voss\nShe rows.\n\n# Piet Lomm\n\n1. Born in Ghent"),
        ("a.txt", "Ada Voss\n========\nShe rows.\nPiet Lomm\n=========\n- Born in Ghent"),
        ("a.txt", "== Ada Voss ==\nShe rows.\n\n== Piet Lomm ==\n- Born in Ghent"),
        ("a.rst", "Ada Voss\n---\n\nShe rows.\n\n.. rubric:: Piet Lomm\n\n* Born in Ghent"),
        ("a.md", "**Ada Voss**\nShe rows.\n\n**Piet Lomm**  \nBorn in Ghent"),
        ("a.html", "<h2><div>Ada Voss</div></h2><p>She rows.<h2><p>Piet Lomm</p></h2><ul><li>Born in Ghent"),
        ("a.rst", "Ada Voss\n--------\n\nShe rows.\n\nPiet Lomm\n---------\n\n* Born in Ghent"),
        ("a.org", "* Ada Voss\nShe rows.\n* Piet Lomm\n- Born in Ghent"),
        ("a.md", "**Ada Voss**\n\nShe rows.\n\n__Piet Lomm__\n\n- Born in Ghent"),
        ("a.html", "<p><b>Ada Voss</b><br>She rows.<p style='font-weight:700'>Piet Lomm<ul><li>Born in Ghent"),
    ],
)
def test_each_way_of_setting_a_heading_opens_a_section(name, source, passages_of):
    passages = [passage.replace(" (a)", "") for passage in passages_of(name, source)]
    assert passages == ["[Ada Voss] She rows.", "[Piet Lomm] Born in Ghent"]


def test_an_underline_that_skips_a_level_still_makes_a_heading(passages_of):
    source = "Canal\n=====\n\nLocks\n-----\n\nTwo.\n\nRoad\n====\n\nAda Voss\n~~~~~~~~\n\nShe rides."
    assert passages_of("a.rst", source)[-1] == "[Ada Voss (Road)] She rides."


def test_a_number_alone_makes_a_heading_and_among_others_an_item(passages_of):
    assert passages_of("a.txt", "Read on.\n\n1. Terms.\n\nDo this:\n\n1. Pay\n\n2. Sail\n\nThat is all.") == [
        "[a] Read on.",
        "[a (1. Terms.)] Do this: ¶ Pay ¶ Sail ¶ That is all.",
    ]


def test_a_wrapped_sentence_is_cited_as_it_stands_and_unwrapped_lines_are_paragraphs(document_of):
    document = document_of("a.txt", "\nShe was born in a small town to the north of\nGhent. She rows.")
    cited = [quote(document, words) for words in ("north of Ghent.", "She rows.")]
    assert [(block.line, block.text) for block in cited] == [(2, "north of\nGhent."), (3, "She rows.")]
    lines = [(f"Line {number} says this. " * 12).strip() for number in range(3)]
    assert [passage.text for passage in document_of("a.txt", "\n".join(lines)).passages] == lines


def test_a_heading_with_nothing_under_it_is_text(passages_of):
    assert passages_of("a.md", "# Diary\n\n## Lunch with Ada on Friday") == ["[Diary] Lunch with Ada on Friday"]


@pytest.mark.parametrize(
    "fields",
    [
        "---\n# Draft\n\ntitle: >-\n  Locks: a list\nkept by:\n- Ada\n---",
        "---\ntitle: Locks: a list\nkept by: Ada\n---",
        '+++\ntitle = "Locks: a list"\nkept by = "Ada"\n+++',
    ],
)
def test_front_matter_gives_the_title_and_its_other_fields(fields, passages_of):
    assert passages_of("a.md", f"{fields}\nAll open.") == ["[Locks: a list] kept by: Ada", "[Locks: a list] All open."]


def test_markup_is_cited_as_it_is_written(document_of):
    source = "# Zoë\n\n> **Zoë** wrote [it](u) &amp; `two`\n> more. She met [[Bo]].\n\n| A | B |\n|-|-|\n| *é* | 1987 |"
    document = document_of("a.md", source)
    quotes = [quote(document, words) for words in ("Zoë wrote it & two more.", "She met Bo.", "1987")]
    assert [(block.line, block.text) for block in quotes] == [
        (3, "**Zoë** wrote [it](u) &amp; `two`\n> more."),
        (4, "She met [[Bo]]."),
        (8, "| *é* | 1987 |"),
    ]


def test_rst_is_cited_with_its_indents_and_includes_nothing(document_of, tmp_path):
    (tmp_path / "other.txt").write_text("Elsewhere.")
    source = f".. include:: {tmp_path / 'other.txt'}\n\n.. tab:: Tolls\n\n   - Pay *at*\n     the gate."
    document = document_of("a.rst", source)
    cited = quote(document, "Pay at the gate.")
    assert (cited.line, cited.text) == (5, "Pay *at*\n     the gate.")
    assert len(document.passages) == 1 and document.omissions == ["line 1: the file that it includes"]


PIECES = ["Ana", "é", ". ", " ", "  ", "\n", "\n", "\n\n", "**", "*", "_", "`", "[", "](u)", "]]", "# ", "- ", "> "]
PIECES += ["&lt;", "\\*", "\u00ad", "~~", "%%", "|", "\n---\n", ": ", "a<sup>", "a</sup>", "+", "[^a]", "\t"]


@pytest.mark.parametrize("module", [markdown, org, plain_text, rst])
@given(st.integers())
def test_a_quote_always_stands_in_the_file_at_its_line(module, seed):
    rng = random.Random(seed)
    pieces = [piece for piece in PIECES if module is not rst or piece != "\t"]  # docutils expands tabs.
    source = "Ana " + "".join(rng.choices(pieces, k=120))
    for passage in make_passages(module.read(DocumentFile("a", source.encode())), "a"):
        for block in passage.blocks:
            quoted = block.quote(rng.randrange(len(block.plain_text)), len(block.plain_text))
            assert quoted.text in source
            assert quoted.text.split("\n")[0] in source.split("\n")[quoted.line - 1]
            assert block.quote(0, len(block.plain_text)).plain_text == block.plain_text


@pytest.mark.parametrize(
    ("records", "passages"),
    [
        ([{"title": "Skua", "text": "", "content": "It sank.", "year": 1991}], ["[Skua] It sank. ¶ year: 1991"]),
        ({"version": 1, "items": [{"name": "Skua", "body": "It sank."}]}, ["[Skua] It sank."]),
        ({"data": {"items": [{"text": "It sank.", "tags": ["old", "wet"]}]}}, ["[] It sank. ¶ tags: old, wet"]),
        ({"text": "It sank.", "sections": [{"title": "Skua", "text": "Old."}]}, ["[] It sank.", "[Skua] Old."]),
        ({"a": {"text": "It sank."}, "b": {"text": "It rose."}}, ["[] It sank.", "[] It rose."]),
        (["It sank.", "It rose."], ["[] It sank.", "[] It rose."]),
        ([{"contents": '"Skua"\nIt sank.'}, {"contents": "It rose.\nSo."}], ["[Skua] It sank.", "[] It rose. ¶ So."]),
    ],
)
def test_json_is_read_in_its_usual_layouts(records, passages, passages_of):
    assert passages_of("a.json", json.dumps(records)) == passages


def test_json_lines_keep_their_ids_and_name_their_bad_lines(document_of):
    records = [{"id": 7, "text": "One."}, {"page_content": "Two.", "metadata": {"url": "u"}}, {}, {"text": "\ud800"}]
    document = document_of("a.jsonl", "\n".join(map(json.dumps, records)) + "\n{broken" * 11)
    assert [quote(document, words).place for words in ("One.", "Two.")] == [
        {"line": 1, "id": 7},
        {"line": 2, "url": "u"},
    ]
    starts = [omission[:22] for omission in document.omissions]
    assert starts[:3] == ["line 3: the record has", "line 4: the text has h", "line 5: not valid JSON"]
    assert document.omissions[10:] == ["3 more parts that cannot be read"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", b"", "it has no text"),
        ("a.txt", b"Ana\0\0 ran\0.", "binary data"),
        ("a.html", b'<meta name="generator" content="edgewise"><p>Ada', "an evidence page"),
        ("a.txt", "Шлюз открыт.".encode("cp1251"), "not UTF-8"),
        ("a.html", "<p>Шлюз открыт.".encode("cp1251"), "not UTF-8"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary data"),
        ("a.csv", random.Random(0).randbytes(4000), "binary data"),
        ("a.csv", b"a\n" * 2**20, "over 1,048,576 lines"),
        ("a.jsonl", gzip.compress(b'{"text": "Ana ran."}' * 9, mtime=0), "binary data"),
        ("a.json", b'{"name": "package", "keywords": ["a"]}', "the record has no text"),
        ("a.json", b'{"scripts": {"test": "a"}, "template": {"content": "a.js"}}', "the record has no text"),
        ("a.rst", b"- " * 2000 + b"a", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, content, reason, document_of):
    passages, (omission,) = document_of(name, content)
    assert not passages and reason in omission


@pytest.mark.parametrize("error", [ValueError, type("PanicException", (BaseException,), {})])
def test_a_parsers_error_costs_one_file(error, document_of, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(html, "parse", fail)
    assert error.__name__ in document_of("a.html", "<p>Open.").omissions[0]

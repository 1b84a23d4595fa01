import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise.workflows.documents.formats import html, markdown, org, plain_text, rst
from edgewise.workflows.documents.model import DocumentFile
from edgewise.workflows.documents.passages import Passage, make_passages
from edgewise.workflows.documents.tables import reword

TEXT = """Canal
=====

Zoë Brae
--------

She keeps the upper lock, which lies to the north of the
town. Her duties are:

- Opening the gates
- Counting boats

Table 1: Boats

| Boat | Owner     | Built |
|------|-----------|-------|
| Skua | Piet Lomm | 1991  |
| Tern | Ada Voss  | 2003  |
"""
PROSE = "She keeps the upper lock, which lies to the north of the town. Her duties are:"
BOATS = [
    reword([("Boat", "Skua"), ("Owner", "Piet Lomm"), ("Built", "1991")]),
    reword([("Boat", "Tern"), ("Owner", "Ada Voss"), ("Built", "2003")]),
]
ONE_DOCUMENT = {
    "a.txt": TEXT,
    "a.md": TEXT,
    "tabs.txt": TEXT.partition("|")[0] + "Boat\tOwner\tBuilt\nSkua\tPiet Lomm\t1991\nTern\tAda Voss\t2003",
    "spaces.txt": TEXT.partition("|")[0] + "Boat  Owner      Built\nSkua  Piet Lomm  1991\nTern  Ada Voss   2003",
    "a.org": "#+TITLE: Canal\n* Zoë Brae :staff:\n" + TEXT.partition("--\n\n")[2].replace("Table", "#+CAPTION: Table"),
    "a.rst": TEXT.partition("Table")[0]
    + ".. csv-table:: Table 1: Boats\n   :header: Boat,Owner,Built\n\n   Skua,Piet Lomm,1991\n   Tern,Ada Voss,2003",
    "a.html": f"""<title>Site</title><h1>Canal</h1><h2><div>Zoë Brae</div></h2><p>{PROSE}
        <ul><li>Opening the gates<li><p>Counting boats</ul><table><caption>Table 1: Boats</caption>
        <tr><td><p><b>Boat</b><td><p><b>Owner</b><td><p><b>Built</b>
        <tr><td><p>Skua<td><p>Piet Lomm<td>1991<tr><td>Tern<td>Ada<br>Voss<td>2003</table>""",
    "a.json": json.dumps({"title": "Canal", "text": TEXT.partition("=\n")[2]}, indent=1, ensure_ascii=False),
}


def quote(document, words):
    """The citation of some words, after a round trip through the index's storage."""
    passage = next(passage for passage in document.passages if words in passage.text)
    start = passage.text.index(words)
    return Passage.from_json(passage.to_json()).quote(start, start + len(words))


@pytest.mark.parametrize("name", ONE_DOCUMENT)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\r\n")]
)
def test_one_document_gives_the_same_passages_however_it_was_saved(name, encoding, line_end, passages_of):
    assert passages_of(name, ONE_DOCUMENT[name].replace("\n", line_end).encode(encoding), "cp1252") == [
        f"[Zoë Brae (Canal)] {PROSE} ¶ Opening the gates ¶ Counting boats",
        *(f"[Zoë Brae (Canal, Table 1: Boats)] {boat}" for boat in BOATS),
    ]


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
        ("<div><nav><a>Home</a></div><p>It is open.", "It is open."),
        ("<![ endif]><![foo]>It is <b>op</b>en.<script>'<p>no'</script>", "It is open."),
        ("<center>Skua</center><center>Tern</center>", "Skua ¶ Tern"),
        ("Keeper: Ada<br>Deputy: Bo, who<br>rows", "Keeper: Ada ¶ Deputy: Bo, who rows"),
        ("<dl><dt>Keeper<dd>Ada<dt>Deputy<dd>Bo</dl>", "Keeper: Ada ¶ Deputy: Bo"),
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
        ("a.md", "<div hidden>\n\nOld.\n\n</div>\n\n<!-- Older.\n\nOldest. -->\n\nNew.", "New."),
        ("a.md", "".join(f"{'  ' * n}- a\n" for n in range(40)) + "\nEnd.", "a ¶ " * 40 + "End."),
        ("a.md", '- [Tolls](#tolls)\n\nSee [the map]({% link "a map" %}).', "See the map."),
        (
            "a.rst",
            "See :ref:`Ada <ada>`, ``*x*`` and `it <u>`_ [1]_.\n\n.. Bo did.\n\n.. _a: u",
            "See Ada, *x* and it.",
        ),
        ("a.rst", ".. toctree::\n\n   intro\n\n.. seealso:: Tolls\n   :class: a\n\n   Pay *now*.", "Tolls ¶ Pay now."),
        ("a.rst", ":Keeper: Ada\n\n:Depth: 10\\ :sup:`2` cm", "Keeper: Ada ¶ Depth: 10^2 cm"),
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
        ("a.rst", "Ada Voss\n--------\n\nShe rows.\n\nPiet Lomm\n---------\n\n* Born in Ghent"),
        ("a.org", "* Ada Voss\nShe rows.\n* Piet Lomm\n- Born in Ghent"),
        ("a.md", "**Ada Voss**\n\nShe rows.\n\n__Piet Lomm__\n\n- Born in Ghent"),
        ("a.html", "<p><b>Ada Voss</b><br>She rows.<p style='font-weight:700'>Piet Lomm<ul><li>Born in Ghent"),
    ],
)
def test_each_way_of_setting_a_heading_opens_a_section(name, source, passages_of):
    passages = [passage.replace(" (a)", "") for passage in passages_of(name, source)]
    assert passages == ["[Ada Voss] She rows.", "[Piet Lomm] Born in Ghent"]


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
        ("a.txt", "Шлюз открыт.".encode("cp1251"), "not UTF-8"),
        ("a.html", "<p>Шлюз открыт.".encode("cp1251"), "not UTF-8"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary data"),
        ("a.csv", random.Random(0).randbytes(4000), "binary data"),
        ("a.csv", b"a\n" * 2**20, "over 1,048,576 lines"),
        ("a.jsonl", gzip.compress(b'{"text": "Ana ran."}' * 9, mtime=0), "binary data"),
        ("a.json", b'{"name": "package", "keywords": ["a"]}', "the record has no text"),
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

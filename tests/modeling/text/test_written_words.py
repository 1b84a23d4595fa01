import pytest

from edgewise.modeling.text.words import widen_to_words

WHOLE = [
    "2031-04-09", "09/04/2031", "9.4.2031", "forty-two", "forty‑two", "020-7946", "D'Souza", "D’Souza", "-7", "−7.5",
    "+3", ".25", "5/8", "1,250,000", "1\u202f250", "07:45:10", "2031-04-09T07:45+02:00", "$40", "-€4.50", "US$9", "12%",
    "21°C", "6e+3", "Mira.Holt+news@mail.example.org", "https://example.org/a?b=1", "notes.txt", "p.m.", "R&D", "C++",
    "cup\u00adboard", "cup\u200bboard", "cup\u2060board", "Rene\u0301e", "well-\u00adknown", "didn't", "#42", "किताब",
    "2–3", "2031–04–09", "3×4", "www.Example.org", "d´Arc", "👩\u200d🚀",
]  # fmt: skip


@pytest.mark.parametrize("word", WHOLE)
@pytest.mark.parametrize(("before", "after"), [("It was ", ", she said."), ("(", ")"), ("", ""), ("so:\n“", "”.")])
def test_any_part_of_a_written_word_widens_to_all_of_it(word, before, after):
    text = before + word + after
    whole = (len(before), len(before) + len(word))
    assert {widen_to_words(text, index, index + 1) for index in range(*whole)} == {whole}


@pytest.mark.parametrize("text", ["张敏 was there.", "It was sent by 张敏.", "They thanked 张敏 for it."])
def test_a_chinese_name_among_latin_words_is_one_word(text):
    start = text.index("张")
    assert widen_to_words(text, start, start + 1) == widen_to_words(text, start + 1, start + 2) == (start, start + 2)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("It is Mira's kite.", "Mira"),
        ("She met Mira--and left.", "Mira"),
        ("She met Mira—and left.", "Mira"),
        ("Mira Holt (1921–1988) painted.", "1988"),
        ("It was in Bergen.Then it moved.", "Bergen"),
        ("They sell figs,plums and pears.", "plums"),
        ("She said 'kite' twice.", "kite"),
        ("It cost 12. Then more.", "12"),
        ("It rose--12 in all.", "12"),
        ("她住在上海的郊区。", "上海"),
        ("เขาอยู่เชียงใหม่มานาน", "เชียงใหม่"),
        ("The red kite flew.", "red kite"),
    ],
)
def test_a_whole_word_stays_as_it_is(text, part):
    span = (text.index(part), text.index(part) + len(part))
    assert widen_to_words(text, *span) == span

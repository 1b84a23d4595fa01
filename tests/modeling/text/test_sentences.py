import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise.modeling import InputError
from edgewise.modeling.text import sentences
from edgewise.modeling.text.sentences import sentence_spans

PROSE = [
    "On a wet morning in May, Dr. Noor Haddad drove from Leeds to York with Bram de Wit and a box of 40 seedlings.",
    "The train had left at 10:30 without them, so she said: we will take the van.",
    "Bram, who had never seen York Minster, read the map - badly - and fell asleep.",
    '"Wake up!" she said.',
    "They reached the Museum Gardens in 2021 and I met them there.",
]


def split(text, **options):
    return [text[start:end] for start, end in sentence_spans(text, **options)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"], ids=repr)
@pytest.mark.parametrize(
    "lines",
    [
        ["09:02 pump started", "09:05 pressure is rising in the", "09:06 valve closed."],
        ["2024-05-01T09:02:11Z INFO pump started", "2024-05-01T09:05:40Z WARN pressure high"],
        ["May  1 09:02:11 db2 cron: job started", "May  1 09:02:15 db2 cron: job failed"],
        ["INFO pump started on the north side of the plant", "ERROR pump stopped."],
        ["Noor: is the van here", "Bram de Wit: not yet,", "Noor: ok", "Bram de Wit: it came."],
        ["noor: is the van here", "bram: not yet"],
        ["[09:02] <noor> is the van here", "[09:03] <bram> not yet"],
        ["pump started", "pressure high", "valve closed"],
        ["is the van here?", "not yet, it left the depot late this morning", "ok", "thanks"],
        ["Noor went to the shed", "Bram took the spade", "Lena left the shed."],
        ["Noor went to the shed behind the house", "She took the spade."],
        ["Things to pack:", "- a tent", "- two mats", "- the stove."],
        ["1. Open the valve", "2. Start the pump.", "3. Wait"],
        ["# The pump", "It was bought in May."],
        ["The Pump", "It was bought in May, and it has never once failed."],
        ["| pump | on |", "| valve | shut |"],
        ["张敏：车到了吗", "刘洋：还没有"],
    ],
    ids=lambda lines: ascii(lines[0][:24]),
)
def test_each_line_of_a_log_a_chat_or_a_list_is_a_sentence(lines, line_end):
    assert split(line_end.join(lines)) == lines


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=repr)
def test_wrapped_prose_is_joined_at_any_width(line_end):
    for width in range(20, 130):
        text = line_end.join(textwrap.wrap(" ".join(PROSE), width))
        assert [" ".join(sentence.split()) for sentence in split(text)] == PROSE, width


@pytest.mark.parametrize(
    "expected",
    [
        ["Noor went\nto the shed."],
        ["Noor gave the spade to\nBram.", "He left."],
        ["The prize for the best roses went to Noor\nHaddad."],
        ["Seeds\n=====", "They came in May."],
        ["- Noor watered all the seedlings\n  Bram had sown", "- Lena left"],
        ["Noor: I looked for the spade in the shed, and\nit was not there", "Bram: I have it"],
        ["> Noor went to the shed behind\n> the house."],
    ],
    ids=lambda expected: expected[0][:20],
)
def test_an_entry_takes_the_lines_that_it_wraps_onto(expected):
    assert split("\n".join(expected)) == expected


def test_a_stop_within_a_line_shows_prose_though_every_line_starts_with_a_name():
    expected = ["The growers agreed on Monday that\nNoor Haddad would sell the roses in\nLeeds.", "Bram objected."]
    assert split(" ".join(expected)) == expected


def test_a_short_message_can_be_kept_whole():
    lines = ["Noor: Hello! The van is here.", "Bram: Good. I am coming."]
    assert split("\n".join(lines), whole_messages=True) == lines
    assert len(split("\n".join(lines))) == 4
    assert len(split(lines[0], whole_messages=True)) == 2
    assert len(split(f"{lines[0]}\nBram: {'I am coming. ' * 40}", whole_messages=True)) == 41


@pytest.mark.parametrize(
    "expected",
    [
        ['The pipe is 3" wide.', "Noor cut it.", 'The hose is 2" wide.'],
        ['The pipe is 3" wide.', "Noor cut it.", '"Good," said Bram.'],
        ["The '80s were dry.", "Noor left.", "Bram sold the twins' pony."],
        ["Noor left.", "'Tis late.", "Bram sold the twins' pony."],
        ["It broke :( and Noor left.", "Bram mended it :) at once."],
        ["The level was < 5 at noon.", "Noor left.", "It was > 9 at dusk."],
        ['"Stop. Come back," said Noor.', "Bram ran."],
        ['Noor said "stop."', "Bram ran."],
    ],
    ids=lambda expected: expected[0][:20],
)
def test_only_a_real_quotation_holds_sentences_together(expected):
    assert split(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["Noor fell ill.", "Bram nursed her in May.", "Lena wrote to me.", "I said no.", "Noor got well."],
        ["Was the gate open?", "No.", "Bram had shut it."],
        ["Noor lives at No. 9 in Ely.", "See art. IV of her lease."],
    ],
    ids=lambda expected: expected[0][:20],
)
def test_an_ordinary_word_that_is_also_an_abbreviation_may_end_a_sentence(expected):
    assert split(" ".join(expected)) == expected


@pytest.mark.parametrize("language", ["de", "de-DE", "DE_at", "deu"])
def test_a_language_may_be_given_by_any_usual_tag(language):
    assert split("Sie kam am 9. Juni. Dann ging sie.", language=language) == ["Sie kam am 9. Juni.", "Dann ging sie."]


def test_without_sentencex_unsplit_text_is_refused(monkeypatch):
    monkeypatch.setattr(sentences, "get_sentence_boundaries", None)
    with pytest.raises(InputError, match="pip install sentencex"):
        sentence_spans("Noor left.")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"\n\r \t.\"'(<>-#:*。\u2028", "Noor", "the", "1", "9:30", "张", "90s", ". "])))
def test_every_character_is_in_one_sentence(pieces):
    text = "".join(pieces)
    assert "".join("".join(split(text)).split()) == "".join(text.split())

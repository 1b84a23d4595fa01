"""`edgewise track`, with a tiny model whose beliefs change often."""

import io
import json
import os
import sys
import threading

import pytest
from transformers import pipeline

from edgewise.workflows.commands import track as command

LINES = ["Ana took the key to the barn.", "Omar: I have the key", "Zoë went to the yard.", "The key fell in the yard."]
FLAGS = ["--proposition", "Ana has the key", "--proposition", "Omar is in the barn", "--slot", "The key is in ___"]


@pytest.fixture
def model(entailment_checkpoint):
    return entailment_checkpoint


@pytest.fixture
def track(run, model, tmp_path):
    def on_file(content, *flags, status=0):
        (tmp_path / "log.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("track", tmp_path / "log.txt", "--model", model, *FLAGS, *flags, status=status)

    return on_file


def changes_in(output):
    return [json.loads(line) for line in output.out.splitlines()]


def test_it_prints_the_changes_that_the_pipeline_finds_with_their_lines(track, model):
    result = pipeline("belief-tracking", model=model)(
        {"story": LINES, "propositions": FLAGS[1:4:2], "slots": FLAGS[5:]}
    )
    expected = []
    for index, (beliefs, values) in enumerate(zip(result["beliefs"], result["slots"], strict=True)):
        for state in beliefs + values:
            if state.pop("since") == index:
                score = pytest.approx(state["score"], abs=1e-4)
                expected.append({"line": 2 * index + 1, "text": LINES[index], **state, "score": score})
    assert any("slot" in change for change in expected) and any("label" in change for change in expected)
    assert changes_in(track("\n\n".join(LINES))) == expected


def test_line_ends_encodings_colours_and_messages_change_nothing(track):
    expected = track("\n".join(LINES)).out
    assert track("\r\n".join(LINES).encode("utf-16")).out == expected
    assert track("\n".join(LINES).encode("utf-8-sig")).out == expected
    assert track("\n".join(LINES).encode("cp1252"), "--encoding", "cp1252").out == expected
    message = json.dumps({"role": "Omar", "content": "I have the key"})
    assert track("\n".join([f"\x1b[1;31m{LINES[0]}\x1b[0m", message, *LINES[2:]])).out == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"Zo\xeb has the key.", "this is not utf-8 text; name its encoding"),
        (b"The door is\0 shut.", "this is not utf-8 text; name its encoding"),
        (b"key " * 600 + b"is lost", "the encoder's window has room for"),
    ],
    ids=["cp1252", "null", "overlong"],
)
def test_a_line_that_cannot_be_read_whole_ends_the_run_after_the_changes_before_it(line, cause, track):
    output = track(b"\n".join([LINES[0].encode(), line]), status=2)
    assert "log.txt, line 2: " in output.err and cause in output.err
    assert output.out == track(LINES[0]).out != ""


def test_a_long_message_is_one_row_other_json_is_text_and_a_log_has_no_limit(track, monkeypatch):
    rows = []
    monkeypatch.setattr(command, "_follow", lambda tracker, row, _: (tracker.add(row), rows.append(row)))
    content = "the key " * 50 + "is lost"
    lines = ["Ana left.", '{"role": "user", "content": {}}', json.dumps({"role": "Omar", "content": content})]
    track("\n".join(lines), "--config_overrides", "max_sentences=2")
    assert rows == [*lines[:2], f"Omar: {content}"]


def test_at_a_foreign_line_everything_is_printed_in_doubt_and_a_foreign_log_is_refused(track):
    flags = ["--config_overrides", 'known_languages=["en"]']
    foreign = "Der Schlüssel liegt jetzt nicht mehr in der Scheune, sondern auf dem Küchentisch."
    doubted = [each for each in changes_in(track("\n".join([*LINES, foreign]), *flags)) if each["line"] == 5]
    assert len(doubted) == 3 and all(each["unread"] and each["score"] <= 0.5 for each in doubted)
    assert "log.txt, line 2: the story" in track("\n".join([foreign] * 3), *flags, status=2).err


def test_a_change_is_printed_before_the_next_line_arrives(run, model, monkeypatch):
    reading_end, writing_end = os.pipe()
    has_printed = threading.Event()
    waits = []

    def write():
        with io.FileIO(writing_end, "w") as pipe:
            pipe.write(f"{LINES[0]}\n".encode())
            waits.append(has_printed.wait(timeout=120))

    monkeypatch.setattr(command, "print_text", lambda _: has_printed.set())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.FileIO(reading_end))))
    writer = threading.Thread(target=write)
    writer.start()
    run("track", "-", "--model", model, *FLAGS)
    writer.join()
    assert waits == [True]


def test_a_terminal_gets_text_that_cannot_command_it(track, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = track(LINES[0] + " \x1b]0;title\x07").out.splitlines()
    assert lines[0] == rf"1: {LINES[0]} \x1b]0;title\x07"
    assert any(line.startswith("  The key is in ___ = ") for line in lines)


def test_mistakes_get_one_message(track, run, checkpoint, tmp_path):
    assert "say what to follow" in run("track", "log.txt", status=2).err
    assert "cannot be read" in run("track", tmp_path / "none.txt", *FLAGS, status=2).err
    assert "line 1: this is not utf-8 text; name its encoding" in track(b"Zo\xeb left.", status=2).err
    assert "'slots'" in track("Ana left.", "--proposition", "Who left?", status=2).err
    assert "track needs one for belief-tracking" in track("Ana left.", "--model", checkpoint("mage"), status=2).err

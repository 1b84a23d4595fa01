"""Turns, negations and subjects: the rules on their own, and a tiny entailment model that reads by them."""

import belief_readers
import pytest
import tiny
import torch
from transformers import pipeline

from edgewise.modeling import BreakpointConfig, InputError
from edgewise.modeling.breakpoint.english.negation import as_claim
from edgewise.modeling.breakpoint.english.subjects import FULLY, NOT_AT_ALL, ONLY_TO_END_IT, TO_UNKNOWN, bearings
from edgewise.modeling.breakpoint.english.turns import as_report
from edgewise.modeling.breakpoint.heads.entailment.model import BeliefUpdate
from edgewise.modeling.breakpoint.structure import add_structure

CHAT = [
    "<ana> omar: I took the key",
    "<omar> Shall I go to the barn?",
    "<ana> yes, and you need my key",
    "Crate 17 is in the yard.",
    "Crate 71 is in the barn.",
]
PROPOSITIONS = ["Ana has the key", "Ana does not have the key", "Omar took the key", "Crate 17 is not in the yard"]


@pytest.fixture
def track(backbone):
    model, processor = belief_readers.reader("entailment", backbone, english_rules=True, change_threshold=0.0)
    torch.nn.init.normal_(model.head.update.calibration.weight)  # It does not treat true and false alike.
    return pipeline("belief-tracking", model=model, processor=processor, evidence=True)


@pytest.mark.parametrize(
    ("rows", "report"),
    [
        (["Wren: I'm late, and I don't have my pass"], "Wren: Wren is late, and Wren doesn't have Wren's pass"),
        (["[08:15] <wren> tao: i really need your van"], "[08:15] Wren: Wren really needs Tao's van"),
        (["2031-04-09 08:15 Wren Aldous: I left"], "2031-04-09 08:15 Wren Aldous: Wren Aldous left"),
        (["Tao: Hello.", "Wren: Hi.", "Wren: You are right."], "Wren: Tao is right."),
        (["Tao: Hello.", "Io: Hi.", "Wren: Tao, you won."], "Wren: Tao won."),
        (["**Wren**: @tao I told you so"], "Wren: Wren told Tao so"),
        (["support agent: I like it"], "The support agent: the support agent likes it"),
        (["Wren (guest): I try, i.e. the mine is mine"], "Wren (guest): Wren tries, i.e. the mine is Wren's"),
        (['Wren: Tao wrote "I quit" to me'], 'Wren: Tao wrote "I quit" to Wren'),
        (["Wren: Send me to Portland, ME"], "Wren: Send Wren to Portland, ME"),
        (["Wren: SEND ME THE BILL"], "Wren: SEND Wren THE BILL"),
        (["Wren: It is late. Is the gate shut?"], "Wren: It is late."),
        (["Wren: Are you ready?", "Tao: Yes."], "Wren: is Tao ready? Tao: Yes."),
        (["Wren: What about noon?", "Tao: That works."], "Wren: What about noon? Tao: That works. So it is noon."),
        (["Wren: What about noon?", "Tao: Fine, but not here."], "Wren: What about noon? Tao: Fine, but not here."),
        (["Wren: Could you book me a cab?"], "Wren: Could you book Wren a cab?"),
        (["Wren: Why is the gate open?"], "Wren: Why is the gate open?"),
    ],
)
def test_a_turn_is_worded_as_a_report(rows, report):
    assert as_report(rows, len(rows) - 1) == report


@pytest.mark.parametrize("row", ["Note: I left.", "She wrote: I left.", "ERROR: is it you?", "I left at 10:30.", ""])
def test_a_row_without_a_speaker_stays_as_it_is(row):
    assert as_report(["Wren: Hello.", row], 1) == row


@pytest.mark.parametrize(
    ("negated", "affirmative"),
    [
        ("The gate isn’t open.", "The gate is open"),
        ("The gate is no longer open", "The gate is open"),
        ("Wren has not paid yet", "Wren has paid"),
        ("Wren has never flown", "Wren has flown"),
        ("Wren doesn't have any keys", "Wren has some keys"),
        ("The pump did not stop", "The pump stopped"),
        ("Wren didn't bring the map", "Wren brought the map"),
        ("The lights do not work", "The lights work"),
        ("Wren no longer smokes", "Wren smokes"),
        ("The van won't start", "The van will start"),
        ("Users cannot sign in", "Users can sign in"),
        ("No one has the map", "Somebody has the map"),
        ("Nothing was stolen", "Something was stolen"),
        ("No engineer is on call", "An engineer is on call"),
        ("There are no seats left", "There are seats left"),
        ("Wren has no car", "Wren has a car"),
    ],
)
def test_a_negation_and_its_affirmative_are_one_claim(negated, affirmative):
    assert as_claim(negated) == (as_claim(affirmative).text, True)
    assert not as_claim(affirmative).is_negated


@pytest.mark.parametrize(
    "proposition",
    [
        "Some lights do not work",
        "A guest has not paid",
        "Two guests have not paid",
        "Wren must not drive",
        "Wren is not tired and wants to walk",
        "Wren thinks the gate is not open",
        "The guest who did not pay has left",
        "Nobody but Wren has the map",
        "Nobody has not paid",
        "Wren decided not to go",
        "No. 4 is empty",
    ],
)
def test_a_negation_that_may_deny_only_a_part_is_left_to_the_model(proposition):
    assert as_claim(proposition) == (proposition, False)


@pytest.mark.parametrize(
    ("rows", "proposition", "bearing"),
    [
        (["Invoice 208 was refused."], "Invoice 280 is paid", NOT_AT_ALL),
        (["We closed #5120 today."], "#5102 is closed", NOT_AT_ALL),
        (["web-03 ran out of memory"], "The host web-02 is down", NOT_AT_ALL),
        (["Ana withdrew $30 from the account."], "The account holds over $100", TO_UNKNOWN),
        (["They loaded 4 more crates onto it."], "The lorry carries 10 crates", TO_UNKNOWN),
        (["The level fell by 2 m."], "The level is above 5 m", TO_UNKNOWN),
        (["The level fell by 2 m to 4 m."], "The level is above 5 m", FULLY),
        (["Ana spent $5 on lunch."], "The ticket costs $20", FULLY),
        (["Ana spent $5 on lunch."], "Ana spent $5", FULLY),
        (["db-2 was promoted."], "db-1 is the primary", ONLY_TO_END_IT),
        (["Invoices 208 and 280 were refused."], "Invoice 280 is paid", FULLY),
        (["It was replaced by invoice 281."], "Invoice 280 is valid", FULLY),
        (["All but invoice 208 were paid."], "Invoice 280 is paid", FULLY),
        (["Wren moved to room 14."], "Wren is in room 12", FULLY),
        (["Wren scored 14 points."], "Wren scored 12 points", FULLY),
        (["A reboot often cures that."], "The router has been rebooted", NOT_AT_ALL),
        (["A reboot often cures that."], "A reboot helps", FULLY),
        (["Wren usually walks, but today she drove."], "The car was used", FULLY),
        (["Version 3 went live."], "Version 2 is live", FULLY),
        (["Tao: Hi.", "Wren: I lost a glove."], "Tao lost a glove", ONLY_TO_END_IT),
        (["Tao: Hi.", "Wren: I lost a glove."], "Wren lost a glove", FULLY),
        (["Tao: Hi.", "Wren: My van is red."], "Tao's van is red", ONLY_TO_END_IT),
        (["Tao: Hi.", "Wren: I have shipped the order."], "Tao's order has shipped", FULLY),
        (["Tao: Hi.", "Wren: I sent the money."], "Tao has been refunded", FULLY),
        (["Tao: Hi.", "Wren: You could have the blue one."], "Tao wants the blue one", ONLY_TO_END_IT),
    ],
)
def test_a_sentence_about_another_subject_has_less_bearing(rows, proposition, bearing):
    assert bearings(rows, len(rows) - 1, [proposition]).tolist() == [[bearing]]


def test_a_sentence_that_may_only_end_a_belief_forms_none():
    false, unknown, true = torch.eye(3)
    beliefs = torch.stack([unknown, unknown, true])
    verdicts = 20 * torch.stack([true, false, false])[None]
    everywhere = torch.ones(1, 3, dtype=torch.bool)
    [after] = BeliefUpdate(change_threshold=0.1).follow(beliefs, verdicts, everywhere, everywhere * ONLY_TO_END_IT)
    torch.testing.assert_close(after, torch.stack([unknown, unknown, false]))
    [after] = BeliefUpdate(change_threshold=0.1).follow(beliefs, verdicts, everywhere, everywhere * TO_UNKNOWN)
    torch.testing.assert_close(after, torch.tensor([[0.25, 0.5, 0.25]] * 3))


def test_a_negation_gets_the_mirror_of_its_affirmative_and_another_identifier_changes_nothing(track):
    beliefs = track({"story": CHAT, "propositions": PROPOSITIONS})["beliefs"]
    for affirmative, negated, *_ in beliefs:
        tiny.assert_same(list(negated["probabilities"].values()), list(affirmative["probabilities"].values())[::-1])
    assert beliefs[4][3] == beliefs[3][3] != beliefs[2][3]
    assert beliefs[1] == beliefs[0] != beliefs[2]  # The question waits for its reply.


def test_a_tracker_reads_by_the_same_rules(track, tmp_path):
    expected = track({"story": CHAT, "propositions": PROPOSITIONS})["beliefs"]
    tracker = track.start(PROPOSITIONS[:2])
    tiny.assert_same([tracker.add(row) for row in CHAT[:2]], [row[:2] for row in expected[:2]])
    tracker.save(tmp_path / "tracker")
    tracker = track.restore(tmp_path / "tracker")
    tiny.assert_same(tracker.add_propositions(PROPOSITIONS[2:]), [row[2:] for row in expected[:2]])
    tiny.assert_same([tracker.add(row) for row in CHAT[2:]], expected[2:])


def test_a_negated_proposition_is_learnt_and_calibrated_with_its_own_label(track):
    example = {"story": CHAT[:1], "propositions": ["Ana has no key", "Omar is not here"], "labels": [["false", "true"]]}
    tiny.fit(track.model, [track.processor([example])] * 25, 3e-3)
    assert track.processor.calibrate(track.model, [example] * 25)
    assert [belief["label"] for belief in track(example)["beliefs"][0]] == ["false", "true"]


def test_each_message_is_one_row(track):
    messages = [
        {"role": "customer", "name": "Ana", "content": "I took the key.\nIt is old."},
        {"role": "assistant", "content": None},
        {"role": "user", "name": None, "content": [{"type": "text", "text": "Thanks."}, {"type": "image"}]},
        "It rained.",
    ]
    rows = ["Ana (customer): I took the key.\nIt is old.", "assistant:", "user: Thanks.", "It rained."]
    result = track({"story": messages, "propositions": PROPOSITIONS})
    assert result["sentences"] == rows
    tracker = track.start(PROPOSITIONS)
    tiny.assert_same([tracker.add(message) for message in messages], result["beliefs"])
    with pytest.raises(InputError, match=r"'story\[1\]' must be text, or a message with 'role' and 'content'"):
        track({"story": ["Hello.", {"speaker": "Ana", "text": "Hi."}], "propositions": []})


@pytest.mark.parametrize("text", ["The key is in ___.", "Ana met @placeholder", "Who has the key?", "Is Ana here"])
def test_a_gap_or_a_question_is_refused_as_a_proposition(text, track):
    with pytest.raises(InputError, match=r"'propositions\[1\]' (has a gap|is a question).*'slots'"):
        add_structure({"story": "Ana left.", "propositions": ["__init__ has run", text]}, BreakpointConfig())
    with pytest.raises(InputError, match="'slots'"):
        track.start([text])

"""What the measurements on documents rest on: their splits, their labels and their edges."""

import re
from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    return lambda name: import_module(f"benchmarks.multi_hop.{name}")


def test_each_answer_of_the_written_folders_stands_in_its_documents(module):
    sets = module("document_sets")
    for folder in sets.written_folders(Path()):
        text = sets.letters(re.sub(r"\]\([^)]*\)", "", "".join(folder.files.values())))  # Without links' targets.
        for question in folder.questions:
            assert bool(question.answer) == bool(question.evidence), question
            assert question.answer in ("yes", "no") or all(
                sets.letters(item) in text for item in question.answer.split("; ")
            )


def test_no_contract_and_no_claim_of_the_test_is_trained_on(module, real_data):
    load_split = module("document_sets").load_split
    test = load_split("ContractNLI", "test", real_data)
    others = [folder for split in ("train", "validation") for folder in load_split("ContractNLI", split, real_data)]
    held_out = {question.text for folder in test for question in folder.questions if question.kind == "held-out claim"}
    assert len(held_out) == 5 and held_out.isdisjoint(each.text for folder in others for each in folder.questions)
    assert {folder.name for folder in test}.isdisjoint(folder.name for folder in others)


def test_macro_f1_weighs_the_three_labels_alike(module):
    macro_f1 = module("ask_documents").macro_f1
    assert macro_f1(["yes", "yes", "no", ""], ["yes", "yes", "yes", ""]) == pytest.approx((0.8 + 0 + 1) / 3)


def test_each_kind_of_structure_gives_its_edge(module):
    texts = [
        "Kit:\n\nFor Tent, the Mass is 2 kg, and the Cost is 90.",
        "Kit:\n\nFor Stove, the Mass is 1 kg.",
        'Terms:\n\nAna is the "Guide". She brings:\n\nrope',
        "Pay:\n\nWe pay the Guide.",
    ]
    found = set()
    for edge in module("document_edges").document_edges("", [{"text": text} for text in texts]):
        ends = [texts[end["paragraph"]][end["start"] : end["end"]] for end in (edge["source"], edge["target"])]
        found.add((edge["type"], *ends))
    sentence = 'Ana is the "Guide". She brings:'
    assert found >= {
        ("heading", "Terms:", "rope"),
        ("lead-in", sentence, "rope"),
        ("row", "Tent", "the Cost is 90"),
        ("column", "the Mass is 2 kg", "the Mass is 1 kg"),
        ("defined-term", sentence, "Guide"),
        ("pronoun", "Ana", "She"),
    }
    assert ("column", "the Cost is 90", "the Mass is 1 kg") not in found

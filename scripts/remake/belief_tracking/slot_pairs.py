"""Slots as pairs to learn from: those that the slot reader would judge, if it had been right so far."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from pairs import Pairs

from benchmarks.beliefs.sgd_slots import normalized
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, NO_LABEL, TRUE, UNKNOWN
from edgewise.modeling.breakpoint.heads.entailment.inputs import EntailmentInputs
from edgewise.modeling.breakpoint.slots.guesses import Guess, Utterance, fill, guesses_for, utterances_at
from edgewise.modeling.breakpoint.slots.reader import MAX_OFFERS

# Of the pairs that change nothing, these teach the most: an offer, and the value of another slot.
HARD_WEIGHT = 3.0
HELD_WEIGHT = 0.5


class GoldSlot(NamedTuple):
    """A slot's text, and three lists with an item for each sentence.

    Attributes:
        values: The forms of its value after the sentence, and none if it is empty.
        offers: The values that the sentence only puts forward.
        may_settle: Whether the sentence can set a value, as a system's turn cannot.
    """

    text: str
    values: list[list[str]]
    offers: list[list[str]]
    may_settle: list[bool]


class Verdict(NamedTuple):
    """One pair, with the fields of `Pairs`."""

    sentence: int
    proposition: str
    label: int
    is_change: bool = False
    is_offer: bool = False
    kept_weight: float = 0.0


def slot_pairs(inputs: EntailmentInputs, sentences: Sequence[str], slots: Sequence[GoldSlot]) -> Pairs:
    """Other slots' values linger as offers too, as they do when the reader has been wrong."""
    utterances = [utterances_at(sentences, index) for index in range(len(sentences))]
    all_values = {normalized(form) for slot in slots for forms in slot.values + slot.offers for form in forms}
    affirmative = [slot for slot in slots if not inputs.is_negated([fill(slot.text, "it")])[0]]
    verdicts = [verdict for slot in affirmative for verdict in _verdicts(slot, utterances, all_values)]

    propositions = list(dict.fromkeys(verdict.proposition for verdict in verdicts))
    shape = len(sentences), len(propositions)
    no_pairs = torch.zeros(shape, dtype=torch.bool)
    tables = torch.full(shape, NO_LABEL), no_pairs, no_pairs.clone(), torch.zeros(shape)
    for sentence, proposition, *cells in verdicts:
        for table, cell in zip(tables, cells, strict=True):
            table[sentence, propositions.index(proposition)] = cell
    return Pairs(inputs.sentence_ids(sentences), inputs.proposition_ids(propositions), *tables)


def _verdicts(slot: GoldSlot, utterances: Sequence[list[Utterance]], all_values: set[str]) -> Iterator[Verdict]:
    """A value may be set in words that no candidate spells, as "cheap" sets "inexpensive". Nothing is learnt there."""
    held: Guess | None = None
    offers: list[Guess] = []
    mistakes: list[Guess] = []
    earlier_forms: set[str] = set()
    for index, utterance in enumerate(utterances):
        forms = set(map(normalized, slot.values[index]))
        offered = {normalized(form) for later in [slot.offers[index], *slot.values[index + 1 :]] for form in later}
        guesses = guesses_for(slot.text, utterance, [*([held] if held else []), *offers, *mistakes])
        right = [guess for guess in guesses if normalized(guess.value) in forms]
        is_set = bool(right) and held not in right and slot.may_settle[index]
        is_unspelt = bool(forms) and not right and forms.isdisjoint(earlier_forms)

        new_offers = []
        new_mistakes = []
        for guess in guesses:
            pair = index, fill(slot.text, guess.wording)
            words = normalized(guess.value)
            is_near = any(f" {words} " in f" {form} " or f" {form} " in f" {words} " for form in forms)
            if guess in right:
                if is_set or held in right:
                    yield Verdict(*pair, TRUE, is_set, kept_weight=0 if is_set else HELD_WEIGHT)
                else:
                    new_offers.append(guess)
            elif guess == held:
                yield Verdict(*pair, FALSE, is_change=True)
            elif is_unspelt or (is_near and not right):
                continue
            elif guess not in offers + mistakes and (words in offered or is_near):
                yield Verdict(*pair, UNKNOWN, is_offer=True, kept_weight=HARD_WEIGHT)
                new_offers += [] if is_near else [guess]
            else:
                weight = HARD_WEIGHT if words in all_values else 1.0
                yield Verdict(*pair, FALSE if forms else UNKNOWN, kept_weight=weight)
                new_mistakes += [guess] if words in all_values and guess not in mistakes else []

        held = right[0] if is_set else held if held in right else None
        offers = [guess for guess in dict.fromkeys(new_offers + offers) if guess != held][:MAX_OFFERS]
        mistakes = (new_mistakes + mistakes)[:1]
        earlier_forms = forms

"""Schema-Guided Dialogue: each turn is a row, and each value that a slot is given or offered is a proposition.

A proposition is true while the user's state has that value, and false while it has another. The state changes only at
the user's turns, so what the system offers stays unknown until the user accepts it.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from edgewise.modeling.common.inputs import as_mapping, as_text, as_texts, describe, optional_list, require

from ...errors import DataError
from ...io.records import Record
from ..base.columns import objects_in
from ..base.format import Credit, Example, Format, digest

_CREDIT = Credit("Schema-Guided Dialogue", "Rastogi, Zang, Sunkara, Gupta and Khaitan (2020)", "cc-by-sa-4.0")

UNSPOKEN_VALUES = ("dontcare", "True", "False")  # No turn spells these, so no proposition is made of them.

SlotName = tuple[str, str]  # a service, and one of its slots
State = dict[SlotName, list[str]]  # each filled slot's value, in all the forms said so far


class DialogueTurn(NamedTuple):
    """A turn as a row of a story, the state of all services after it, and the values that it offers."""

    row: str
    is_users: bool
    state: State
    offers: State


def dialogue_turns(dialogue: Mapping[str, Any]) -> list[DialogueTurn]:
    """The turns of a record. A service that a turn does not speak of keeps its state."""
    turns = []
    state: State = {}
    for index, turn in enumerate(objects_in(require(dialogue, "turns"), "turns")):
        field = f"turns[{index}]"
        speaker = as_text(turn.get("speaker"), f"{field}.speaker").strip().capitalize()
        if speaker not in ("User", "System"):
            raise DataError(f"field '{field}.speaker' must be USER or SYSTEM; got {describe(turn['speaker'])}")
        offers: State = {}
        for frame in objects_in(turn.get("frames") or [], f"{field}.frames"):
            service = as_text(frame.get("service"), f"{field}.frames.service")
            if speaker == "User" and frame.get("state") is not None:
                state = {name: forms for name, forms in state.items() if name[0] != service}
                state |= _service_state(service, frame["state"], f"{field}.frames.state")
            for action in objects_in(frame.get("actions") or [], f"{field}.frames.actions"):
                if action.get("act") in ("OFFER", "CONFIRM"):
                    offers[service, str(action.get("slot"))] = as_texts(optional_list(action, "values"), "values")
        row = f"{speaker}: {as_text(turn.get('utterance'), f'{field}.utterance')}"
        turns.append(DialogueTurn(row, speaker == "User", state, offers))
    return turns


def slot_wording(name: SlotName) -> str:
    """A slot from its name alone, since a record does not hold the schema's descriptions.

    Example:
        >>> slot_wording(("RentalCars_1", "pickup_date"))
        'The pickup date for the rental cars is ___'
    """
    service, slot = name
    domain = "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in service.partition("_")[0])
    return f"The {slot.replace('_', ' ')} for the {domain.strip()} is ___"


def _service_state(service: str, state: object, field: str) -> State:
    values = as_mapping(as_mapping(state, field).get("slot_values") or {}, f"{field}.slot_values")
    filled = {slot: forms for slot, forms in values.items() if forms}  # Parquet gives each record all the slots.
    return {(service, slot): as_texts(forms, f"{field}.slot_values.{slot}") for slot, forms in filled.items()}


def _parse(record: Record) -> Iterator[Example]:
    fields = record.fields()
    if "service_name" in fields:  # The makers' schema.json lies among the dialogues.
        return
    turns = dialogue_turns(fields)
    synonyms: dict[tuple[SlotName, str], set[str]] = {}
    tracked = {name for turn in turns for name in turn.state}
    for turn in turns:
        for name, forms in [*turn.state.items(), *turn.offers.items()]:
            for form in forms:
                if name in tracked and form not in UNSPOKEN_VALUES:
                    synonyms.setdefault((name, form), set()).update(forms)

    rows = [turn.row for turn in turns]
    labels = [[_label(turn.state.get(name), form, same) for (name, form), same in synonyms.items()] for turn in turns]
    yield {
        "id": fields.get("dialogue_id"),
        "group": digest(rows),
        "story": rows,
        "propositions": [slot_wording(name).replace("___", form) for name, form in synonyms],
        "labels": labels if synonyms else None,
    }


def _label(held: list[str] | None, form: str, synonyms: set[str]) -> str | None:
    """A form of the right value that nobody has used yet, such as "6 pm" for "six in the evening", has no label."""
    if held is None or held == ["dontcare"]:
        return "unknown"
    if form in held:
        return "true"
    return "false" if synonyms.isdisjoint(held) else None


SGD = Format(
    name="sgd",
    method="breakpoint",
    parse=_parse,
    fields=("dialogue_id|service_name", "turns.utterance|intents"),
    optional_fields=("services",),
    credit=_CREDIT,
)

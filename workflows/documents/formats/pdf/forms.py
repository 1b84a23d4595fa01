"""A form's filled fields, which liteparse reads only if they are drawn, and then often apart from their labels."""

from liteparse import ParsedPage
from liteparse.types import FormField

from .characters import Box
from .words import Word, box_of, lines_of

_BOXES = ("checkbox", "radio", "radiobutton")


def with_fields(words: list[Word], page: ParsedPage) -> list[Word]:
    """The words with each field's value as one more, beside its label."""
    fields = [(field, box_of(field.rect)) for field in page.form_fields or [] if field.rect and _value(field)]
    if not fields:
        return words
    drawn = {word for field, box in fields for word in words if word.lies_in(box) and _is_drawn_by(field, word)}
    labels = [word for word in words if word not in drawn]
    return labels + [_placed(field, box, labels) for field, box in fields]


def _is_drawn_by(field: FormField, word: Word) -> bool:
    return word.text in _value(field) or (field.type in _BOXES and len(word.text) == 1)


def _value(field: FormField) -> str:
    if field.type in _BOXES:
        return "☒" if field.checked else "☐"
    if field.type not in ("text", "combobox", "listbox"):
        return ""
    return " ".join((", ".join(field.selected_options) or field.value or "").split())


def _placed(field: FormField, box: Box, labels: list[Word]) -> Word:
    """The value joins the line that it stands in, or else the one just above."""
    left, top, right, bottom = box
    beside = [word for word in labels if top <= word.middle <= bottom and (word.left < left or field.type in _BOXES)]
    above = [word for word in labels if word.lies_in((left, top - 2 * word.size, right, top))]
    if beside:
        label = min(beside, key=lambda word: min(abs(left - word.right), abs(word.left - right)))
        left = max(left, label.right + label.size / 3) if label.left < left else left
        text = _value(field)
    elif above:
        label = lines_of(above)[-1][-1]
        left = label.right + (0 if label.text[-1] != ":" else label.size / 3)
        text = _value(field) if label.text[-1] == ":" else f": {_value(field)}"
    else:
        return Word(f"{field.alternate_name or field.name}: {_value(field)}", *box, 10, False, -1)
    return Word(text, left, label.top, max(left, right), label.bottom, label.size, False, label.item)

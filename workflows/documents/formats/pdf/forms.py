"""A form's filled fields, which liteparse reads only if they are drawn, and then often apart from their labels."""

from dataclasses import replace

from liteparse import ParsedPage
from liteparse.types import FormField

from .characters import Box
from .words import Word, box_of, lines_of

_BOXES = ("checkbox", "radio")
_SIZE = 10
_PASSWORD = 1 << 13


def with_fields(words: list[Word], page: ParsedPage) -> list[Word]:
    """The words with each field's value as one more, beside its label."""
    fields = [(field, box_of(field.rect)) for field in page.form_fields or [] if field.rect and _value(field)]
    if not fields:
        return words
    drawn = {word for field, box in fields for word in words if word.lies_in(box) and _is_drawn_by(field, word)}
    labels = [word for word in words if word not in drawn]
    return labels + [_placed(field, box, labels) for field, box in fields]


def _is_drawn_by(field: FormField, word: Word) -> bool:
    return word.text in _value(field) or (_is_box(field) and len(word.text) == 1)


def _is_box(field: FormField) -> bool:
    """Merging files often loses the list of fields, and with it their types."""
    return field.type in _BOXES or (field.type == "unknown" and field.value in ("Off", "On", "Yes"))


def _value(field: FormField) -> str:
    if _is_box(field):
        return "☒" if field.checked or (field.type == "unknown" and field.value != "Off") else "☐"
    if field.type not in ("text", "combobox", "listbox", "unknown") or field.field_flags & _PASSWORD:
        return ""
    return " ".join((", ".join(field.selected_options) or field.value or "").split())


def _placed(field: FormField, box: Box, labels: list[Word]) -> Word:
    """The value joins the line that it stands in, or else the one just above. Failing both, the field names it."""
    left, top, right, bottom = box
    beside = [word for word in labels if top <= word.middle <= bottom and (word.left < left or _is_box(field))]
    above = [word for word in labels if word.lies_in((left, top - 2 * word.size, right, top))]
    if beside:
        label = min(beside, key=lambda word: min(abs(left - word.right), abs(word.left - right)))
        if not _is_box(field) and label.text[-1].isalpha() and left - label.right > label.size:
            label.text += ":"
    elif above:
        label = lines_of(above)[-1][-1]
        label.text = label.text.removesuffix(":") + ":"
        left = label.right
    else:
        return Word(f"{field.alternate_name or field.name}: {_value(field)}", *box, _SIZE, is_bold=False, item=-1)
    return replace(label, text=_value(field), left=left, right=max(left, right), is_bold=False)

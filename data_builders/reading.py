"""From files or Hub rows to plain examples: find the format, parse, and say where anything went wrong."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from .errors import DataError, placed
from .formats.catalogue import COLUMNS, FORMATS
from .formats.format import Example, Format
from .io.records import Record, is_json, read_records
from .io.sources import Source

OnInvalid = Callable[[DataError], None]


def refuse(error: DataError) -> None:
    raise error from None


def read_source(source: Source, method: str, name: str | None, on_invalid: OnInvalid) -> Iterator[tuple[str, Example]]:
    """Each example with its place. `name` overrides the format that the content suggests."""
    formats = _formats(method, name)
    if not source.is_parquet and not is_json(source):
        text_formats = [each for each in formats if each.split and (name or _starts_as(each, source))]
        has_header = next(read_records(source, COLUMNS), None) is not None
        if text_formats and not has_header:
            chosen = _for_method(text_formats, method, source.name)
            assert chosen.split
            return _parse(chosen, chosen.split(source), on_invalid)
        if not has_header:
            line = next(number for number, text in source.lines() if text.strip())
            own = [each for each in FORMATS if each.method == method]
            columns = " and ".join(field.partition("|")[0] for field in own[-1].fields)
            names = ", ".join(dict.fromkeys(each.name for each in own if each.split))
            raise DataError(
                f"{source.name}, line {line}: expected JSON, JSON Lines, Parquet, CSV with rows under columns such as "
                f"{columns}{names and f', or a text format ({names})'}; found {source.head.splitlines()[0][:60]!r}"
            )
    return read_table(read_records(source, COLUMNS), source.name, method, name, on_invalid)


def read_table(
    records: Iterator[Record], origin: str, method: str, name: str | None, on_invalid: OnInvalid
) -> Iterator[tuple[str, Example]]:
    leading = []
    for record in records:
        leading.append(record)
        if not record.fault:
            break
    if not leading:
        raise DataError(f"{origin}: there are no records")
    formats = [each for each in _formats(method, name) if each.fields]
    if not formats:
        raise DataError(f"{origin}: the format {name} is for text files, and this is a table")
    matching = [each for each in formats if each.has_fields_of(leading[-1].value)]
    # With no match, the method's last format says which field is missing.
    candidates = (
        [each for each in matching if each.credit] or matching or [f for f in formats if f.method == method][-1:]
    )
    chosen = _for_method(candidates, method, origin)
    records = chain(leading, records)
    return _parse(chosen, chosen.group(records) if chosen.group else records, on_invalid)


def _formats(method: str, name: str | None) -> list[Format]:
    if name is None:
        return [each for each in FORMATS if not each.by_name_only]
    own = [each for each in FORMATS if each.method == method]
    if not (named := [each for each in own if each.name == name]):
        raise DataError(f"{method} has no format {name!r}; it reads {', '.join(dict.fromkeys(f.name for f in own))}")
    return named


def _starts_as(candidate: Format, source: Source) -> bool:
    return bool(candidate.text_start and candidate.text_start.match(source.head))


def _for_method(candidates: list[Format], method: str, origin: str) -> Format:
    for candidate in candidates:
        if candidate.method == method:
            return candidate
    other = candidates[0]
    raise DataError(f"{origin}: this is {other.name} data, which is for the method {other.method}, not {method}")


def _parse(chosen: Format, records: Iterable[Record], on_invalid: OnInvalid) -> Iterator[tuple[str, Example]]:
    for record in records:
        try:
            if record.fault:
                raise DataError(record.fault)
            is_built = isinstance(record.value, dict) and record.value.get("format_version") is not None
            examples = [record.value] if is_built else [e | {"source": chosen.name} for e in chosen.parse(record)]
        except ValueError as error:
            on_invalid(placed(record.place, error))
            continue
        for example in examples:
            yield record.place, example

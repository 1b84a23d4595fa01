"""Predictions and references for multi-hop scores, checked and read from any of their usual layouts."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from .hotpotqa_paragraphs import Paragraphs, as_label_text, is_true

Fact = tuple[str, int]  # a paragraph's name, and a sentence's number there
# Subject, relation and object. In a reference, each may have several right names.
Triple = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
# Whose official script a question is scored by.
Rules = Literal["hotpotqa", "2wiki", "musique", "squad"]

_WHOLE_NUMBER = re.compile(r"\s*(-?\d{1,9})(\.0*)?\s*")
ID_FIELDS = ("_id", "id", "qid", "question_id")
# All that is read of a reference, beside its `context`.
REFERENCE_FIELDS = (*ID_FIELDS, "answer", "answer_aliases", "is_impossible", "supporting_facts", "sp", "evidences")


class ScoringError(ValueError):
    """Input that cannot be scored. Each metric has its own, since `evaluate.load` copies one folder alone."""

    is_user_mistake = True


class Entry(NamedTuple):
    """A prediction or a reference. Either may lack any part, but a reference has an answer, which is "" for none."""

    answer: str | None
    facts: frozenset[Fact] | None
    aliases: tuple[str, ...] = ()
    paragraphs: frozenset[int] | None = None  # those that are marked, or were chosen
    evidence: tuple[Triple, ...] | None = None
    is_answerable: bool = True


class Reference(NamedTuple):
    """`retitled` leads from a title as the labels have it to the paragraph's own. `fields` has each single value."""

    id: str | None
    rules: Rules
    gold: Entry
    context: Paragraphs
    retitled: dict[str, str]
    fields: dict[str, str]


def id_of(record: Mapping[str, Any]) -> str | None:
    identifier = as_label_text(_first_of(record, *ID_FIELDS)) or ""
    return identifier.strip() or None


class EntryReader:
    """Reads references and predictions, and counts what the official scripts may take otherwise."""

    def __init__(self) -> None:
        self.num_retyped = 0

    def read_reference(self, record: Mapping[str, Any], rules: Rules, number: int = 0) -> Reference:
        """`number` is its place among the references, for messages."""
        place = f"reference {id_of(record) or number}"
        is_answerable = not is_true(record.get("is_impossible"))
        answer = (_read_gold_answer(record.get("answer"), place) or "").strip()
        if is_answerable and not answer:
            raise ScoringError(f"{place} has no answer, so it cannot be scored")
        aliases = [_read_answer(alias, place) or "" for alias in _as_list(record.get("answer_aliases"), place)]

        context = Paragraphs(record.get("context"))
        retitled: dict[str, str] = {}
        facts = set()
        # In MuSiQue and SQuAD, a record's facts only stand in for training.
        given_facts = _first_of(record, "supporting_facts", "sp") if rules in ("hotpotqa", "2wiki") else None
        for title, paragraph, sentence in self._read_facts(given_facts, place):
            if paragraph is not None and (context.names or title is None):
                facts.add((context.names[paragraph] if paragraph < len(context.names) else str(paragraph), sentence))
            elif title is not None:
                facts.add((retitled.setdefault(title, context.title_like(title)), sentence))

        gold = Entry(
            answer=answer if is_answerable else "",
            facts=frozenset(facts) or None,
            aliases=tuple(alias for alias in aliases if is_answerable and alias.strip()),
            paragraphs=frozenset(context.marked) if context.marked and rules != "squad" else None,
            evidence=_read_evidence(record.get("evidences"), place) if rules == "2wiki" else None,
            is_answerable=is_answerable,
        )
        fields = {name: str(value) for name, value in record.items() if isinstance(value, str | int)}
        return Reference(id_of(record), rules, gold, context, retitled, fields)

    def read_prediction(self, record: Mapping[str, Any] | None, reference: Reference) -> Entry:
        """Its facts come to name the paragraphs as the reference's do."""
        if record is None:
            return Entry(answer=None, facts=None)
        place = f"prediction {id_of(record) or reference.id or 'without an id'}"
        answer = _read_answer(record.get("answer"), place)
        facts = None
        given_facts = _first_of(record, "supporting_facts", "sp")
        if given_facts is not None:
            facts = set()
            for title, paragraph, sentence in self._read_facts(given_facts, place):
                facts.add((self._cited_name(title, paragraph, reference, place), sentence))
        says_answerable = record.get("predicted_answerable")
        return Entry(
            answer=answer,
            facts=None if facts is None else frozenset(facts),
            paragraphs=_read_chosen_paragraphs(record, place),
            evidence=_read_evidence(_first_of(record, "evidence", "evidences"), place),
            is_answerable=bool(answer) if says_answerable is None else is_true(says_answerable),
        )

    def _cited_name(self, title: str | None, paragraph: int | None, reference: Reference, place: str) -> str:
        """A number counts unless its title shows that it counts in other paragraphs, such as a retriever's."""
        context = reference.context
        if paragraph is not None and paragraph < len(context.names) and title in (None, "", context.titles[paragraph]):
            return context.names[paragraph]
        if title is None:
            return str(paragraph)
        chunks = {name for name, each in zip(context.names, context.titles, strict=True) if each == title != name}
        if title not in reference.retitled and any(name in chunks for name, _ in reference.gold.facts or ()):
            raise ScoringError(f"{place}: several chunks have the title {title!r}; cite one, as in {min(chunks)!r}")
        return reference.retitled.get(title, title)

    def _read_facts(self, facts: Any, place: str) -> list[tuple[str | None, int | None, int]]:
        """Each fact's title, its paragraph's number, and its sentence's. One of the first two may be None."""
        if isinstance(facts, Mapping):  # the Hub's layout, with a list for each column
            titles = facts.get("title")
            numbers = facts.get("sent_id")
            if not isinstance(titles, list) or not isinstance(numbers, list) or len(titles) != len(numbers):
                raise ScoringError(f"{place}: the facts' title and sent_id must be lists of one length")
            facts = list(zip(titles, numbers, strict=True))
        return [self._read_fact(fact, place) for fact in _as_list(facts, place)]

    def _read_fact(self, fact: Any, place: str) -> tuple[str | None, int | None, int]:
        is_pair = isinstance(fact, list | tuple) and len(fact) == 2
        fields = {"title": fact[0], "sent_id": fact[1]} if is_pair else fact
        if not isinstance(fields, Mapping):
            fields = {}
        title = fields.get("title")
        paragraph = _whole_number(fields.get("paragraph"))
        sentence = _whole_number(fields.get("sent_id"))
        has_title = isinstance(title, str | int | float)
        has_paragraph = paragraph is not None and paragraph >= 0
        if sentence is None or not (has_title or has_paragraph):
            raise ScoringError(
                f"{place}: a fact must be [title, sentence number], {{title, sent_id}} or {{paragraph, sent_id}}; "
                f"got {fact!r}"
            )
        # A sheet's facts are all text, and have the paragraph's number, which no official file does.
        self.num_retyped += not isinstance(fields["sent_id"], int) and not has_paragraph
        return as_label_text(title) if has_title else None, paragraph if has_paragraph else None, sentence


def _first_of(record: Mapping[str, Any], *names: str) -> Any:
    return next((record[name] for name in names if record.get(name) is not None), None)


def _as_list(value: Any, place: str) -> list[Any]:
    if value is not None and not isinstance(value, list | tuple):
        raise ScoringError(f"{place}: expected a list; got {value!r}")
    return list(value or ())


def _whole_number(value: Any) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(str(value))
    return int(match[1]) if match else None


def _read_answer(answer: Any, place: str) -> str | None:
    if answer is not None and (isinstance(answer, bool) or not isinstance(answer, str | int | float)):
        raise ScoringError(f"{place}: the answer must be text; got {answer!r}")
    return as_label_text(answer)


def _read_gold_answer(answer: Any, place: str) -> str | None:
    if isinstance(answer, bool):  # YAML and spreadsheets turn yes and no into these.
        return "yes" if answer else "no"
    return _read_answer(answer, place)


def _read_chosen_paragraphs(record: Mapping[str, Any], place: str) -> frozenset[int] | None:
    """MuSiQue's `predicted_support_idxs`, or the pipeline's `paragraphs` unless it had a retriever."""
    chosen = record.get("predicted_support_idxs")
    paragraphs = record.get("paragraphs")
    are_numbers = isinstance(paragraphs, list) and all(isinstance(item, int) for item in paragraphs)
    if chosen is None and are_numbers and "queries" not in record:
        chosen = paragraphs
    if chosen is None:
        return None
    numbers = set()
    for item in _as_list(chosen, place):
        number = _whole_number(item)
        if number is None:
            raise ScoringError(f"{place}: predicted_support_idxs must be paragraphs' numbers; got {item!r}")
        numbers.add(number)
    return frozenset(numbers)


def _read_evidence(evidence: Any, place: str) -> tuple[Triple, ...] | None:
    if evidence is None:
        return None
    if isinstance(evidence, Mapping):  # the Hub's layout, with a list for each column
        evidence = list(zip(*(_as_list(column, place) for column in evidence.values()), strict=False))
    triples = []
    for item in _as_list(evidence, place):
        parts = list(item.values()) if isinstance(item, Mapping) else _as_list(item, place)
        if len(parts) != 3:
            raise ScoringError(f"{place}: evidence must be [subject, relation, object]; got {item!r}")
        subject, relation, target = map(_names_in, parts)
        triples.append((subject, relation, target))
    return tuple(triples)


def _names_in(part: Any) -> tuple[str, ...]:
    names: Iterable[Any] = part if isinstance(part, list | tuple) else [part]
    return tuple(map(str, names))

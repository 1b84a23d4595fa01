"""References as the data sets lay them out: whose rules each is scored by, and the part of it that scoring needs."""

from collections.abc import Mapping
from typing import Any

from .hotpotqa_paragraphs import outline
from .hotpotqa_records import REFERENCE_FIELDS, Rules, ScoringError

# A record that has all of these fields is of that data set. The first match counts.
_RULES_OF_FIELDS: list[tuple[set[str], Rules]] = [
    ({"_id", "evidences"}, "2wiki"),
    ({"id", "type", "evidences"}, "2wiki"),
    ({"_id", "question", "context"}, "hotpotqa"),
    ({"id", "question", "context", "type", "level"}, "hotpotqa"),
    ({"question", "ctxs"}, "squad"),
    ({"input", "context", "answers"}, "squad"),
    ({"qid", "question", "detected_answers"}, "squad"),
]
# By the `source` that the builder gives a row.
RULES_OF_SOURCE: dict[str, Rules] = {
    "hotpotqa": "hotpotqa",
    "2wiki": "2wiki",
    "musique": "musique",
    "squad": "squad",
    "mrqa": "squad",
    "fid": "squad",
    "longbench": "squad",
}
# A built row keeps no triples. The reader predicts none, so all that counts is whether there were any.
_SOME_EVIDENCE = [["subject", "relation", "object"]]
_NO_EVIDENCE_NOTE = "no_evidence_triples"


def rules_of(record: Mapping[str, Any], default: Rules) -> Rules:
    """Those of the public data set whose layout the record has, or else the default."""
    if record.get("format_version") is not None:
        return RULES_OF_SOURCE.get(str(record.get("source")), default)
    if _has_musique_paragraphs(record):
        return "musique"
    if _has_squad_answers(record) and {"question", "context"} <= record.keys():
        return "squad"
    return next((rules for fields, rules in _RULES_OF_FIELDS if fields <= record.keys()), default)


def plain_reference(record: Mapping[str, Any]) -> dict[str, Any]:
    """The record with its labels under HotpotQA's names."""
    if record.get("format_version") is not None:
        return built_reference(record)
    reference = dict(record)
    answers = _texts_in(record.get("answer")) + _texts_in(record.get("answers") or record.get("golden_answers"))
    if answers:
        reference |= {"answer": answers[0], "answer_aliases": answers[1:] + _texts_in(record.get("answer_aliases"))}
    if record.get("answerable") is False or (_has_squad_answers(record) and not answers):
        reference["is_impossible"] = True
    if _has_musique_paragraphs(record):
        reference["context"] = [each | {"text": each["paragraph_text"]} for each in record["paragraphs"]]
    return reference


def built_reference(row: Mapping[str, Any]) -> dict[str, Any]:
    """A built row as the record that it was built from. Its facts have titles, and its paragraphs their sentences."""
    facts: list[Any] = []
    marked = set()
    sentences = set()
    for index, paragraph in enumerate(row["context"]):
        title = paragraph["title"] or str(index)
        sentences |= {(title, sentence) for sentence in range(len(paragraph["sentence_spans"]))}
        for sentence in paragraph["supporting_sentences"]:
            facts.append({"paragraph": index, "sent_id": sentence})
            marked.add((title, sentence))
    listed = dict.fromkeys((fact["title"], fact["sent_id"]) for fact in row["supporting_facts"])
    if marked != sentences.intersection(listed) and "fact_points_nowhere" not in row["notes"]:
        raise ScoringError(
            f"reference {row['id']}: its supporting_facts and its paragraphs' supporting_sentences differ; "
            "after an edit, pass the rows through build_dataset or edgewise build again"
        )
    facts += [fact for fact in listed if fact not in marked]
    reference = {**row, "supporting_facts": facts, "is_impossible": row["answer"] == ""}
    if row["id"] is not None:
        reference["_id"] = row["id"]  # It would come first, if the user's own columns have one.
    if row["source"] == "2wiki":
        reference["evidences"] = [] if _NO_EVIDENCE_NOTE in row["notes"] else _SOME_EVIDENCE
    return reference


def scored_part(reference: Mapping[str, Any]) -> dict[str, Any]:
    """The labels, and the single values that may identify the question. The paragraphs' text is most of a file."""
    kept = {
        name: value for name, value in reference.items() if name in REFERENCE_FIELDS or isinstance(value, str | int)
    }
    return kept | {"context": outline(reference.get("context"))}


def _has_musique_paragraphs(record: Mapping[str, Any]) -> bool:
    paragraphs = record.get("paragraphs")
    if not isinstance(paragraphs, list) or not paragraphs:
        return False
    return all(isinstance(each, dict) and "paragraph_text" in each for each in paragraphs)


def _has_squad_answers(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("answers"), Mapping) and "answer_start" in record["answers"]


def _texts_in(answers: Any) -> list[Any]:
    """One answer or a list, each perhaps under `text`."""
    if isinstance(answers, Mapping):
        answers = answers.get("text")
    items = answers if isinstance(answers, list | tuple) else [answers]
    texts = [item.get("text") if isinstance(item, Mapping) else item for item in items]
    return [text for text in texts if text is not None and str(text).strip()]

"""The scores of multi-hop questions, as the official scripts of HotpotQA, 2WikiMultihopQA, MuSiQue and SQuAD give them.

A question gets the scores that its labels allow. Each score is a mean over the questions that have it.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from .hotpotqa_matching import Match, best_match, composed, evidence_match, joint_match, normalize_answer, squad_match
from .hotpotqa_matching import answer_match as answer_match
from .hotpotqa_matching import set_match as set_match
from .hotpotqa_pairing import pair_up, predicted_records, refuse_copied_gold
from .hotpotqa_records import Entry as Entry
from .hotpotqa_records import EntryReader, Fact, Reference, Rules, ScoringError

logger = logging.getLogger("edgewise.metrics")

# One score of each family, and the key that counts the family's questions where those are not all.
_COUNT_KEYS = {
    "em": "answer_examples",
    "answer_em": "answer_examples",
    "has_answer_em": "has_answer_examples",
    "no_answer_em": "no_answer_examples",
    "sp_em": "sp_examples",
    "evi_em": "evi_examples",
    "joint_em": "joint_examples",
    "support_f1": "support_examples",
    "paragraph_em": "paragraph_examples",
}


class Measurement(NamedTuple):
    """The little that is kept of one question until all have been scored."""

    id: str | None
    rules: Rules
    scores: dict[str, float]
    is_answerable: bool
    knows_if_answerable: bool  # The prediction agrees with `is_answerable`.
    has_wordless_answer: bool


def measure_all(predictions: Any, references: list[Reference], reader: EntryReader) -> list[Measurement]:
    """Score the references that `reader` has read, each by its own rules. A missing prediction scores 0."""
    if not references:
        raise ScoringError("there are no references")
    paired = pair_up(predicted_records(predictions), references)
    entries = [reader.read_prediction(record, reference) for record, reference in zip(paired, references, strict=True)]
    pairs = [(entry, reference.gold) for entry, reference in zip(entries, references, strict=True)]
    refuse_copied_gold(list(filter(None, paired)), [pair for pair, record in zip(pairs, paired, strict=True) if record])

    missing = Counter(part for pair in pairs for part in _missing_parts(*pair))
    warnings = {f"references without {part}, scored as 0": missing[part] for part in sorted(missing)}
    warnings |= Counter(chain.from_iterable(map(_departures_from_official, entries, references)))
    warnings |= {
        "sentence numbers not typed as integers, which the official script may score otherwise": reader.num_retyped,
    }
    for message, count in warnings.items():
        if count:
            logger.warning("%s: %d", message, count)
    return list(map(measure, entries, references))


def measure(prediction: Entry, reference: Reference) -> Measurement:
    """All the scores of one question. MuSiQue gives an unanswerable one none of its own."""
    gold = reference.gold
    scores = {}
    if gold.is_answerable:
        scores = question_scores(prediction, gold, reference.rules) | _paragraph_scores(prediction, reference)
    elif reference.rules != "musique":
        scores = _named_scores("", Match() if prediction.answer is None else squad_match(prediction.answer, []))
    return Measurement(
        id=reference.id,
        rules=reference.rules,
        scores=scores,
        is_answerable=gold.is_answerable,
        knows_if_answerable=prediction.answer is not None and prediction.is_answerable == gold.is_answerable,
        has_wordless_answer=gold.is_answerable and not normalize_answer(gold.answer or ""),
    )


def question_scores(prediction: Entry, reference: Entry, rules: Rules = "hotpotqa") -> dict[str, float]:
    """The scores of one question's answer; and if it has facts, of those and of all together."""
    answer, answer_f1 = _match_answer(prediction.answer, reference, rules)
    scores = _named_scores("", answer) | {"f1": answer_f1}
    if reference.facts is None:
        return scores

    facts = Match()
    if prediction.facts is not None:
        facts = set_match(_compared_facts(prediction.facts, rules), _compared_facts(reference.facts, rules))
    scores |= _named_scores("sp_", facts)
    joint = joint_match(answer, facts)
    if reference.evidence is None:
        return scores | _named_scores("joint_", joint)

    evidence = Match() if prediction.evidence is None else evidence_match(prediction.evidence, reference.evidence)
    scores |= _named_scores("evi_", evidence) | _named_scores("joint_", joint_match(joint, evidence))
    return scores | {"joint_em_without_evidence": joint.em, "joint_f1_without_evidence": joint.f1}


def pooled_scores(measurements: Sequence[Measurement]) -> dict[str, float]:
    """The means, and for each family of scores that some questions lack, the number that have it."""
    num_wordless = sum(each.has_wordless_answer for each in measurements)
    if num_wordless:
        logger.warning("references whose answer the official rules reduce to nothing, such as 'A': %d", num_wordless)

    rows = scores_of_each(measurements)
    scores = mean_scores(rows) | _twin_scores(measurements)
    for name, count_key in _COUNT_KEYS.items():
        count = sum(name in row for row in rows)
        if 0 < count < len(rows):
            scores[count_key] = count
    return scores


def scores_of_each(measurements: Sequence[Measurement]) -> list[dict[str, float]]:
    """Each question's scores, under the names that they have among these questions."""
    answerable = [each for each in measurements if each.is_answerable]
    rows = [each.scores if len(answerable) == len(measurements) else _with_answerability(each) for each in measurements]
    if answerable and all(each.rules == "musique" or "support_f1" in each.scores for each in answerable):
        return list(map(_with_musique_names, rows))
    return rows


def _with_musique_names(scores: Mapping[str, float]) -> dict[str, float]:
    """Where only paragraphs are marked, the answer has two scores, which are named as in MuSiQue."""
    names = {"em": "answer_em", "f1": "answer_f1"}
    return {names.get(name, name): value for name, value in scores.items() if name not in ("prec", "recall")}


def mean_scores(rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each key's mean over the rows that have it."""
    totals: dict[str, float] = defaultdict(float)
    counts: Counter[str] = Counter()
    for row in rows:
        for name, value in row.items():
            totals[name] += value
            counts[name] += 1
    return {name: total / counts[name] for name, total in totals.items()}


def _match_answer(answer: str | None, gold: Entry, rules: Rules) -> tuple[Match, float]:
    """The match, and the F1. In 2Wiki's script the best precision, recall and F1 may each be another alias's."""
    if answer is None:
        return Match(), 0.0
    right_answers = [gold.answer or "", *gold.aliases]
    marks_only_paragraphs = gold.facts is None and gold.paragraphs is not None
    if rules == "squad":
        matches = [squad_match(answer, right_answers)]
    elif rules == "musique" or marks_only_paragraphs:
        matches = [squad_match(answer, [right_answer]) for right_answer in right_answers]
    else:
        matches = [answer_match(answer, right_answer) for right_answer in right_answers]
    best = best_match(matches)
    if rules != "2wiki":
        return best, best.f1
    return Match(best.em, max(match.prec for match in matches), max(match.recall for match in matches)), best.f1


def _paragraph_scores(prediction: Entry, reference: Reference) -> dict[str, float]:
    """`support_f1` where only paragraphs are marked; and the selector's scores where the prediction has its choice."""
    if reference.rules == "musique":
        return _musique_paragraph_scores(prediction, reference)
    gold = reference.gold
    names = reference.context.names

    def names_of(numbers: Iterable[int]) -> set[str | int]:
        """Paragraphs go by name, as facts do, since some data sets repeat one."""
        return {names[number] if 0 <= number < len(names) else number for number in numbers}

    # The paragraph of a gold fact counts even if it was never retrieved.
    supporting = names_of(gold.paragraphs or ()) | {name for name, _ in gold.facts or ()}
    if not supporting:
        return {}
    chosen = names_of(prediction.paragraphs or ())
    scores = {}
    if gold.facts is None:
        cited = chosen if prediction.facts is None else {name for name, _ in prediction.facts}
        scores["support_f1"] = set_match(cited, supporting).f1
    # Without the references' paragraphs, the numbers of the chosen ones say nothing.
    if prediction.paragraphs is not None and (names or not chosen):
        selection = set_match(chosen, supporting)
        scores |= {"paragraph_em": selection.em, "paragraph_recall": selection.recall}
    return scores


def _musique_paragraph_scores(prediction: Entry, reference: Reference) -> dict[str, float]:
    """Paragraphs go by number. Where a prediction chose none, those that it cites count."""
    if not reference.gold.paragraphs:
        return {}
    names = reference.context.names
    cited = {names.index(name) if name in names else name for name, _ in prediction.facts or ()}
    match = set_match(cited if prediction.paragraphs is None else prediction.paragraphs, reference.gold.paragraphs)
    return {"support_f1": match.f1, "paragraph_em": match.em, "paragraph_recall": match.recall}


def _with_answerability(measurement: Measurement) -> dict[str, float]:
    """SQuAD 2's split into questions with and without an answer, and how often the prediction told them apart."""
    scores = measurement.scores | {"answerability_accuracy": float(measurement.knows_if_answerable)}
    if measurement.rules == "musique":
        return scores
    if measurement.is_answerable:
        return scores | {"has_answer_em": scores["em"], "has_answer_f1": scores["f1"]}
    return scores | {"no_answer_em": scores["em"]}


def _twin_scores(measurements: Sequence[Measurement]) -> dict[str, float]:
    """MuSiQue-Full's: a question's scores count only if it and its unanswerable twin were both told apart."""
    twins_by_id = defaultdict(list)
    for each in measurements:
        if each.rules == "musique" and each.id is not None:
            twins_by_id[each.id].append(each)
    rows = []
    for twins in twins_by_id.values():
        answerable = [each.scores for each in twins if each.is_answerable]
        if len(twins) == 2 and len(answerable) == 1:
            both_are_told = all(each.knows_if_answerable for each in twins)
            answer_f1 = answerable[0]["f1"] * both_are_told
            support_f1 = answerable[0].get("support_f1", 0.0) * both_are_told
            rows.append({"group_answer_sufficiency_f1": answer_f1, "group_support_sufficiency_f1": support_f1})
    return mean_scores(rows) | ({"group_examples": len(rows)} if rows else {})


def _missing_parts(prediction: Entry, gold: Entry) -> list[str]:
    has_no_support = prediction.facts is None and (gold.facts is not None or prediction.paragraphs is None)
    is_missing = {
        "a predicted answer": prediction.answer is None,
        "predicted facts": gold.is_answerable and bool(gold.facts or gold.paragraphs) and has_no_support,
        "predicted evidence": gold.evidence is not None and prediction.evidence is None,
    }
    return [part for part in is_missing if is_missing[part]]


def _departures_from_official(prediction: Entry, reference: Reference) -> list[str]:
    """Where the official script takes one thing for two, and these scores do not."""
    sides = (prediction, reference.gold)
    texts = {text for side in sides for text in [side.answer or "", *(name for name, _ in side.facts or ())]}
    words = {word for text in texts for word in text.lower().split()}
    facts = [side.facts for side in sides if side.facts and reference.rules == "2wiki"]
    has_departure = {
        "answers or titles with accents in two Unicode forms, equal here and not in the official script": (
            len(set(map(composed, words))) < len(words)
        ),
        "questions with a fact repeated in another case, counted once here and twice in 2Wiki's script": any(
            len(_compared_facts(each, "2wiki")) < len(each) for each in facts
        ),
    }
    return [message for message in has_departure if has_departure[message]]


def _named_scores(prefix: str, match: Match) -> dict[str, float]:
    return {
        f"{prefix}em": match.em,
        f"{prefix}f1": match.f1,
        f"{prefix}prec": match.prec,
        f"{prefix}recall": match.recall,
    }


def _compared_facts(facts: Iterable[Fact], rules: Rules) -> set[Fact]:
    return {(composed(name.lower() if rules == "2wiki" else name), sentence) for name, sentence in facts}

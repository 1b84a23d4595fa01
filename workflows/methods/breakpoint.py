import json
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from edgewise.data_builders.formats.trip import remixed_pairs
from edgewise.data_builders.formats.trip_files import result_fields
from edgewise.data_builders.formats.trip_states import believed_states, states_from
from edgewise.data_builders.generators.kinship_renaming import renamed_stories
from edgewise.data_builders.generators.world_beliefs import generate_belief_examples
from edgewise.metrics.proposition_scores.proposition_scoring import PropositionTally
from edgewise.metrics.trip_tiered.trip_scoring import trip_scores
from edgewise.modeling import BreakpointConfig, BreakpointForPropositionCls, BreakpointProcessor
from edgewise.modeling.breakpoint.breakpoint_keys import relations_in
from edgewise.modeling.breakpoint.breakpoint_labels import is_labelled
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, NO_LABEL

from ..errors import loading, naming
from ..report.view_breakpoint import as_page, as_text
from .method import CardText, Example, Method, Predictions, backbone_name, write_json_lines


def _create(config: BreakpointConfig, rows: Any, arguments: Namespace) -> tuple[Any, BreakpointProcessor]:
    if not config.conflict_evidence and any(len(row["stories"]) == 2 for row in rows.select_columns("stories")):
        config = config.updated(conflict_evidence=["breakpoints", "beliefs"])
    if config.head == "relations" and not config.relations:
        stories = (story for row in rows.select_columns("stories") for story in row["stories"])
        with naming("the training data"):
            config = config.updated(relations=relations_in(text for story in stories for text in story["propositions"]))
    with loading(name := backbone_name(arguments)):
        model = BreakpointForPropositionCls.from_backbone(name, config)
        return model, BreakpointProcessor.from_config(model.config)


def _extra_examples(rows: Any, count: int, seed: int) -> Iterable[Example]:
    if len(rows[0]["stories"]) == 2:
        return remixed_pairs(rows, count, seed)
    if rows[0]["source"] == "clutrr":
        return renamed_stories(rows, count, seed)
    return generate_belief_examples(count, seed)


def _gold(story: Example) -> list[list[Any]]:
    return [[None if code == NO_LABEL else LABELS[code] for code in row] for row in story["labels"]]


def _official_result(row: Example, result: dict[str, Any]) -> dict[str, Any]:
    """Each side's states are those of the story that it takes as implausible."""
    has_states = row["source"] == "trip"
    beliefs = result["stories"][1 - result["plausible"]]["beliefs"]
    states = believed_states(beliefs, result["conflict"]) if has_states else {}
    record = result_fields(row["id"], "pred", result["plausible"], result["conflict"], states)
    if row["plausible"] is not None:
        story = row["stories"][1 - row["plausible"]]
        states = states_from(story["propositions"], _gold(story)) if has_states else {}
        record |= result_fields(row["id"], "label", row["plausible"], row["conflict"], states)
    return record | {f"story{index}": "\n".join(story["sentences"]) for index, story in enumerate(row["stories"])}


def _score(predictions: Predictions) -> dict[str, float]:
    tally, pairs, answers = PropositionTally(), [], defaultdict(list)
    for row, result in predictions:
        if row["plausible"] is not None:
            pairs.append(_official_result(row, result))
        for story, own in zip(row["stories"], result.get("stories", [result]), strict=True):
            if story["labels"]:
                tally.add(
                    [[each["label"] for each in now] for now in own["beliefs"]], _gold(story), story["constraints"]
                )
            for question, answer in zip(story["questions"], own.get("answers", ()), strict=True):
                if question["answer"]:
                    right = (answer or "").casefold() == question["answer"].casefold()
                    answers["answer_accuracy"].append(right)
                    answers["questions_answered"].append(answer is not None)
                    if question["kind"]:
                        answers[f"answer_accuracy_{question['kind']}"].append(right)
    scores = {name: sum(values) / len(values) for name, values in sorted(answers.items())}
    return (trip_scores(pairs) if pairs else {}) | tally.scores() | scores


def _write(predictions: Predictions, stream: IO[str]) -> None:
    """TRIP gets its official array, and anything else a line for each story."""
    first = next(predictions)
    if first[0]["source"] != "trip":
        write_json_lines(chain([first], predictions), stream)
        return
    for number, (row, result) in enumerate(chain([first], predictions)):
        record = _official_result(row, result) if "plausible" in result else {"id": row["id"], **result}
        stream.write(("," if number else "[") + "\n" + json.dumps(record))
    stream.write("\n]\n")


BREAKPOINT = Method(
    model_class=BreakpointForPropositionCls,
    processor_class=BreakpointProcessor,
    create=_create,
    is_labelled=is_labelled,
    score=_score,
    main_scores=("consistency", "proposition_macro_f1", "answer_accuracy", "constraint_violations"),
    extra_examples=_extra_examples,
    as_page=as_page,
    as_text=as_text,
    card=CardText(
        "A reader that says what is true, false or unknown after each sentence of a story.",
        {"story": ["Ana went to the barn.", "Ana went to the yard."], "propositions": ["Ana is in the barn"]},
        "It judges only propositions worded like those that it was trained on, and its scores are not calibrated. "
        "Splitting sentences as in training needs `pip install sentencex`.",
        "Richardson, Tamari et al. (2022). Breakpoint Transformers for Modeling and Tracking Intermediate Beliefs.",
    ),
    write_predictions=_write,
)

"""The record of the Breakpoint Transformer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from edgewise.data_builders.formats.beliefs.trip import remixed_pairs
from edgewise.data_builders.generators.belief_curriculum import curriculum_examples
from edgewise.data_builders.generators.world_beliefs import generate_belief_examples
from edgewise.metrics.proposition_scores.proposition_scoring import PropositionTally
from edgewise.metrics.proposition_scores.proposition_tally import BeliefTally
from edgewise.modeling import BreakpointConfig, BreakpointForPropositionCls, BreakpointProcessor
from edgewise.modeling.breakpoint.configuration_breakpoint import LABELS, NO_LABEL
from edgewise.modeling.breakpoint.heads.relations.inputs import relations_in

from ..errors import loading, naming
from ..official.trip import STORY_PAIRS
from ..report.views.breakpoint import as_page, as_text
from ..training.run_arguments import RunArguments
from ..typedefs import Example, Flags, Scores
from .method import CardText, Method, Passages, batches_of, lower_two_thirds

if TYPE_CHECKING:  # Slow to import, and `edgewise ask` has no use for them.
    from datasets import Dataset
    from transformers import EvalPrediction


def _create(
    config: BreakpointConfig, rows: Dataset, arguments: RunArguments
) -> tuple[BreakpointForPropositionCls, BreakpointProcessor]:
    """What the config leaves open, the data decides: a head for pairs of stories, and the relations."""
    stories_only = rows.select_columns("stories")
    if not config.conflict_evidence and any(map(_is_pair, stories_only)):
        is_published = config.head == "published"
        config = config.updated(conflict_evidence=["propositions"] if is_published else ["breakpoints", "beliefs"])
    if config.head == "relations" and not config.relations:
        with naming("the training data"):
            config = config.updated(relations=relations_in(_all_propositions(stories_only)))
    backbone_name = arguments.backbone_name()
    with loading(backbone_name):
        model = BreakpointForPropositionCls.from_backbone(backbone_name, config)
        return model, BreakpointProcessor.from_config(model.config)


def _fine_tuning_flags(config: BreakpointConfig) -> Flags:
    rates = {"learning_rate": 1e-4, "num_train_epochs": 1}
    return {**rates, "lora_rank": 8, "config_overrides": lower_two_thirds(config)}


def _is_pair(row: Example) -> bool:
    return len(row["stories"]) == 2


def _has_labels(story: Example) -> bool:
    """A table of blanks is no label."""
    return any(code != NO_LABEL for codes in story["labels"] for code in codes)


def _has_answers(story: Example) -> bool:
    return any(question["answer"] for question in story["questions"])


def _is_labelled(row: Example) -> bool:
    return row["plausible"] is not None or any(_has_labels(story) or _has_answers(story) for story in row["stories"])


def _why_unlearnable(processor: BreakpointProcessor, row: Example) -> str | None:
    config = processor.config
    if row["plausible"] is not None or (config.proposition_loss_weight and any(map(_has_labels, row["stories"]))):
        return None
    questions = [question for story in row["stories"] for question in story["questions"] if question["answer"]]
    if not (questions and config.answer_loss_weight):
        return "the loss on its labels has a weight of 0"
    if config.generates_answers or any(map(_has_right_option, questions)):
        return None
    return "it has only answers, which no belief stands for; give labels, or a T5 as the backbone, which writes answers"


def _has_right_option(question: Example) -> bool:
    return any(option["answer"] == question["answer"] for option in question["options"])


def _passages_of(row: Example) -> Passages:
    stories = [" ".join(story["sentences"]) for story in row["stories"]]
    return Passages(stories, stories)


def _limits(config: BreakpointConfig) -> str:
    if config.head == "entailment":
        return "On text unlike its validation data, take its scores as a ranking."
    return (
        "It judges only propositions worded like those that it was trained on. "
        "Training does not calibrate its scores: take them as a ranking."
    )


def _all_propositions(rows: Dataset) -> Iterator[str]:
    for row in rows:
        for story in row["stories"]:
            yield from story["propositions"]


def _extra_examples(rows: Dataset, count: int, seed: int) -> Iterable[Example]:
    if _is_pair(rows[0]):
        return remixed_pairs(rows, count, seed)
    return generate_belief_examples(count, seed)


def _compute_metrics(prediction: EvalPrediction) -> Scores:
    """Accuracy and F1 over the beliefs that have a label."""
    tally = PropositionTally()
    for outputs, labels in batches_of(prediction):
        gold_codes = labels["beliefs"]  # [examples, beliefs], negative where there is no label
        has_label = gold_codes >= 0
        predicted = [LABELS[code] for code in outputs[0].argmax(-1)[has_label]]
        gold = [LABELS[code] for code in gold_codes[has_label]]
        tally.add([predicted], [gold])
    return tally.scores()


BREAKPOINT = Method(
    model_class=BreakpointForPropositionCls,
    processor_class=BreakpointProcessor,
    create=_create,
    fine_tuning_flags=_fine_tuning_flags,
    has_calibration=lambda config: config.head == "entailment",
    min_calibration_rows=3,  # A story has many beliefs.
    extra_examples=_extra_examples,
    curriculum_examples=curriculum_examples,
    is_labelled=_is_labelled,
    why_unlearnable=_why_unlearnable,
    passages_of=_passages_of,
    new_tally=BeliefTally,
    main_scores=("proposition_macro_f1", "answer_accuracy"),
    default_evaluation=STORY_PAIRS,
    compute_metrics=_compute_metrics,
    as_page=as_page,
    as_text=as_text,
    card=CardText(
        summary="A reader that says what is true, false or unknown after each sentence of a story.",
        example={"story": ["Ana went to the barn.", "Ana went to the yard."], "propositions": ["Ana is in the barn"]},
        limits=_limits,
        pipeline_tag="text-classification",
        citation=(
            "Richardson, Tamari et al. (2022). Breakpoint Transformers for Modeling and Tracking Intermediate Beliefs."
        ),
    ),
)

"""The table of belief heads. A head is imported only when a config names it, so a checkpoint carries only its own."""

from functools import cache
from typing import Any

from ...common.parts import load_part

HEADS = {
    "published": "breakpoint.modeling_breakpoint.PublishedHead",
    "memory": "breakpoint.heads.memory.model.MemoryHead",
    "relations": "breakpoint.heads.relations.model.RelationHead",
    "entailment": "breakpoint.heads.entailment.model.EntailmentHead",
    "locations": "breakpoint.heads.locations.model.LocationHead",
    "paper": "breakpoint.heads.legacy.NarrowHead",
}

# For pairs of stories, a module and its inputs stand beside the belief head if the config has `conflict_evidence`.
OWN_CONFLICTS = ("breakpoint.heads.conflicts.model.ConflictHead", "breakpoint.heads.conflicts.inputs.ConflictInputs")
PUBLISHED_CONFLICTS = {
    "propositions": (
        "breakpoint.heads.conflicts.published.PropositionConflicts",
        "breakpoint.heads.conflicts.published.PropositionInputs",
    ),
    "answers": (
        "breakpoint.heads.conflicts.published.AnswerConflicts",
        "breakpoint.heads.conflicts.published.AnswerInputs",
    ),
}


@cache
def head_class(name: str) -> Any:
    """The subclass of `BeliefHead` with that name."""
    return load_part(HEADS[name])

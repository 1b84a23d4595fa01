"""A reader's head and encoder, as the entailment ones that these scripts train."""

from edgewise.modeling import BreakpointForPropositionCls
from edgewise.modeling.breakpoint.heads.entailment.encoder import EntailmentEncoder
from edgewise.modeling.breakpoint.heads.entailment.model import EntailmentHead


def entailment_parts(model: BreakpointForPropositionCls) -> tuple[EntailmentHead, EntailmentEncoder]:
    assert isinstance(model.head, EntailmentHead) and isinstance(model.encoder, EntailmentEncoder)
    return model.head, model.encoder

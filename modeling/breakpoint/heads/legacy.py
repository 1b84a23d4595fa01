"""The head that `head="paper"` names. Stored checkpoints compute with it; `"published"` is the paper's own."""

from torch import Tensor, nn

from ..configuration_breakpoint import LABELS, BreakpointConfig
from ..modeling_breakpoint import PublishedHead
from .base import BeliefHead


class NarrowHead(PublishedHead):
    """A narrow variant: a projection for each side, no feed-forward layer, and a form scaled as attention is."""

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        BeliefHead.__init__(self, config, encoder_size)  # It has none of the published head's layers.
        self.size = size = config.head_size
        self.breakpoint = nn.Linear(encoder_size, size)
        self.proposition = nn.Linear(encoder_size, size)
        self.attend = nn.Linear(size, 3 * size)
        self.attended = nn.Linear(size, size)  # the attention's output projection
        self.norm = nn.LayerNorm(size)
        self.bilinear = nn.Bilinear(size, size, len(LABELS))

    def project_breakpoints(self, states: Tensor) -> Tensor:
        projected: Tensor = self.breakpoint(states)
        return projected

    def project_propositions(self, states: Tensor) -> Tensor:
        projected: Tensor = self.proposition(states)
        return projected

    def add_context(self, breakpoints: Tensor, context: Tensor) -> Tensor:
        situations: Tensor = self.norm(breakpoints + self.attended(context))
        return situations

    def compare(self, situations: Tensor, proposition_vectors: Tensor) -> Tensor:
        return super().compare(situations * self.size**-0.5, proposition_vectors)

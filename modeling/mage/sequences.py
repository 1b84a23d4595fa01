"""A row of a batch joins passages and a query. This finds the query in it, and puts the sequences in another order."""

import torch
from torch import Tensor

# In `sequence_ids`. Passages count from 1.
QUERY_SEQUENCE = 0
PADDING_SEQUENCE = -1


def gather_tokens(states: Tensor, positions: Tensor) -> Tensor:
    """`states` [batch, tokens, width] at `positions` [batch, count], as [batch, count, width]."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


class QueryTokens:
    """The run of query tokens in each row.

    Args:
        sequence_ids: [batch, tokens].
        query_mask: [batch, query tokens], false past each query's end. Finding its width here would wait for a GPU.
    """

    def __init__(self, sequence_ids: Tensor, query_mask: Tensor | None = None) -> None:
        self.is_query = sequence_ids == QUERY_SEQUENCE
        self.starts = self.is_query.int().argmax(1)
        self.lengths = self.is_query.sum(1)
        width = int(self.lengths.max()) if query_mask is None else query_mask.shape[1]
        offsets = torch.arange(width, device=sequence_ids.device)
        self.is_padding = offsets >= self.lengths[:, None]  # [batch, query tokens]
        self.positions = (self.starts[:, None] + offsets).masked_fill(self.is_padding, 0)

    def summary(self, hidden_states: Tensor, is_placeholder: Tensor) -> Tensor:
        """[batch, width]: the state at the placeholder, or without one the last state of each direction."""
        is_placeholder = is_placeholder & self.is_query
        has_placeholder = is_placeholder.any(1, keepdim=True)
        placeholder_positions = is_placeholder.int().argmax(1, keepdim=True)
        last_positions = torch.stack([self.starts + self.lengths - 1, self.starts], dim=1)  # [batch, directions]
        positions = torch.where(has_placeholder, placeholder_positions, last_positions)

        forward_states, backward_states = gather_tokens(hidden_states, positions).chunk(2, dim=-1)
        return torch.cat([forward_states[:, 0], backward_states[:, 1]], dim=-1)


class ReadingOrder:
    """The order in which each row's sequences are read. Their tokens stay together, and the padding stays last.

    Args:
        sequence_ids: [batch, tokens].
        is_random: Draw an order. Otherwise it is the given one, and the methods change nothing.
    """

    def __init__(self, sequence_ids: Tensor, is_random: bool) -> None:
        self.is_random = is_random
        self.sequence_ids = sequence_ids
        if is_random:
            sequence_keys = torch.rand(sequence_ids.shape, device=sequence_ids.device)  # At most a sequence a token.
            token_keys = sequence_keys.gather(1, sequence_ids.clamp(min=0))
            token_keys = token_keys.masked_fill(sequence_ids == PADDING_SEQUENCE, torch.inf)
            self.old_positions = token_keys.argsort(dim=1, stable=True)
            self.new_positions = self.old_positions.argsort()
            self.sequence_ids = sequence_ids.gather(1, self.old_positions)

    def arrange(self, states: Tensor) -> Tensor:
        return gather_tokens(states, self.old_positions) if self.is_random else states

    def restore(self, states: Tensor) -> Tensor:
        return gather_tokens(states, self.new_positions) if self.is_random else states

    def arrange_edges(self, edges: Tensor | None) -> Tensor | None:
        """`edges` [batch, edges, 3], with their ends at the tokens' new positions."""
        if edges is None or not self.is_random:
            return edges
        ends, types = edges.split([2, 1], dim=-1)
        new_ends = self.new_positions.gather(1, ends.clamp(min=0).flatten(1)).view_as(ends)
        return torch.cat([new_ends, types], dim=-1).masked_fill(edges < 0, -1)

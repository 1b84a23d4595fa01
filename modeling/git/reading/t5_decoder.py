"""T5's decoder, and the search for the answers that it finds likeliest among given runs of tokens.

The decoder never writes freely, so an answer cannot be made up. Since what may follow a token is known from the text,
one pass scores several tokens of several candidates at once, and two or three passes usually end the search.
"""

import copy
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import DynamicCache, EncoderDecoderCache, T5Config

from ...common.compat import missing_from_library, private_name
from ...common.errors import check_finite
from ...layers.mask_hooks import backbone_attention
from ..configuration_git import GITConfig
from ..types import Array

Prefix = tuple[int, ...]

_RUNS_PER_PASS = 4
_TOKENS_AHEAD = 6
_MAX_PASSES = 8
# An open prefix this far below the best one waits, since the pass that is about to run will probably rule it out.
_FRONTIER_MARGIN = math.log(5)

# Flan-T5's feed-forward layers put out twice what float16 can hold. A power of two scales them without rounding.
_FLOAT16_HEADROOM = 256


class AnswerDecoder(nn.Module):
    """T5's decoder and output layer. Its input embeddings are the encoder's."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__()
        attention = backbone_attention(config._attn_implementation)
        t5_config = T5Config(**with_fused_gelu(config.backbone or {}), attn_implementation=attention)
        t5_config.is_decoder = True
        t5_config.num_layers = t5_config.num_decoder_layers
        if config.dropout is not None:
            t5_config.dropout_rate = config.dropout
        self.stack = private_name("transformers.models.t5.modeling_t5", "T5Stack")(t5_config)
        self.stack.embed_tokens = None
        prevent_float16_overflow(self.stack)
        self.lm_head = nn.Linear(t5_config.d_model, t5_config.vocab_size, bias=False)
        self.output_scale = t5_config.d_model**-0.5 if t5_config.scale_decoder_outputs else 1.0
        self.start_id: int = t5_config.decoder_start_token_id
        self.end_id: int = t5_config.eos_token_id

    def forward(
        self, inputs_embeds: Tensor, encoder_states: Tensor, positions: list[int] | None = None, **stack_inputs: Any
    ) -> Tensor:
        """[windows, answer tokens, size] and [windows, tokens, size] to logits [windows, answer tokens, vocabulary].

        With `positions`, only those of the answer's tokens get logits.
        """
        outputs = self.stack(
            inputs_embeds=inputs_embeds, encoder_hidden_states=encoder_states, return_dict=True, **stack_inputs
        )
        hidden_states = outputs.last_hidden_state if positions is None else outputs.last_hidden_state[:, positions]
        logits: Tensor = self.lm_head(hidden_states * self.output_scale)
        return logits.float()

    def output_projections(self) -> list[nn.Module]:
        """The last layer of each feed-forward part, and that of the logits."""
        return [*layers_named(self.stack, "wo"), self.lm_head]

    def shift_right(self, answer_ids: Tensor) -> Tensor:
        """The decoder's input for the labels `answer_ids`, whose padding is negative."""
        start_ids = torch.full_like(answer_ids[:, :1], self.start_id)
        return torch.cat([start_ids, answer_ids[:, :-1].clamp(min=0)], dim=1)

    @torch.no_grad()
    def resize_vocabulary(self, size: int) -> None:
        """New tokens start from the mean of the old ones, which leaves the old probabilities nearly as they were."""
        weight = self.lm_head.weight
        new_rows = weight.mean(0).expand(max(0, size - len(weight)), -1)
        self.lm_head.weight = nn.Parameter(torch.cat([weight[:size], new_rows]), weight.requires_grad)
        self.lm_head.out_features = size


class TokenRun(NamedTuple):
    """Tokens that an answer may start with."""

    ids: Prefix
    may_end: Callable[[int], bool]  # After that many of them. It is asked only as far as the search follows the run.


class Match(NamedTuple):
    """The first tokens of a run, as a whole answer or as the start of one."""

    log_probability: float
    run: int  # Its index among the runs.
    ids: Prefix


class PrefixScorer:
    """A decoder's next-token log-probabilities for one window, kept for every prefix that has been scored."""

    def __init__(
        self,
        decoder: AnswerDecoder,
        embeddings: Callable[[Tensor], Tensor],
        encoder_states: Tensor,
        separator_id: int | None = None,
    ) -> None:
        """`encoder_states` is [1, tokens, size]. A `separator_id` also ends a phrase, as an item of a list."""
        self.decoder = decoder
        self.embeddings = embeddings
        self.encoder_states = encoder_states
        self.separator_id = separator_id
        self.after: dict[Prefix, Array] = {}
        self._earlier_items: Prefix = ()
        self._cache = EncoderDecoderCache(DynamicCache(), DynamicCache())

    def for_item_after(self, item: Prefix) -> Self:
        """The scorer of what follows this item of a list."""
        assert self.separator_id is not None
        scorer = copy.copy(self)
        scorer.after = {}
        scorer._earlier_items = (*self._earlier_items, *item, self.separator_id)
        scorer.score([()])
        return scorer

    def score(self, sequences: Sequence[Prefix]) -> None:
        """Score all prefixes of the sequences in one row. T5's positions are relative, so they can stand end to end."""
        input_ids = []
        owners: list[int] = []
        prefixes: dict[Prefix, int] = {}  # From each to the position at which it ends.
        for number, sequence in enumerate(sequences):
            input_ids += [self.decoder.start_id, *self._earlier_items]
            prefixes |= {sequence[:length]: len(input_ids) - 1 + length for length in range(len(sequence) + 1)}
            input_ids += sequence
            owners += [number] * (len(input_ids) - len(owners))
        prefixes = {prefix: position for prefix, position in prefixes.items() if prefix not in self.after}

        states = self.encoder_states
        owner_ids = torch.tensor(owners, device=states.device)
        may_attend = (owner_ids[:, None] == owner_ids).tril()
        mask = states.new_zeros(may_attend.shape).masked_fill(~may_attend, -torch.inf)
        self._cache.self_attention_cache = DynamicCache()  # Only the keys and values of the text are used again.
        logits = self.decoder(
            self.embeddings(torch.tensor([input_ids], device=states.device)),
            states,
            positions=list(prefixes.values()),
            attention_mask=mask[None, None],
            cache=self._cache,
            use_cache=True,
        )
        check_finite(logits.sum())
        self.after.update(zip(prefixes, logits[0].log_softmax(-1).cpu().numpy(), strict=True))

    def log_probability(self, sequence: Prefix) -> float:
        """The log-probability that the answer starts with `sequence`, which has been scored."""
        return sum(float(self.after[sequence[:length]][token]) for length, token in enumerate(sequence))

    def log_probability_of_end(self, phrase: Prefix) -> float:
        """That a scored phrase ends here, as the answer or as one of its items."""
        following = self.after[phrase]
        if self.separator_id is None:
            return float(following[self.decoder.end_id])
        return float(np.logaddexp(following[self.decoder.end_id], following[self.separator_id]))

    def probability_of_more(self, item: Prefix) -> float:
        """That another item follows, given that a scored phrase ends here."""
        if self.separator_id is None:
            return 0.0
        return math.exp(self.after[item][self.separator_id] - self.log_probability_of_end(item))


def search_runs(scorer: PrefixScorer, runs: Sequence[TokenRun], margin: float = 0) -> list[Match]:
    """Best-first search, until nothing unexplored could come within `margin` of the best's log-probability.

    Returns:
        Every whole answer that was scored, the likeliest first.
    """
    matches, frontier = _walk(scorer, runs)
    for _ in range(_MAX_PASSES):
        floor = matches[0].log_probability - margin if matches else -math.inf
        sequences = list(_next_sequences(frontier, runs, floor))
        if not sequences:
            break
        scorer.score(sequences)
        matches, frontier = _walk(scorer, runs)
    return matches


def _walk(scorer: PrefixScorer, runs: Sequence[TokenRun]) -> tuple[list[Match], list[Match]]:
    """Follow each run as far as it has been scored. Returns the whole answers, and the prefixes that are still open."""
    matches = []
    frontier = []
    for index, run in enumerate(runs):
        log_probability = 0.0
        for length, token in enumerate(run.ids, start=1):
            log_probability += float(scorer.after[run.ids[: length - 1]][token])
            prefix = run.ids[:length]
            if prefix not in scorer.after:
                frontier.append(Match(log_probability, index, prefix))
                break
            if run.may_end(length):
                matches.append(Match(log_probability + scorer.log_probability_of_end(prefix), index, prefix))
    matches.sort(key=lambda match: -match.log_probability)
    frontier.sort(key=lambda match: -match.log_probability)
    return matches, frontier


def _next_sequences(frontier: list[Match], runs: Sequence[TokenRun], floor: float) -> Iterator[Prefix]:
    """One continuation of each of the likeliest open prefixes. Scoring it also opens the prefix's other branches."""
    taken: set[Prefix] = set()
    for log_probability, index, prefix in frontier:
        if log_probability < floor or len(taken) == _RUNS_PER_PASS:
            return
        if taken and log_probability < frontier[0].log_probability - _FRONTIER_MARGIN:
            return
        if prefix not in taken:
            taken.add(prefix)
            # A quotation that has come this far is likely to go on.
            yield runs[index].ids[: len(prefix) + max(_TOKENS_AHEAD, 2 * len(prefix))]


def search_distinct(scorer: PrefixScorer, runs: Sequence[TokenRun], count: int) -> list[Match]:
    """Every mention of the `count` likeliest answers, none of which is part of another. The likeliest come first."""
    found: list[Match] = []
    for _ in range(count):
        matches = search_runs(scorer, runs)
        if not matches:
            break
        best = matches[0]
        # A search that ran out of passes may have missed a likelier answer. The first must not depend on `count`.
        if not found or best.log_probability < found[-1].log_probability:
            found += [match for match in matches if match.ids == best.ids]
        if count > 1:
            runs = [_apart_from(run, best.ids) for run in runs]
    return found


def _apart_from(run: TokenRun, answer: Prefix) -> TokenRun:
    """The run without the ends at which it would hold the answer, or be part of it."""
    lengths = []
    for length in filter(run.may_end, range(1, len(run.ids) + 1)):
        if _holds(run.ids[:length], answer):
            break
        if not _holds(answer, run.ids[:length]):
            lengths.append(length)
    return TokenRun(run.ids[: max(lengths, default=0)], lengths.__contains__)


def _holds(whole: Prefix, part: Prefix) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole) - len(part) + 1))


class Agreement(NamedTuple):
    """The best answer's own probability is low also where it is only unclear how many words belong to it."""

    rival: float  # The probability of the likeliest answer, or start of one, that has less than half in common with it.
    alike: float  # The probability of all the others together, the best included.


def agreement_with_best(scorer: PrefixScorer, runs: Sequence[TokenRun]) -> Agreement:
    search_runs(scorer, runs)
    matches, frontier = _walk(scorer, runs)
    if not matches:
        return Agreement(0.0, 0.0)
    best = set(matches[0].ids)
    rival = 0.0
    alike = {}  # Several runs may start with one phrase.
    for log_probability, _, phrase in matches + frontier:
        if len(best.intersection(phrase)) < (len(set(phrase)) + len(best)) / 4:
            rival = max(rival, math.exp(log_probability))
        else:
            alike[phrase] = math.exp(log_probability)
    return Agreement(rival, sum(alike.values()))


# Changes to T5's layers that leave their results as they are, for the encoder and the decoder alike.


def with_fused_gelu(settings: Mapping[str, Any]) -> dict[str, Any]:
    """T5's activation is written out in eight steps. PyTorch has the same function as one."""
    if settings.get("dense_act_fn") == "gelu_new":
        return {**settings, "dense_act_fn": "gelu_pytorch_tanh"}
    return dict(settings)


def layers_named(t5: nn.Module, name: str) -> list[nn.Module]:
    """T5's inner layers have no public names, so a later transformers may call them otherwise."""
    layers = [module for path, module in t5.named_modules() if path.endswith(f".{name}")]
    if not layers:
        raise missing_from_library("transformers", f"T5's {name}")
    return layers


def prevent_float16_overflow(t5: nn.Module) -> None:
    """transformers keeps each feed-forward layer's `wo` in float32, but autocast and `half()` take no notice of that.

    The layer has no bias, so it can multiply a scaled-down input in float16, and its output be restored in float32.
    """
    for projection in layers_named(t5, "wo"):
        projection.register_forward_pre_hook(_scale_down_for_float16)
        projection.register_forward_hook(_scale_up_from_float16)


def _scale_down_for_float16(module: nn.Module, args: tuple[Tensor]) -> tuple[Tensor]:
    [inputs] = args
    device_type = inputs.device.type
    is_autocast = not inputs.is_meta and torch.is_autocast_enabled(device_type)
    dtype = torch.get_autocast_dtype(device_type) if is_autocast else inputs.dtype
    return (inputs / _FLOAT16_HEADROOM,) if dtype == torch.float16 else args


def _scale_up_from_float16(module: nn.Module, args: tuple[Tensor], outputs: Tensor) -> Tensor:
    return outputs.float() * _FLOAT16_HEADROOM if outputs.dtype == torch.float16 else outputs

"""Which of two stories has a conflict, and between which sentences."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..common.errors import InputError
from ..common.processing_reader import pad
from ..common.subwords import SubwordTokenizer
from .breakpoint_encoder import BreakpointEncoder
from .breakpoint_text import Sentence
from .configuration_breakpoint import FALSE, TRUE, BreakpointConfig
from .structure_breakpoint import PERSISTS

PAIR_FEATURES = 9


def candidates_of(stories: Sequence[Mapping[str, Any]]) -> list[tuple[int, int, int]]:
    """Every (story, earlier sentence, later sentence)."""
    return [(n, *pair) for n, story in enumerate(stories) for pair in combinations(range(len(story["sentences"])), 2)]


def conflict_inputs(
    examples: Sequence[Mapping[str, Any]],
    sentences: list[list[Sentence]],
    subwords: SubwordTokenizer,
    window: int,
    config: BreakpointConfig,
) -> dict[str, Tensor]:
    """The arguments of `ConflictHead`. `sentences` has the stories of all examples in one run."""
    places, features, framed, first = [], [], [], 0
    for number, example in enumerate(examples):
        stories = example["stories"]
        if len(stories) == 2:
            config.check_limit("max_paired_sentences", max(len(story["sentences"]) for story in stories), "sentences")
        known = [set(combinations(story["sentences"], 2)) for story in stories] if len(stories) == 2 else []
        for story, i, j in candidates_of(stories) if known else ():
            texts, other = stories[story]["sentences"], stories[1 - story]["sentences"]
            earlier, later = sentences[first + story][i], sentences[first + story][j]
            # The other story is sound, so two sentences that it also has, in this order, are unlikely to be at fault.
            is_new = (texts[i], texts[j]) not in known[1 - story]
            share_words = bool((set(earlier.keys[1:]) & set(later.keys[1:])) - {None})
            places.append((number, first + story, i, j))
            features.append([
                is_new, j == i + 1, j == len(texts) - 1, texts[i] not in other, texts[j] not in other, share_words,
                is_new * share_words, is_new * min(len(earlier.keys), 20) / 10, is_new * min(len(later.keys), 20) / 10,
            ])  # fmt: skip
            if is_new and "entailment" in config.conflict_evidence:
                framed.append(subwords.frame(earlier.ids[:-1], later.ids[:-1]))
                if len(framed[-1].ids) > window:
                    raise InputError(
                        f"sentences {i} and {j} together do not fit the encoder's window of {window} tokens"
                    )
        first += len(stories)
    persisting = [
        [constraint["propositions"] for constraint in story["constraints"] if constraint["kind"] == PERSISTS]
        for example in examples
        for story in example["stories"]
    ]
    return {
        "places": torch.tensor(places),
        "features": torch.from_numpy(np.array(features, np.float32)),
        "persisting": pad(persisting, fill=-1, item_shape=(2,)),
        "input_ids": pad([pair.ids for pair in framed], subwords.pad_id),
        "type_ids": pad([pair.type_ids for pair in framed]),
        "lengths": torch.tensor([len(pair.ids) for pair in framed]),
    }


class ConflictHead(nn.Module):
    def __init__(self, encoder: BreakpointEncoder, config: BreakpointConfig) -> None:
        super().__init__()
        evidence, size = config.conflict_evidence, encoder.size
        self.position = _Evidence(PAIR_FEATURES, scale=4)
        self.breakpoints = _Evidence(3 * size, scale=0.025) if "breakpoints" in evidence else None
        self.beliefs = _Evidence(2, scale=4) if "beliefs" in evidence else None
        self.entailment = None
        if "entailment" in evidence:
            self.entailment = _Evidence(encoder.backbone.config.num_labels + size, scale=1.5)

    def features(
        self, encoder: BreakpointEncoder, sentences: Tensor, logits: Tensor, inputs: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """Each kind of evidence, a row for each of `inputs["places"]`. `sentences` is [B, T, D]."""
        _, stories, earlier, later = inputs["places"].unbind(1)
        features = {"position": inputs["features"]}
        if self.breakpoints is not None:
            first, second = (nn.functional.layer_norm(sentences[stories, i], (encoder.size,)) for i in (earlier, later))
            features["breakpoints"] = torch.cat([first, second, first * second], dim=-1)
        if self.beliefs is not None:
            features["beliefs"] = _clashes(logits.detach(), inputs["persisting"])[stories, earlier, later]
        if self.entailment is not None and len(inputs["lengths"]):
            read = encoder.entailment(inputs["input_ids"], inputs["type_ids"], inputs["lengths"])
            new_pairs = inputs["features"][:, 0].nonzero()[:, 0]
            features["entailment"] = read.new_zeros(len(stories), read.shape[-1]).index_copy(0, new_pairs, read)
        return features

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        """A logit for each pair of sentences."""
        return torch.stack([getattr(self, kind)(values) for kind, values in features.items()]).sum(0)


class _Evidence(nn.Module):
    """A linear score that starts at zero. `scale` sets how fast it learns, since the features differ in spread."""

    def __init__(self, size: int, scale: float) -> None:
        super().__init__()
        self.weight, self.scale = nn.Parameter(torch.zeros(size)), scale

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)

    def forward(self, features: Tensor) -> Tensor:
        return (features.to(self.weight.dtype) @ self.weight).float() * self.scale


def _clashes(logits: Tensor, persisting: Tensor) -> Tensor:
    """[B, T, T, 2]: how surely what one sentence left behind is not what another needs, at most and in all."""
    beliefs = nn.functional.pad(logits.softmax(-1), (0, 0, 0, 1))  # Padding picks the last column, of zeros.
    persisting = nn.functional.pad(persisting, (0, 0, 0, 1), value=-1)
    rows = torch.arange(len(beliefs), device=beliefs.device)[:, None]
    left, needed = (beliefs[rows, :, persisting[..., side]] for side in (0, 1))
    clash = torch.einsum("bkic,bkjc->bijk", left[..., [FALSE, TRUE]], needed[..., [TRUE, FALSE]])
    return torch.stack([clash.amax(-1), clash.sum(-1).log1p()], dim=-1)

"""Our own head for which of two stories has a conflict, and between which sentences."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from ....layers.mask_hooks import overriding_masks
from ...batch import BeliefBatch
from ...configuration_breakpoint import FALSE, TRUE, BreakpointConfig
from ...encoding.backbone import MaskedEncoder
from ...encoding.cache import row_groups
from ..base import BeliefHead, HeadOutput
from .inputs import ConflictTensors, PairFeatures, SentencePairs

# How fast each kind of evidence learns. Under Adam a score moves with the number and the spread of its features, so
# the few small ones are scaled up, and the three encoder widths of the breakpoints down.
POSITION_SCALE = 4
BREAKPOINTS_SCALE = 0.025
BELIEFS_SCALE = 4
ENTAILMENT_SCALE = 1.5
NUM_CLASH_FEATURES = 2  # the strongest clash, and all of them together

# These backbones pool their tokens for the NLI head, or convolve them, so they need the mask of the padding itself.
_CLASSIFIER_READS_TOKEN_MASK = ("deberta-v2", "modernbert")


class ConflictHead(nn.Module):
    """Scores each candidate by the sum of a linear score for each kind of evidence in the config."""

    def __init__(self, config: BreakpointConfig, encoder: MaskedEncoder) -> None:
        super().__init__()
        self.position = LinearEvidence(len(PairFeatures._fields), POSITION_SCALE)
        self.breakpoints = None
        self.beliefs = None
        self.entailment = None
        if "breakpoints" in config.conflict_evidence:
            self.breakpoints = LinearEvidence(3 * encoder.size, BREAKPOINTS_SCALE)
        if "beliefs" in config.conflict_evidence:
            self.beliefs = LinearEvidence(NUM_CLASH_FEATURES, BELIEFS_SCALE)
        if "entailment" in config.conflict_evidence:
            self.entailment = LinearEvidence(encoder.backbone.config.num_labels + encoder.size, ENTAILMENT_SCALE)

    def predict(
        self, encoder: MaskedEncoder, head: BeliefHead, beliefs: HeadOutput, batch: BeliefBatch, inputs: ConflictTensors
    ) -> Tensor:
        """[C], a logit for each candidate, given what the belief head made of the stories."""
        assert beliefs.sentences is not None, "a head that takes conflict_evidence returns the encoded sentences"
        sentences = beliefs.sentences.means[batch.sentence_index]
        logits: Tensor = self(self.features(encoder, sentences, beliefs.logits, inputs))
        return logits

    def features(
        self, encoder: MaskedEncoder, sentences: Tensor, logits: Tensor, inputs: ConflictTensors
    ) -> dict[str, Tensor]:
        """Each kind of evidence, with a row for each candidate.

        Args:
            encoder: The model's, for its NLI head.
            sentences: [B, T, D], the mean state of each sentence.
            logits: [B, T, P, 3], the beliefs.
            inputs: The candidates.
        """
        _, stories, earlier, later = inputs["places"].unbind(1)
        features = {"position": inputs["features"]}
        if self.breakpoints is not None:
            first = nn.functional.layer_norm(sentences[stories, earlier], (encoder.size,))
            second = nn.functional.layer_norm(sentences[stories, later], (encoder.size,))
            features["breakpoints"] = torch.cat([first, second, first * second], dim=-1)
        if self.beliefs is not None:
            clashes = _clashes(logits.detach(), inputs["persisting"])
            features["beliefs"] = clashes[stories, earlier, later]
        if self.entailment is not None and len(inputs["new_candidates"]) > 0:
            nli_features = entailment_features(encoder, inputs["pairs"])
            zeros = nli_features.new_zeros(len(stories), nli_features.shape[-1])
            features["entailment"] = zeros.index_copy(0, inputs["new_candidates"], nli_features)
        return features

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        """[C], the sum of each kind of evidence's score."""
        scores = [self.get_submodule(kind)(values) for kind, values in features.items()]
        return torch.stack(scores).sum(0)


class LinearEvidence(nn.Module):
    """A linear score that starts at zero, and learns `scale` times as fast as a plain one."""

    def __init__(self, num_features: int, scale: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(num_features))
        self.scale = scale

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)

    def forward(self, features: Tensor) -> Tensor:
        return (features.to(self.weight.dtype) @ self.weight).float() * self.scale


def entailment_features(encoder: MaskedEncoder, pairs: SentencePairs) -> Tensor:
    """For N pairs of sentences: the NLI head's log-probabilities, joined with the vector that it read."""

    def encode(rows: Tensor) -> Tensor:
        input_ids, type_ids, is_token = rows.unbind(-1)
        backbone_config = encoder.backbone.config
        options = {}
        if backbone_config.model_type in _CLASSIFIER_READS_TOKEN_MASK:
            options["attention_mask"] = is_token
        if getattr(backbone_config, "type_vocab_size", 0) > 1:
            options["token_type_ids"] = type_ids
        with overriding_masks(encoder.backbone, encoder.narrowed_masks(is_token[:, None].bool())):
            outputs = encoder.backbone(input_ids=input_ids, output_hidden_states=True, **options)
        first_token_states = outputs.hidden_states[-1][:, 0]
        return torch.cat([outputs.logits.log_softmax(-1), first_token_states], dim=-1)[:, None]

    lengths = pairs["lengths"]
    is_token = torch.arange(pairs["input_ids"].shape[1], device=lengths.device) < lengths[:, None]
    rows = torch.stack([pairs["input_ids"], pairs["type_ids"], is_token.long()], dim=-1)
    if encoder.uses_cache(reuse=False):
        return torch.cat(encoder.encode_with_cache(b"pair", encode, rows, pairs["host"], reuse=False))
    groups = row_groups(pairs["rows_by_length"], pairs["host"].group_shapes)
    features = torch.cat([encode(group.cut_from(rows))[:, 0] for group in groups])
    return features[pairs["rows_by_length"].argsort()]


def _clashes(logits: Tensor, persisting: Tensor) -> Tensor:
    """[B, T, T, 2]: how surely an effect of one sentence denies a precondition of another, at most and in all."""
    # The padding's index of -1 picks a last proposition of zeros. One more row of it lets a story have no constraint.
    beliefs = nn.functional.pad(logits.softmax(-1), (0, 0, 0, 1))  # [B, T, P + 1, 3]
    persisting = nn.functional.pad(persisting, (0, 0, 0, 1), value=-1)  # [B, K + 1, 2]
    stories = torch.arange(len(beliefs), device=beliefs.device)[:, None]
    effects = beliefs[stories, :, persisting[..., 0]]  # [B, K + 1, T, 3]
    preconditions = beliefs[stories, :, persisting[..., 1]]
    effects = torch.stack([effects[..., FALSE], effects[..., TRUE]], dim=-1)
    opposite_preconditions = torch.stack([preconditions[..., TRUE], preconditions[..., FALSE]], dim=-1)
    clashes = torch.einsum("bkic,bkjc->bijk", effects, opposite_preconditions)
    return torch.stack([clashes.amax(-1), clashes.sum(-1).log1p()], dim=-1)

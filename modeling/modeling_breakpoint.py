"""The Breakpoint Transformer (Richardson, Tamari et al., 2022)."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from .backbones import backbone_settings, copy_weights
from .breakpoint_conflicts import ConflictHead
from .breakpoint_encoder import BreakpointEncoder, Words, auto_class_for
from .breakpoint_heads import Layout, MemoryHead, PaperHead
from .configuration_breakpoint import NO_LABEL, TRUE, BreakpointConfig
from .errors import InputError
from .modeling_reader import ReaderPreTrainedModel

Inputs = dict[str, Tensor]


@dataclass
class BeliefOutput(ModelOutput):
    """`logits` is [B, T, P, 3] for false, unknown and true. `conflict_logits` has one for each pair of sentences."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    conflict_logits: Tensor | None = None


class BreakpointForPropositionCls(ReaderPreTrainedModel):
    """Reads a story once, and says of each proposition after each sentence whether it is true, false or unknown.

    Example:
        >>> track = pipeline("belief-tracking", model=checkpoint)
        >>> result = track({"story": "Ana went to the barn. Ana went to the yard.", "propositions": ["Ana is in the barn"]})
        >>> [beliefs[0]["label"] for beliefs in result["beliefs"]]
        ['true', 'false']
    """

    config_class = BreakpointConfig
    base_model_prefix = "breakpoint"
    main_input_name = "sentence_index"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__(config)
        self.encoder = BreakpointEncoder(config)
        self.head = (MemoryHead if config.head == "memory" else PaperHead)(self.encoder.size, config.head_size)
        self.conflicts = ConflictHead(self.encoder, config) if config.conflict_evidence else None
        self.post_init()
        # post_init looks for tied weights, such as T5's embeddings, only in direct children.
        self.all_tied_weights_keys = self.get_expanded_tied_weights_keys(all_submodels=True)
        self.apply_freezing()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: BreakpointConfig | None = None, **settings: Any) -> Self:
        """Start from a pretrained T5 or encoder. `settings` are those of `BreakpointConfig`."""
        backbone = backbone_settings(name_or_path)
        config = (config or BreakpointConfig()).updated(
            **settings, backbone_name_or_path=str(name_or_path), backbone=backbone
        )
        model = cls(config)
        copy_weights(auto_class_for(config).from_pretrained(name_or_path), model.encoder.backbone)
        with torch.no_grad():
            model.encoder.breakpoint.weight.copy_(model.get_input_embeddings().weight.mean(0))
        return model.eval()  # type: ignore[no-any-return]

    def apply_freezing(self) -> None:
        self.encoder.apply_freezing()

    def get_input_embeddings(self) -> Any:
        return self.encoder.backbone.get_input_embeddings()

    @classmethod
    def can_generate(cls) -> bool:
        """No generation config is kept: `generate` hands over to the backbone."""
        return False

    def generate(self, input_ids: Tensor, attention_mask: Tensor | None = None, **options: Any) -> Any:
        """T5's answers to `BreakpointProcessor.question_inputs`."""
        if not self.config.has_decoder:
            raise InputError("only a T5 backbone can generate answers")
        options = {"max_new_tokens": self.config.max_answer_tokens, **options}
        return self.encoder.backbone.generate(input_ids=input_ids, attention_mask=attention_mask, **options)

    def forward(
        self,
        stories: Inputs,
        propositions: Inputs,
        sentence_index: Tensor,
        proposition_index: Tensor,
        sentence_keys: Tensor,
        proposition_keys: Tensor,
        conflict_inputs: Inputs | None = None,
        labels: Inputs | None = None,
    ) -> BeliefOutput:
        """
        Args:
            stories: The arguments of `BreakpointEncoder` for the stories, and `propositions` those for the batch's
                distinct propositions.
            sentence_index: With the next three, the fields of `breakpoint_heads.Layout`.
            conflict_inputs: For pairs of stories, from `breakpoint_conflicts.conflict_inputs`.
            labels: `beliefs` [B, T, P], with -1 for no label; `weight` [B], a story's share of the batch; and where
                they apply, constraints, conflicts, questions and sentences. See `BreakpointProcessor`.
        """
        layout = Layout(sentence_index, proposition_index, sentence_keys, proposition_keys)
        sentences = self.encoder(**stories)
        if self.training and self.config.train_propositions:
            logits, asked = self._sampled_beliefs(sentences, propositions, layout)
        else:
            logits, asked = self._beliefs(sentences, propositions, layout), proposition_index >= 0
        conflict_logits = None
        if self.conflicts is not None and conflict_inputs is not None:
            conflict_logits = self.conflicts(self.encoder, sentences.means[sentence_index], logits, conflict_inputs)
        if labels is None:
            return BeliefOutput(logits=logits, conflict_logits=conflict_logits)

        config, real = self.config, (sentence_index >= 0)[..., None] & asked[:, None]
        story_losses = config.proposition_loss_weight * self._belief_losses(
            logits, labels["beliefs"].masked_fill(~real, NO_LABEL)
        )
        if config.constraint_loss_weight:
            story_losses = story_losses + config.constraint_loss_weight * _constraint_losses(logits, real, labels)
        loss = (story_losses * labels["weight"]).sum()
        if conflict_logits is not None and conflict_inputs is not None:
            loss = (
                loss
                + _conflict_loss(conflict_logits, conflict_inputs["places"][:, 0], labels["conflicts"])
                / labels["examples"]
            )
        if "answer_ids" in labels:
            question = {"input_ids": labels["question_ids"], "attention_mask": labels["question_mask"]}
            loss = loss + config.answer_loss_weight * self._text_loss(
                labels["answer_ids"], labels["answer_weight"], question
            )
        if "sentence_ids" in labels:
            source = {"encoder_outputs": (sentences.breakpoints[:, None],)}
            loss = loss + config.generation_loss_weight * self._text_loss(
                labels["sentence_ids"], labels["sentence_weight"], source
            )
        return BeliefOutput(loss=loss, logits=logits, conflict_logits=conflict_logits)

    def _beliefs(self, sentences: Words, propositions: Inputs, layout: Layout) -> Tensor:
        if not layout.proposition_index.numel():
            return torch.zeros(*layout.sentence_index.shape, 0, 3, device=self.device)
        logits: Tensor = self.head(sentences, self.encoder(**propositions, reuse=True), layout)
        return logits.float()

    def _sampled_beliefs(self, sentences: Words, propositions: Inputs, layout: Layout) -> tuple[Tensor, Tensor]:
        """Logits in the full shape, and which propositions were asked. The others are not even encoded."""
        index = layout.proposition_index
        columns = (torch.rand(index.shape, device=index.device) + (index < 0)).argsort()[
            :, : self.config.train_propositions
        ]
        kept, renumbered = index.gather(1, columns).clamp(min=0).unique(return_inverse=True)
        counts, words = propositions["word_counts"], propositions["word_of_token"][kept]
        old_width, width = layout.proposition_keys.shape[1], int(counts[kept].max()) if len(kept) else 0
        new_words = words % old_width + width * torch.arange(len(kept), device=index.device)[:, None]
        part = {name: tensor[kept] for name, tensor in propositions.items()} | {
            "word_of_token": new_words.where(words >= 0, -1)
        }
        logits = self._beliefs(
            sentences,
            part,
            layout._replace(proposition_index=renumbered, proposition_keys=layout.proposition_keys[kept, :width]),
        )
        full = logits.new_zeros(*logits.shape[:2], index.shape[1], 3).scatter(
            2, columns[:, None, :, None].expand_as(logits), logits
        )
        return full, torch.zeros_like(index, dtype=torch.bool).scatter(1, columns, True) & (index >= 0)

    def _belief_losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        losses = -logits.log_softmax(-1).gather(-1, labels.clamp(min=0)[..., None])[..., 0]
        weights = (labels != NO_LABEL) * torch.where(labels == TRUE, self.config.true_weight, 1.0)
        return (losses * weights).sum((1, 2)) / weights.sum((1, 2)).clamp(min=1e-6)

    def _text_loss(self, targets: Tensor, weights: Tensor, source: dict[str, Any]) -> Tensor:
        logits = self.encoder.backbone(**source, labels=targets, use_cache=False).logits
        losses = nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none").view_as(
            targets
        )
        return (losses.sum(1) / (targets >= 0).sum(1) * weights).sum()


def _constraint_losses(logits: Tensor, real: Tensor, labels: Inputs) -> Tensor:
    """For each story: how far truth adds up past 1 where one may be true, and how far equivalent beliefs differ."""
    beliefs = logits.softmax(-1) * real[..., None]
    excess = (torch.einsum("btp,bkp->btk", beliefs[..., TRUE], labels["at_most_one"].float()) - 1).relu()
    signs = labels["equivalent"].float()
    both_asked = torch.einsum("btp,bkp->btk", real.float(), signs.abs()) == 2
    differences = torch.einsum("btpc,bkp->btkc", beliefs, signs).square().sum(-1) * both_asked
    groups = labels["at_most_one"].any(-1).sum(-1) * real.any(-1).sum(-1)
    return excess.sum((1, 2)) / groups.clamp(min=1) + differences.sum((1, 2)) / both_asked.sum((1, 2)).clamp(min=1)


def _conflict_loss(logits: Tensor, examples: Tensor, right: Tensor) -> Tensor:
    """One softmax over the sentence pairs of both stories."""
    parts = zip(logits.split(sizes := examples.bincount().tolist()), right.split(sizes), strict=True)
    return sum((own.logsumexp(0) - own[wanted].logsumexp(0) for own, wanted in parts if wanted.any()), logits.sum() * 0)

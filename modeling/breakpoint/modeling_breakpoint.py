"""The Breakpoint Transformer (Richardson, Tamari et al., 2022)."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor
from transformers.utils import ModelOutput

from ..common.backbones import backbone_settings, copy_weights
from ..common.errors import InputError
from ..common.modeling_reader import ReaderPreTrainedModel
from .breakpoint_conflicts import ConflictHead
from .breakpoint_encoder import BreakpointEncoder, Words, auto_class_for
from .breakpoint_heads import Layout, MemoryHead, PaperHead
from .breakpoint_losses import belief_loss, conflict_loss, constraint_loss, option_loss, text_loss
from .breakpoint_relations import RelationHead
from .configuration_breakpoint import BreakpointConfig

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
        >>> story = "Ana went to the barn. Ana went to the yard."
        >>> result = track({"story": story, "propositions": ["Ana is in the barn"]})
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
        self.head = _head(config, self.encoder.size)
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
            labels: From `breakpoint_labels.batch_labels`.
        """
        layout = Layout(sentence_index, proposition_index, sentence_keys, proposition_keys)
        sentences = self.encoder(**stories)
        samples = self.training and self.config.train_propositions and len(propositions["input_ids"])
        if samples and labels is not None:
            logits, asked = self._sampled_beliefs(sentences, propositions, layout, labels.get("options"))
        else:
            logits, asked = self._beliefs(sentences, propositions, layout), proposition_index >= 0
        loss = conflict_logits = None
        if labels is not None:
            loss = self._loss(sentences, logits, (sentence_index >= 0)[..., None] & asked[:, None], labels)
        if self.conflicts is not None and conflict_inputs is not None:
            evidence = self.conflicts.features(self.encoder, sentences.means[sentence_index], logits, conflict_inputs)
            conflict_logits = self.conflicts(evidence)
            if loss is not None and labels is not None:
                loss = loss + conflict_loss(conflict_logits, conflict_inputs["places"][:, 0], labels)
        return BeliefOutput(loss=loss, logits=logits, conflict_logits=conflict_logits)

    def _beliefs(self, sentences: Words, propositions: Inputs, layout: Layout) -> Tensor:
        if not layout.proposition_index.numel():
            return torch.zeros(*layout.sentence_index.shape, 0, 3, device=self.device)
        logits: Tensor = self.head(sentences, self.encoder(**propositions, reuse=True), layout)
        return logits.float()

    def _sampled_beliefs(
        self, sentences: Words, propositions: Inputs, layout: Layout, options: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Logits in the full shape, and which propositions were asked. The others are not even encoded."""
        index = layout.proposition_index
        draws = torch.rand(index.shape, device=index.device) + (index < 0)
        if options is not None:  # A question teaches nothing without its right answer.
            draws[options[:, 0, 0], options[:, 0, 2]] -= 1
        columns = draws.argsort()[:, : self.config.train_propositions]
        kept, renumbered = index.gather(1, columns).clamp(min=0).unique(return_inverse=True)

        part = {name: tensor[kept] for name, tensor in propositions.items()}
        words, width = part["word_of_token"], int(part["word_counts"].max())
        rows = torch.arange(len(kept), device=index.device)[:, None]
        part["word_of_token"] = (words % layout.proposition_keys.shape[1] + width * rows).where(words >= 0, -1)
        layout = layout._replace(proposition_index=renumbered, proposition_keys=layout.proposition_keys[kept, :width])
        logits = self._beliefs(sentences, part, layout)

        full = logits.new_zeros(*logits.shape[:2], index.shape[1], 3)
        asked = torch.zeros_like(index, dtype=torch.bool).scatter(1, columns, True) & (index >= 0)
        return full.scatter(2, columns[:, None, :, None].expand_as(logits), logits), asked

    def _loss(self, sentences: Words, logits: Tensor, real: Tensor, labels: Inputs) -> Tensor:
        config, t5 = self.config, self.encoder.backbone
        loss: Tensor = config.proposition_loss_weight * belief_loss(logits, real, labels, config.true_weight)
        if "at_most_one" in labels:
            loss = loss + config.constraint_loss_weight * constraint_loss(logits, real, labels)
        if "options" in labels:
            loss = loss + config.answer_loss_weight * option_loss(logits, real, labels)
        if "answer_ids" in labels:
            question = {"input_ids": labels["question_ids"], "attention_mask": labels["question_mask"]}
            answering = text_loss(t5, labels["answer_ids"], labels["answer_weight"], **question)
            loss = loss + config.answer_loss_weight * answering
        if "sentence_ids" in labels:
            breakpoints = (sentences.breakpoints[:, None],)
            retelling = text_loss(t5, labels["sentence_ids"], labels["sentence_weight"], encoder_outputs=breakpoints)
            loss = loss + config.generation_loss_weight * retelling
        return loss


def _head(config: BreakpointConfig, encoder_size: int) -> torch.nn.Module:
    if config.head == "relations":
        return RelationHead(encoder_size, config.head_size, len(config.relations))
    return (MemoryHead if config.head == "memory" else PaperHead)(encoder_size, config.head_size)

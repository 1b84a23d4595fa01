"""The Breakpoint Transformer (Richardson, Tamari et al., 2022)."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from torch import Tensor, nn
from transformers import GenerationMixin
from transformers.utils import ModelOutput, can_return_tuple

from ..common.backbones import with_pretrained
from ..common.errors import InputError
from ..common.modeling import TRAINER_PADDING, ReaderPreTrainedModel, labels_not_gathered
from .breakpoint_conflicts import ConflictHead
from .breakpoint_head import BeliefBatch, BeliefHead, Inputs, Judgement, Layout
from .breakpoint_idle_weights import with_idle_weights
from .breakpoint_losses import answer_loss, belief_loss, conflict_loss, constraint_loss, option_loss, regeneration_loss
from .breakpoint_memory import MemoryHead
from .breakpoint_paper import PaperHead, PublishedHead
from .breakpoint_relations import RelationHead
from .configuration_breakpoint import BreakpointConfig
from .entailment_head import EntailmentHead
from .locations_head import LocationHead

HEADS: dict[str, type[BeliefHead]] = {
    "memory": MemoryHead,
    "published": PublishedHead,
    "paper": PaperHead,
    "relations": RelationHead,
    "entailment": EntailmentHead,
    "locations": LocationHead,
}


@dataclass
class BeliefOutput(ModelOutput):
    """The output for B stories of up to T sentences and P propositions, encoded in W windows of up to K tokens.

    Args:
        loss: The weighted sum of the losses that the labels call for.
        logits: [B, T, P, 3], for false, unknown and true.
        conflict_logits: For pairs of stories, one for every two sentences of each story.
        example_logits: [examples, beliefs, 3], outside training. Each example's sentences × propositions, a sentence
            after another, then -100. They are what `Trainer.predict` returns, since it cannot join tables.
        hidden_states: [W, K, D] for the embeddings and for each layer that reads the stories. The rows are those of
            `stories["input_ids"]`.
        attentions: [W, heads, K, K] for each of those layers. They need `attn_implementation="eager"`.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    conflict_logits: Tensor | None = None
    example_logits: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


# Remote code that has `generate` without this base is replaced by a nameless subclass, which cannot be pickled.
class BreakpointForPropositionCls(ReaderPreTrainedModel, GenerationMixin):
    """Reads a story once, and says of each proposition after each sentence whether it is true, false or unknown.

    Args:
        config: Its settings, which must include a backbone's. `from_backbone` gives a model to train.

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
    # The heads use their layers' weights directly, and a tracker calls those layers one by one.
    _no_split_modules: ClassVar[list[str]] = [*(head.__name__ for head in HEADS.values()), ConflictHead.__name__]

    def __init__(self, config: BreakpointConfig) -> None:
        super().__init__(config)
        head_class = HEADS[config.head]
        self.encoder = head_class.encoder_class(config)
        self.head = head_class(config, self.encoder.size)
        self.conflicts = ConflictHead(self.encoder, config) if config.conflict_evidence else None
        self.post_init()
        # post_init looks for tied weights, such as T5's embeddings, only in direct children.
        self.all_tied_weights_keys = self.get_expanded_tied_weights_keys(all_submodels=True)
        self.apply_freezing()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: BreakpointConfig | None = None, **settings: Any) -> Self:
        """Start from a pretrained T5 or encoder.

        Args:
            name_or_path: The backbone's name on the Hub, or its folder.
            config: Settings to start from, in place of the defaults.
            settings: Those of `BreakpointConfig`.

        Returns:
            A model with an untrained head, in evaluation mode.

        Example:
            >>> model = BreakpointForPropositionCls.from_backbone("google-t5/t5-small", head="published")
            >>> processor = BreakpointProcessor.from_config(model.config)
        """
        config = with_pretrained((config or BreakpointConfig()).updated(**settings), "backbone", name_or_path)
        config.refuse_idle_settings(config.settings())
        model = cls(config)
        model.encoder.load_backbone(config)
        model.eval()
        return model

    def apply_freezing(self) -> None:
        self.encoder.apply_freezing()
        self.head.apply_freezing()

    def resizable_backbone(self) -> Any:
        return self.encoder.backbone

    def get_input_embeddings(self) -> Any:
        return self.encoder.backbone.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.backbone.set_input_embeddings(value)

    @classmethod
    def can_generate(cls) -> bool:
        """No generation config is kept: `generate` hands over to the backbone."""
        return False

    def generate(self, input_ids: Tensor, attention_mask: Tensor | None = None, **options: Any) -> Any:
        """Answer questions with T5's decoder.

        Args:
            input_ids: [N, T], from `BreakpointProcessor.question_inputs`.
            attention_mask: [N, T], likewise.
            options: Those of transformers' `generate`.

        Returns:
            The token ids of the answers.

        Example:
            >>> inputs = processor.question_inputs([(["Ana went to the barn."], "Where is Ana?")])
            >>> answer_ids = model.generate(**inputs, num_beams=4)
        """
        if not self.config.has_decoder:
            raise InputError("only a T5 backbone can generate answers")
        options = {"max_new_tokens": self.config.max_answer_tokens, **options}
        return self.encoder.backbone.generate(input_ids=input_ids, attention_mask=attention_mask, **options)

    @labels_not_gathered
    @can_return_tuple
    def forward(
        self,
        stories: Inputs,
        propositions: Inputs,
        sentence_index: Tensor,
        proposition_index: Tensor,
        sentence_keys: Tensor | None = None,
        proposition_keys: Tensor | None = None,
        conflict_inputs: Inputs | None = None,
        labels: Inputs | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        belief_index: Tensor | None = None,
        example_labels: Inputs | None = None,
    ) -> BeliefOutput:
        """Judge B stories of up to T sentences and P propositions. `BreakpointProcessor` makes the tensors.

        Args:
            stories: The encoder's inputs for the batch's S sentences.
            propositions: Those for its Q distinct propositions, and the head's `plan` if it has one.
            sentence_index: [B, T], each story's sentences among the S, and -1 in the padding.
            proposition_index: [B, P], each story's propositions among the Q, and -1 in the padding.
            sentence_keys: [S, L], the numbers by which a head matches the sentences' words or names.
            proposition_keys: [Q, M], those of the propositions.
            conflict_inputs: For pairs of stories, the pairs of sentences that may be in conflict.
            labels: The targets of the losses.
            output_hidden_states: Also return the backbone's states over the stories.
            output_attentions: Also return its attention weights over them.
            belief_index: [examples, beliefs], each example's places in the flattened [B, T, P], and -1 in the padding.
            example_labels: The labels of `example_logits`. Only a `Trainer` reads them, for its `compute_metrics`.

        Returns:
            A `BeliefOutput`, or its values as a tuple with `return_dict=False`.

        Example:
            >>> batch = processor({"story": "Ana left.", "propositions": ["Ana is here"], "labels": [["false"]]})
            >>> model(**batch).loss.backward()
        """
        output_hidden_states, output_attentions = self.requested_outputs(output_hidden_states, output_attentions)
        no_keys = sentence_index.new_empty(0, 0)
        layout = Layout(
            sentence_index=sentence_index,
            proposition_index=proposition_index,
            sentence_keys=no_keys if sentence_keys is None else sentence_keys,
            proposition_keys=no_keys if proposition_keys is None else proposition_keys,
            plan=propositions.get("plan", {}),
        )
        batch = BeliefBatch(stories, propositions, layout, labels, output_hidden_states, output_attentions)
        judgement = self.head.judge(self.encoder, batch)

        loss = None
        if labels is not None:
            loss = self._story_loss(judgement, sentence_index, labels)

        conflict_logits = None
        if self.conflicts is not None and conflict_inputs is not None and judgement.sentences is not None:
            sentence_vectors = judgement.sentences.means[sentence_index]  # [B, T, D]
            evidence = self.conflicts.features(self.encoder, sentence_vectors, judgement.logits, conflict_inputs)
            conflict_logits = self.conflicts(evidence)
            if loss is not None and labels is not None:
                loss = loss + conflict_loss(conflict_logits, labels)

        if loss is not None:
            loss = with_idle_weights(loss, self)
        elif example_labels is not None and not self.training:
            loss = judgement.logits.new_zeros(())  # A Trainer demands a loss of each batch whose labels it gathers.

        example_logits = None
        if belief_index is not None and not self.training:
            example_logits = judgement.logits.flatten(0, 2)[belief_index]
            example_logits = example_logits.masked_fill(belief_index[..., None] < 0, TRAINER_PADDING)

        return BeliefOutput(
            loss=loss,
            logits=judgement.logits,
            conflict_logits=conflict_logits,
            example_logits=example_logits,
            hidden_states=judgement.hidden_states,
            attentions=judgement.attentions,
        )

    def _story_loss(self, judgement: Judgement, sentence_index: Tensor, targets: Inputs) -> Tensor:
        """The weighted losses on beliefs, constraints, answers and regenerated sentences, where there are targets."""
        config = self.config
        logits = judgement.logits
        is_judged = (sentence_index >= 0)[:, :, None] & judgement.is_asked[:, None, :]  # [B, T, P]

        loss_on_beliefs = judgement.belief_loss
        if loss_on_beliefs is None:
            is_counted = is_judged if judgement.is_drawn is None else judgement.is_drawn
            loss_on_beliefs = belief_loss(logits, is_counted, targets, config.true_weight)
        loss: Tensor = config.proposition_loss_weight * loss_on_beliefs
        if "at_most_one" in targets:
            loss = loss + config.constraint_loss_weight * constraint_loss(logits, is_judged, targets)
        if "options" in targets:
            loss = loss + config.answer_loss_weight * option_loss(logits, is_judged, targets)

        t5 = self.encoder.backbone
        if "answer_ids" in targets:
            loss = loss + config.answer_loss_weight * answer_loss(t5, targets)
        if "sentence_ids" in targets and judgement.sentences is not None:
            count = config.regenerated_sentences if self.training else None
            loss_on_sentences = regeneration_loss(t5, judgement.sentences.breakpoints, sentence_index, targets, count)
            loss = loss + config.generation_loss_weight * loss_on_sentences
        return loss

"""The settings of the Breakpoint Transformer, and its three labels."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self

from ..common.backbones import CAUSAL_LAYER_PATHS, max_input_tokens
from ..common.configuration import ReaderConfig
from ..common.errors import InputError
from .heads.registry import HEADS, OWN_CONFLICTS, PUBLISHED_CONFLICTS, head_class

LABELS = ("false", "unknown", "true")
FALSE, UNKNOWN, TRUE = range(len(LABELS))
NO_LABEL = -1  # in a table of gold labels, a belief that is not scored

# The settings that only some heads take. A head's class lists its own in `settings`. A config that sets one of these
# for a head without it could not run as it says, so it is always refused.
_READING_SETTINGS = (
    "lookahead", "multi_pass", "sentence_positions", "conflict_evidence", "belief_layers", "labels_per_sentence",
    "placeholders", "english_rules",
)  # fmt: skip
# One of these would merely do nothing. It is refused when a user sets it, and a checkpoint that holds it still opens.
_TUNING_SETTINGS = (
    "train_propositions", "true_weight", "constraint_loss_weight",
    "context_tokens", "separate_layers", "skip_threshold", "change_threshold", "slot_calibration",
)  # fmt: skip


class BreakpointConfig(ReaderConfig):
    """Settings of `BreakpointForPropositionCls` and `BreakpointProcessor`.

    Args:
        backbone_name_or_path: The pretrained T5, encoder or causal language model that the model started from.
        backbone: That model's own settings. `from_backbone` fills this in.
        encoder_layers: Keep only this many of the encoder's layers.
        belief_layers: Read stories and propositions with only this many of them, leaving the rest to entailment.
        head: A name in `heads/registry.py`. `"published"` is the paper's: future-masked attention over the
            breakpoints, and a bilinear form. The others are our own. `"memory"` keeps a state for each word of the
            story, for each proposition. `"relations"` composes relations between names, and takes only propositions
            that name two. `"entailment"` asks an entailment model what each sentence says of each proposition, and
            takes free-form ones. `"locations"` takes only "X exists" and "X is in Y", and finds one consistent
            history of each X; it needs `lookahead`.
        relations: For the relations head, wordings such as "X is Y's son", of which at most one holds for two names.
            `edgewise train` fills this in.
        context_tokens: For the entailment head, the tokens before a sentence that it is read with. Beliefs last
            beyond them, but pronouns and descriptions are resolved within them.
        separate_layers: For the entailment head, the lowest layers in which each sentence and each proposition is
            encoded once, apart. With 0, each pair is read together, which is slower and more accurate.
        skip_threshold: For the entailment head, a pair is not read if its trained gate gives a change less than this
            probability. With 0, every pair is read.
        change_threshold: For the entailment head, a sentence changes no belief with less than this probability.
        slot_calibration: For the entailment head, a factor on the logits of a slot's candidate values, and then what
            is added to those of true and of false.
        english_rules: For the entailment head, the rules of `english/`. A turn's "I" and "you" become names, and its
            closing question is read with the reply. A negated proposition is judged by its affirmative. A sentence
            about another identifier, the other party to a chat or what usually happens forms no belief, and one that
            calls for a sum makes the amount unknown.
        head_size: Width of the head. The published and entailment heads have the encoder's.
        lookahead: Let the encoder see later sentences, as the authors' model does. Otherwise a belief never depends
            on them, and a story can be tracked as it arrives. A causal backbone refuses it.
        multi_pass: The baseline, which encodes the story again up to each breakpoint.
        sentence_positions: Start the positions again in each sentence, and let attention fall off with the distance in
            sentences. A tuned encoder then learns sooner what happened last. T5 keeps its own relative positions too.
        placeholders: Words that the encoder reads in place of the names, which are the capitalised words of a story's
            propositions, in alphabetical order. A small encoder binds a few words to their facts much sooner than
            many names, and cannot learn names by heart. A belief then depends on which other names are asked about.
        window: Tokens that the encoder takes at once, if it can. A longer story is read in windows of whole
            sentences, and the head carries its state across them.
        language: The two-letter code of the language in which sentences are split.
        conflict_evidence: What finds the two conflicting sentences when stories come in pairs. The published head
            needs no more weights with one of `"answers"` from T5's decoder, as in the paper, and `"propositions"` at
            the two breakpoints. Our own conflict head takes any of the `"breakpoints"`, clashing `"beliefs"`, and
            `"entailment"`, which reads the two sentences together with an NLI head.
        train_propositions: Train on a random this many of each story's propositions at each step. The relations
            and locations heads take them all, and refuse it.
        labels_per_sentence: Train on a random this many of each sentence's labels at each step, first those that the
            sentence has made true. The authors take 5.
        true_weight: Weight of true labels in the loss, since they are few.
        proposition_loss_weight: Weight of the loss on beliefs.
        constraint_loss_weight: Weight of the loss on the data's logical constraints.
        answer_loss_weight: Weight of the loss on answers. T5 generates them, unless this is 0; otherwise the beliefs
            choose among each question's options.
        generation_loss_weight: With T5, weight of the loss on regenerating a sentence from its breakpoint.
        regenerated_sentences: In training, that loss takes a random this many sentences of a story. The authors take 1.
        max_answer_tokens: The longest generated answer.
        dropout: Replaces the backbone's own dropout.
        frozen_layers: Keep the embeddings and this many of the lowest layers fixed in training.
        freeze_words: Keep the word embeddings fixed, which in a shallow encoder are most of the weights.
        cache_tokens: Tokens of encoded propositions to keep between calls; 0 keeps none. A wholly frozen encoder
            uses the cache in training too.
        max_sentences: The most sentences in a story.
        max_paired_sentences: The most in a story of a pair, where every two sentences are compared.
        max_characters: The most characters in a story and its propositions.
        max_propositions: The most propositions of a story, with its slots.
        max_names: With the relations head, the most names in a story.
        max_beliefs: The most sentences × propositions of a story, and with the relations head sentences × names².

    Example:
        >>> config = BreakpointConfig(head="published", labels_per_sentence=5)
        >>> config.updated(lookahead=True).sees_later_sentences
        True
    """

    model_type = "edgewise-breakpoint"
    method: ClassVar[str] = "breakpoint"
    task: ClassVar[str] = "belief-tracking"
    task_aliases: ClassVar[tuple[str, ...]] = ("belief-tracking-fast",)
    pipeline_impl: ClassVar[str] = "pipeline_breakpoint.BeliefTrackingPipeline"
    # A Trainer gathers `example_logits` in their place.
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["logits", "conflict_logits", "hidden_states", "attentions"]
    structure_settings: ClassVar[tuple[str, ...]] = (
        "language", "max_sentences", "max_characters", "max_propositions", "max_beliefs",
    )  # fmt: skip

    backbone_name_or_path: str | None = None
    backbone: dict[str, Any] | None = None
    encoder_layers: int | None = None
    belief_layers: int | None = None
    head: str = "memory"
    relations: tuple[str, ...] = ()
    context_tokens: int = 80
    separate_layers: int = 0
    skip_threshold: float = 0.0
    change_threshold: float = 0.1
    slot_calibration: tuple[float, float, float] = (1.0, 0.0, 0.0)
    english_rules: bool = False
    head_size: int = 64
    lookahead: bool = False
    multi_pass: bool = False
    sentence_positions: bool = False
    placeholders: tuple[str, ...] = ()
    window: int = 512
    language: str = "en"
    conflict_evidence: tuple[Literal["answers", "propositions", "breakpoints", "beliefs", "entailment"], ...] = ()
    train_propositions: int | None = None
    labels_per_sentence: int | None = None
    true_weight: float = 1.0
    proposition_loss_weight: float = 1.0
    constraint_loss_weight: float = 0.0
    answer_loss_weight: float = 1.0
    generation_loss_weight: float = 0.1
    regenerated_sentences: int | None = None
    max_answer_tokens: int = 16
    dropout: float | None = None
    frozen_layers: int | None = None
    freeze_words: bool = False
    cache_tokens: int = 50_000
    max_sentences: int = 10_000
    max_paired_sentences: int = 100
    max_characters: int = 2_000_000
    max_propositions: int = 10_000
    max_names: int = 100
    max_beliefs: int = 2_000_000

    def validate_ranges(self) -> None:
        self.require_positive("head_size", "window", "true_weight", "max_answer_tokens", "context_tokens")
        for name in ("labels_per_sentence", "regenerated_sentences"):
            if getattr(self, name) is not None:
                self.require_positive(name)
        self.require_fraction("skip_threshold")
        if len({word.casefold() for word in self.placeholders if word.isalnum()}) < len(self.placeholders):
            raise InputError(f"placeholders must be single words, each given once; got {list(self.placeholders)}")
        if not 0 <= self.change_threshold < 1:
            raise InputError(f"change_threshold must be at least 0 and less than 1; got {self.change_threshold}")

    def validate_head(self) -> None:
        if self.head not in HEADS:
            raise InputError(f"head must be one of {', '.join(HEADS)}; got {self.head!r}")
        self.refuse_idle_settings(_READING_SETTINGS)
        for kind in PUBLISHED_CONFLICTS:
            if kind in self.conflict_evidence and (self.head != "published" or len(self.conflict_evidence) > 1):
                raise InputError(f"conflict_evidence {kind!r} needs the published head, and no other kind beside it")

    def updated(self, **settings: Any) -> Self:
        """A checked copy with other values for some settings, which must be ones that its head reads."""
        config = super().updated(**settings)
        config.refuse_idle_settings(name for name in settings if getattr(config, name) != getattr(self, name))
        return config

    def refuse_idle_settings(self, names: Iterable[str]) -> None:
        """Refuse those of `names` that are set, and that the head does not take."""
        for name in names:
            if name not in _READING_SETTINGS + _TUNING_SETTINGS:
                continue
            is_set = getattr(self, name) != getattr(BreakpointConfig, name)
            if is_set and name not in head_class(self.head).settings:
                raise InputError(f"the {self.head} head does not take {name}; leave it unset, or use another head")

    def parts(self) -> list[str]:
        """A checkpoint carries its own head with its stream and slots, and the code for any pairs of stories."""
        parts = [HEADS[self.head], head_class(self.head).stream]
        if slot_reader := head_class(self.head).slot_reader:
            parts.append(slot_reader)
        if self.conflict_evidence:
            parts += self.conflict_parts
        return parts

    @property
    def slot_part(self) -> str:
        """What follows slots, as a reference for `load_part`. Only a head for free-form propositions has it."""
        reference: str | None = head_class(self.head).slot_reader
        if reference is None:
            raise InputError(f"slots need the entailment head, as the ready-made readers have; this one is {self.head}")
        return reference

    @property
    def conflict_parts(self) -> tuple[str, str]:
        """The module that finds the conflict in a pair of stories, and the class that makes its inputs."""
        return PUBLISHED_CONFLICTS.get(self.conflict_evidence[0], OWN_CONFLICTS)

    def check_fits_window(self, name: str, num_tokens: int, room: int) -> None:
        """Refuse a text that is longer than the `room` that the backbone's special tokens leave in a window."""
        if num_tokens > room:
            raise InputError(
                f"{name} has {num_tokens} tokens, and the encoder's window has room for {room}; split it, or raise "
                "the config's window"
            )

    @property
    def window_size(self) -> int:
        """The most tokens that the encoder takes at once. T5's positions are relative, so it adds no limit."""
        if self.has_decoder:
            return self.window
        # Sentence positions count from 1, and a causal model may have no opening token to stand at 0.
        return min(self.window, max_input_tokens(self.backbone or {}) - (self.is_causal and self.sentence_positions))

    @property
    def is_causal(self) -> bool:
        """Whether the backbone is a language model such as GPT-2, in which a token sees no later token."""
        return (self.backbone or {}).get("model_type") in CAUSAL_LAYER_PATHS

    @property
    def has_decoder(self) -> bool:
        return (self.backbone or {}).get("model_type") == "t5"

    @property
    def generates_answers(self) -> bool:
        """Whether the decoder answers questions. Otherwise the beliefs choose among each question's options."""
        return self.has_decoder and self.answer_loss_weight > 0

    @property
    def masks_later_sentences(self) -> bool:
        """Whether attention inside a window is masked, so that a sentence's states do not depend on later ones."""
        return not (self.lookahead or self.multi_pass)

    @property
    def sees_later_sentences(self) -> bool:
        """Whether a belief may depend on later sentences. In multi-pass reading a window holds none."""
        return self.lookahead and not self.multi_pass

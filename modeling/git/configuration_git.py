"""The settings of the Graph-Induced Transformer and of the multi-hop reader that is built on it."""

import difflib
from typing import Any, ClassVar, Literal, Self

from transformers import PreTrainedConfig

from ..common.configuration import ReaderConfig
from ..common.errors import InputError
from ..layers.graph_attention import GraphLayout
from .graph.edge_types import EDGE_TYPES_BY_BUILDER, SAE_EDGE_TYPES

COMPARISONS_PART = "git.answers.comparisons.read_with_comparisons"
_HOP_SCORER_PARTS = {"titles": "git.selection.titles.TitleHopScorer", "names": "git.selection.names.NameHopScorer"}

# The paper's best layers are 21 to 23 of 24.
_MAX_DEFAULT_GRAPH_LAYERS = 3
# A name this like a builder's edge type is a slip. "same-section" is not that like "same-sentence".
_MISSPELT_FROM_SIMILARITY = 0.85


class GITConfig(ReaderConfig):
    """Settings of `GITModel`, `GITForMultiHopQA` and `GITProcessor`.

    Args:
        backbone_name_or_path: The pretrained model that the reader started from. An encoder gets a span head, and a
            T5 answers with its decoder.
        backbone: That model's own settings. `from_backbone` fills this in.
        selector_name_or_path: The encoder that the paragraph selector started from, best a passage reranker. By
            default it is the reader's.
        selector: That encoder's own settings.
        graph: `"git"` puts the graph in the attention, `"module"` in SAE's graph convolution on top of it.
        graph_builder: Whose graph to find in the text: `"sae"` joins sentences, `"dfgn"` entities, and `"hgn"` the
            question, paragraphs, sentences and entities. With `"none"` there are only your own edges.
        edge_finder: Your own function from a question and its paragraphs to edges, which are added to the builder's.
            The config keeps its name and a digest of its code.
        edge_types: Names of the edge types. By default, all of the builder's. A near miss of one of those is refused.
        edge_heads: The attention heads of the first edge type, then those of the next. By default the first heads.
        heads_per_type: How many heads follow each edge type. The paper has one.
        question_edges: Join the question's tokens to every node, as the paper does.
        git_layers: The layers that have the graph, from 0. By default the extra layers, or without any a short run
            that ends just before the last layer.
        num_extra_layers: New layers on top of the backbone.
        graph_module_hops: Rounds of SAE's graph convolution.
        reader_heads: With `"sae"`, support and answer type are judged from sentence nodes, so a graph module feeds
            both. With `"direct"`, the answer type is judged from the encoder's states. `"auto"` is `"sae"` where there
            is a graph module.
        entity_finder: `"rules"`, `"spacy:MODEL"`, or `"ner:MODEL"` for a token-classification model.
        language: The language for splitting sentences.
        min_hops: The fewest paragraphs to choose.
        max_hops: The most paragraphs to choose.
        beam_size: Sets of paragraphs kept at each hop.
        selector_size: Width of the selector's new layers.
        selector_window: Tokens of question and paragraph that the selector reads. It keeps the most relevant sentences.
        selector_features: `"titles"` links paragraphs mostly by their titles. `"names"` also links them by the names
            and rare words in their text, and takes only the relevance score from the selector's encoder.
        retrieval_size: Paragraphs asked of a retriever at each hop.
        shortlist_above: A context of more paragraphs than this is searched by its words, hop by hop, and the selector
            sees only what is found. By default the selector sees every paragraph.
        read_threshold: Also read the paragraphs that have this probability of being needed. They are cited only if
            the answer comes from them. By default only the likeliest set is read.
        window: Tokens that the reader takes at once, if the backbone can. Longer text is read in overlapping windows.
        instruction: What follows the question in a T5's input.
        no_answer_text: What a T5 writes when the text holds no answer.
        yes_no_instruction: Replaces `instruction` after a question that only yes or no can answer.
        not_said_text: Replaces `no_answer_text` for such a question.
        max_answer_tokens: The longest answer, or item of a list.
        max_answer_items: Above 1, a T5 may answer with a list. Its labels have "; " between the items.
        split_comparisons: Answer a comparison of two things by asking about each, and comparing the answers. An
            ordering that this cannot settle, and that the text does not state, counts as a guess.
        support_threshold: The score from which a sentence is cited.
        confidence_head: A head turns the selector's and the reader's evidence into the score. A `calibrated` model
            always has one.
        confidence_features: How many pieces of evidence that head weighs, from the first on. By default all.
        calibrated: That head was fitted to the present weights, so a score is the probability of being right.
            Training turns this off, and `GITProcessor.calibrate` turns it on.
        can_abstain: The model has learnt to decline, and does so unless a call asks for a guess. By default, whether
            it is `calibrated`.
        no_answer_threshold: Decline from this probability that there is no answer.
        not_said_threshold: Replaces that for a yes/no question, where a wrong answer is harder to notice.
        span_loss_weight: Weight of the span loss beside the support, type and selection losses.
        use_gold_paragraphs: Read the labelled paragraphs and leave the selector out, to measure the reader alone.
        dropout: Replaces the backbones' own dropout.
        frozen_layers: Keep the reader's embeddings and this many of its lowest layers fixed in training.
        selector_frozen_layers: The same for the selector.
        max_paragraphs: The most paragraphs in an example.
        max_characters: The most characters in an example.
        max_edges: The most nodes, and the most edges, that an example may bring.

    Example:
        >>> GITConfig(edge_types=["cites", "replies"]).typed_heads
        (0, 1)
    """

    model_type = "edgewise-git"
    method: ClassVar[str] = "git"
    task: ClassVar[str] = "multi-hop-qa"
    pipeline_impl: ClassVar[str] = "pipeline_git.MultiHopPipeline"
    # A Trainer gets `example_logits` in place of these, which have a row for each window. It has no use for the states.
    keys_to_ignore_at_inference: ClassVar[list[str]] = [
        "start_logits",
        "end_logits",
        "type_logits",
        "support_logits",
        "answer_logits",
        "hidden_states",
        "attentions",
        "last_hidden_state",
        "sentence_states",
    ]
    structure_settings: ClassVar[tuple[str, ...]] = (
        "graph_builder",
        "edge_finder",
        "entity_finder",
        "language",
        "max_paragraphs",
        "max_characters",
        "max_edges",
    )

    backbone_name_or_path: str | None = None
    backbone: dict[str, Any] | None = None
    selector_name_or_path: str | None = None
    selector: dict[str, Any] | None = None

    graph: Literal["git", "module", "both", "none"] = "git"
    graph_builder: Literal["sae", "dfgn", "hgn", "none"] = "sae"
    edge_finder: str | None = None
    edge_types: tuple[str, ...] = SAE_EDGE_TYPES
    edge_heads: tuple[int, ...] | None = None
    heads_per_type: int = 1
    question_edges: bool = True
    git_layers: tuple[int, ...] | None = None
    num_extra_layers: int = 0
    graph_module_hops: int = 3
    reader_heads: Literal["auto", "sae", "direct"] = "auto"
    entity_finder: str = "rules"
    language: str = "en"

    min_hops: int = 2
    max_hops: int = 4
    beam_size: int = 8
    selector_size: int = 64
    selector_window: int = 256
    selector_features: Literal["titles", "names"] = "titles"
    retrieval_size: int = 10
    shortlist_above: int | None = None
    read_threshold: float | None = None

    window: int = 512
    instruction: str = '(If the question is unanswerable, say "unanswerable")'  # As in Flan's SQuAD 2.0 prompts.
    no_answer_text: str = "unanswerable"
    yes_no_instruction: str | None = None
    not_said_text: str | None = None
    max_answer_tokens: int = 30
    max_answer_items: int = 1
    split_comparisons: bool = False
    support_threshold: float = 0.5
    confidence_head: bool = False
    confidence_features: int | None = None
    calibrated: bool = False
    can_abstain: bool | None = None
    no_answer_threshold: float = 0.5
    not_said_threshold: float | None = None

    span_loss_weight: float = 0.3
    use_gold_paragraphs: bool = False
    dropout: float | None = None
    frozen_layers: int | None = None
    selector_frozen_layers: int | None = None

    max_paragraphs: int = 1000
    max_characters: int = 5_000_000
    max_edges: int = 100_000

    def __post_init__(self, **kwargs: Any) -> None:
        was_saved = self.transformers_version is not None
        self.confidence_head = self.confidence_head or self.calibrated
        if self.can_abstain is None:
            self.can_abstain = self.calibrated
        # Another builder's types are left over from before `graph_builder` was changed.
        if self.edge_types and self.edge_types in EDGE_TYPES_BY_BUILDER.values():
            self.edge_types = EDGE_TYPES_BY_BUILDER[self.graph_builder] or self.edge_types
        if not was_saved:  # A checkpoint that was trained with a misspelt type must still open.
            _refuse_misspelt_types(self)
        super().__post_init__(**kwargs)

    def updated(self, **settings: Any) -> Self:
        config = super().updated(**settings)
        if "edge_types" in settings:
            _refuse_misspelt_types(config)
        return config

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        loaded = super().from_dict(config_dict, **kwargs)
        config = loaded[0] if isinstance(loaded, tuple) else loaded
        if "edge_types" in kwargs:
            _refuse_misspelt_types(config)
        return loaded

    def validate_ranges(self) -> None:
        self.require_positive("min_hops", "beam_size", "selector_size", "selector_window", "retrieval_size")
        self.require_positive("window", "max_answer_tokens", "max_answer_items")
        self.require_fraction("support_threshold", "no_answer_threshold")
        for name in ("shortlist_above", "confidence_features"):
            if getattr(self, name) is not None:
                self.require_positive(name)
        for name in ("read_threshold", "not_said_threshold", "dropout"):
            if getattr(self, name) is not None:
                self.require_fraction(name)
        for name in ("num_extra_layers", "graph_module_hops", "span_loss_weight"):
            if getattr(self, name) < 0:
                raise InputError(f"{name} must not be negative; got {getattr(self, name)}")
        if self.max_hops < self.min_hops:
            raise InputError(f"max_hops is {self.max_hops}, below min_hops of {self.min_hops}")
        for name in ("no_answer_text", "not_said_text"):
            if getattr(self, name) is not None and not getattr(self, name).strip():
                raise InputError(f"{name} is empty")

    def validate_edge_heads(self) -> None:
        self.require_positive("heads_per_type")
        if not self.edge_types or len(self.typed_heads) != len(self.edge_types) * self.heads_per_type:
            count = "one head" if self.heads_per_type == 1 else f"{self.heads_per_type} heads"
            raise InputError(f"edge_heads {self.edge_heads} must have {count} for each of edge_types {self.edge_types}")

    def validate_reader_heads(self) -> None:
        if self.reader_heads == "sae" and self.has_decoder:
            raise InputError("reader_heads cannot be sae for a T5, whose decoder answers in place of SAE's heads")

    @property
    def has_sae_heads(self) -> bool:
        """Whether support and answer type are judged from sentence nodes."""
        if self.reader_heads == "auto":
            return self.graph in ("module", "both") and not self.has_decoder
        return self.reader_heads == "sae"

    @property
    def nodes_see_themselves(self) -> bool:
        """In HGN's graph they do so only by self-loops. Otherwise its paragraph nodes would hide every finer edge."""
        return self.graph_builder != "hgn"

    @property
    def typed_heads(self) -> tuple[int, ...]:
        """The attention heads of the first edge type, then those of the next."""
        if self.edge_heads is None:
            return tuple(range(len(self.edge_types) * self.heads_per_type))
        return self.edge_heads

    @property
    def has_decoder(self) -> bool:
        """Whether the backbone writes its answers, and so needs no span head."""
        return self.backbone is not None and self.backbone["model_type"] == "t5"

    @property
    def can_find_missing(self) -> bool:
        """Whether the selector can say that the next paragraph is missing from the context."""
        return self.selector_features == "names"

    @property
    def reader_part(self) -> str:
        """Where the `Reader` for this backbone is."""
        return "git.reading.t5_reader.T5Reader" if self.has_decoder else "git.reading.span_reader.SpanReader"

    @property
    def hop_scorer_part(self) -> str:
        """Where the `HopScorer` for these `selector_features` is."""
        return _HOP_SCORER_PARTS[self.selector_features]

    def has_pretrained_head(self, role: str, class_suffix: str, num_labels: int) -> bool:
        """Whether the pretrained `"backbone"` or `"selector"` was saved from a class with such a head."""
        settings = getattr(self, role) or {}
        has_class = any(name.endswith(class_suffix) for name in settings.get("architectures") or ())
        return has_class and len(settings.get("id2label") or ()) == num_labels

    def parts(self) -> list[str]:
        parts = [self.reader_part]
        if self.selector:
            parts.append(self.hop_scorer_part)
        if self.split_comparisons:
            parts.append(COMPARISONS_PART)
        return parts

    def graph_layers(self, depth: int) -> tuple[int, ...]:
        """The layers that follow the graph, in a backbone of `depth` layers, counting the extra ones."""
        if self.graph in ("module", "none"):
            return ()
        if self.git_layers is not None:
            return self.git_layers
        if self.num_extra_layers:
            return tuple(range(depth - self.num_extra_layers, depth))
        if depth == 1:
            return (0,)
        last_layer = depth - 1
        count = max(1, min(_MAX_DEFAULT_GRAPH_LAYERS, depth // 3))
        return tuple(range(last_layer - count, last_layer))

    def graph_layout(self, backbone: PreTrainedConfig) -> GraphLayout:
        """The heads and layers of a backbone that follow the graph. Numbers that it lacks are refused."""
        heads, layers = self.typed_heads, self.graph_layers(backbone.num_hidden_layers)
        if layers:
            _check_numbers("git_layers", layers, backbone.num_hidden_layers)
            if self.edge_heads is None and len(heads) > backbone.num_attention_heads:
                raise InputError(
                    f"the edge types need {len(heads)} attention heads, and this backbone has "
                    f"{backbone.num_attention_heads}; take fewer, or let types share a head with edge_heads"
                )
            _check_numbers("edge_heads", heads, backbone.num_attention_heads)
        heads_by_type = [
            heads[first : first + self.heads_per_type] for first in range(0, len(heads), self.heads_per_type)
        ]
        return GraphLayout(heads_by_type, layers, self.nodes_see_themselves)


def _check_numbers(setting: str, numbers: tuple[int, ...], count: int) -> None:
    if not all(0 <= number < count for number in numbers):
        raise InputError(f"{setting} is {list(numbers)}; this backbone has numbers 0 to {count - 1}")


def _refuse_misspelt_types(config: GITConfig) -> None:
    """A misspelt edge type would match no edge, and so turn a part of the graph off."""
    every_built_type = {name for names in EDGE_TYPES_BY_BUILDER.values() for name in names}
    left_out = [name for name in EDGE_TYPES_BY_BUILDER[config.graph_builder] if name not in config.edge_types]
    for name in config.edge_types:
        meant = difflib.get_close_matches(name.lower().replace("_", "-"), left_out, cutoff=_MISSPELT_FROM_SIMILARITY)
        if meant and name not in every_built_type:
            raise InputError(f"edge_types has {name!r}, which no graph builder finds; did you mean {meant[0]!r}?")

from typing import Any, ClassVar, Literal

from ..common.configuration_reader import ReaderConfig
from ..common.errors import InputError

SAME_PARAGRAPH, QUESTION_ENTITY, SHARED_ENTITY = SAE_EDGE_TYPES = "same-paragraph", "question-entity", "shared-entity"


class GITConfig(ReaderConfig):
    """Settings of `GITModel`, `GITForMultiHopQA` and `GITProcessor`.

    Args:
        backbone_name_or_path: The pretrained encoder that the reader started from.
        backbone: That encoder's own settings. `from_backbone` fills this in.
        selector_name_or_path: The encoder that the paragraph selector started from, best a passage reranker. By
            default it is the reader's.
        selector: That encoder's own settings.
        graph: `"git"` puts the graph in the attention, `"module"` in SAE's graph convolution on top of it.
        edge_types: Names of the edge types.
        edge_heads: The attention head of each edge type. By default they take the first heads.
        git_layers: The layers that have the graph, from 0. By default the extra layers, or without any a short run
            that ends just before the last layer.
        num_extra_layers: New layers on top of the backbone.
        graph_module_hops: Rounds of SAE's graph convolution.
        entity_finder: `"rules"`, `"spacy:MODEL"`, or `"ner:MODEL"` for a token-classification model.
        language: The language for splitting sentences.
        min_hops: The fewest paragraphs to choose.
        max_hops: The most paragraphs to choose.
        beam_size: Sets of paragraphs kept at each hop.
        selector_size: Width of the selector's new layers.
        selector_window: Tokens of question and paragraph that the selector reads. It keeps the most relevant sentences.
        window: Tokens that the reader takes at once, if the backbone can. Longer text is read in overlapping windows.
        max_answer_tokens: The longest answer.
        support_threshold: The score from which a sentence is cited.
        span_loss_weight: Weight of the span loss beside the support, type and selection losses.
        use_gold_paragraphs: Read the labelled paragraphs and leave the selector out, to measure the reader alone.
        dropout: Replaces the backbones' own dropout.
        frozen_layers: Keep the reader's embeddings and this many of its lowest layers fixed in training.
        selector_frozen_layers: The same for the selector.
        max_paragraphs: The most paragraphs in an example.
        max_characters: The most characters in an example.
        max_edges: The most nodes, and the most edges, that an example may bring.
    """

    model_type = "edgewise-git"
    method: ClassVar[str] = "git"
    task: ClassVar[str] = "multi-hop-qa"
    structure_settings: ClassVar[tuple[str, ...]] = (
        "entity_finder", "language", "max_paragraphs", "max_characters", "max_edges",
    )  # fmt: skip

    backbone_name_or_path: str | None = None
    backbone: dict[str, Any] | None = None
    selector_name_or_path: str | None = None
    selector: dict[str, Any] | None = None
    graph: Literal["git", "module", "both", "none"] = "git"
    edge_types: tuple[str, ...] = SAE_EDGE_TYPES
    edge_heads: tuple[int, ...] | None = None
    git_layers: tuple[int, ...] | None = None
    num_extra_layers: int = 0
    graph_module_hops: int = 3
    entity_finder: str = "rules"
    language: str = "en"
    min_hops: int = 2
    max_hops: int = 4
    beam_size: int = 8
    selector_size: int = 64
    selector_window: int = 256
    window: int = 512
    max_answer_tokens: int = 30
    support_threshold: float = 0.5
    span_loss_weight: float = 0.3
    use_gold_paragraphs: bool = False
    dropout: float | None = None
    frozen_layers: int | None = None
    selector_frozen_layers: int | None = None
    max_paragraphs: int = 1000
    max_characters: int = 5_000_000
    max_edges: int = 100_000

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.require_positive(
            "min_hops", "beam_size", "selector_size", "selector_window", "window", "max_answer_tokens"
        )
        self.require_fraction("support_threshold")
        if self.max_hops < self.min_hops:
            raise InputError(f"max_hops is {self.max_hops}, below min_hops of {self.min_hops}")
        if not self.edge_types or len(self.typed_heads) != len(self.edge_types):
            raise InputError(
                f"edge_heads {self.edge_heads} must have one head for each of edge_types {self.edge_types}"
            )

    @property
    def typed_heads(self) -> tuple[int, ...]:
        return tuple(range(len(self.edge_types))) if self.edge_heads is None else self.edge_heads

    def graph_layers(self, depth: int) -> tuple[int, ...]:
        """For a backbone of `depth` layers, counting the extra ones."""
        if self.graph in ("module", "none"):
            return ()
        if self.git_layers is not None:
            return self.git_layers
        if self.num_extra_layers or depth == 1:
            return tuple(range(depth - max(1, self.num_extra_layers), depth))
        return tuple(range(depth - 1 - max(1, min(3, depth // 3)), depth - 1))

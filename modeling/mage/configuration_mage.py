"""The settings of the MAGE cloze reader."""

from typing import Any, ClassVar, Literal

from ..common.configuration import ReaderConfig
from ..common.errors import InputError
from ..text.linker.weights import SHIPPED_DIGEST, find_weights

SPECIAL_WORDS = ("<pad>", "<unknown>", "@placeholder")  # The first words of every vocabulary.
PAD_ID = 0
UNKNOWN_ID = 1
PLACEHOLDER_ID = 2

COREFERENCE = "coreference"
NO_ANSWER = ""  # The class of a reader that can abstain.

# The code that only some settings use, as `load_part` takes it.
RANKER = "text.linker.ranker.load_linker"
RULES = "text.linker.legacy_rules.link_by_rules"
BACKBONE = "mage.backbone.encoder.MageBackbone"
BACKBONE_EMBEDDINGS = "mage.backbone.encoder.BackboneEmbeddings"
WINDOW_MAKER = "mage.backbone.windows.WindowMaker"
BEST_MENTION = "mage.answers.mentions.best_mention"


class MageConfig(ReaderConfig):
    """Settings of `MageGruForCloze` and `MageProcessor`.

    Args:
        backbone_name_or_path: The masked language model whose states the reader takes in place of word embeddings.
        backbone: That model's own settings. `from_backbone` fills this in.
        window: Subwords that the backbone takes at once, if it can. Longer text is read in overlapping windows.
        vocab_size: Words with an embedding of their own, counting the three special ones.
        embedding_size: Width of a word's embedding.
        freeze_words: Keep the words' embeddings fixed, as suits pretrained vectors.
        sequential_size: Width of the state's slice that follows word order.
        edge_types: Names of the edge types. The linker and `clusters` give `"coreference"`.
        edge_sizes: Width of each edge type's slice. With none, the reader is a plain GRU.
        num_hidden_layers: Recurrent layers.
        reader: `"gated-attention"` multiplies the passage by the query between layers, and `"bi-gru"` does not.
        cell: `"mage"`, or a baseline of the same total width: `"shared"` (one state for all edge types), `"dag"`
            (DAG-RNN), `"chain-ids"` (a GRU that is told each token's chain) or `"gru"`.
        answer_mode: `"extractive"` points into the passage, `"classification"` picks one of `answers`, and `"both"`
            has the two compete in one softmax.
        answers: The answers that can be given without pointing. Training fills this in.
        answer_span: `"word"` answers with the written word that is pointed at, and `"mention"` with its mention.
        can_abstain: Learn the probability that the passages hold no answer, from the examples where they hold none.
            Such a reader declines unless it is asked for a guess.
        temperature: Divides the logits. `MageProcessor.calibrate` fits it.
        decline_bias: Is then added to the logit of no answer, and is fitted with it.
        anonymous_words: Embeddings that stand in for unknown words. Each such word of an example takes its own.
        name_dropout: How often training hides an entity's word behind an anonymous one, so that new names work.
        hide_names: Hide every entity's word, in prediction too, so that only the edges tell entities apart.
        dropout: Dropout on each layer's inputs.
        shuffle_sequences: Join passages and query in a random order while training. Otherwise the query is last.
        query_feature: Tell each word whether it occurs in the query.
        linker: `"ranker"`, `"rules"`, `"exact"` (equal words) or `"none"`, for examples that bring no clusters.
        linker_digest: Names the weights of the ranker and its tagger, which are saved with the processor.
        edge_finder: Your own function from a query and its passages to edges, which are added to those of the chains.
            The config keeps its name and a digest of its code.
        max_tokens: The most tokens in an example.
        max_query_tokens: The most tokens in its query. Attention costs their number times that of all tokens.
        max_edges: The most edges in an example, and the most tokens in the mentions of its clusters.
        max_matches: The most places at which an example's candidates stand in its passages.

    Example:
        >>> config = MageConfig(edge_types=["coreference", "is-a"], edge_sizes=[16, 8])
        >>> config.state_size
        72
    """

    model_type = "edgewise-mage"
    method: ClassVar[str] = "mage"
    task: ClassVar[str] = "cloze"
    structure_settings: ClassVar[tuple[str, ...]] = (
        "linker",
        "linker_digest",
        "edge_finder",
        "max_tokens",
        "max_edges",
    )

    backbone_name_or_path: str | None = None
    backbone: dict[str, Any] | None = None
    window: int = 512
    vocab_size: int = len(SPECIAL_WORDS)
    embedding_size: int = 64
    freeze_words: bool = False
    sequential_size: int = 48
    edge_types: tuple[str, ...] = (COREFERENCE,)
    edge_sizes: tuple[int, ...] = (16,)
    num_hidden_layers: int = 3
    reader: Literal["gated-attention", "bi-gru"] = "gated-attention"
    cell: Literal["mage", "shared", "dag", "chain-ids", "gru"] = "mage"
    answer_mode: Literal["both", "extractive", "classification"] = "both"
    answers: tuple[str, ...] = ()
    answer_span: Literal["word", "mention"] = "word"
    can_abstain: bool = False
    temperature: float = 1.0
    decline_bias: float = 0.0
    anonymous_words: int = 64
    name_dropout: float = 0.5
    hide_names: bool = False
    dropout: float = 0.1
    shuffle_sequences: bool = False
    query_feature: bool = True
    linker: Literal["ranker", "rules", "exact", "none"] = "ranker"
    linker_digest: str = SHIPPED_DIGEST
    edge_finder: str | None = None
    max_tokens: int = 100_000
    max_query_tokens: int = 1_000
    max_edges: int = 1_000_000
    max_matches: int = 1_000_000

    def validate_ranges(self) -> None:
        self.require_positive("vocab_size", "embedding_size", "sequential_size", "num_hidden_layers", "anonymous_words")
        self.require_positive("window", "temperature")
        self.require_fraction("name_dropout", "dropout")

    def validate_edge_sizes(self) -> None:
        if self.edge_sizes and self.edge_types and len(self.edge_sizes) != len(self.edge_types):
            raise InputError(
                f"edge_sizes {self.edge_sizes} must have one width for each of edge_types {self.edge_types}"
            )

    def parts(self) -> list[str]:
        parts = [RANKER] if self.uses_tagger else []
        if self.linker == "rules":
            parts.append(RULES)
        if self.has_backbone:
            parts += [BACKBONE, BACKBONE_EMBEDDINGS, WINDOW_MAKER]
        if self.answer_span == "mention":
            parts.append(BEST_MENTION)
        return parts

    def linker_weights(self) -> bytes:
        """The contents of the file that `linker_digest` names."""
        return find_weights(self.linker_digest, self.name_or_path, getattr(self, "_commit_hash", None))

    @property
    def has_backbone(self) -> bool:
        return bool(self.backbone_name_or_path or self.backbone)

    @property
    def uses_tagger(self) -> bool:
        """Whether the reader needs the ranker's weights. With any linker, its tagger serves backbones and mentions."""
        return self.linker == "ranker" or self.has_backbone or self.answer_span == "mention"

    @property
    def answer_classes(self) -> tuple[str, ...]:
        """What the logits after the tokens' stand for."""
        return (NO_ANSWER, *self.answers) if self.can_abstain else self.answers

    @property
    def uses_edges(self) -> bool:
        """Whether the recurrent layers follow edges. If not, they are plain GRUs."""
        has_edge_slices = bool(self.edge_types and self.edge_sizes)
        return has_edge_slices and self.cell not in ("gru", "chain-ids")

    @property
    def state_size(self) -> int:
        """The width of a layer's state in one direction."""
        return self.sequential_size + sum(self.edge_sizes)

"""The Graph-Induced Transformer (Hong et al., 2022), and a multi-hop reader on it, after SAE (Tu et al., 2020).

GIT puts a text's graph into a pretrained encoder without adding a parameter. A node is a set of tokens, such as a
sentence or an entity, and an edge is full attention between the tokens of two nodes. In a few layers near the top, each
edge type takes one attention head, in which token i may attend to token j only if

    i and j lie in one node,  or in two nodes that an edge of that type joins,  or either is in the question.

All other heads and layers stay as they were. `following_graph` makes these masks, for `GITModel` and for any model
that `add_graph` was given. `GITForMultiHopQA` first selects paragraphs, and then reads them with a `GITModel`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import ModelOutput, can_return_tuple

from ..common.backbones import (
    LAYER_PATHS,
    check_supported,
    copy_weights,
    freeze,
    group_by_length,
    load_pretrained,
    max_group_tokens,
    with_pretrained,
)
from ..common.batches import move_to_device
from ..common.errors import InputError, check_finite
from ..common.modeling import ReaderPreTrainedModel, labels_not_gathered
from ..common.parts import load_part
from ..layers.graph_attention import GraphInputs, following_graph
from ..layers.mask_hooks import install_hooks
from ..text.subwords import SubwordTokenizer
from .answers.confidence import ConfidenceHead, calibrated_scores, confidence_features, used_paragraphs
from .configuration_git import GITConfig
from .reading.graph_module import GraphModule
from .reading.reader import EncodedWindows, Reader
from .reading.training import side_by_side, support_loss
from .reading.windows import keep_outputs, window_tensors
from .selection.features import SelectorInput
from .selection.selector import ParagraphSelector
from .selection.training import HopLabel, hop_loss
from .types import Assessment, Example, Reading, Selection, Window


class GITPreTrainedModel(ReaderPreTrainedModel):
    config_class = GITConfig
    base_model_prefix = "git"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _no_split_modules: ClassVar[list[str]] = [
        "GraphModule",
        "DirectHeads",
        "SaeHeads",
        "CitationHead",
        "TitleHopScorer",
        "NameHopScorer",
    ]

    def get_input_embeddings(self) -> nn.Module:
        embeddings: nn.Module = self.resizable_backbone().get_input_embeddings()
        return embeddings

    def set_input_embeddings(self, embeddings: nn.Module) -> None:
        self.resizable_backbone().set_input_embeddings(embeddings)


class GITModel(GITPreTrainedModel):
    """A pretrained encoder in which some attention heads follow a typed graph. It adds no parameters."""

    def __init__(self, config: GITConfig) -> None:
        super().__init__(config)
        check_supported(config.backbone or {}, [*LAYER_PATHS, "t5"], "; add_graph also takes causal models")
        self.backbone = load_part(config.reader_part)().build_encoder(config)
        install_hooks(self.backbone)

        self.graph_layout = config.graph_layout(self.backbone.config)
        self.graph_layers = self.graph_layout.layers
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: GITConfig | None = None, **settings: Any) -> Self:
        """Start from a pretrained encoder.

        Args:
            name_or_path: Its name on the Hub, or its folder.
            config: By default, `GITConfig()`.
            settings: Replace those of `config`.

        Returns:
            The model, in evaluation mode.
        """
        model = cls(with_pretrained((config or GITConfig()).updated(**settings), "backbone", name_or_path))
        copy_weights(load_pretrained(AutoModel, name_or_path, model.config), model.backbone)
        model.eval()
        return model

    def resizable_backbone(self) -> PreTrainedModel:
        return self.backbone

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        node_mask: Tensor | None = None,
        edges: Tensor | None = None,
        question_mask: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        check_graph: bool = True,
        **options: Any,
    ) -> BaseModelOutput:
        """Run the backbone, with the graph's masks in its graph layers.

        Args:
            input_ids: [batch, tokens], and likewise `attention_mask` and `token_type_ids`.
            node_mask: [batch, nodes, tokens], true where a token belongs to a node. Nodes may overlap.
            edges: [batch, edges, 3] of (node, node, type), padded with -1. An edge lets the two nodes see each other.
            question_mask: [batch, tokens], true for the tokens that every node sees, if the config has
                `question_edges`.
            output_hidden_states: Also return the embeddings and each layer's output.
            output_attentions: Also return each layer's attention weights, which takes eager attention.
            check_graph: Refuse edges that name no node or no type. On a GPU this waits for the device, so turn it off
                if your collator makes the graph, as `GITProcessor` does.
            options: Passed to the backbone, such as `inputs_embeds`.

        Returns:
            The backbone's output.
        """
        output_hidden_states, output_attentions = self.requested_outputs(output_hidden_states, output_attentions)
        inputs = options | {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "output_hidden_states": output_hidden_states,
            "output_attentions": output_attentions,
            "return_dict": True,
        }
        if token_type_ids is not None and getattr(self.backbone.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        if not self.graph_layers:
            return self.backbone(**inputs)

        if node_mask is None:
            raise InputError("node_mask is missing; to run without a graph, set the config's graph to 'none'")
        graph = GraphInputs(node_mask, edges, question_mask if self.config.question_edges else None)
        with following_graph(self.backbone, self.graph_layout, graph, inputs, check=check_graph):
            return self.backbone(**inputs)


@dataclass
class MultiHopOutput(ModelOutput):
    """What `GITForMultiHopQA` returns. Its logits have a row for each window.

    Args:
        loss: The mean over examples, if there are labels. It is 0 if a Trainer is told that there are none.
        start_logits: [windows, tokens], from an encoder backbone. The first token stands for "not in this window".
        end_logits: The same for the answer's end.
        type_logits: [windows, 3] for span, yes and no, from an encoder backbone.
        support_logits: [windows, sentences].
        answer_logits: [windows, answer tokens, vocabulary], from a T5 backbone. Without labels it has no tokens.
        hidden_states: The encoder's embeddings and each of its layers' outputs, if asked for.
        attentions: Each encoder layer's attention weights, if asked for.
        last_hidden_state: [windows, tokens, size], from a T5 backbone, whose decoder searches them for an answer.
        sentence_states: [windows, sentences, size], from a T5 backbone, whose citation head scores them.
        example_logits: In evaluation mode, the logits in the same order, with a row for each example. They are
            what `Trainer.predict` gives.
    """

    loss: Tensor | None = None
    start_logits: Tensor | None = None
    end_logits: Tensor | None = None
    type_logits: Tensor | None = None
    support_logits: Tensor | None = None
    answer_logits: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    last_hidden_state: Tensor | None = None
    sentence_states: Tensor | None = None
    example_logits: tuple[Tensor, ...] | None = None


class GITForMultiHopQA(GITPreTrainedModel):
    """Selects paragraphs, then reads them for an answer and the sentences that support it.

    `forward` trains both steps on the labelled paragraphs. To answer, the `multi-hop-qa` pipeline and
    `GITProcessor.predict` call `select`, `read` and `assess` in turn.
    """

    def __init__(self, config: GITConfig) -> None:
        super().__init__(config)
        self.git = GITModel(config)
        size = self.git.backbone.config.hidden_size
        self.reader: Reader[GITForMultiHopQA] = load_part(config.reader_part)()
        self.reader.add_heads(self, size)  # An encoder's `heads`, or a T5's `decoder` and `citations`.
        self.graph_module = None
        if config.graph in ("module", "both"):
            self.graph_module = GraphModule(size, len(config.edge_types), config.graph_module_hops)
        self.selector = ParagraphSelector(config) if config.selector else None
        self.confidence = ConfidenceHead(config.confidence_features) if config.confidence_head else None
        self.post_init()
        self.apply_freezing()

    @classmethod
    def from_backbone(cls, name_or_path: str, config: GITConfig | None = None, **settings: Any) -> Self:
        """Start from pretrained models, keeping a question-answering or reranking head where they have one.

        Args:
            name_or_path: The reader's name on the Hub, or its folder.
            config: By default, `GITConfig()`.
            settings: Replace those of `config`, such as `selector_name_or_path`.

        Returns:
            The model, in evaluation mode.
        """
        config = with_pretrained((config or GITConfig()).updated(**settings), "backbone", name_or_path)
        if not config.use_gold_paragraphs:
            if config.has_decoder and not config.selector_name_or_path:
                raise InputError("a T5 cannot choose paragraphs: set selector_name_or_path to a passage reranker")
            config = with_pretrained(config, "selector", config.selector_name_or_path or name_or_path)
            check_supported(config.selector or {}, list(LAYER_PATHS))

        model = cls(config)
        pretrained = model.reader.load_pretrained(model, name_or_path)
        copy_weights(pretrained.base_model, model.git.backbone)
        if model.selector is not None:
            model.selector.load_pretrained()
        model.eval()
        return model

    @labels_not_gathered
    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        question_mask: Tensor,
        sentence_mask: Tensor,
        node_mask: Tensor,
        edges: Tensor,
        selector_inputs: dict[str, Any] | None = None,
        labels: dict[str, Any] | None = None,
        sentence_features: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        example_windows: Tensor | None = None,
        example_labels: dict[str, Tensor] | None = None,
    ) -> MultiHopOutput:
        """Read a batch from `GITProcessor`. Each example has one or more windows.

        Args:
            input_ids: [windows, tokens], and likewise `attention_mask`, `token_type_ids` and `question_mask`.
            sentence_mask: [windows, sentences, tokens].
            node_mask: [windows, nodes, tokens], and `edges` [windows, edges, 3], as for `GITModel`.
            selector_inputs: The arguments of `ParagraphSelector`.
            labels: `start` and `end` [windows, tokens], true at any right token; `type` [windows]; `support`
                [windows, sentences], 1, 0 or -1 for no label; `weight` [windows], a window's share of the batch;
                `paragraphs` [examples, paragraphs], true for supporting ones; `is_impossible` [examples]; `hops`, the
                selector's targets; and for a T5, `answer_ids` [windows, answer tokens].
            sentence_features: [windows, sentences, features], for a T5's citations.
            output_hidden_states: Also return the encoder's embeddings and each layer's output.
            output_attentions: Also return each encoder layer's attention weights, which takes eager attention.
            example_windows: [examples, most windows], the numbers of each example's windows, padded with -1.
            example_labels: The labels of `example_logits`. Only a `Trainer` reads them, for its `compute_metrics`.
        """
        git_outputs = self.git(
            input_ids,
            attention_mask,
            token_type_ids,
            node_mask,
            edges,
            question_mask,
            output_hidden_states=output_hidden_states,
            output_attentions=output_attentions,
            check_graph=False,
            return_dict=True,
        )
        hidden_states = git_outputs.last_hidden_state
        convolve = None if self.graph_module is None else partial(self.graph_module, edges=edges)
        answer_ids = None if labels is None else labels.get("answer_ids")
        masks = attention_mask, question_mask, sentence_mask, node_mask
        encoded = EncodedWindows(hidden_states, *masks, convolve, sentence_features, answer_ids)
        outputs = self.reader.forward(self, encoded)

        loss = None
        if labels is not None:
            loss = self._loss(outputs, selector_inputs, labels)
        elif example_labels is not None and not self.training:
            loss = hidden_states.new_zeros(())  # A Trainer demands a loss of each batch whose labels it gathers.
        if self.config.calibrated:
            self._end_calibration_on_backward([loss, *outputs.values()])

        example_logits = None
        if example_windows is not None and not self.training:
            logits = [rows for name, rows in outputs.items() if name.endswith("_logits")]
            example_logits = tuple(side_by_side(rows, example_windows) for rows in logits)
        return MultiHopOutput(
            loss,
            **outputs,
            hidden_states=git_outputs.hidden_states,
            attentions=git_outputs.attentions,
            example_logits=example_logits,
        )

    def _loss(
        self, outputs: dict[str, Tensor], selector_inputs: dict[str, Any] | None, labels: dict[str, Any]
    ) -> Tensor:
        """The mean over examples of the answer's, the supporting sentences' and the selector's losses."""
        answer_losses = self.reader.answer_loss(outputs, labels, self.config)
        support_losses = support_loss(outputs["support_logits"], labels["support"])
        loss: Tensor = ((answer_losses + support_losses) * labels["weight"]).sum()
        if self.selector is not None and selector_inputs is not None:
            hop_log_probabilities = self.selector(**selector_inputs, is_chosen=labels["hops"]["is_chosen"])
            loss = loss + hop_loss(hop_log_probabilities, labels["hops"])
        return loss

    @torch.no_grad()
    def select(self, inputs: Sequence[SelectorInput]) -> list[Selection]:
        """For each question, the probability of each likely set of its paragraphs."""
        return self._require_selector().select(inputs)

    def selection_loss(self, selections: Sequence[Selection], labels: Sequence[HopLabel]) -> Tensor:
        """The selector's part of the loss, from what `select` returned. Validation so encodes each paragraph once."""
        return self._require_selector().loss(selections, labels)

    @torch.no_grad()
    def read(
        self, windows_by_question: Sequence[Sequence[Window]], subwords: SubwordTokenizer, top_k: int = 1
    ) -> list[Reading]:
        """For each question, its likeliest answers and the scores of its sentences.

        Args:
            windows_by_question: Those of all questions share the batches of `forward`, unless they have `outputs`.
            subwords: The reader's tokenizer. A T5's answer is searched among the text's phrases, in their own tokens.
            top_k: The most answers to give.
        """
        unread = [window for window in chain.from_iterable(windows_by_question) if not window.outputs]
        for group in group_by_length([len(window.ids) for window in unread], max_group_tokens(self.device)):
            batch = [unread[index] for index in group]
            inputs = move_to_device(window_tensors(batch, subwords), self.device)
            keep_outputs(batch, self(**inputs, return_dict=True))

        readings = []
        for windows in windows_by_question:
            if windows:
                readings.append(self.reader.decode(self, windows, subwords, top_k))
            else:
                readings.append(Reading(answers=[], no_answer=1.0, support={}, num_windows=0))
        return readings

    @torch.no_grad()
    def assess(self, example: Example, selection: Selection, reading: Reading) -> Assessment:
        """The paragraphs and sentences that the best answer rests on, and the score of each answer."""
        paragraphs = used_paragraphs(selection, reading)
        support = self.reader.cite(self, example, reading, paragraphs)
        no_answer = reading.no_answer if reading.answers else 1.0
        scores = [answer.probability for answer in reading.answers]
        # The head weighs the selector's evidence, which gold paragraphs lack.
        if reading.answers and self.confidence is not None and not selection.is_gold:
            logits = self.confidence(torch.tensor(confidence_features(example, selection, reading)))
            no_answer, scores = calibrated_scores(logits, reading.answers)
        check_finite(no_answer, *scores, *support.values())
        return Assessment(paragraphs, support, no_answer, scores)

    def fit_confidence(self, features: Tensor, labels: Tensor, bias_penalty: float = 1.0) -> None:
        """Fit the confidence head, which is added if there is none. The arguments are those of `ConfidenceHead.fit`."""
        if self.confidence is None:
            head = ConfidenceHead(self.config.confidence_features)
            self.confidence = head.requires_grad_(False).to(self.device, self.dtype)
        has_answer = labels[:, 0]
        # Questions that all have an answer would only teach the model never to decline.
        keeps_declining = self.config.can_abstain and has_answer.all()
        weights = torch.stack([torch.full_like(has_answer, not keeps_declining), has_answer], dim=1)
        self.confidence.fit(features, labels, weights, bias_penalty)
        self.config.confidence_head = self.config.calibrated = True

    def _end_calibration_on_backward(self, outputs: list[Tensor | None]) -> None:
        """The confidence head fits only the weights that it was fitted to, and every training loop calls backward."""
        for output in outputs:
            if output is None or not output.requires_grad:
                continue
            if torch.compiler.is_compiling():  # A compiled graph cannot hold a hook.
                self._end_calibration()
            else:
                output.register_hook(lambda _: self._end_calibration())

    def _end_calibration(self) -> None:
        self.config.calibrated = False

    def _require_selector(self) -> ParagraphSelector:
        if self.selector is None:
            raise InputError("this model has no selector, since it was made with use_gold_paragraphs")
        return self.selector

    def apply_freezing(self) -> None:
        freeze(self.git.backbone, self.config.frozen_layers)
        if self.selector is not None:
            freeze(self.selector.encoder, self.config.selector_frozen_layers)
        if self.confidence is not None:
            self.confidence.requires_grad_(False)

    def decoding_layers(self) -> list[nn.Module]:
        return self.decoder.output_projections() if hasattr(self, "decoder") else []

    def resizable_backbone(self) -> PreTrainedModel:
        return self.git.backbone

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        embeddings: nn.Embedding = super().resize_token_embeddings(*args, **kwargs)
        self.reader.resize_vocabulary(self, embeddings.num_embeddings)
        return embeddings

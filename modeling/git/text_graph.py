"""The inputs of a model that has a graph: made from raw text, and padded into batches."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import torch
from torch import Tensor
from transformers import BatchEncoding, PreTrainedTokenizerBase

from ..common.batches import stack_padded
from ..common.errors import InputError
from ..common.inputs import as_phrase
from .configuration_git import GITConfig
from .graph.builders import QUESTION_PART, TITLE_PART, check_graph_fits, joined_pairs
from .graph.given import graph_of
from .graph.paragraphs import read_context, split_paragraph
from .types import Example, Paragraph

_Part = tuple[int | None, str | None]  # The `paragraph` and the `part` of a node.

_QUESTION: _Part = (None, QUESTION_PART)
_NO_LABEL = -100
_PADDING_EDGE = (-1, -1, -1)
_DIMENSIONS = {"node_mask": 2, "edges": 2}  # Of one example. All else has one value for each token.


def text_graph(
    paragraphs: str | Sequence[Any],
    tokenizer: PreTrainedTokenizerBase,
    question: str | None = None,
    *,
    answer: str | None = None,
    template: str | None = None,
    edges: Sequence[Mapping[str, Any]] | None = None,
    **settings: Any,
) -> BatchEncoding:
    """Tokenize a text and find its graph, for `GITModel` or a model from `add_graph`.

    Args:
        paragraphs: A text, or a list of paragraphs in any form that the multi-hop reader takes.
        tokenizer: The model's.
        question: Every node is joined to it. With a tokenizer that has a separator, such as BERT's, it is the first
            of two texts. Otherwise it follows the paragraphs.
        answer: For training a causal model: it follows the text, with the end token, and only these have `labels`.
            It plays no part in the graph.
        template: The whole text, special tokens included, with `{context}` and `{question}` in their places.
        edges: Your own, each a `source`, a `target` and a `type`, as in an example of the multi-hop reader.
        settings: Those of `GITConfig`, such as `graph_builder` and `edge_finder`. The `edge_types` must be the model's.

    Returns:
        A batch of one: the tokenizer's tensors, `node_mask`, `edges` and `question_mask`. Nothing is cut.
        `GraphCollator` joins such batches.
    """
    if not getattr(tokenizer, "is_fast", False):
        raise InputError(f"text_graph needs a fast tokenizer, which gives offsets; got {type(tokenizer).__name__}")
    config = GITConfig(**settings)
    question = "" if question is None else as_phrase(question, "question", allow_blank=True)
    context = [split_paragraph(given, config.language) for given in read_context(paragraphs, config)]
    if not any(paragraph["text"].strip() for paragraph in context):
        raise InputError("the paragraphs have no text")
    graph = graph_of({"edges": edges}, question, context, config)
    example = cast(Example, {"question": question, "context": context, **graph})
    check_graph_fits(example, config)

    inputs, offsets, starts = _tokenize(context, question, template, tokenizer)
    spans = [(starts[_QUESTION], starts[_QUESTION] + len(question))]
    for node in example["nodes"]:
        start = starts[node["paragraph"], node["part"]]
        spans.append((start + node["start"], start + node["end"]))
    bounds = torch.tensor(spans)
    masks = (offsets[:, 1] > bounds[:, :1]) & (offsets[:, 0] < bounds[:, 1:]) & (bounds[:, :1] < bounds[:, 1:])
    inputs |= {"question_mask": masks[0], "node_mask": masks[1:], "edges": _edge_rows(example, masks[1:], config)}
    if answer is not None:
        inputs = _with_answer(inputs, answer, tokenizer)
    if len(inputs["input_ids"]) > tokenizer.model_max_length:
        raise InputError(f"the text has {len(inputs['input_ids']):,} tokens, and {tokenizer.model_max_length:,} fit")
    return BatchEncoding({name: tensor[None] for name, tensor in inputs.items()})


def _tokenize(
    context: list[Paragraph], question: str, template: str | None, tokenizer: PreTrainedTokenizerBase
) -> tuple[dict[str, Tensor], Tensor, dict[_Part, int]]:
    """The tokenizer's tensors, each token's characters [tokens, 2], and the character at which each part starts."""
    is_pair = bool(question) and template is None and tokenizer.sep_token is not None
    layout = template or ("{context}\n\n{question}" if question and not is_pair else "{context}")
    if layout.count("{context}") != 1 or (question and not is_pair and layout.count("{question}") != 1):
        raise InputError("the template must have {context} once, and {question} once if there is a question")
    text, starts = _fill_in(layout, context, question)

    texts = (question, text) if is_pair else (text,)
    options = {"add_special_tokens": template is None, "return_offsets_mapping": True, "verbose": False}
    encoding = tokenizer(*texts, **options, split_special_tokens=template is None)
    offsets = torch.tensor(encoding.pop("offset_mapping"))
    if is_pair:  # The question's characters are counted after the text's.
        offsets[torch.tensor([sequence == 0 for sequence in encoding.sequence_ids()])] += len(text)
    if template is not None:
        _check_no_special_tokens([question, *(f"{each['title']} {each['text']}" for each in context)], tokenizer)
    inputs = {name: torch.tensor(values) for name, values in encoding.items()}
    return inputs, offsets, {_QUESTION: len(text)} | starts


def _fill_in(template: str, context: list[Paragraph], question: str) -> tuple[str, dict[_Part, int]]:
    """The text, in which each paragraph has a line that opens with its title, and where each part starts."""
    text = ""
    starts: dict[_Part, int] = {}
    for piece in re.split(r"(\{context\}|\{question\})", template):
        if piece == "{question}":
            starts[_QUESTION] = len(text)
            text += question
        elif piece == "{context}":
            for index, paragraph in enumerate(context):
                text += "\n" if index else ""
                starts[index, TITLE_PART] = len(text)
                text += f"{paragraph['title']}: " if paragraph["title"] else ""
                starts[index, None] = len(text)
                text += paragraph["text"]
        else:
            text += piece
    return text, starts


def _check_no_special_tokens(texts: list[str], tokenizer: PreTrainedTokenizerBase) -> None:
    """A template's special tokens are read as such, and so would be any in the user's text."""
    for token in tokenizer.added_tokens_decoder.values():
        if token.special and any(token.content in text for text in texts):
            raise InputError(f"the text has the special token {token.content}, which would break up the template")


def _edge_rows(example: Example, node_mask: Tensor, config: GITConfig) -> Tensor:
    """[edges, 3]. It is never empty, since `datasets` could not tell the type of such a column."""
    has_tokens = node_mask.any(1).tolist()
    rows: set[tuple[int, int, int]] = set()
    for edge in example["edges"]:
        if edge["type"] in config.edge_types:
            members = [number for number in edge["nodes"] if has_tokens[number]]
            edge_type = config.edge_types.index(edge["type"])
            rows.update((*pair, edge_type) for pair in joined_pairs(example, edge["type"], members))
    return torch.tensor(sorted(rows) or [_PADDING_EDGE])


def _with_answer(inputs: dict[str, Tensor], answer: str, tokenizer: PreTrainedTokenizerBase) -> dict[str, Tensor]:
    """It is tokenized apart, so that the prompt has the tokens that it will have in generation."""
    ids = tokenizer.encode(as_phrase(answer, "answer"), add_special_tokens=False, split_special_tokens=True)
    ids += [] if tokenizer.eos_token_id is None else [tokenizer.eos_token_id]
    longer = {"edges": inputs["edges"]}
    for name in inputs.keys() - longer.keys():
        longer[name] = torch.nn.functional.pad(inputs[name], (0, len(ids)), value=int(name == "attention_mask"))
    longer["labels"] = torch.full_like(longer["input_ids"], _NO_LABEL)
    longer["input_ids"][-len(ids) :] = longer["labels"][-len(ids) :] = torch.tensor(ids)
    return longer


@dataclass
class GraphCollator:
    """Pads examples with graphs into a batch, on the tokenizer's `padding_side`. It is a Trainer's `data_collator`.

    An example is a result of `text_graph` or a dataset's row of one, with or without the batch's dimension. Its
    `labels`, or `label`, may be one value, one for each token, or a T5's target.

    Args:
        tokenizer: The model's. Without a padding token, its end token pads.
    """

    tokenizer: PreTrainedTokenizerBase

    def __call__(self, examples: Sequence[Mapping[str, Any]]) -> BatchEncoding:
        rows = [_as_tensors(example) for example in examples]
        pad_id = self.tokenizer.pad_token_id
        fills = {"input_ids": (self.tokenizer.eos_token_id or 0) if pad_id is None else pad_id}
        fills |= {"labels": _NO_LABEL, "edges": -1}
        batch = {}
        for name in rows[0]:
            tensors = [row[name] for row in rows]
            is_by_token = name != "edges" and all(row[name].shape[-1:] == row["input_ids"].shape for row in rows)
            on_left = self.tokenizer.padding_side == "left" and is_by_token
            batch[name] = stack_padded(tensors, fills.get(name, 0), on_left)
        return BatchEncoding(batch)


def _as_tensors(example: Mapping[str, Any]) -> dict[str, Tensor]:
    if "node_mask" not in example:
        raise InputError("an example has no node_mask; a Trainer drops it unless the model is from add_graph")
    row = {}
    for name, value in example.items():
        try:
            tensor = torch.as_tensor(value)
        except (TypeError, ValueError, RuntimeError):
            raise InputError(f"column {name!r} does not hold numbers; remove it from the examples") from None
        has_batch_dimension = tensor.ndim > _DIMENSIONS.get(name, 1)
        row["labels" if name == "label" else name] = tensor.squeeze(0) if has_batch_dimension else tensor
    num_tokens = len(row["input_ids"])
    if row["node_mask"].shape[-1] != num_tokens and row["node_mask"].numel():
        raise InputError(f"an example has {num_tokens} tokens, and a node_mask for {row['node_mask'].shape[-1]}")
    row["node_mask"] = row["node_mask"].bool().reshape(-1, num_tokens)
    row["edges"] = row.get("edges", torch.empty(0)).long().reshape(-1, 3)
    return {"attention_mask": torch.ones_like(row["input_ids"])} | row

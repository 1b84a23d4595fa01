"""From cloze examples to the model's tensors, and from its logits to answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer, models
from torch import Tensor
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from transformers.utils import PROCESSOR_NAME

from ..common.backbones import load_pretrained, max_input_tokens
from ..common.batches import ReaderBatch, move_to_device, pad
from ..common.errors import InputError, check_finite
from ..common.inputs import check_edge_types, optional_text
from ..common.processing import Example, ReaderProcessor
from ..layers.scan.graph import check_edges
from ..text.languages import unknown_language
from ..text.words import ENTITY_MARKER, fold, is_content_word
from .answers.choices import Choice, Choices, best_answer, choice_mask, find_choices
from .answers.labels import LabelCheck, cause_of_missing_label, right_choices, widens_to_answer
from .backbone.windows import WindowMaker
from .configuration_mage import PLACEHOLDER_ID, SPECIAL_WORDS, UNKNOWN_ID, MageConfig
from .embeddings import TOKEN_FEATURES
from .sequences import PADDING_SEQUENCE, QUERY_SEQUENCE
from .structure import ANSWER_OF_SEVERAL_WORDS, DATASET_COLUMNS, add_structure, answer_key, can_point_at_answer
from .tokens import find_gap

# With its padding. A larger batch is read in parts, so that many questions on a book take the memory of one.
MAX_TOKENS_AT_ONCE = 100_000

_TEXT_FIELDS = ("context", "context_tokens", "query", "question", "query_tokens", "answer")


class MageProcessor(ReaderProcessor):
    """Examples are `{"context": text or passages, "query": text}`, with optional `answer`, `candidates` and clusters.

    The tokenizer only stores the vocabulary, in lower case. A word outside it takes an anonymous embedding, keeps its
    coreference edges, and can be pointed at like any other. A reader with a backbone has that model's tokenizer.

    Example:
        >>> examples = [{"context": "Ana went to the attic.", "query": "Where is Ana?", "answer": "attic"}]
        >>> processor = MageProcessor.from_examples(examples, MageConfig())
        >>> loss = MageGruForCloze(processor.config)(**processor(examples)).loss
    """

    config_class = MageConfig
    dataset_columns = DATASET_COLUMNS
    options: ClassVar[tuple[str, ...]] = ("evidence", "handle_impossible_answer")
    add_structure = staticmethod(add_structure)

    def __call__(
        self, examples: Mapping[str, Any] | Sequence[Mapping[str, Any]], return_tensors: str | None = "pt"
    ) -> ReaderBatch:
        """Make the model's inputs, as every reader's processor does.

        Given lists, as a Trainer's collator is, it also reports the examples that the reader cannot learn from. It
        refuses to go on if it has seen no others. A list always gets `labels`, since a Trainer would otherwise leave
        that batch out of its `label_ids`, and pair each later label with another example's prediction.
        """
        batch = super().__call__(examples, return_tensors)
        if isinstance(examples, Mapping):
            return batch
        if "labels" in batch:
            self._count_unlearnable(examples, batch["labels"].any(-1).tolist())
        else:
            batch["labels"] = batch["choices"] & False
            batch["lacks_answers"] = ~batch["labels"].any(-1)
        return batch

    @classmethod
    def from_config(cls, config: MageConfig) -> Self:
        """The processor for a model of this config.

        A config holds no words. That of a loaded model leads to its checkpoint's vocabulary. For a new config every
        word is anonymous, until `extended` or `with_words` adds some.

        Example:
            >>> processor = MageProcessor.from_config(AutoModel.from_pretrained(checkpoint).config)
        """
        if config.backbone_name_or_path:
            is_saved_whole = Path(config.name_or_path, PROCESSOR_NAME).is_file() and bool(config.name_or_path)
            source = config.name_or_path if is_saved_whole else config.backbone_name_or_path
            return cls(config, load_pretrained(AutoTokenizer, source, config, trust_remote_code=False))
        if config.vocab_size == len(SPECIAL_WORDS):
            return cls(config, _word_level_tokenizer(SPECIAL_WORDS))
        if config.name_or_path:
            return cls.from_pretrained(config.name_or_path).with_config(config)
        raise InputError(
            f"the config has a vocab_size of {config.vocab_size} and no checkpoint to take the words from; "
            "use MageProcessor.from_pretrained, or from_examples for a new model"
        )

    @classmethod
    def from_examples(cls, examples: Iterable[Mapping[str, Any]], config: MageConfig, min_count: int = 1) -> Self:
        """Learn the vocabulary and the answers from training examples.

        Args:
            examples: Raw or built examples.
            config: The other settings.
            min_count: The number of examples that a word must stand in.

        Returns:
            A processor whose `config` has the vocabulary's size and the answers. Make the model from that config,
            or give it to `grown` of a model that exists.
        """
        if config.backbone_name_or_path:
            return cls.from_config(config).extended(examples)
        return cls(config, _word_level_tokenizer(SPECIAL_WORDS)).extended(examples, min_count)

    def extended(self, examples: Iterable[Mapping[str, Any]], min_count: int = 1) -> Self:
        """A processor that also knows the words and answers of more examples. Known ones keep their ids.

        Args:
            examples: Raw or built examples.
            min_count: The number of these examples that a new word must stand in.

        Returns:
            A new processor. `MageGruForCloze.grown` makes the model for its `config`.
        """
        example_counts: Counter[str] = Counter()
        answers = {answer_key(answer): answer for answer in self.config.answers}
        for raw_example in examples:
            example = add_structure(raw_example, self.config)
            example_counts.update({fold(token) for token in example["tokens"]})
            if self._needs_answer_class(example):
                answers.setdefault(answer_key(example["answer"]), example["answer"])

        if self.config.backbone:
            return self.with_config(self.config.updated(answers=list(answers.values())))
        new_words = []
        for word, count in example_counts.items():
            # CNN's entity markers mean nothing outside their article, so they stay anonymous.
            if count >= min_count and not word.startswith(ENTITY_MARKER):
                new_words.append(word)
        return self.with_words(new_words, answers=list(answers.values()))

    def with_words(self, new: Iterable[str], **settings: Any) -> Self:
        """A processor that also knows the `new` words, which are in lower case. `settings` change its config."""
        if self.config.backbone:
            raise InputError("a reader with a backbone has no words of its own")
        vocabulary = self.tokenizer.get_vocab()
        known_words = sorted(vocabulary, key=vocabulary.__getitem__)
        words = known_words + sorted(set(new) - vocabulary.keys())
        config = self.config.updated(vocab_size=len(words), **settings)
        return type(self)(config, _word_level_tokenizer(words))

    def why_unlearnable(self, example: Mapping[str, Any]) -> str | None:
        """Why a labelled example would add nothing to the loss, with the remedy. None if it can be learnt from."""
        example = add_structure(example, self.config)
        _, labels = self._choices_and_labels(example, [fold(token) for token in example["tokens"]])
        return None if labels or not example["answer"] else cause_of_missing_label(example, self.config)

    @cached_property
    def label_check(self) -> LabelCheck | None:
        """The count of the examples that cannot be learnt from. Whoever has counted them already sets this to None."""
        return LabelCheck()

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Each word's row in the embeddings."""
        return dict(self.tokenizer.get_vocab())

    @cached_property
    def _window_maker(self) -> WindowMaker:
        return WindowMaker(self.tokenizer)

    def encode(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """The arguments of `MageGruForCloze.forward`, for examples that have their structure."""
        inputs, _ = self._encode_with_choices(examples)
        return inputs

    @torch.no_grad()
    def predict(
        self,
        model: Any,
        examples: Sequence[Example],
        evidence: bool = False,
        handle_impossible_answer: bool | None = None,
    ) -> list[dict[str, Any]]:
        """Answer a batch of queries.

        Args:
            model: A `MageGruForCloze`.
            examples: Raw or built examples.
            evidence: Also give the `tokens`, their `attention` and the coreference `chains`.
            handle_impossible_answer: Answer "" where the passages probably do not hold the answer. False asks for a
                guess. By default a reader declines if it has learnt to, which its config's `can_abstain` says.

        Returns:
            For each example an `answer` and its `score`, with `passage`, `start` and `end` where it was pointed at.
            A reader that can abstain adds `no_answer_score`. Text in a language that the reader does not know gets a
            score of 0 and a `note`, and no answer unless a guess is asked for.
        """
        results = []
        for part in _parts_of_bounded_size(add_structure(example, self.config) for example in examples):
            inputs, choices = self._encode_with_choices(part)
            inputs.pop("labels", None)
            outputs = model(**move_to_device(inputs, model.device), return_dict=True)
            results.extend(self._decode(part, choices, outputs.logits, evidence, handle_impossible_answer))
        return results

    @torch.no_grad()
    def predict_with_loss(
        self, model: Any, examples: Sequence[Example], handle_impossible_answer: bool | None = None
    ) -> tuple[Tensor, list[dict[str, Any]]]:
        """The loss on labelled examples and the results of `predict`, from one pass of the model."""
        examples = [add_structure(example, self.config) for example in examples]
        inputs, choices = self._encode_with_choices(examples)
        outputs = model(**move_to_device(inputs, model.device), return_dict=True)
        return outputs.loss, self._decode(examples, choices, outputs.logits, False, handle_impossible_answer)

    def _count_unlearnable(self, examples: Sequence[Mapping[str, Any]], has_label: list[bool]) -> None:
        check = self.label_check
        if check is None:
            return
        unlearnable = set()
        for example, is_learnable in zip(examples, has_label, strict=True):
            if not is_learnable and optional_text(example, "answer"):
                unlearnable.add(hash(repr([example.get(field) for field in _TEXT_FIELDS])))
                check.cause = check.cause or self.why_unlearnable(example) or ""
        check.count(sum(has_label) + len(unlearnable), unlearnable, any(has_label))

    def _needs_answer_class(self, example: Example) -> bool:
        if not example["answer"] or self.config.answer_mode == "extractive":
            return False
        if self.config.answer_mode == "classification" or not can_point_at_answer(example, self.config):
            return True
        return ANSWER_OF_SEVERAL_WORDS in example["notes"] and not widens_to_answer(example, self.config)

    def _choices_and_labels(self, example: Example, words: list[str]) -> tuple[Choices, list[Choice]]:
        """The answers that an example allows, and the right ones among them. `words` are its folded tokens."""
        may_point = self.config.answer_mode != "classification"
        passage_words = words[: example["sequence_starts"][-1]] if may_point else []
        choices = find_choices(example, passage_words, _answer_indices(self.config.answer_classes), self.config)
        return choices, right_choices(example, choices, passage_words, self.config)

    def _encode_with_choices(self, examples: Sequence[Example]) -> tuple[dict[str, Tensor], list[Choices]]:
        rows = []
        choices = []
        labels = []
        for example in examples:
            words = [fold(token) for token in example["tokens"]]
            rows.append(self._encode_tokens(example, words))
            example_choices, example_labels = self._choices_and_labels(example, words)
            choices.append(example_choices)
            labels.append(example_labels)

        inputs: dict[str, Any] = {}
        for name in ("input_ids", "word_ids", "chain_ids"):
            inputs[name] = pad([row[name] for row in rows])
        inputs["sequence_ids"] = pad([row["sequence_ids"] for row in rows], fill=PADDING_SEQUENCE)
        inputs["features"] = pad([row["features"] for row in rows], dtype=np.float32, item_shape=(len(TOKEN_FEATURES),))
        query_lengths = (inputs["sequence_ids"] == QUERY_SEQUENCE).sum(1)
        inputs["query_mask"] = torch.arange(int(query_lengths.max())) < query_lengths[:, None]
        if self.config.uses_edges:
            inputs["edges"] = pad([self._encode_edges(example) for example in examples], fill=-1, item_shape=(3,))
            lengths = (inputs["sequence_ids"] != PADDING_SEQUENCE).sum(1)
            check_edges(inputs["edges"], lengths, len(self.config.edge_types))  # On a GPU a fault could not be named.
        if self.config.backbone:
            window = min(self.config.window, max_input_tokens(self.config.backbone))
            inputs["backbone_inputs"] = self._window_maker(examples, window, self.config.known_languages)

        num_tokens = inputs["input_ids"].shape[1]
        num_answers = len(self.config.answer_classes)
        inputs["choices"] = choice_mask([row.values() for row in choices], num_tokens, num_answers)
        if any(example["answer"] for example in examples):
            inputs["labels"] = choice_mask(labels, num_tokens, num_answers)
        return inputs, choices

    def _encode_tokens(self, example: Example, words: list[str]) -> dict[str, NDArray[Any]]:
        """One example's unpadded rows. What depends on the word alone is found once for each distinct word."""
        distinct_words = {word: word_id for word_id, word in enumerate(dict.fromkeys(words))}
        word_ids = np.array([distinct_words[word] for word in words])
        word_is_content = np.array([is_content_word(word) for word in distinct_words])

        *passage_starts, query_start = example["sequence_starts"]
        sequence_ids = np.searchsorted(passage_starts, np.arange(len(words)), side="right")
        sequence_ids[query_start:] = QUERY_SEQUENCE
        word_is_in_query = np.zeros(len(distinct_words), bool)
        if self.config.query_feature:
            word_is_in_query[word_ids[query_start:]] = True

        chain_ids = np.zeros(len(words), np.int64)
        for chain_id, chain in enumerate(example["chains"], start=1):
            for start, end in chain:
                chain_ids[start:end] = chain_id

        features: dict[str, Any] = {
            "is_capitalised": [token[0].isupper() for token in example["tokens"]],
            "is_in_query": word_is_in_query[word_ids] & (sequence_ids != QUERY_SEQUENCE),
            "is_content_word": word_is_content[word_ids],
        }
        return {
            "input_ids": self._input_ids(example, distinct_words, word_ids),
            "word_ids": word_ids,
            "sequence_ids": sequence_ids,
            "chain_ids": chain_ids,
            "features": np.column_stack([features[name] for name in TOKEN_FEATURES]),
        }

    def _input_ids(self, example: Example, distinct_words: Iterable[str], word_ids: NDArray[Any]) -> NDArray[Any]:
        """With a backbone they only mark the gap."""
        if self.config.backbone:
            input_ids = np.full(len(word_ids), UNKNOWN_ID)
            query_start = example["sequence_starts"][-1]
            gap = find_gap(example["tokens"][query_start:])
            if gap is not None:
                input_ids[query_start + gap.start] = PLACEHOLDER_ID
            return input_ids
        # Asked of the tokenizer itself, so that words from `tokenizer.add_tokens` count.
        found_ids = map(self.tokenizer.backend_tokenizer.token_to_id, distinct_words)
        vocabulary_ids: NDArray[Any] = np.array([UNKNOWN_ID if found is None else found for found in found_ids])
        return vocabulary_ids.take(word_ids)

    def _encode_edges(self, example: Example) -> NDArray[Any]:
        edges = example["edges"]
        edge_types = self.config.edge_types
        check_edge_types(edges["type"], edge_types)
        type_ids = [edge_types.index(name) for name in edges["type"]]
        return np.column_stack([edges["source"], edges["target"], type_ids])

    def _decode(
        self,
        examples: Sequence[Example],
        choices: list[Choices],
        logits: Tensor,
        evidence: bool,
        handle_impossible_answer: bool | None,
    ) -> list[dict[str, Any]]:
        if handle_impossible_answer and not self.config.can_abstain:
            raise InputError("handle_impossible_answer needs a reader that was trained with can_abstain")
        wants_guess = handle_impossible_answer is not None and not handle_impossible_answer
        all_probabilities = logits.softmax(-1)
        check_finite(all_probabilities)
        results = []
        for example, example_choices, probabilities in zip(examples, choices, all_probabilities.tolist(), strict=True):
            result = best_answer(example, example_choices, probabilities, self.config)
            if note := _note_on_language(example, self.config):
                result = (result if wants_guess else _without_answer(result)) | {"score": 0.0, "note": note}
            elif not wants_guess and result.get("no_answer_score", 0.0) > result["score"]:
                result = _without_answer(result) | {"score": result["no_answer_score"]}
            if evidence:
                length = example["length"]
                result["tokens"] = example["tokens"]
                result["attention"] = probabilities[:length] if example_choices else [0.0] * length
                result["chains"] = example["chains"]
            results.append(result)
        return results


def _parts_of_bounded_size(examples: Iterable[Example]) -> Iterator[list[Example]]:
    """An example that is over the bound by itself is a part of its own."""
    part: list[Example] = []
    longest = 0
    for example in examples:
        if part and max(longest, example["length"]) * (len(part) + 1) > MAX_TOKENS_AT_ONCE:
            yield part
            part = []
            longest = 0
        part.append(example)
        longest = max(longest, example["length"])
    if part:
        yield part


@lru_cache(maxsize=4)
def _answer_indices(answer_classes: tuple[str, ...]) -> dict[str, int]:
    return {answer_key(answer): index for index, answer in enumerate(answer_classes)}


def _note_on_language(example: Example, config: MageConfig) -> str | None:
    """What to say of an example that the reader cannot judge, since it is in a language that the reader lacks."""
    if not config.known_languages:
        return None
    for name, text in (("context", "\n".join(example["context"])), ("query", example["query"])):
        if language := unknown_language(text, config.known_languages):
            return f"the {name} is in {language}, which this reader does not know"
    return None


def _without_answer(result: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in result.items() if key not in ("passage", "start", "end")} | {"answer": ""}


def _word_level_tokenizer(words: Sequence[str]) -> Any:
    vocabulary = {word: index for index, word in enumerate(words)}
    model = models.WordLevel(vocabulary, unk_token=words[UNKNOWN_ID])
    return PreTrainedTokenizerFast(tokenizer_object=Tokenizer(model))

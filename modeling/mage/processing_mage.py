"""From cloze examples to the model's tensors, and from its logits to answers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import torch
from tokenizers import Tokenizer, models
from torch import Tensor
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from transformers.utils import PROCESSOR_NAME

from ..common.backbones import load_pretrained
from ..common.batches import move_to_device
from ..common.errors import InputError, check_finite
from ..common.parts import load_part
from ..common.processing import ReaderProcessor
from ..text.linker.weights import LINKER_WEIGHTS_NAME, SHIPPED_DIGEST, register_weights
from ..text.words import ENTITY_MARKER, fold
from .answers.calibration import held_out_logits, refit
from .answers.choices import Choices, choice_mask, find_choices
from .answers.decoding import decode
from .answers.labels import LabelCheck, cause_of_missing_label, needs_answer_class, right_choices
from .configuration_mage import NO_ANSWER, SPECIAL_WORDS, UNKNOWN_ID, WINDOW_MAKER, MageConfig
from .inputs import encode_graphs
from .modeling_mage import ClozeOutput, MageGruForCloze
from .structure import DATASET_COLUMNS, add_structure
from .tokens import answer_key
from .types import ClozeExample, ClozeResult

# With its padding. A larger batch is read in parts, so that many questions on a book take the memory of one.
MAX_TOKENS_AT_ONCE = 100_000

_TEXT_FIELDS = ("context", "context_tokens", "query", "question", "query_tokens", "answer")


class MageProcessor(ReaderProcessor):
    """Examples are `{"context": text or passages, "query": text}`, with optional `answer`, `candidates` and clusters.

    An `answer` of "", or `is_impossible`, marks an example whose passages hold no answer.

    The tokenizer only stores the vocabulary, in lower case. A word outside it takes an anonymous embedding, keeps its
    coreference edges, and can be pointed at like any other. A reader with a backbone has that model's tokenizer.

    Example:
        >>> examples = [{"context": "Ana went to the attic.", "query": "Where is Ana?", "answer": "attic"}]
        >>> processor = MageProcessor.from_examples(examples, MageConfig())
        >>> loss = MageGruForCloze(processor.config)(**processor(examples)).loss
    """

    config: MageConfig
    config_class = MageConfig
    dataset_columns = DATASET_COLUMNS
    options: ClassVar[tuple[str, ...]] = ("evidence", "handle_impossible_answer")
    add_structure = staticmethod(add_structure)

    def collate(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """Make a batch for a Trainer, and report the examples that the reader cannot learn from.

        It refuses to go on if it has seen no others. A batch always gets `labels`, since a Trainer would otherwise
        leave it out of its `label_ids`, and pair each later label with another example's prediction.
        """
        batch = super().collate(examples)
        if "labels" in batch:
            self._count_unlearnable(examples, batch["labels"].any(-1).tolist())
        else:
            batch["labels"] = torch.zeros_like(batch["choices"])
            batch["lacks_answers"] = torch.ones(len(examples), dtype=torch.bool)
        return batch

    @classmethod
    def from_config(cls, config: MageConfig) -> Self:
        """The processor for a model of this config.

        A config holds no words. That of a loaded model leads to its checkpoint's vocabulary. For a new config every
        word is anonymous, until `extended` or `with_words` adds some.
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
            A new processor, whose reader can abstain if any example is unanswerable. `MageGruForCloze.grown` makes
            the model for its `config`.
        """
        example_counts: Counter[str] = Counter()
        answers = {answer_key(answer): answer for answer in self.config.answers}
        can_abstain = self.config.can_abstain
        for raw_example in examples:
            example = add_structure(raw_example, self.config)
            example_counts.update({fold(token) for token in example["tokens"]})
            answer = example["answer"]
            can_abstain |= answer == NO_ANSWER
            if answer and needs_answer_class(answer, example, self.config):
                answers.setdefault(answer_key(answer), answer)

        settings = {"answers": list(answers.values()), "can_abstain": can_abstain}
        if self.config.backbone:
            return self.with_config(self.config.updated(**settings))
        new_words = []
        for word, count in example_counts.items():
            # CNN's entity markers mean nothing outside their article, so they stay anonymous.
            if count >= min_count and not word.startswith(ENTITY_MARKER):
                new_words.append(word)
        return self.with_words(new_words, **settings)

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
        built = add_structure(example, self.config)
        if built["answer"] is None or right_choices(built, find_choices(built, self.config), self.config):
            return None
        return cause_of_missing_label(built, self.config)

    @cached_property
    def label_check(self) -> LabelCheck | None:
        """The count of the examples that cannot be learnt from. Whoever has counted them already sets this to None."""
        return LabelCheck()

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Each word's row in the embeddings."""
        return dict(self.tokenizer.get_vocab())

    @cached_property
    def _window_maker(self) -> Callable[[Sequence[ClozeExample], MageConfig], dict[str, Tensor]]:
        return load_part(WINDOW_MAKER)(self.tokenizer)  # type: ignore[no-any-return]

    def encode(self, examples: Sequence[ClozeExample]) -> dict[str, Any]:
        """The arguments of `MageGruForCloze.forward`, for examples that have their structure."""
        return self._encode(examples, [find_choices(example, self.config) for example in examples])

    @torch.no_grad()
    def predict(
        self,
        model: MageGruForCloze,
        examples: Sequence[Mapping[str, Any]],
        evidence: bool = False,
        handle_impossible_answer: bool | None = None,
    ) -> list[ClozeResult]:
        """Answer a batch of queries.

        Args:
            model: The reader, which PEFT may have wrapped.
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
            choices, outputs = self._read(model, part)
            results += self._decode(part, choices, outputs, evidence, handle_impossible_answer)
        return results

    @torch.no_grad()
    def predict_with_loss(
        self,
        model: MageGruForCloze,
        examples: Sequence[Mapping[str, Any]],
        handle_impossible_answer: bool | None = None,
    ) -> tuple[Tensor, list[ClozeResult]]:
        """The loss on labelled examples and the results of `predict`, from one pass of the model."""
        built = [add_structure(example, self.config) for example in examples]
        choices, outputs = self._read(model, built)
        return cast(Tensor, outputs.loss), self._decode(built, choices, outputs, False, handle_impossible_answer)

    def calibrate(self, model: MageGruForCloze, examples: Iterable[Mapping[str, Any]]) -> None:
        """Refit the scores, in place: the `temperature` and the `decline_bias` of the model's config and of this one's.

        Args:
            model: The reader, which PEFT may have wrapped.
            examples: Labelled examples that it was not trained on. Few move the fit only a little. How readily the
                reader declines is refitted only if some are unanswerable and some are not.
        """
        built = [add_structure(example, self.config) for example in examples]
        labelled = [example for example in built if example["answer"] is not None]
        batches = map(self.encode, _parts_of_bounded_size(labelled))
        temperature, decline_bias = refit(model.config, held_out_logits(model, batches))
        for config in (model.config, self.config):
            config.temperature = temperature
            config.decline_bias = decline_bias

    def save_resources(self, folder: Path) -> None:
        """Save the linker's weights, if the reader uses them."""
        if self.config.uses_tagger:
            weights = self.config.linker_weights()
            file = folder / LINKER_WEIGHTS_NAME
            file.unlink(missing_ok=True)  # In the Hub's cache it is a link to a file that other revisions share.
            file.write_bytes(weights)

    def load_resources(self, find_file: Callable[[str], str | None]) -> None:
        """Load the checkpoint's own linker. One that has no such file gets ours, if its config names that."""
        file = find_file(LINKER_WEIGHTS_NAME) if self.config.uses_tagger else None
        if file is None:
            return
        if register_weights(Path(file).read_bytes()) != self.config.linker_digest:
            raise InputError(f"{file} is damaged, or is not the linker that the config's linker_digest names")
        if self.config.linker_digest != SHIPPED_DIGEST:  # Another process, such as a builder's, gets only the config.
            self.config.name_or_path = str(Path(file).parent)

    def _encode(self, examples: Sequence[ClozeExample], choices: Sequence[Choices]) -> dict[str, Any]:
        config = self.config
        inputs: dict[str, Any] = encode_graphs(examples, self.tokenizer, config)
        if config.backbone:
            inputs["backbone_inputs"] = self._window_maker(examples, config)

        num_tokens = inputs["input_ids"].shape[1]
        num_answers = len(config.answer_classes)
        inputs["choices"] = choice_mask([row.values() for row in choices], num_tokens, num_answers)
        if any(example["answer"] is not None for example in examples):
            labels = [right_choices(example, row, config) for example, row in zip(examples, choices, strict=True)]
            inputs["labels"] = choice_mask(labels, num_tokens, num_answers)
        return inputs

    def _read(self, model: MageGruForCloze, examples: Sequence[ClozeExample]) -> tuple[list[Choices], ClozeOutput]:
        choices = [find_choices(example, self.config) for example in examples]
        inputs = move_to_device(self._encode(examples, choices), model.device)
        return choices, model(**inputs, return_dict=True)

    def _decode(
        self,
        examples: Sequence[ClozeExample],
        choices: Sequence[Choices],
        outputs: ClozeOutput,
        evidence: bool,
        handle_impossible_answer: bool | None,
    ) -> list[ClozeResult]:
        if handle_impossible_answer and not self.config.can_abstain:
            raise InputError("handle_impossible_answer needs a reader that was trained with can_abstain")
        may_decline = handle_impossible_answer is None or bool(handle_impossible_answer)
        assert outputs.logits is not None
        all_probabilities = outputs.logits.softmax(-1)
        check_finite(all_probabilities)

        results = []
        for example, example_choices, probabilities in zip(examples, choices, all_probabilities.tolist(), strict=True):
            result = decode(example, example_choices, probabilities, self.config, may_decline)
            if evidence:
                length = example["length"]
                result["tokens"] = example["tokens"]
                result["attention"] = probabilities[:length] if example_choices else [0.0] * length
                result["chains"] = example["chains"]
            results.append(result)
        return results

    def _count_unlearnable(self, examples: Sequence[Mapping[str, Any]], has_label: list[bool]) -> None:
        check = self.label_check
        if check is None:
            return
        unlearnable = set()
        for example, is_learnable in zip(examples, has_label, strict=True):
            if not is_learnable and add_structure(example, self.config)["answer"] is not None:
                unlearnable.add(hash(repr([example.get(field) for field in _TEXT_FIELDS])))
                check.cause = check.cause or self.why_unlearnable(example) or ""
        check.count(sum(has_label) + len(unlearnable), unlearnable, any(has_label))


def _parts_of_bounded_size(examples: Iterable[ClozeExample]) -> Iterator[list[ClozeExample]]:
    """An example that is over the bound by itself is a part of its own."""
    part: list[ClozeExample] = []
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


def _word_level_tokenizer(words: Sequence[str]) -> PreTrainedTokenizerFast:
    vocabulary = {word: index for index, word in enumerate(words)}
    model = models.WordLevel(vocabulary, unk_token=words[UNKNOWN_ID])
    return PreTrainedTokenizerFast(tokenizer_object=Tokenizer(model))

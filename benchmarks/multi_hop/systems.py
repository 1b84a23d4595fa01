"""The ready-made multi-hop reader and its baselines, each as a function from questions to results.

A result has the best `answer`, its `score`, whether the system `declines` when it may, and the cited `facts`.
"""

import dbm.dumb
import hashlib
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor
from transformers import (
    AutoModelForQuestionAnswering,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    pipeline,
)

from benchmarks.multi_hop.question_sets import Question
from edgewise.modeling import GITConfig
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint
from edgewise.modeling.git.answers.results import declining_threshold
from edgewise.modeling.git.graph.paragraphs import sentences_of
from edgewise.modeling.git.graph.structure import add_structure
from edgewise.modeling.git.selection.features import pad_pairs, selector_input
from edgewise.modeling.git.terms import is_yes_no
from edgewise.modeling.git.types import Example
from edgewise.modeling.text.subwords import SubwordTokenizer
from edgewise.workflows.retrieval.document_index import DocumentIndex

Result = dict[str, Any]

SQUAD_READER = "deepset/roberta-base-squad2"
MAX_ANSWER_TOKENS = 30
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
WRITER = "google/flan-t5-base"
PASSAGES_TO_WRITE_FROM = 3
NOT_SAID = "It's impossible to say"
YES_NO_OPTIONS = f"OPTIONS: - Yes - {NOT_SAID} - No"


class KeptRelevance:
    """The reranker's score of each pair, kept on disk. Several sets and two systems give it the same pairs."""

    def __init__(self, file: Path, encode: Any) -> None:
        self.scores = dbm.dumb.open(str(file))  # noqa: SIM115 (open for as long as the benchmark runs)
        self.encode = encode

    def __call__(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Tensor:
        keys = []
        for ids, length in zip(input_ids, lengths.tolist(), strict=True):
            keys.append(hashlib.sha1(ids[:length].numpy().tobytes()).hexdigest())
        new = [row for row, key in enumerate(keys) if key not in self.scores]
        if new:
            scores = self.encode(input_ids[new], type_ids[new], lengths[new])[:, 0].tolist()
            for row, score in zip(new, scores, strict=True):
                self.scores[keys[row]] = str(score)
        return torch.tensor([[float(self.scores[key])] for key in keys])


class ReadyMade:
    """The pipeline, asked for its guess, since the data sets' own scores give nothing for a decline."""

    def __init__(self, checkpoint: str, dtype: str, folder: Path) -> None:
        self.answer = pipeline("multi-hop-qa", model=resolve_checkpoint(checkpoint), dtype=dtype)
        selector = self.answer.model.selector
        selector.encode = KeptRelevance(folder / "relevance", selector.encode)

    def __call__(self, questions: list[Question]) -> list[Result]:
        examples = [{"question": each["question"], "context": each["context"]} for each in questions]
        config = self.answer.model.config
        results = []
        guesses = self.answer(examples, batch_size=len(examples), evidence=True, handle_impossible_answer=False)
        for example, result in zip(examples, guesses, strict=True):
            threshold = declining_threshold(example["question"], config)
            results.append(
                {
                    "answer": result["answer"],
                    "score": result["score"],
                    "declines": "note" in result or result["no_answer_score"] >= threshold,
                    "no_answer_score": result["no_answer_score"],
                    "facts": [(fact.get("id"), fact["sent_id"]) for fact in result["supporting_facts"]],
                }
            )
        return results


class RerankAndRead:
    """No training: a SQuAD 2.0 reader on the reranker's best paragraphs, as many as the question has hops.

    It cites the first sentence of each and the answer's, and declines as SQuAD readers do.
    """

    def __init__(self, checkpoint: str, dtype: str, folder: Path) -> None:
        self.config = GITConfig.from_pretrained(checkpoint)
        name = self.config.selector_name_or_path
        self.subwords = SubwordTokenizer(AutoTokenizer.from_pretrained(name))
        self.reranker = AutoModelForSequenceClassification.from_pretrained(name, dtype=dtype)
        self.relevance = KeptRelevance(folder / "relevance", self._rerank)
        self.tokenizer = AutoTokenizer.from_pretrained(SQUAD_READER)
        self.reader = AutoModelForQuestionAnswering.from_pretrained(SQUAD_READER, dtype=dtype)

    def _rerank(self, input_ids: Tensor, type_ids: Tensor, lengths: Tensor) -> Any:
        attention_mask = torch.arange(input_ids.shape[1]) < lengths[:, None]
        return self.reranker(input_ids, attention_mask.long(), type_ids).logits

    def __call__(self, questions: list[Question]) -> list[Result]:
        return [self._answer(question) for question in questions]

    def _answer(self, question: Question) -> Result:
        example = {"question": question["question"], "context": question["context"], "nodes": []}
        row = cast(Example, add_structure(example, self.config))
        pairs = selector_input(row, self.subwords, self.config.updated(selector_features="titles")).pairs
        ranked = self.relevance(**pad_pairs(pairs, self.subwords.pad_id))[:, 0].argsort(descending=True)
        num_hops = question.get("hops") or len({title for title, _ in question.get("facts", ())}) or 1

        text = ""
        facts = []
        sentence_at: list[tuple[str | None, int]] = []  # For each character.
        for index in ranked[:num_hops].tolist():
            paragraph = row["context"][index]
            name = question["context"][index].get("id")
            facts.append((name, 0))
            sentences = sentences_of(paragraph)
            if paragraph["title"]:
                sentences[0] = f"{paragraph['title']}: {sentences[0]}"
            for number, sentence in enumerate(sentences):
                text += f"{sentence.strip()} "
                sentence_at += [(name, number)] * (len(text) - len(sentence_at))

        inputs = self.tokenizer(question["question"], text.rstrip(), truncation="only_second", return_tensors="pt")
        outputs = self.reader(**inputs)
        is_text = torch.tensor([part == 1 for part in inputs.sequence_ids()])
        is_span = (is_text[:, None] & is_text).triu().tril(MAX_ANSWER_TOKENS - 1)
        probabilities = outputs.start_logits[0].float().softmax(0)[:, None] * outputs.end_logits[0].float().softmax(0)
        first, last = divmod(int((probabilities * is_span).argmax()), len(is_text))
        start = inputs.token_to_chars(first).start
        return {
            "answer": text[start : inputs.token_to_chars(last).end],
            "score": float(probabilities[first, last]),
            "declines": bool(probabilities[0, 0] > probabilities[first, last]),
            "facts": [*facts, sentence_at[start]],
        }


class Backbone:
    """The reader's T5 as it was published, writing freely, for questions that have one paragraph."""

    def __init__(self, checkpoint: str, dtype: str, folder: Path) -> None:
        self.config = GITConfig.from_pretrained(checkpoint)
        self.tokenizer = AutoTokenizer.from_pretrained(self.config.backbone_name_or_path)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(self.config.backbone_name_or_path, dtype=dtype)

    def __call__(self, questions: list[Question]) -> list[Result]:
        prompts = [f"{each['context'][0]['text']}\n{each['question']} {self.config.instruction}" for each in questions]
        inputs = self.tokenizer(prompts, padding=True, return_tensors="pt")
        written = self.model.generate(**inputs, max_new_tokens=MAX_ANSWER_TOKENS)
        results = []
        for answer in self.tokenizer.batch_decode(written, skip_special_tokens=True):
            results.append({"answer": answer, "declines": answer.lower() == self.config.no_answer_text})
        return results


class SearchAndWrite:
    """No training: an index's search, the reranker, and Flan-T5-base writing freely from the best passages."""

    def __init__(self, dtype: str) -> None:
        self.pair_tokenizer = AutoTokenizer.from_pretrained(RERANKER)
        self.reranker = AutoModelForSequenceClassification.from_pretrained(RERANKER, dtype=dtype)
        self.tokenizer = AutoTokenizer.from_pretrained(WRITER)
        self.writer = AutoModelForSeq2SeqLM.from_pretrained(WRITER, dtype=dtype)

    @torch.inference_mode()
    def __call__(self, index: DocumentIndex, question: str) -> Result:
        texts = [f"{passage['title']}: {passage['text']}" for passage in index.search(question)]
        relevance = []
        for text in texts:
            pair = self.pair_tokenizer(question, text, truncation=True, return_tensors="pt")
            relevance.append(float(self.reranker(**pair).logits))
        best = [text for _, text in sorted(zip(relevance, texts, strict=True), reverse=True)[:PASSAGES_TO_WRITE_FROM]]
        # Of the prompts that were tried, these decline best.
        instruction = YES_NO_OPTIONS if is_yes_no(question) else GITConfig.instruction
        inputs = self.tokenizer(" ".join([*best, question, instruction]), return_tensors="pt")
        written = self.writer.generate(**inputs, max_new_tokens=2 * MAX_ANSWER_TOKENS)
        answer = self.tokenizer.decode(written[0], skip_special_tokens=True)
        if answer.lower() in (GITConfig.no_answer_text, NOT_SAID.lower()):
            return {"answer": ""}
        return {"answer": answer.lower() if answer in ("Yes", "No") else answer}

"""SmolLM2-135M on bAbI's task 16 (basic induction), tuned alike with and without `add_graph`.

"What color is Greg?" takes three hops: from Greg to his kind, to another of that kind, to its colour. Each sentence and
the question is a node, and two are joined if they share a content word. Only the top layers are tuned, so the states
below them are computed once. The last 100 training questions are for validation.
"""

import copy
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel, get_linear_schedule_with_warmup

from benchmarks.data_files import babi_files
from benchmarks.papers.runner import Experiment, Measurement, Report, Results, Run, Setup, run_paper
from benchmarks.papers.tables import gain_cell, markdown_table, mean_cell, reports
from edgewise.modeling import GraphCollator, add_graph, text_graph
from edgewise.modeling.text.words import FUNCTION_WORDS, folded_words

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TUNED_LAYERS = 6  # Of 30.
GRAPH = {"edge_types": ["shared-word"], "heads_per_type": 3, "git_layers": [0, 1, 2, 3, 4]}  # Among the tuned layers.
EPOCHS = 2
BATCH_SIZE = 16
LEARNING_RATE = 3e-4
NUM_VALIDATION = 100

Batch = dict[str, Tensor]


class Question(NamedTuple):
    sentences: list[str]  # The last is the question.
    answer: str


def read_questions(path: Path) -> list[Question]:
    questions = []
    sentences: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, *labels = line.partition(" ")[2].split("\t")
        sentences.append(text.strip())
        if labels:
            questions.append(Question(sentences, labels[0]))
            sentences = []
    return questions


def find_shared_words(question: str, paragraphs: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    words = [set(folded_words(paragraph["text"])) - FUNCTION_WORDS for paragraph in paragraphs]
    for one, other in combinations(range(len(words)), 2):
        if any(word.isalpha() for word in words[one] & words[other]):
            yield {"source": {"paragraph": one}, "target": {"paragraph": other}, "type": "shared-word"}


def commonest_colour(sentences: list[str]) -> str:
    colours = [sentence.split()[-1] for sentence in sentences[:-1] if " is a " not in sentence]
    return Counter(reversed(colours)).most_common(1)[0][0].rstrip(".")


def report(is_right: Sequence[bool]) -> Report:
    records = [{"id": number, "accuracy": float(each), "groups": {}} for number, each in enumerate(is_right)]
    return {"accuracy": sum(is_right) / len(is_right), "per_example": records}


@cache
def halves() -> tuple[PreTrainedModel, PreTrainedModel]:
    """The frozen lower layers, and the tuned ones as a language model that takes their states as its embeddings."""
    upper = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    lower = copy.deepcopy(upper.model)
    lower.layers, lower.norm = lower.layers[:-TUNED_LAYERS], nn.Identity()
    upper.model.layers = upper.model.layers[-TUNED_LAYERS:]
    upper.config.num_hidden_layers = TUNED_LAYERS
    upper.requires_grad_(False).model.layers.requires_grad_(True)
    return lower, upper


@cache
@torch.no_grad()
def encoded(path: Path, bf16: bool) -> Batch:
    """A file's questions as the upper half's inputs, padded on the left, with each answer's token as `labels`."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    settings = {"graph_builder": "none", "edge_finder": find_shared_words, "edge_types": GRAPH["edge_types"]}
    rows = []
    for sentences, answer in read_questions(path):
        [label] = tokenizer.encode(f" {answer}")
        rows.append({**text_graph(sentences, tokenizer, **settings), "labels": label})
    batch = dict(GraphCollator(tokenizer)(rows))
    lower = halves()[0].to(torch.bfloat16 if bf16 else torch.float32)
    parts = zip(batch.pop("input_ids").split(BATCH_SIZE), batch["attention_mask"].split(BATCH_SIZE), strict=True)
    states = [lower(ids, mask, use_cache=False).last_hidden_state for ids, mask in parts]
    return batch | {"inputs_embeds": torch.cat(states).float()}


def answer_logits(model: PreTrainedModel, data: Batch, rows: Tensor, has_graph: bool, bf16: bool) -> Tensor:
    names = ["inputs_embeds", "attention_mask", *(["node_mask", "edges"] if has_graph else [])]
    with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        logits: Tensor = model(**{name: data[name][rows] for name in names}, use_cache=False, logits_to_keep=1).logits
    return logits[:, 0].float()


def tune_and_score(setup: Setup, has_graph: bool, folder: Path, seed: int) -> Measurement:
    train, test = (encoded(path, setup.bf16) for path in babi_files(setup.data, 16))
    model = add_graph(copy.deepcopy(halves()[1]), **GRAPH)  # type: ignore[arg-type]
    logits_of = partial(answer_logits, model, has_graph=has_graph, bf16=setup.bf16)
    num_train = len(train["labels"]) - NUM_VALIDATION
    generator = torch.Generator().manual_seed(seed)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(num_train, generator=generator).split(BATCH_SIZE)]
    optimizer = torch.optim.AdamW(model.model.layers.parameters(), LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
    for rows in batches:
        nn.functional.cross_entropy(logits_of(train, rows), train["labels"][rows]).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    @torch.no_grad()
    def score(data: Batch, first: int) -> Report:
        parts = torch.arange(first, len(data["labels"])).split(2 * BATCH_SIZE)
        answers = torch.cat([logits_of(data, rows).argmax(-1) for rows in parts])
        return report(answers.eq(data["labels"][first:]).tolist())

    return {"validation": score(train, num_train), "test": score(test, 0)}


def score_baseline(setup: Setup, folder: Path, seed: int) -> Measurement:
    questions = read_questions(babi_files(setup.data, 16)[1])
    return {"test": report([commonest_colour(sentences) == answer for sentences, answer in questions])}


def write(results: Results, folder: Path) -> str:
    rows = []
    for name in results:
        gain = gain_cell(reports(results, name), reports(results, "no-graph"), "accuracy") if name != "no-graph" else ""
        rows.append([name, mean_cell(reports(results, name), "accuracy"), gain])
    return markdown_table(["bAbI task 16", "Test accuracy", "Gain over no graph"], rows)


def experiments(setup: Setup) -> list[Experiment]:
    runs = [
        Run("commonest-colour", 0, partial(score_baseline, setup), is_random=False),
        Run("no-graph", 1.5, partial(tune_and_score, setup, False)),
        Run("graph", 1.5, partial(tune_and_score, setup, True)),
    ]
    return [Experiment("induction", runs, write)]


def main() -> None:
    run_paper("causal-graph", __doc__, experiments)


if __name__ == "__main__":
    main()

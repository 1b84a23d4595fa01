"""SmolLM2-135M on bAbI's task 2 (two supporting facts), tuned alike with and without `add_graph`.

"Where is the milk?" takes two hops: from the milk to who had it, and from them to a place. Each sentence and the
question is a node, and two are joined if they name the same person or thing. To fit a CPU, only the stories of up to 12
sentences are used, and only the top layers are tuned, so the states below them are computed once.
"""

import copy
import random
import re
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

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASK = 2
MAX_SENTENCES = 12
TUNED_LAYERS = 6  # Of 30.
GRAPH_LAYERS = (0, 1, 2, 3, 4)  # Among the tuned ones.
HEADS_PER_TYPE = 2
NOUNS = {"same-person": r"^(?!Where)\w+", "same-thing": r"\bthe (\w+)"}  # A thing may be a place.
EPOCHS = 5
BATCH_SIZE = 16
LEARNING_RATE = 3e-4

Batch = dict[str, Tensor]


class Question(NamedTuple):
    sentences: list[str]  # The last is the question.
    answer: str


def read_questions(path: Path) -> list[Question]:
    questions = []
    story: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        number, _, rest = line.partition(" ")
        text, *labels = (field.strip() for field in rest.split("\t"))
        story = [] if number == "1" else story
        if not labels:
            story.append(text)
        elif len(story) <= MAX_SENTENCES:
            questions.append(Question([*story, text], labels[0]))
    return questions


def find_shared_nouns(question: str, paragraphs: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    for edge_type, pattern in NOUNS.items():
        nouns = [set(re.findall(pattern, paragraph["text"])) for paragraph in paragraphs]
        for one, other in combinations(range(len(nouns)), 2):
            if nouns[one] & nouns[other]:
                yield {"source": {"paragraph": one}, "target": {"paragraph": other}, "type": edge_type}


def last_place_of_holder(sentences: list[str], places: set[str]) -> str | None:
    """The baseline: where the last person to handle the thing went last, whether or not they still have it."""
    *story, question = (sentence.rstrip(".?").split() for sentence in sentences)
    holder = next(words[0] for words in reversed(story) if question[-1] in words)
    return next((words[-1] for words in reversed(story) if words[0] == holder and words[-1] in places), None)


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
def encoded(path: Path, bf16: bool) -> list[tuple[list[int], Batch]]:
    """A file's questions in batches of like length, each with its questions' numbers and the upper half's inputs.

    An answer's label is its first token, which tells the places apart.
    """
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    settings: dict[str, Any] = {"graph_builder": "none", "edge_finder": find_shared_nouns, "edge_types": list(NOUNS)}
    rows = []
    for sentences, answer in read_questions(path):
        rows.append({**text_graph(sentences, tokenizer, **settings), "labels": tokenizer.encode(f" {answer}")[0]})
    lower = halves()[0].to(torch.bfloat16 if bf16 else torch.float32)
    batches = []
    for numbers in torch.tensor([row["input_ids"].numel() for row in rows]).argsort(stable=True).split(BATCH_SIZE):
        batch = dict(GraphCollator(tokenizer)([rows[number] for number in numbers]))
        states = lower(batch.pop("input_ids"), batch["attention_mask"], use_cache=False).last_hidden_state
        batches.append((numbers.tolist(), batch | {"inputs_embeds": states.float()}))
    return batches


def tune_and_score(setup: Setup, has_graph: bool, folder: Path, seed: int) -> Measurement:
    """The seed orders the batches. Nothing else is random."""
    train, test = (encoded(path, setup.bf16) for path in babi_files(setup.data, TASK))
    model = add_graph(copy.deepcopy(halves()[1]), list(NOUNS), git_layers=GRAPH_LAYERS, heads_per_type=HEADS_PER_TYPE)
    names = ["inputs_embeds", "attention_mask", *(["node_mask", "edges"] if has_graph else [])]

    def logits_of(batch: Batch) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=setup.bf16):
            logits: Tensor = model(**{name: batch[name] for name in names}, use_cache=False, logits_to_keep=1).logits
        return logits[:, 0].float()

    shuffler = random.Random(seed)
    steps = [batch for _ in range(EPOCHS) for _, batch in shuffler.sample(train, len(train))]
    optimizer = torch.optim.AdamW(model.model.layers.parameters(), LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 10, len(steps))
    losses = []
    for batch in steps:
        loss = nn.functional.cross_entropy(logits_of(batch), batch["labels"])
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())

    is_right: dict[int, bool] = {}
    with torch.no_grad():
        for numbers, batch in test:
            is_right |= dict(zip(numbers, logits_of(batch).argmax(-1).eq(batch["labels"]).tolist(), strict=True))
    return {"test": report([is_right[number] for number in sorted(is_right)]), "losses": losses}


def score_baseline(setup: Setup, folder: Path, seed: int) -> Measurement:
    train, test = map(read_questions, babi_files(setup.data, TASK))
    places = {question.answer for question in train}
    return {"test": report([last_place_of_holder(sentences, places) == answer for sentences, answer in test])}


def write(results: Results, folder: Path) -> str:
    rows = []
    for name in results:
        gain = gain_cell(reports(results, name), reports(results, "no-graph"), "accuracy") if name != "no-graph" else ""
        rows.append([name, mean_cell(reports(results, name), "accuracy"), gain])
    return markdown_table(["bAbI task 2", "Test accuracy", "Gain over no graph"], rows)


def experiments(setup: Setup) -> list[Experiment]:
    runs = [
        Run("last-place-of-holder", 0, partial(score_baseline, setup), is_random=False),
        Run("no-graph", 2, partial(tune_and_score, setup, False)),
        Run("graph", 2, partial(tune_and_score, setup, True)),
    ]
    return [Experiment("two-facts", runs, write)]


def main() -> None:
    run_paper("causal-graph", __doc__, experiments)


if __name__ == "__main__":
    main()

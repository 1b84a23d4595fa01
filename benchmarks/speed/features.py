"""Each builder, metric, pipeline, tracker, training step and command, on a small and a large input, beside a baseline.

Times are CPU seconds on one thread. No other library builds these structures or has these readers, so each baseline is
the least that a user's own script would do for the job with transformers and datasets. What runs in this process is
first warmed up on other examples.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import datasets
import evaluate
import torch
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoProcessor, pipeline

from benchmarks.beliefs.story_so_far import StorySoFar
from benchmarks.data_files import read_json
from benchmarks.multi_hop.systems import WRITER
from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds, run_program
from edgewise.data_builders import build_dataset
from edgewise.modeling import ready_made_path

Example = dict[str, Any]
Task = Callable[[], Any]

TASKS = {"git": "multi-hop-qa", "breakpoint": "belief-tracking", "mage": "cloze"}
EDGEWISE = [sys.executable, "-m", "edgewise.workflows"]
LOAD_A_MODEL = [sys.executable, "-c", f"from transformers import AutoModel; AutoModel.from_pretrained({WRITER!r})"]
MASKED_MODEL = "FacebookAI/roberta-base"


class Feature(NamedTuple):
    """`ours` and `theirs` take a size, prepare that many examples, and give what is to be timed."""

    name: str
    sizes: tuple[int, int]
    ours: Callable[[int], Task]
    baseline: str
    theirs: Callable[[int], Task]


@cache
def all_examples(data: Path, method: str) -> list[Example]:
    """Questions of 2WikiMultihopQA, stories of prose, and passages of LAMBADA."""
    if method == "git":
        fields = ("question", "context", "answer", "supporting_facts")
        return [{field: row[field] for field in fields} for row in read_json(data / "2wiki/dev.json.gz")]
    if method == "breakpoint":
        rows = map(json.loads, (data / "prose-beliefs/dev.jsonl").read_text("utf-8").splitlines())
        return [{field: row[field] for field in ("story", "propositions", "labels")} for row in rows]
    gaps = []
    for row in datasets.Dataset.from_json(str(data / "lambada/lambada_test.jsonl.gz")):
        context, _, last_sentence = row["text"].rpartition(". ")
        start, _, answer = last_sentence.rpartition(" ")
        gaps += [{"context": f"{context}.", "query": f"{start} ___", "answer": answer}] if answer in context else []
    return gaps


def examples(data: Path, method: str, size: int) -> list[Example]:
    """Each size starts at another example, and a set that is too small comes round again."""
    chosen = islice(cycle(all_examples(data, method)), size, 2 * size)
    return [example | {"id": str(number)} for number, example in enumerate(chosen)]


def as_file(rows: Sequence[Example], folder: Path) -> Path:
    with tempfile.NamedTemporaryFile("w", dir=folder, suffix=".jsonl", delete=False, encoding="utf-8") as stream:
        stream.writelines(json.dumps(row) + "\n" for row in rows)
    return Path(stream.name)


def builders(data: Path, folder: Path) -> Iterator[Feature]:
    def build(method: str, size: int) -> Task:
        return partial(build_dataset, method, str(as_file(examples(data, method, size), folder)))

    def load(method: str, size: int) -> Task:
        return partial(datasets.Dataset.from_text, str(as_file(examples(data, method, size), folder)))

    for method in TASKS:
        yield Feature(f"{method} builder", (10, 1000), partial(build, method), "datasets", partial(load, method))


def metrics(data: Path, folder: Path) -> Iterator[Feature]:
    """The baseline is what `evaluate` does for any metric: it stores the inputs in Arrow, and compares them."""
    pair = {"story_pred": 0, "conflict_pred": [0, 2], "story_label": 0, "conflict_label": [1, 2]}
    inputs: dict[str, Callable[[int], list[Any]]] = {
        "hotpotqa_joint": lambda size: [
            {key: row[key] for key in ("id", "answer", "supporting_facts")} for row in examples(data, "git", size)
        ],
        "proposition_scores": lambda size: [
            [[label or "unknown" for label in labels] for labels in row["labels"]]
            for row in examples(data, "breakpoint", size)
        ],
        "cloze_accuracy": lambda size: [row["answer"] for row in examples(data, "mage", size)],
        "propara": lambda size: [
            (str(index // 8), index % 8 + 1, "rain", "MOVE", "?", "soil") for index in range(size)
        ],
        "trip_tiered": lambda size: [pair] * size,
    }

    class ExactMatch(evaluate.Metric):
        def _info(self) -> evaluate.MetricInfo:
            columns = {"predictions": datasets.Value("string"), "references": datasets.Value("string")}
            return evaluate.MetricInfo("", "", datasets.Features(columns))

        def _compute(self, predictions: list[str], references: list[str]) -> dict[str, int]:
            return {"equal": sum(map(str.__eq__, predictions, references))}

    def compute(name: str, size: int) -> Task:
        metric, rows = evaluate.load(str(files("edgewise.metrics") / name)), inputs[name](size)
        return partial(metric.compute, predictions=rows, references=None if name == "trip_tiered" else rows)

    def compare(name: str, size: int) -> Task:
        rows = list(map(json.dumps, inputs[name](size)))
        return partial(ExactMatch().compute, predictions=rows, references=rows)

    for name in inputs:
        yield Feature(name, (10, 5000), partial(compute, name), "an exact match", partial(compare, name))


def pipelines(data: Path, folder: Path) -> Iterator[Feature]:
    readers = {method: pipeline(task, device="cpu") for method, task in TASKS.items()}
    writer, entailment = AutoModelForSeq2SeqLM.from_pretrained(WRITER), StorySoFar()
    fill_mask = pipeline("fill-mask", MASKED_MODEL, device="cpu")

    def write_answers(rows: list[Example]) -> None:
        for row in rows:
            text = " ".join(" ".join(sentences) for _, sentences in row["context"])
            inputs = readers["git"].processor.tokenizer(f"{text} {row['question']}", return_tensors="pt")
            writer.generate(**inputs, max_new_tokens=16)

    def judge(rows: list[Example], first: int = 0) -> None:
        for row in rows:
            for length in range(len(row["story"]))[first:]:
                entailment(row["story"][: length + 1], row["propositions"])

    def fill(rows: list[Example]) -> None:
        fill_mask([f"{row['context']} {row['query'].replace('___', '<mask>')}" for row in rows])

    def on_examples(read: Callable[[list[Example]], object], method: str) -> Callable[[int], Task]:
        return lambda size: partial(read, examples(data, method, size))

    for method, size, baseline, read in [
        ("git", 8, "Flan-T5-base on all paragraphs", write_answers),
        ("breakpoint", 3, "NLI on the story so far", judge),
        ("mage", 50, "fill-mask", fill),
    ]:
        ours = on_examples(readers[method], method)
        yield Feature(f"{TASKS[method]} pipeline", (1, size), ours, baseline, on_examples(read, method))

    def long_story(size: int) -> Example:
        rows = examples(data, "breakpoint", size)
        return rows[0] | {"story": [sentence for row in rows for sentence in row["story"]][:size]}

    def add_last_sentence(size: int) -> Task:
        *earlier, last = long_story(size)["story"]
        tracker = readers["breakpoint"].start(long_story(size)["propositions"])
        for sentence in earlier:
            tracker.add(sentence)
        return partial(tracker.add, last)

    def judge_last_sentence(size: int) -> Task:
        return partial(judge, [long_story(size)], first=-1)

    yield Feature("a tracker's sentence", (5, 30), add_last_sentence, "NLI on the story so far", judge_last_sentence)


def training_steps(data: Path, folder: Path) -> Iterator[Feature]:
    """A forward and a backward pass in float32, beside the same for the bare backbone on the text alone."""

    def step(method: str, size: int) -> Task:
        model = AutoModel.from_pretrained(ready_made_path(TASKS[method])).train()
        batch = AutoProcessor.from_pretrained(ready_made_path(TASKS[method]))(examples(data, method, size))
        return lambda: model(**batch).loss.backward()

    def bare_step(method: str, size: int) -> Task:
        processor = AutoProcessor.from_pretrained(ready_made_path(TASKS[method]))
        backbone = AutoModel.from_pretrained(processor.config.backbone_name_or_path, dtype=torch.float32).train()
        texts = [text for row in examples(data, method, size) for text in _training_texts(row)]
        batch = processor.tokenizer(texts, padding=True, return_tensors="pt")
        if backbone.config.is_encoder_decoder:
            batch["decoder_input_ids"] = batch["input_ids"][:, :4]
        return lambda: backbone(**batch).last_hidden_state.sum().backward()

    for method, size in (("git", 4), ("breakpoint", 2), ("mage", 8)):
        yield Feature(f"{method} step", (1, size), partial(step, method), "the backbone", partial(bare_step, method))


def _training_texts(row: Example) -> list[str]:
    if "story" in row:
        return [f"{sentence} {proposition}" for sentence in row["story"] for proposition in row["propositions"]]
    if "query" in row:
        return [f"{row['context']} {row['query']}"]
    titles = {title for title, _ in row["supporting_facts"]}
    return [" ".join([row["question"], *(" ".join(text) for title, text in row["context"] if title in titles)])]


def commands(data: Path, folder: Path) -> Iterator[Feature]:
    """From start to exit, beside a script that only loads Flan-T5-base."""

    def command(words: str, method: str, size: int) -> Task:
        rows = examples(data, method, size)
        notes = Path(tempfile.mkdtemp(dir=folder))
        texts = [" ".join(text) for row in rows for _, text in row["context"]] if method == "git" else []
        (notes / "notes.md").write_text("\n\n".join(texts), encoding="utf-8")
        places = {"FILE": as_file(rows, folder), "OUT": notes / "out", "PAGE": notes / "out.html", "NOTES": notes}
        if words.startswith("score"):
            places["GUESSES"] = notes / "predictions.json"
            places["GUESSES"].write_text(json.dumps(_official_predictions(rows)), encoding="utf-8")
        lines = [row["question"] if method == "git" else "\n".join(row.get("story", ())) for row in rows]
        return partial(
            run_program, [*EDGEWISE, *(places.get(word, word) for word in words.split("|"))], "\n".join(lines)
        )

    for words, method, size in [
        ("build|--method|git|FILE|--output_dir|OUT", "git", 1000),
        ("predict|multi-hop-qa|FILE", "git", 16),
        ("evaluate|cloze|FILE", "mage", 100),
        ("score|hotpotqa|GUESSES|FILE", "git", 1000),
        ("push|cloze|me/reader|--dry_run", "mage", 1),
        ("explain|belief-tracking|FILE|--output|PAGE", "breakpoint", 8),
        ("ask|NOTES", "git", 16),
        ("track|-|--proposition|The door is open", "breakpoint", 16),
        ("train|--model_name_or_path|cloze|--train_file|FILE|--output_dir|OUT|--num_train_epochs|1", "mage", 100),
    ]:
        name = f"edgewise {words.partition('|')[0]}"
        smallest = 10 if words.startswith("train") else 1
        yield Feature(name, (smallest, size), partial(command, words, method), "loading", _loading)


def _official_predictions(rows: Sequence[Example]) -> dict[str, dict[str, Any]]:
    return {
        "answer": {row["id"]: row["answer"] for row in rows},
        "sp": {row["id"]: row["supporting_facts"] for row in rows},
    }


def _loading(size: int) -> Task:
    return partial(run_program, LOAD_A_MODEL)


def seconds_of(prepare: Callable[[int], Task], sizes: Sequence[int]) -> list[float]:
    if _runs_a_program(task := prepare(sizes[0] + 1)):
        return [prepare(size)()[0] for size in sizes]
    task()
    return [cpu_seconds(prepare(size)) for size in sizes]


def _runs_a_program(task: Task) -> bool:
    return getattr(task, "func", None) is run_program


GROUPS = {group.__name__: group for group in (builders, metrics, pipelines, training_steps, commands)}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    args = flags.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        datasets.config.HF_DATASETS_CACHE = Path(folder)
        for group in args.only:
            for feature in GROUPS[group](args.data, Path(folder)):
                ours, theirs = (seconds_of(prepare, feature.sizes) for prepare in (feature.ours, feature.theirs))
                print_row(
                    {
                        "feature": feature.name,
                        "sizes": feature.sizes,
                        "seconds": [round(each, 3) for each in ours],
                        feature.baseline: [round(each, 3) for each in theirs],
                        "ratio": [round(our / their, 2) for our, their in zip(ours, theirs, strict=True)],
                    }
                )


if __name__ == "__main__":
    main()

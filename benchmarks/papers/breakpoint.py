"""The tables of the Breakpoint Transformer's paper (Richardson, Tamari et al., 2022), from the paper's own head."""

import re
import statistics
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration, pipeline, set_seed

from benchmarks.beliefs.baselines import baseline_scores, last_mention
from benchmarks.data_files import babi_files
from benchmarks.papers import breakpoint_clutrr, breakpoint_trip
from benchmarks.papers.runner import Experiment, Measurement, Results, Run, Setup, run_paper
from benchmarks.papers.tables import gain_cell, markdown_table, mean_cell, reports
from edgewise.data_builders import build_dataset
from edgewise.workflows import evaluate

SCORES = {
    "Accuracy": "proposition_accuracy",
    "F1 on true": "proposition_f1_true",
    "Constraints broken": "constraint_violations",
    "Answers": "answer_accuracy",
}
COMPARED = ("F1 on true", "Answers")
RULE = "A rule: the last mention decides"


def train_and_score(
    setup: Setup, recipe: str, task: int, flags: Mapping[str, Any], folder: Path, seed: int
) -> Measurement:
    train_file, test_file = babi_files(setup.data, task)
    model = setup.train(recipe, folder, seed, train_file=train_file, keep_checkpoints=False, **flags)
    return {"test": evaluate(model, test_file, per_example=True, bf16=setup.bf16)}


def rule_run(setup: Setup, task: int) -> Run:
    def measure(_folder: Path, _seed: int) -> Measurement:
        return baseline_scores([babi_files(setup.data, task)[1]], last_mention)

    return Run(f"babi-{task}-rules", 0.1, measure, is_random=False)


def cells(results: Results, run: str, test_set: str = "test") -> list[str]:
    return [mean_cell(reports(results, run, test_set), score) for score in SCORES.values()]


def babi(setup: Setup) -> Experiment:
    """Beliefs on task 2, where an object's place follows from two sentences."""
    is_full = setup.scale == "full"
    recipe = "breakpoint-babi" if is_full else "breakpoint-paper-cpu"
    measure = partial(train_and_score, setup, recipe, 2, {})
    run = Run("babi-2", None, measure) if is_full else Run("babi-2", 35, measure, seeds=1)

    def write(results: Results, _folder: Path) -> str:
        rows: list[list[object]] = [
            [f"`{recipe}`", *cells(results, run.name)],
            [RULE, *cells(results, "babi-2-rules", "last_mention")],
            ["The commonest label", *cells(results, "babi-2-rules", "majority")],
            ["The paper: T5-base, on its own stories", 0.985, None, None, 0.949],
            ["The paper: the commonest label", 0.659],
        ]
        return f"## Beliefs on bAbI task 2\n\n{markdown_table(['', *SCORES], rows)}"

    return Experiment("babi", [run, rule_run(setup, 2)], write)


def short_run(steps: int) -> dict[str, Any]:
    """Flags that end `breakpoint-paper-cpu` after so many steps, with the same schedule and no validation."""
    return {
        "curriculum_examples": 16 * steps,
        "lr_scheduler_kwargs": {"num_decay_steps": round(0.4 * steps), "decay_type": "linear"},
        "validation_fraction": 0,
        "eval_strategy": "no",
        "save_strategy": "no",
    }


def with_settings(flags: Mapping[str, Any], **settings: Any) -> dict[str, Any]:
    return {**flags, "config_overrides": flags.get("config_overrides", {}) | settings}


def comparison(title: str, runs: Mapping[str, Run], task: int, results: Results, _folder: Path) -> str:
    """A row for each run, with its gains over the first, and the rule below them."""
    first = reports(results, next(iter(runs.values())).name)
    rows: list[list[object]] = []
    for label, run in runs.items():
        seeds = reports(results, run.name)
        gains = [gain_cell(seeds, first, SCORES[name]) if rows else None for name in COMPARED]
        minutes = statistics.mean(measurement["cpu_minutes"] for measurement in results[run.name])
        rows.append([label, *cells(results, run.name), *gains, f"{minutes:.1f}"])
    rows.append([RULE, *cells(results, f"babi-{task}-rules", "last_mention")])
    header = ["", *SCORES, *(f"{name}, gain" for name in COMPARED), "CPU minutes"]
    return f"## {title}, on bAbI task {task}\n\n{markdown_table(header, rows)}"


def reading(setup: Setup) -> Experiment:
    """One reading against multi-pass. On a CPU the runs stop while task 1 is still being learnt."""
    recipe, task, flags = "breakpoint-paper-cpu", 1, with_settings(short_run(100), encoder_layers=2)
    if setup.scale == "full":
        recipe, task, flags = "breakpoint-babi", 2, {}

    def run(name: str, minutes: float, **settings: bool) -> Run:
        measure = partial(train_and_score, setup, recipe, task, with_settings(flags, **settings))
        return Run(name, minutes if setup.scale == "cpu" else None, measure)

    runs = {
        "Multi-pass": run("multi-pass", 2.5, multi_pass=True),
        "One reading, strict": run("strict", 0.9, lookahead=False),
        "One reading, with the authors' look-ahead": run("lookahead", 0.9, lookahead=True),
    }
    write = partial(comparison, "One reading against multi-pass", runs, task)
    return Experiment("reading", [*runs.values(), rule_run(setup, task)], write)


def save_small_t5(folder: Path, train_file: Path, seed: int) -> Path:
    """An untrained T5 with a token for each of a task's words. A pretrained one takes a CPU hours to learn beliefs."""
    words = sorted(set(re.findall(r"[A-Za-z]+|[.?:]", f"{train_file.read_text()} in has question: context:")))
    vocabulary = {word: index for index, word in enumerate(["<pad>", "</s>", "<unk>", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    special_tokens = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special_tokens).save_pretrained(folder)

    set_seed(seed)
    sizes = {"d_model": 128, "d_kv": 32, "num_heads": 4, "d_ff": 256, "num_layers": 3, "num_decoder_layers": 1}
    config = T5Config(vocab_size=len(vocabulary), decoder_start_token_id=0, **sizes)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


def losses(setup: Setup) -> Experiment:
    """T5 with the paper's three losses, and without each. Its decoder writes the answers."""
    task = 2 if setup.scale == "full" else 1

    def measure(settings: Mapping[str, float], folder: Path, seed: int) -> Measurement:
        if setup.scale == "full":
            return train_and_score(setup, "breakpoint-babi", task, {"config_overrides": settings}, folder, seed)
        t5 = save_small_t5(folder / "t5", babi_files(setup.data, task)[0], seed)
        rates = {"muon_learning_rate": 5e-3, "learning_rate": 1e-2, "head_learning_rate": 1e-3}
        overrides = {"encoder_layers": None, "freeze_words": False, "answer_loss_weight": 1, "regenerated_sentences": 1}
        flags = {**short_run(250), **rates, "model_name_or_path": t5, "config_overrides": {**overrides, **settings}}
        return train_and_score(setup, "breakpoint-paper-cpu", task, flags, folder, seed)

    def run(name: str, **settings: float) -> Run:
        return Run(name, 0.7 if setup.scale == "cpu" else None, partial(measure, settings))

    runs = {
        "All three losses": run("all-losses"),
        "Without that on beliefs": run("no-beliefs", proposition_loss_weight=0),
        "Without that on answers, which the beliefs then choose": run("no-answers", answer_loss_weight=0),
        "Without that on regenerated sentences": run("no-regeneration", generation_loss_weight=0),
    }
    write = partial(comparison, "Each loss on and off", runs, task)
    return Experiment("losses", [*runs.values(), rule_run(setup, task)], write)


def causal(setup: Setup) -> Experiment:
    """The paper calls breakpoints an addition to any Transformer. Here they go on GPT-2's lowest layers."""
    validation = {"validation_fraction": 0.1, "eval_strategy": "steps", "eval_steps": 100}  # It learns late.
    flags = with_settings(short_run(500) | validation, encoder_layers=2)
    flags |= {"model_name_or_path": "distilbert/distilgpt2", "muon_learning_rate": 1e-3}

    def measure(folder: Path, seed: int) -> Measurement:
        measurement = train_and_score(setup, "breakpoint-paper-cpu", 1, flags, folder, seed)
        return measurement | {"stream_difference": stream_difference(folder / "model", babi_files(setup.data, 1)[1])}

    def write(results: Results, _folder: Path) -> str:
        difference = max(measurement["stream_difference"] for measurement in results["causal"])
        rows = [
            ["Two layers of DistilGPT2", *cells(results, "causal"), f"{difference:.0e}"],
            [RULE, *cells(results, "babi-1-rules", "last_mention")],
        ]
        header = ["", *SCORES, "Streamed less one pass, at most"]
        return f"## A causal backbone, on bAbI task 1\n\n{markdown_table(header, rows)}"

    return Experiment("causal", [Run("causal", 11, measure, seeds=1), rule_run(setup, 1)], write)


def stream_difference(model: Path, test_file: Path, num_stories: int = 20) -> float:
    """The largest difference between a belief's score in a tracker and in one call on the whole story."""
    track = pipeline("belief-tracking", model=str(model))
    differences = []
    for row in build_dataset("breakpoint", test_file).select(range(num_stories)):
        [story] = row["stories"]
        tracker = track.start(story["propositions"])
        for sentence, beliefs in zip(story["sentences"], track(row)["beliefs"], strict=True):
            pairs = zip(tracker.add(sentence), beliefs, strict=True)
            differences += [abs(streamed["score"] - whole["score"]) for streamed, whole in pairs]
    return float(max(differences))


def experiments(setup: Setup) -> list[Experiment]:
    on_babi = [babi(setup), reading(setup), losses(setup), causal(setup)]
    return [*on_babi, *breakpoint_clutrr.experiments(setup), *breakpoint_trip.experiments(setup)]


def main() -> None:
    run_paper("breakpoint", __doc__, experiments)


if __name__ == "__main__":
    main()

"""MAGE-GRU (Dhingra et al., 2017) against a GRU, the shared state and DAG-RNN, in both of the paper's readers.

No reader has a pretrained encoder, and all train on a random order of passage and query. The bi-GRU reader has one
layer, and the Gated-Attention reader three. Within a reader, the cells have one width and the same settings.

The CPU scale takes three bAbI tasks for a fixed number of epochs, and trains for LAMBADA on its development passages.
The full scale takes all 20 tasks with early stopping, and trains for LAMBADA on its novels. For that, the data folder
needs lambada/train-novels.tar and glove/glove.6B.zip. At both scales, CNN is one short run on a sample.
"""

import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset

from benchmarks.data_files import babi_files
from benchmarks.papers.runner import Experiment, Measurement, Report, Results, Run, Setup, run_paper
from benchmarks.papers.tables import Group, gain_cell, line_plot, markdown_table, mean_cell, reports, values
from edgewise.data_builders import build_dataset
from edgewise.workflows import evaluate

Row = Mapping[str, Any]

READERS = {"bi-gru": "Bi-GRU", "gated-attention": "Gated-Attention"}
CELLS = {"gru": "GRU", "dag": "DAG-RNN", "shared": "shared state", "mage": "MAGE"}

# The tasks whose answers join several facts, through a pronoun or an entity that comes again.
LINKED_TASKS = (2, 3, 7, 8, 11, 13, 14, 15, 16, 17, 18, 19)
# At the CPU scale: the epochs and rate that MAGE needed on each task's held-out questions. Task 1 is the control.
CPU_SCHEDULES = {1: (6, 1.6e-2), 2: (10, 1.6e-2), 16: (30, 8e-3)}
FAILING_ACCURACY = 0.95  # As is usual for bAbI.
# A run of seconds is scored with its last weights, since checkpoints would take a good part of its time.
SHORT_RUN = {
    "eval_strategy": "no",
    "save_strategy": "no",
    "load_best_model_at_end": False,
    "early_stopping_patience": None,
}

PRONOUNS = frozenset("i me my you your he him his she her it its we us our they them their".split())
GLOVE = "glove/glove.6B.zip"
MOST_MENTIONS = 6  # The plot's last point holds the answers with more, too.

# Test accuracy in percent. The GRUs are earlier readers of these kinds, by Chu et al. (2017).
PUBLISHED_LAMBADA = {("bi-gru", "gru"): 44.5, ("gated-attention", "gru"): 49.0, ("gated-attention", "mage"): 51.6}
PUBLISHED_BABI = "The paper's Gated-Attention reader with MAGE has 91.3 over all 20 tasks, and fails 5."
PUBLISHED_CNN = 78.6


class System(NamedTuple):
    reader: str
    cell: str

    @property
    def label(self) -> str:
        return f"{READERS[self.reader]}, {CELLS[self.cell]}"

    def run_name(self, data_set: str) -> str:
        return f"{data_set}-{self.reader}-{self.cell}"

    def minutes(self, with_three_layers: float) -> float:
        return with_three_layers * (0.6 if self.reader == "bi-gru" else 1)


SYSTEMS = [System(reader, cell) for reader, cell in product(READERS, CELLS)]
PAPERS_SYSTEM = System("gated-attention", "mage")


def trained(setup: Setup, system: System, recipe: str, folder: Path, seed: int, **flags: Any) -> Path:
    """The scan works in float32, so bfloat16 would gain nothing."""
    settings = system._asdict() | ({"num_hidden_layers": 1} if system.reader == "bi-gru" else {})
    return setup.train(recipe, folder, seed, config_overrides=settings, bf16=False, disable_tqdm=True, **flags)


def comparison_cells(reports_of: Callable[[System], list[Report]], system: System, group: Group | None) -> list[str]:
    """A system's accuracy, and the gain of MAGE over it in the same reader."""
    accuracy = mean_cell(reports_of(system), "accuracy", group, percent=True)
    if system.cell == "mage":
        return [accuracy, ""]
    with_mage = reports_of(system._replace(cell="mage"))
    return [accuracy, gain_cell(with_mage, reports_of(system), "accuracy", group, percent=True)]


def measure_babi(setup: Setup, system: System, task: int, folder: Path, seed: int) -> Measurement:
    train_file, test_file = babi_files(setup.data, task)
    flags: dict[str, Any] = {"train_file": [train_file]}
    if setup.scale == "cpu":
        epochs, rate = CPU_SCHEDULES[task]
        flags |= SHORT_RUN | {"num_train_epochs": epochs, "learning_rate": rate}
    model = trained(setup, system, "mage-babi", folder, seed, **flags)
    return {"test": evaluate(model, test_file, per_example=True, batch_size=64)}


def pooled(results: Results, tasks: Sequence[int], system: System) -> list[Report]:
    """For each seed, a report on the questions of several tasks together."""
    seeds = []
    for task_reports in zip(*(reports(results, system.run_name(f"babi-{task}")) for task in tasks), strict=True):
        records = [record for report in task_reports for record in report["per_example"]]
        seeds.append({"accuracy": statistics.fmean(record["accuracy"] for record in records), "per_example": records})
    return seeds


def write_babi(tasks: Sequence[int], results: Results, _: Path) -> str:
    linked_tasks = [task for task in tasks if task in LINKED_TASKS]
    other_tasks = [task for task in tasks if task not in LINKED_TASKS]
    summary = []
    by_task = []
    for system in SYSTEMS:
        linked = comparison_cells(partial(pooled, results, linked_tasks), system, None)
        others = comparison_cells(partial(pooled, results, other_tasks), system, None)
        task_reports = [reports(results, system.run_name(f"babi-{task}")) for task in tasks]
        num_failed = sum(statistics.fmean(values(seeds, "accuracy")) < FAILING_ACCURACY for seeds in task_reports)
        overall = mean_cell(pooled(results, tasks, system), "accuracy", percent=True)
        summary.append([system.label, overall, num_failed, *linked, *others])
        by_task.append([system.label, *(mean_cell(seeds, "accuracy", percent=True) for seeds in task_reports)])

    header = ["Test accuracy", f"All {len(tasks)} tasks", "Failed"]
    header += [f"Several facts, tasks {linked_tasks}", "MAGE's gain", f"One fact, tasks {other_tasks}", "MAGE's gain"]
    task_table = markdown_table(["Task", *map(str, tasks)], by_task)
    return "\n\n".join(["## bAbI", markdown_table(header, summary), PUBLISHED_BABI, task_table])


def babi(setup: Setup) -> Experiment:
    tasks = list(CPU_SCHEDULES if setup.scale == "cpu" else range(1, 21))
    runs = []
    for task, system in product(tasks, SYSTEMS):
        minutes = system.minutes(0.45) if setup.scale == "cpu" else None
        runs.append(Run(system.run_name(f"babi-{task}"), minutes, partial(measure_babi, setup, system, task)))
    return Experiment("babi", runs, partial(write_babi, tasks))


def chain_words(row: Row) -> list[list[str]]:
    """The last word of each mention, in lower case, for each of a built row's chains."""
    return [[row["tokens"][end - 1].lower() for _, end in chain] for chain in row["chains"]]


def coreference_columns(row: Row) -> dict[str, Any]:
    """How often the linker finds the answer's entity mentioned, and whether a pronoun is among those mentions."""
    mentions = [word for words in chain_words(row) if row["answer"].lower() in words for word in words]
    return {"mentions": min(len(mentions), MOST_MENTIONS), "pronoun": "no" if PRONOUNS.isdisjoint(mentions) else "yes"}


@cache
def lambada_test(data: Path) -> Dataset:
    """It is linked once, for all the runs."""
    return build_dataset("mage", data / "lambada/lambada_test_plain_text.txt.gz").map(coreference_columns)


def score_lambada(setup: Setup, system: Path | list[dict[str, str]]) -> Measurement:
    options: dict[str, Any] = {"by": ["pronoun", "mentions"], "per_example": True, "batch_size": 64}
    return {"test": evaluate(system, lambada_test(setup.data), method="mage", **options)}


def measure_lambada(setup: Setup, system: System, folder: Path, seed: int) -> Measurement:
    development = [setup.data / "lambada/lambada_development_plain_text.txt.gz"]
    if setup.scale == "cpu":
        model = trained(setup, system, "mage-lambada-cpu", folder, seed, train_file=development, **SHORT_RUN)
    else:
        files = {"train_file": [setup.data / "lambada/train-novels.tar"], "validation_file": development}
        model = trained(setup, system, "mage-lambada", folder, seed, word_vectors=setup.data / GLOVE, **files)
    return score_lambada(setup, model)


def most_mentioned(row: Row) -> dict[str, str]:
    """The rule to beat: the name or noun with the longest chain, of those that the last sentence lacks."""
    excluded = PRONOUNS | {token.lower() for token in row["tokens"][row["sequence_starts"][-1] :]}
    counts: Counter[str] = Counter()
    for words in chain_words(row):
        counts.update(dict.fromkeys((word for word in words if word not in excluded), len(words)))
    return {"answer": max(counts, key=counts.__getitem__, default="")}


def measure_rule(setup: Setup, folder: Path, seed: int) -> Measurement:
    return score_lambada(setup, [most_mentioned(row) for row in lambada_test(setup.data)])


def write_lambada(results: Results, folder: Path) -> str:
    def reports_of(system: System) -> list[Report]:
        return reports(results, system.run_name("lambada"))

    rule = reports(results, "lambada-rule")
    groups = {"All": None, "With a pronoun": ("pronoun", "yes"), "Without": ("pronoun", "no")}
    header = ["Test accuracy", "Published"]
    rows: list[list[object]] = [["The most mentioned entity", None]]
    rows += [[system.label, PUBLISHED_LAMBADA.get(system)] for system in SYSTEMS]
    for name, group in groups.items():
        header += [f"{name}, {values(rule, 'examples', group)[0]:,}", "MAGE's gain"]
        rows[0] += [mean_cell(rule, "accuracy", group, percent=True), None]
        for row, system in zip(rows[1:], SYSTEMS, strict=True):
            row += comparison_cells(reports_of, system, group)

    lines: dict[str, dict[float, list[float]]] = {}
    for cell, label in CELLS.items():
        seeds = reports_of(System("gated-attention", cell))
        counts = range(1, MOST_MENTIONS + 1)
        lines[label] = {count: values(seeds, "accuracy", ("mentions", str(count))) for count in counts}
    x_label = f"Mentions of the answer's entity ({MOST_MENTIONS} or more at the right)"
    plot = line_plot(folder / "mage-lambada.png", lines, x_label, "Accuracy of the Gated-Attention reader")
    return "\n\n".join(["## LAMBADA", markdown_table(header, rows), plot])


def lambada(setup: Setup) -> Experiment:
    runs = [Run("lambada-rule", 0.3, partial(measure_rule, setup), is_random=False)]
    for system in SYSTEMS:
        minutes = system.minutes(0.75) if setup.scale == "cpu" else None
        runs.append(Run(system.run_name("lambada"), minutes, partial(measure_lambada, setup, system)))
    return Experiment("lambada", runs, write_lambada)


def measure_cnn(setup: Setup, folder: Path, seed: int) -> Measurement:
    sample = setup.data / "cnn/cnn_questions_789.tar.gz"
    model = trained(setup, PAPERS_SYSTEM, "mage-cnn-cpu", folder, seed, train_file=[sample], **SHORT_RUN)
    return {"test": evaluate(model, sample, split="test")}


def write_cnn(results: Results, _: Path) -> str:
    seeds = reports(results, "cnn")
    return (
        f"## CNN\n\nA smoke test, on a sample that is too small to compare systems: the Gated-Attention reader with "
        f"MAGE has {mean_cell(seeds, 'accuracy', percent=True)} on {seeds[0]['examples']} test questions. Trained on "
        f"all of CNN, the paper's has {PUBLISHED_CNN}."
    )


def experiments(setup: Setup) -> list[Experiment]:
    cnn = Experiment("cnn", [Run("cnn", 1.2, partial(measure_cnn, setup), seeds=1)], write_cnn)
    return [lambada(setup), babi(setup), cnn]


def main() -> None:
    run_paper("mage", __doc__, experiments)


if __name__ == "__main__":
    main()

"""The tables of the Graph-Induced Transformer (Hong et al., 2022), on HotpotQA.

The CPU scale trains `git-claims-cpu` on the gold paragraphs of the first questions of hotpotqa/train.json.gz, scores
the first 300 of dev.json.gz, and asks what the graph does there. The full scale trains `git-hotpotqa` on the Hub's
copy of the data, and adds the paper's tables of layers and of other systems' graphs.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import mean

import torch
from datasets import Dataset
from torch import Tensor, nn
from transformers import pipeline, set_seed

from benchmarks.papers import git_probes as probes
from benchmarks.papers.git_training import new_reader, pipeline_of, sped_up, train_reader
from benchmarks.papers.runner import Experiment, Measurement, Report, Results, Run, Setup, run_paper
from benchmarks.papers.tables import gain_cell, line_plot, markdown_table, mean_cell, reports, values
from edgewise.data_builders import build_dataset
from edgewise.modeling import GITConfig, GITForMultiHopQA
from edgewise.workflows import evaluate

Settings = Mapping[str, object]

GRAPHS = {"none": "No graph", "module": "Graph module", "git": "GIT", "both": "Both"}
ALL_QUESTIONS = 90_447
CPU_SIZES = (90, 226, 904)
VARIANT_SIZE = 226
TEST_QUESTIONS = 300

# What else might let the graph help: a title, the settings of both readers, those of GIT alone, and the relative cost.
VARIANTS: dict[str, tuple[str, Settings, Settings, float]] = {
    "oracle": (
        "A control, with a further edge between the supporting sentences",
        {},
        {"edge_types": [*GITConfig().edge_types, probes.ORACLE_EDGE_TYPE]},
        1,
    ),
    "more-heads": ("Four heads for each edge type, which is all twelve", {}, {"heads_per_type": 4}, 1),
    "deeper": (
        "RoBERTa-base, with the top 4 of its 12 layers tuned",
        {"backbone_name_or_path": "deepset/roberta-base-squad2", "frozen_layers": 8},
        {},
        1.6,
    ),
    "all-layers": ("All six layers tuned", {"frozen_layers": 0}, {}, 2),
}

# The paper's joint EM by the percentage of the data, for SAE's graph module and for GIT.
PAPER_BY_PERCENT = {
    1: (9.57, 15.68),
    2: (17.79, 24.88),
    5: (28.05, 29.68),
    10: (31.41, 33.02),
    50: (40.61, 41.67),
    100: (43.55, 43.59),
}

# The paper's other tables, on all data: each row's settings, and its joint EM and F1. It counts layers from 1.
PAPER_TABLES: dict[str, dict[str, tuple[Settings, str]]] = {
    "graphs": {
        "No graph": ({"graph": "none"}, "42.39, 70.66"),
        "Graph module": ({"graph": "module"}, "43.55, 71.45"),
        "GIT": ({"graph": "git"}, "43.59, 71.31"),
        "Both": ({"graph": "both"}, "43.38, 71.12"),
    },
    "layers": {
        "Layers 21 to 23": ({"graph": "git"}, "43.59, 71.31"),
        "Layers 1 to 24": ({"git_layers": list(range(24))}, "42.75, 70.70"),
        "Layers 1 to 3": ({"git_layers": [0, 1, 2]}, "42.47, 70.72"),
        "Layers 8 to 10": ({"git_layers": [7, 8, 9]}, "43.07, 71.21"),
        "Layers 15 to 17": ({"git_layers": [14, 15, 16]}, "43.04, 70.76"),
        "Layers 22 to 24": ({"git_layers": [21, 22, 23]}, "43.36, 71.01"),
    },
    "added-layers": {
        "Layers 25 to 27, no graph": ({"graph": "none", "num_extra_layers": 3}, "43.13, 71.07"),
        "Layers 25 to 27, GIT": ({"num_extra_layers": 3}, "44.09, 71.64"),
    },
    "other-graphs": {
        "SAE's sentences": ({"graph": "git"}, "43.59, 71.31"),
        "DFGN's entities": ({"graph_builder": "dfgn"}, ""),
        "HGN's hierarchy": ({"graph_builder": "hgn"}, ""),
    },
}

mean_of = partial(mean_cell, percent=True)
gain_of = partial(gain_cell, percent=True)


def experiments(setup: Setup) -> list[Experiment]:
    if setup.scale == "full":
        sizes = [ALL_QUESTIONS * percent // 100 for percent in PAPER_BY_PERCENT]
        by_size = _sizes(sizes, partial(_full_run, setup))
        return [by_size, *(_paper_table(setup, name) for name in PAPER_TABLES)]
    by_size = _sizes(CPU_SIZES, partial(_cpu_run, setup))
    variants = [_variant(setup, name) for name in VARIANTS]
    of_trained = [_attention(setup), _damaged_graphs(setup), _selected_paragraphs(setup)]
    return [by_size, _untrained(setup), *of_trained, *variants]


def _name(questions: int, settings: Settings) -> str:
    """A run's name, as in `904-graph-git`."""
    return "-".join(re.findall(r"\w+", f"{questions} {dict(settings)}"))


def _sizes(sizes: Sequence[int], run_of: Callable[[int, Settings], Run]) -> Experiment:
    """The paper's main claims: with little data GIT beats the graph module, and the two together add nothing."""
    runs = {(size, graph): run_of(size, {"graph": graph}) for size in sizes for graph in GRAPHS}

    def write(results: Results, folder: Path) -> str:
        seeds = {key: reports(results, run.name) for key, run in runs.items()}
        sections = ["## The graph, by the size of the data"]
        for score, title in (("joint_f1", "Joint F1"), ("joint_em", "Joint EM")):
            rows = []
            for size in sizes:
                none, module, git, both = (seeds[size, graph] for graph in GRAPHS)
                means = [mean_of(each, score) for each in (none, module, git, both)]
                gains = [gain_of(*pair, score) for pair in ((git, none), (module, none), (git, module), (both, git))]
                rows.append([f"{size:,} questions", *means, *gains])
            gain_titles = ["GIT − no graph", "Module − no graph", "GIT − module", "Both − GIT"]
            sections.append(markdown_table([title, *GRAPHS.values(), *gain_titles], rows))

        paper = [[f"{percent}%", *pair, f"{pair[1] - pair[0]:+.2f}"] for percent, pair in PAPER_BY_PERCENT.items()]
        sections.append(markdown_table(["The paper's joint EM", "Graph module", "GIT", "GIT − module"], paper))
        return "\n\n".join([*sections, _plot_sizes(seeds, folder)])

    return Experiment("sizes", list(runs.values()), write)


def _plot_sizes(seeds: Mapping[tuple[int, str], list[Report]], folder: Path) -> str:
    lines: dict[str, dict[float, list[float]]] = {title: {} for title in GRAPHS.values()}
    for (size, graph), each in seeds.items():
        lines[GRAPHS[graph]][size] = [100 * value for value in values(each, "joint_em")]
    for column, title in enumerate(("Graph module", "GIT")):
        points = {ALL_QUESTIONS * percent / 100: [pair[column]] for percent, pair in PAPER_BY_PERCENT.items()}
        lines[f"{title}, the paper"] = points
    return line_plot(folder / "sizes.png", lines, "Training questions", "Joint EM", log_x=True)


def _against_first(title: str, seeds: Mapping[str, list[Report]], paper: Sequence[str] = ()) -> str:
    """A row for each system, with its gains over the first."""
    baseline = next(iter(seeds.values()))
    rows = []
    for number, (name, each) in enumerate(seeds.items()):
        means = [mean_of(each, score) for score in ("f1", "sp_f1", "joint_em", "joint_f1")]
        gain = gain_of(each, baseline, "joint_f1") if number else None
        rows.append([name, *means, gain, *paper[number : number + 1]])
    header = [title, "Answer F1", "Support F1", "Joint EM", "Joint F1", "Gain in joint F1"]
    return markdown_table([*header, "The paper's joint EM, F1"] if paper else header, rows)


def _comparison(name: str, title: str, runs: Mapping[str, Run], paper: Sequence[str] = ()) -> Experiment:
    def write(results: Results, _: Path) -> str:
        seeds = {label: reports(results, run.name) for label, run in runs.items()}
        return f"## {title}\n\n{_against_first('', seeds, paper)}"

    return Experiment(name, list(runs.values()), write)


# The full scale.


def _full_run(setup: Setup, questions: int, settings: Settings) -> Run:
    def measure(folder: Path, seed: int) -> Measurement:
        model = setup.train("git-hotpotqa", folder, seed, max_train_samples=questions, config_overrides=dict(settings))
        data = {"dataset_name": "hotpotqa/hotpot_qa", "dataset_config_name": "distractor", "split": "validation"}
        return {"test": evaluate(model, per_example=True, bf16=setup.bf16, **data)}

    minutes = 5 + questions / 800  # A guess: three epochs at 40 questions a second.
    return Run(_name(questions, settings), minutes, measure)


def _paper_table(setup: Setup, name: str) -> Experiment:
    rows = PAPER_TABLES[name]
    runs = {label: _full_run(setup, ALL_QUESTIONS, settings) for label, (settings, _) in rows.items()}
    return _comparison(name, f"All data: {name}", runs, paper=[figures for _, figures in rows.values()])


# The CPU scale.


@cache
def _rows(data: Path, split: str, has_oracle: bool = False) -> Dataset:
    rows = build_dataset("git", data / f"hotpotqa/{split}.json.gz")
    if split == "dev":
        rows = rows.select(range(TEST_QUESTIONS))
    return rows.map(probes.with_oracle_edge) if has_oracle else rows


def _scored(setup: Setup, model: GITForMultiHopQA, has_oracle: bool = False) -> Measurement:
    rows = _rows(setup.data, "dev", has_oracle)
    return {"test": evaluate(pipeline_of(model), rows, per_example=True, bf16=setup.bf16)}


def _cpu_run(setup: Setup, questions: int, settings: Settings, relative_cost: float = 1) -> Run:
    """Readers of the largest size are kept, for the experiments that look into them."""
    has_oracle = "edge_types" in settings

    def measure(folder: Path, seed: int) -> Measurement:
        if (folder / "model").exists():
            return _scored(setup, _load(folder))
        rows = _rows(setup.data, "train", has_oracle).select(range(questions))
        model = train_reader(settings, rows, folder, seed, setup.bf16)
        if questions == max(CPU_SIZES):
            model.save_pretrained(folder / "saving")
            (folder / "saving").rename(folder / "model")
        return _scored(setup, model, has_oracle)

    return Run(_name(questions, settings), relative_cost * (0.3 + 0.0028 * questions), measure)


def _load(folder: Path, **settings: object) -> GITForMultiHopQA:
    return sped_up(GITForMultiHopQA.from_pretrained(folder / "model", **settings))


def _probe(setup: Setup, graph: str, name: str, minutes: float, measure: Callable[[Path], Measurement]) -> Run:
    """A run that trains nothing. `measure` gets the folder of a reader of the largest size."""
    trained = _largest(setup, graph).name

    def measure_trained(_: Path, seed: int) -> Measurement:
        set_seed(seed)
        return measure(setup.folder(trained, seed))

    return Run(f"{trained}-{name}", minutes, measure_trained)


def _largest(setup: Setup, graph: str) -> Run:
    return _cpu_run(setup, max(CPU_SIZES), {"graph": graph})


def _untrained(setup: Setup) -> Experiment:
    """The baseline: the SQuAD-tuned encoder's span, citing its sentence and each paragraph's first."""

    def answer_with_span(_model: nn.Module, _inputs: object, outputs: Mapping[str, Tensor]) -> None:
        outputs["type_logits"][:, 0] = 100

    def measure(_folder: Path, _seed: int) -> Measurement:
        model = new_reader({"graph": "none"})
        model.register_forward_hook(answer_with_span)
        rows = _rows(setup.data, "dev")
        with torch.autocast("cpu", enabled=setup.bf16):
            results = list(pipeline_of(model)(rows))
        for result, row in zip(results, rows, strict=True):
            cited = {(result["paragraph"], result["sent_id"]), *((index, 0) for index in result["paragraphs"])}
            result["supporting_facts"] = [(row["context"][index]["title"], number) for index, number in cited]
        return {"test": evaluate(results, rows, method="git", per_example=True)}

    runs = {"Untrained": Run("untrained", 0.2, measure, is_random=False)}
    runs |= {f"No graph, {size} questions": _cpu_run(setup, size, {"graph": "none"}) for size in CPU_SIZES}
    return _comparison("untrained", "What training adds", runs)


def _attention(setup: Setup) -> Experiment:
    """Where the typed heads attend, under their masks and in the reader that never had any."""

    def measure(folder: Path) -> Measurement:
        with torch.autocast("cpu", enabled=setup.bf16):
            return {"heads": probes.typed_attention(_load(folder), _rows(setup.data, "dev"))}

    runs = {graph: replace(_probe(setup, graph, "attention", 0.3, measure), seeds=1) for graph in ("none", "git")}

    def write(results: Results, _: Path) -> str:
        rows = []
        for graph, run in runs.items():
            seeds = [measurement["heads"] for measurement in results[run.name]]
            for edge_type, measures in seeds[0].items():
                shares = [100 * mean(heads[edge_type][name] for heads in seeds) for name in measures]
                rows.append([GRAPHS[graph], edge_type, *(f"{share:.0f}" for share in shares)])
        table = markdown_table(["Reader", "Head of", *measures], rows)
        return f"## Percentages of a typed head's attention, and of the pairs of sentences\n\n{table}"

    return Experiment("attention", [*(_largest(setup, graph) for graph in runs), *runs.values()], write)


def _damaged_graphs(setup: Setup) -> Experiment:
    """What a trained reader loses without its true edges."""
    damages: dict[str, Callable[[Path], GITForMultiHopQA]] = {
        "edges-shuffled": lambda folder: probes.change_edges(_load(folder), probes.shuffled),
        "edges-removed": lambda folder: probes.change_edges(_load(folder), probes.removed),
        "masks-off": lambda folder: _load(folder, graph="none"),
    }

    def measure(load: Callable[[Path], GITForMultiHopQA], folder: Path) -> Measurement:
        return _scored(setup, load(folder))

    runs = {"GIT, as trained": _largest(setup, "git")}
    for name, load in damages.items():
        runs[name.replace("-", " ").capitalize()] = _probe(setup, "git", name, 0.2, partial(measure, load))
    return _comparison("damage", "A trained reader with a damaged graph", runs)


def _selected_paragraphs(setup: Setup) -> Experiment:
    """As in the paper, a reader that was trained on gold paragraphs reads those that a selector takes from the ten."""

    def measure(folder: Path) -> Measurement:
        with torch.autocast("cpu", enabled=setup.bf16):
            results = pipeline_of(_load(folder))(_with_selected_paragraphs(setup.data))
        return {"test": evaluate(results, _rows(setup.data, "dev"), method="git", per_example=True)}

    graphs = ("none", "git")
    runs = {GRAPHS[graph]: _probe(setup, graph, "selected", 0.4, measure) for graph in graphs}
    experiment = _comparison("selector", "On the paragraphs that the ready-made selector chooses", runs)
    return replace(experiment, runs=[*(_largest(setup, graph) for graph in graphs), *experiment.runs])


@cache
def _with_selected_paragraphs(data: Path) -> list[dict[str, object]]:
    """The test questions without labels, in which the selector's choice is marked as the paragraphs to read."""
    ready_made = pipeline("multi-hop-qa", device="cpu")
    examples: list[dict[str, object]] = []
    for row in _rows(data, "dev"):
        [selection] = ready_made.processor.select_paragraphs(ready_made.model, [row])
        context = []
        for index, paragraph in enumerate(row["context"]):
            sentences = [paragraph["text"][start:end] for start, end in paragraph["sentence_spans"]]
            context.append({"title": paragraph["title"], "text": sentences, "is_supporting": index in selection.best()})
        examples.append({"question": row["question"], "context": context})
    return examples


def _variant(setup: Setup, name: str) -> Experiment:
    title, shared_settings, git_settings, relative_cost = VARIANTS[name]
    runs = {
        "No graph": _cpu_run(setup, VARIANT_SIZE, {"graph": "none", **shared_settings}, relative_cost),
        "GIT": _cpu_run(setup, VARIANT_SIZE, {"graph": "git", **shared_settings, **git_settings}, relative_cost),
    }
    return _comparison(name, f"{title}, {VARIANT_SIZE} questions", runs)


def main() -> None:
    run_paper("git", __doc__, experiments)


if __name__ == "__main__":
    main()

"""What the papers' commands share, on an experiment that trains nothing."""

import sys
from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def paper(monkeypatch, tmp_path, capsys):
    """Runs a paper of two experiments with these flags, and gives what it printed and which runs it made."""
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    runner, tables = (import_module(f"benchmarks.papers.{name}") for name in ("runner", "tables"))

    def command(*flags, stops_at=None, minutes=2):
        made = []

        def run_of(name, num_right, **options):
            def measure(folder, seed):
                if (name, seed) == stops_at:
                    raise KeyboardInterrupt
                made.append((name, seed))
                records = [{"id": n, "accuracy": float(n < num_right + seed)} for n in range(100)]
                return {"test": {"accuracy": (num_right + seed) / 100, "per_example": records}}

            return runner.Run(name, minutes, measure, **options)

        def write(results, folder):
            ours, rule = (tables.reports(results, name) for name in ("ours", "rule"))
            cells = [tables.mean_cell(ours, "accuracy"), tables.gain_cell(ours, rule, "accuracy")]
            plot = tables.line_plot(folder / "plot.png", {"ours": {1: tables.values(ours, "accuracy")}}, "x", "y")
            return tables.markdown_table(["Score", "Gain"], [cells]) + "\n\n" + plot

        ours, rule = run_of("ours", 70), run_of("rule", 50, is_random=False)
        experiments = [runner.Experiment("gain", [ours, rule], write)]
        experiments.append(runner.Experiment("alone", [ours], lambda results, folder: f"{len(results['ours'])} seeds"))
        monkeypatch.setattr(sys, "argv", ["paper", f"--data={tmp_path}", f"--output_dir={tmp_path}", *flags])
        runner.run_paper("toy", "A toy.", lambda setup: experiments)
        return capsys.readouterr().out, made

    return command


def test_the_cost_comes_first_and_counts_a_shared_run_once(paper, tmp_path):
    out, made = paper("--dry_run")
    assert "gain: 4 of 4 runs are left, about 8 minutes\nalone: 0 of 3" in out
    assert made == [] and list(tmp_path.iterdir()) == []
    assert "about 8 minutes" in out.splitlines()[-1]


def test_runs_that_were_never_timed_do_not_count_as_free(paper):
    out, _ = paper("--dry_run", minutes=None)
    assert "an unknown time, since 4 of the runs have never been timed" in out.splitlines()[-1]


def test_a_stopped_command_goes_on_and_writes_the_tables(paper, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        paper(stops_at=("ours", 1))
    assert paper()[1] == [("ours", 1), ("ours", 2)]
    assert "| 0.710 ± 0.010 | +0.210 [+0.1" in (tmp_path / "paper-toy-cpu/tables.md").read_text("utf-8")
    assert (tmp_path / "paper-toy-cpu/plot.png").exists()
    out, made = paper("--seeds", "4", "--only", "alone")
    assert made == [("ours", 3)] and "4 seeds" in out

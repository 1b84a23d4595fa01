"""Two launched processes give what one gives. Each launch runs many commands, since starting is what takes time."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
from transformers import pipeline

from edgewise.data_builders import build_dataset

LAUNCHERS = {
    "torchrun": "torch.distributed.run --nproc_per_node 2 --master_addr 127.0.0.1 --master_port {port}",
    "accelerate": "accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port}",
}
NUM_ROWS = 37  # In batches of 2: more than are sorted together, and neither batches nor rows divide evenly.


def launch(launcher, commands, folder):
    """For each command, the records of the two processes."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        start = LAUNCHERS[launcher].format(port=free.getsockname()[1]).split()
    script = Path(__file__).parents[1] / "launched.py"
    as_text = {name: list(map(str, words)) for name, words in commands.items()}
    command = [sys.executable, "-m", *start, script, json.dumps(as_text)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=folder)
    assert done.returncode == 0, done.stderr[-3000:]
    assert done.stdout == ""
    first, second = (torch.load(folder / f"process-{rank}.pt") for rank in (0, 1))
    return {name: (first[name], second[name]) for name in commands}


def training_commands(method, backbone, folder):
    start = [] if method == "mage" else ["--model_name_or_path", backbone]
    training_rows = tiny.write_jsonl(folder / f"train-{method}.jsonl", tiny.examples(method, 20))
    odd_rows = tiny.write_jsonl(folder / f"odd-{method}.jsonl", tiny.examples(method, 5, seed=1))
    words = ["train", "--method", method, *start, "--train_file", training_rows, "--validation_file", odd_rows]
    words += ["--output_dir", folder / method, "--max_steps", 3, "--learning_rate", 1e-2, "--use_cpu"]
    return {f"train {method}": words, f"train {method} again": words}


def reading_commands(method, checkpoint, folder):
    rows = tiny.write_jsonl(folder / f"rows-{method}.jsonl", tiny.examples(method, NUM_ROWS, seed=2))
    words = [checkpoint, rows, "--batch_size", 2, "--device", "cpu"]
    return {
        f"evaluate {method}": ["evaluate", *words],
        f"predict {method}": ["predict", *words, "--json_lines"],
        f"mistake {method}": ["predict", checkpoint, folder / "absent.jsonl"],
    }


def check_training(method, records, run, folder):
    first, second = records[f"train {method}"]
    assert (first["status"], second["status"], second["out"]) == (0, 0, ""), first["err"]
    torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)
    assert (first["builds"], second["builds"]) == (2, 0)
    scores = json.loads(first["out"])
    alone = run("evaluate", folder / method, folder / f"odd-{method}.jsonl").json()
    assert alone.pop("examples") == 5 and alone == pytest.approx({name: scores[name] for name in alone})

    first, second = records[f"train {method} again"]
    assert (first["status"], second["status"], second["err"]) == (2, 2, "") and "already holds" in first["err"]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def check_reading(method, commands, records, run):
    for name in (f"evaluate {method}", f"predict {method}"):
        first, second = records[name]
        alone = run(*commands[name]).out
        if name == "predict breakpoint":  # A cached proposition was rounded in whichever batch first had it.
            tiny.assert_same(json_lines(first["out"]), json_lines(alone), tolerance=1e-6)
        else:
            assert first["out"] == alone, first["err"]
        assert (first["batches"], second["batches"]) == (10, 9)
        assert (second["status"], second["out"], second["err"], second["builds"]) == (0, "", "", 0)
    first, second = records[f"mistake {method}"]
    assert (first["status"], second["err"]) == (2, "") and "no such file" in first["err"]


# The launchers differ only in how they start the processes, so the second needs only one method.
@pytest.mark.parametrize(("launcher", "methods"), [("torchrun", tiny.METHODS), ("accelerate", ["git"])])
def test_two_processes_work_as_one(launcher, methods, backbone, checkpoint, run, tmp_path):
    training, reading = {}, {}
    for method in methods:
        training |= training_commands(method, backbone(), tmp_path)
        reading |= reading_commands(method, checkpoint(method), tmp_path)
    # The first command connects the processes, so each kind is first once.
    commands = reading | training if launcher == "torchrun" else training | reading

    scripted = "breakpoint" if "breakpoint" in methods else "git"
    rows = tmp_path / f"odd-{scripted}.jsonl"
    commands["script"] = ["script", checkpoint(scripted), rows, tmp_path / "scripted"]

    records = launch(launcher, commands, tmp_path)
    first, second = records["script"]
    examples = tiny.examples(scripted, 5, seed=1)
    results = pipeline(tiny.TASKS[scripted], model=checkpoint(scripted))(examples)
    ids = build_dataset(scripted, examples)["id"]
    alone = [{"id": example_id, **result} for example_id, result in zip(ids, results, strict=True)]
    tiny.assert_same([json.loads(first["out"]), json.loads(second["out"])], [alone, alone])
    torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)
    for method in methods:
        check_training(method, records, run, tmp_path)
        check_reading(method, commands, records, run)

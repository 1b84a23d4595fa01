"""The number of threads that training picks, on a made-up machine of eight cores."""

import pytest
import torch
from torch import nn

from edgewise.workflows.processes import threads_for

NUM_CORES = 8
with torch.device("meta"):
    MODELS = {"small": nn.Linear(64, 64), "words": nn.Embedding(100_000, 300), "large": nn.Linear(8000, 8000)}


@pytest.fixture
def machine(monkeypatch):
    state = {"threads": NUM_CORES}
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "LOCAL_WORLD_SIZE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(torch, "get_num_threads", lambda: state["threads"])
    monkeypatch.setattr(torch, "set_num_threads", lambda number: state.update(threads=number))
    return state


@pytest.mark.parametrize(
    ("model", "variables", "expected"),
    [
        ("large", {}, 8),
        ("small", {}, 1),
        ("words", {}, 1),
        ("large", {"LOCAL_WORLD_SIZE": "4"}, 2),
        ("small", {"OMP_NUM_THREADS": "8"}, 8),
    ],
)
def test_threads_fit_the_model_and_the_cores(model, variables, expected, machine, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with threads_for(MODELS[model]):
        assert machine["threads"] == expected
    assert machine["threads"] == NUM_CORES

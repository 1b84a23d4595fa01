"""What a GPU needs of every reader's training step: no waits, no more launches for a larger batch, compiling."""

import pytest
import tiny
import torch
from host_waits import count_step

# A method, and the settings of its tiny reader.
READERS = {
    "git": ("git", {}),
    "git-module-names": ("git", {"graph": "both", "selector_features": "names"}),
    "mage": ("mage", {}),
    "mage-shuffled": ("mage", {"shuffle_sequences": True, "cell": "shared"}),
    "mage-chain-ids": ("mage", {"cell": "chain-ids", "reader": "bi-gru"}),
}
# A method, and the settings that leave nothing random in its training step.
COMPILED_READERS = {
    "git": ("git", {"dropout": 0.0, "graph": "both", "frozen_layers": 1, "selector_frozen_layers": 3}),
    "mage": ("mage", {"dropout": 0.0, "name_dropout": 0.0}),
}


def counts_of_step(model, batch):
    model.train().zero_grad()
    return count_step(lambda: model(**batch).loss.backward())


@pytest.mark.parametrize(
    "wait",
    [
        lambda values: values.sum().item(),
        lambda values: values.tolist(),
        lambda values: values.numpy(),
        lambda values: bool(values.any()),
        lambda values: values.nonzero(),
        lambda values: values[values > 1],
        lambda values: values.unique(),
        lambda values: values.repeat_interleave(values),
    ],
)
def test_each_kind_of_wait_is_counted(wait):
    values = torch.arange(4)
    waits = count_step(lambda: wait(values)).waits
    assert waits and "test_training_steps.py" in waits[0]


def test_launches_are_counted_in_both_passes_and_views_are_not():
    values = torch.ones(4, requires_grad=True)
    assert count_step(lambda: values.view(2, 2).T.exp()).launches == 1
    assert count_step(lambda: torch.autograd.grad(values.exp(), values, values)).launches == 2
    assert count_step(lambda: values[torch.arange(2)]).waits == []


@pytest.mark.parametrize("name", READERS)
def test_a_step_never_waits_and_its_launches_do_not_grow_with_the_batch(name, backbone):
    method, settings = READERS[name]
    model, processor = tiny.reader(method, backbone(), **settings)
    small = counts_of_step(model, processor(tiny.examples(method, 3)))
    large = counts_of_step(model, processor(tiny.examples(method, 12)))
    assert small.waits == large.waits == []
    assert small.launches == large.launches


@pytest.mark.parametrize("name", COMPILED_READERS)
def test_a_compiled_step_gives_the_same_loss_and_gradients(name, backbone):
    """`aot_eager` traces both passes as the default backend does, and leaves out the C++ compiler."""
    method, settings = COMPILED_READERS[name]
    model, processor = tiny.reader(method, backbone(), **settings)
    batch = dict(processor(tiny.examples(method, 3)))
    parameters = [parameter for parameter in model.train().parameters() if parameter.requires_grad]
    torch.compiler.reset()
    results = []
    for run in (model, torch.compile(model, backend="aot_eager", fullgraph=True)):
        torch.manual_seed(0)
        loss = run(**batch).loss
        results.append([loss, *torch.autograd.grad(loss, parameters, materialize_grads=True)])
    torch.testing.assert_close(*results)

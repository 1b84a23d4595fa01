"""A training step with every head: no waits for the host, `torch.compile`, several processes, and a stock Trainer."""

import copy

import belief_readers
import numpy as np
import pytest
import torch
from host_waits import count_step
from torch.nn.parallel import DistributedDataParallel
from transformers import Trainer, TrainingArguments

from edgewise.modeling.breakpoint.encoding import cache

each_reader = pytest.mark.parametrize("name", belief_readers.READERS)

WITHOUT_PROPOSITIONS = {"story": ["it rained."], "questions": [{"question": "Who?", "answer": "Ana"}]}


@each_reader
def test_a_step_never_waits_and_its_launches_do_not_grow_with_the_batch(name, backbone, monkeypatch):
    # A small batch would save passes by padding its shortest rows, and so hide part of the count.
    monkeypatch.setattr(cache, "PASS_COST_IN_TOKENS", 0)
    drawn = None if name in ("relations", "locations") else 4
    model, processor = belief_readers.reader(name, backbone, train_propositions=drawn, labels_per_sentence=None)
    examples = belief_readers.examples(name)

    def count(batch):
        model.train()(**batch).loss.backward()  # It fills the caches.
        model.zero_grad()
        return count_step(lambda: model(**batch).loss.backward())

    small = count(processor(examples))
    large = count(processor(examples * 3))
    assert small.waits == large.waits == []
    if name != "entailment":  # It reads the stories in turn.
        assert large.launches <= 1.05 * small.launches  # A group of one row takes a few copies less.


@pytest.mark.parametrize("name", ["published-t5", "entailment"])
def test_drawing_labels_and_sentences_never_waits(name, backbone):
    model, processor = belief_readers.reader(name, backbone, regenerated_sentences=1, **belief_readers.SAMPLING)
    batch = processor(belief_readers.examples(name))
    model.train()(**batch)
    assert count_step(lambda: model(**batch).loss.backward()).waits == []


@pytest.mark.parametrize("name", ["published", "memory-frozen", "relations", "entailment", "locations"])
def test_a_compiled_step_gives_the_same_loss_and_gradients(name, backbone):
    """The published head is one graph. The others leave their loops over a story to Python."""
    depth = {} if name == "entailment" else {"encoder_layers": 1}
    model, processor = belief_readers.reader(name, backbone, **depth)
    batch = dict(processor(belief_readers.story(name, 2, 2)))
    weights = [weight for weight in model.train().parameters() if weight.requires_grad]
    torch.compiler.reset()
    results = []
    for run in (model, torch.compile(model, backend="eager", fullgraph=name == "published")):
        torch.manual_seed(0)
        loss = run(**batch).loss
        results.append([loss, *torch.autograd.grad(loss, weights, materialize_grads=True)])
    torch.testing.assert_close(*results)


@pytest.fixture
def process_group():
    torch.distributed.init_process_group("gloo", store=torch.distributed.HashStore(), rank=0, world_size=1)
    yield
    torch.distributed.destroy_process_group()


@each_reader
def test_distributed_training_takes_batches_that_leave_weights_idle(name, backbone, process_group):
    """As a Trainer wraps a model under `ddp_find_unused_parameters=True`. Otherwise the next step would fail."""
    model, processor = belief_readers.reader(name, backbone)
    alone = copy.deepcopy(model).train()
    model.gradient_checkpointing_enable()
    wrapped = DistributedDataParallel(model.train(), find_unused_parameters=True)
    for example in (belief_readers.story(name, 1, 1), WITHOUT_PROPOSITIONS, belief_readers.examples(name)[-1]):
        gradients = []
        for each in (wrapped, alone):
            each.zero_grad()
            torch.manual_seed(0)
            each(**processor(example)).loss.backward()
            gradients.append([weight.grad for weight in each.parameters()])
        torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_one_process_leaves_idle_weights_alone_and_takes_a_batch_with_nothing_to_learn(backbone):
    model, processor = belief_readers.reader("pairs", backbone)
    model.train()(**processor(belief_readers.story("pairs"))).loss.backward()
    assert all(weight.grad is None for weight in model.conflicts.parameters())

    model.zero_grad()
    model(**processor(WITHOUT_PROPOSITIONS)).loss.backward()
    assert not any(weight.grad.any() for weight in model.parameters() if weight.grad is not None)


@pytest.mark.parametrize(
    ("name", "has_labels"), [*((name, True) for name in belief_readers.READERS), ("memory", False)]
)
def test_a_stock_trainer_predicts_stories_of_any_shape(has_labels, name, backbone, tmp_path):
    model, processor = belief_readers.reader(name, backbone)
    model.config.output_hidden_states = True
    examples = [*belief_readers.examples(name), WITHOUT_PROPOSITIONS, WITHOUT_PROPOSITIONS]
    if not has_labels:
        examples = [{"story": row["story"], "propositions": row.get("propositions", [])} for row in examples]
    arguments = TrainingArguments(
        tmp_path, per_device_eval_batch_size=2, remove_unused_columns=False, use_cpu=True, report_to="none"
    )
    output = Trainer(model, arguments, processor).predict(examples)

    assert len(output.predictions) == len(examples)
    if has_labels:
        assert len(output.label_ids["beliefs"]) == len(examples)
    expected = model(**processor(examples[2])).logits.detach().view(9, 3)
    np.testing.assert_allclose(output.predictions[2, :9], expected, atol=1e-3, rtol=1e-4)
    assert (output.predictions[2, 9:] == -100).all() and (output.predictions[-1] == -100).all()

"""Text that takes many windows."""

import sys

import numpy as np
import pytest
import tiny
from transformers import Trainer, TrainingArguments

from edgewise.modeling.git.graph.structure import add_structure
from edgewise.workflows import compute_metrics_for
from edgewise.workflows.report.views.git import as_page

HGN = {"graph_builder": "hgn", "edge_heads": [0, 0, 0, 0, 1, 0, 2, 3]}


def long_example(num_sentences):
    return {
        "question": "Where is Mira?",
        "context": [{"title": "Mira", "text": ["Mira went to the shed."] * num_sentences}, "Rui sang."],
        "answer": "shed",
        "supporting_facts": [{"paragraph": 0, "sent_id": 0}],
    }


def count_our_lines(function):
    """The lines of GIT's own code that a call runs: a measure of work that a busy machine does not change."""
    count = 0

    def trace(frame, event, _):
        nonlocal count
        count += 1
        return trace if "git" in frame.f_globals.get("__name__", "") else None

    outer_trace = sys.gettrace()
    sys.settrace(trace)
    try:
        function()
    finally:
        sys.settrace(outer_trace)
    return count


@pytest.mark.parametrize(
    ("kind", "settings"), [("bert", {}), ("bert", {"graph_builder": "dfgn"}), ("bert", HGN), ("t5", {"window": 128})]
)
def test_a_batch_takes_work_in_proportion_to_its_sentences(kind, settings, backbone):
    _, processor = tiny.reader("git", backbone(kind), **{"selector_name_or_path": backbone(), "window": 48} | settings)
    short, long = (count_our_lines(lambda size=size: processor(long_example(size))) for size in (100, 400))
    assert long < 4.2 * short


def test_the_page_draws_a_long_paragraph_as_a_chain(backbone):
    model, processor = tiny.reader("git", backbone())
    row = add_structure(long_example(50), model.config)
    [arcs] = as_page(row, processor.predict(model, [row], evidence=True)[0]).content.arcs
    assert arcs.name == "same-paragraph (a large group, drawn as a chain)" and len(arcs.pairs) == 49


def test_each_window_has_the_nodes_and_the_answers_in_its_text(backbone):
    _, processor = tiny.reader("git", backbone(), window=48)
    inputs = processor(long_example(20) | {"answer": "went to the shed", "supporting_facts": [["Mira", 9]]})
    assert len(inputs["input_ids"]) > 3 and inputs["node_mask"].equal(inputs["sentence_mask"])
    answers = set()
    for row, ids in enumerate(inputs["input_ids"]):
        num_nodes = int(inputs["node_mask"][row].any(-1).sum())
        assert (inputs["edges"][row, :, 2] == 0).sum() == num_nodes * (num_nodes - 1) // 2
        first, last = (int(inputs["labels"][name][row].nonzero()) for name in ("start", "end"))
        answers.add(processor.tokenizer.decode(ids[first : last + 1]).strip())
    assert answers == {"[CLS]", "went to the shed"}


@pytest.mark.parametrize("kind", ["bert", "t5"])
def test_a_stock_trainer_keeps_every_window_of_its_last_batch(kind, backbone, tmp_path):
    model, processor = tiny.reader("git", backbone(kind), selector_name_or_path=backbone(), window=128)
    examples = [*tiny.examples("git", 2), long_example(40)]

    def predict(batch_size):
        arguments = TrainingArguments(
            tmp_path, per_device_eval_batch_size=batch_size, remove_unused_columns=False, use_cpu=True, report_to="none"
        )
        return Trainer(model, arguments, processor, compute_metrics=compute_metrics_for(model)).predict(examples)

    in_parts = predict(2)
    by_window = model(**processor(examples[-1])).support_logits.detach()
    support_logits = in_parts.predictions[0 if kind == "t5" else 3]
    assert len(by_window) > 1 and in_parts.label_ids["windows"][-1] == len(by_window)
    np.testing.assert_allclose(support_logits[-1], by_window.flatten(), atol=1e-5)

    whole = predict(3)
    scores = [name for name in whole.metrics if name.endswith(("_accuracy", "_f1"))]
    assert len(scores) > 1
    assert [in_parts.metrics[name] for name in scores] == pytest.approx([whole.metrics[name] for name in scores])

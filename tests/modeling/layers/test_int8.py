import os
import pickle
import subprocess
import sys

import pytest
import tiny
import torch
from torch import nn
from transformers import pipeline

from edgewise.modeling import InputError
from edgewise.modeling.common.compat import UnsupportedLibraryError
from edgewise.modeling.layers.int8 import Int8Linear, has_x86_kernels

pytestmark = pytest.mark.skipif(not has_x86_kernels(), reason="not an x86 CPU")


def relative_error(actual, expected):
    return float((actual - expected).norm() / expected.norm())


@pytest.mark.parametrize(("bias", "width"), [(True, 64), (False, 67)])
@torch.no_grad()
def test_each_token_is_close_whatever_the_size_of_the_others(bias, width):
    linear = nn.Linear(width, 48, bias).eval()
    tokens = torch.randn(1, 4, width) * torch.tensor([1e-3, 1, 1e4, 0])[:, None]
    outputs = Int8Linear(linear)(tokens)
    for position in range(3):
        assert relative_error(outputs[0, position], linear(tokens)[0, position]) < 0.02
        assert torch.equal(Int8Linear(linear)(tokens[0, position]), outputs[0, position])
    assert torch.equal(outputs[0, 3], linear(tokens)[0, 3])
    assert Int8Linear(linear)(tokens[:, :0]).shape == (1, 0, 48)


ERROR_SCRIPT = """
import torch
from edgewise.modeling.layers.int8 import Int8Linear

torch.manual_seed(0)
linear = torch.nn.Linear(256, 256).eval()
tokens = torch.randn(100, 256)
print(((Int8Linear(linear)(tokens) - linear(tokens)).norm() / linear(tokens).norm()).item())
"""


def test_products_are_not_clipped_on_a_processor_without_vnni():
    variables = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}  # It is read once in a process.
    output = subprocess.run([sys.executable, "-c", ERROR_SCRIPT], env=variables, capture_output=True, check=True)
    assert float(output.stdout) < 0.02


@pytest.mark.parametrize("kind", [*tiny.ENCODERS, "t5"])
@torch.no_grad()
def test_every_backbone_is_quantised_and_stays_close(kind, backbone):
    model, processor = tiny.reader("git", backbone(kind), selector_name_or_path=backbone())
    inputs = processor(tiny.examples("git", 2))
    expected = model(**inputs, output_hidden_states=True)
    actual = model.to_int8()(**inputs, output_hidden_states=True)
    assert 0 < relative_error(actual.hidden_states[-1], expected.hidden_states[-1]) < 0.05
    assert actual.loss.item() == pytest.approx(expected.loss.item(), rel=0.02)


@pytest.mark.parametrize("method", ["git", "breakpoint"])
def test_a_pipeline_in_int8_gives_close_results_and_pickles(method, checkpoint):
    examples = tiny.examples(method, 2)
    in_float = pipeline(tiny.TASKS[method], model=checkpoint(method), device="cpu")
    in_int8 = pipeline(tiny.TASKS[method], model=checkpoint(method), int8=True)
    results = in_int8(examples)
    assert results != in_float(examples)
    inputs = in_int8.processor(examples)
    assert in_int8.model(**inputs).loss.item() == pytest.approx(in_float.model(**inputs).loss.item(), rel=0.02)
    assert in_int8.processor.predict(pickle.loads(pickle.dumps(in_int8.model)), examples[:1]) == results[:1]


@pytest.mark.parametrize("method", tiny.METHODS)
def test_the_flag_quantises_or_says_that_there_is_nothing_to(method, checkpoint, run, tmp_path):
    file = tiny.write_jsonl(tmp_path / "examples.jsonl", tiny.examples(method, 2))
    in_int8 = run("predict", checkpoint(method), file, "--int8", "--json_lines")
    has_no_backbone = method == "mage"
    assert (in_int8.out == run("predict", checkpoint(method), file, "--json_lines").out) == has_no_backbone
    assert ("int8 changes nothing" in in_int8.err) == has_no_backbone


def test_an_int8_model_refuses_to_train_and_to_be_saved(backbone, tmp_path):
    model, processor = tiny.reader("git", backbone())
    with pytest.raises(InputError, match="cannot be saved"):
        model.to_int8().save_pretrained(tmp_path)
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="only predicts"):
        model.train()(**processor(tiny.examples("git", 1)))


def test_a_model_on_another_device_is_refused(backbone):
    model, _ = tiny.reader("git", backbone())
    with pytest.raises(InputError, match="int8 is for the CPU"):
        model.to("meta").to_int8()


def test_a_torch_without_the_private_operators_is_named(backbone, monkeypatch):
    monkeypatch.setattr(torch.ops, "onednn", object())
    with pytest.raises(UnsupportedLibraryError, match=r"qlinear_prepack for int8, which torch \S+ does not have"):
        tiny.reader("git", backbone())[0].to_int8()

import copy
import os
import pickle
import subprocess
import sys

import pytest
import tiny
import torch
from torch import nn
from transformers import AutoModel, AutoProcessor, pipeline
from transformers.activations import ACT2FN

from edgewise.modeling import InputError, ready_made_path
from edgewise.modeling.common.compat import UnsupportedLibraryError
from edgewise.modeling.layers.int8 import has_x86_kernels, is_quantized, quantize_blocks
from edgewise.workflows.arguments import ModelArguments
from edgewise.workflows.prediction.loading import load_pipeline

pytestmark = pytest.mark.skipif(not has_x86_kernels(), reason="not an x86 CPU")


def relative_error(actual, expected):
    return float((actual - expected).norm() / expected.norm())


def in_int8(linear, is_fine=False):
    quantize_blocks(nn.Module(), [layer := copy.deepcopy(linear)])
    layer.is_fine = is_fine
    return layer


@torch.no_grad()
def test_two_bytes_keep_small_features_beside_a_huge_one():
    linear, tokens = nn.Linear(64, 48).eval(), torch.randn(20, 64)
    linear.weight[:, 7], tokens[:, 7] = 0, 500
    errors = [relative_error(in_int8(linear, is_fine)(tokens), linear(tokens)) for is_fine in (True, False)]
    assert errors[0] < 0.01 and errors[1] > 0.1


@pytest.mark.parametrize(("bias", "width"), [(True, 64), (False, 67)])
@torch.no_grad()
def test_each_token_is_close_whatever_the_size_of_the_others(bias, width):
    linear = nn.Linear(width, 48, bias).eval()
    tokens = torch.randn(1, 4, width) * torch.tensor([1e-3, 1, 1e4, 0])[:, None]
    outputs = in_int8(linear)(tokens)
    for position in range(3):
        assert relative_error(outputs[0, position], linear(tokens)[0, position]) < 0.02
        assert torch.equal(in_int8(linear)(tokens[0, position]), outputs[0, position])
    assert torch.equal(outputs[0, 3], linear(tokens)[0, 3])
    assert in_int8(linear)(tokens[:, :0]).shape == (1, 0, 48)


@torch.no_grad()
def test_a_huge_column_does_not_round_the_others_away():
    linear, tokens = nn.Linear(64, 48, bias=False).eval(), torch.randn(20, 64)
    linear.weight[:, 7] *= 100
    tokens[:, 7] /= 100
    assert relative_error(in_int8(linear)(tokens), linear(tokens)) < 0.02


@pytest.mark.parametrize("name", ["gelu", "gelu_pytorch_tanh"])
def test_the_faster_activations_are_the_same_functions(name):
    inputs = torch.linspace(-200, 200, 4001)
    torch.testing.assert_close(in_int8(ACT2FN[name])(inputs.clone()), ACT2FN[name](inputs))


ERROR_SCRIPT = """
import torch
from edgewise.modeling.layers.int8 import quantize_blocks

torch.manual_seed(0)
torch.set_grad_enabled(False)
linear = torch.nn.Linear(256, 256).eval()
tokens = torch.randn(100, 256)
exact = linear(tokens)
quantize_blocks(linear, [linear])
print(((linear(tokens) - exact).norm() / exact.norm()).item())
"""


def test_products_are_not_clipped_on_a_processor_without_vnni():
    variables = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}  # It is read once in a process.
    output = subprocess.run([sys.executable, "-c", ERROR_SCRIPT], env=variables, capture_output=True, check=True)
    assert 0 < float(output.stdout) < 0.02


@pytest.mark.parametrize("kind", [*tiny.ENCODERS, "t5"])
@torch.no_grad()
def test_every_backbone_is_quantised_and_stays_close(kind, backbone):
    model, processor = tiny.reader("git", backbone(kind), selector_name_or_path=backbone())
    inputs = processor(tiny.examples("git", 2))
    expected = model(**inputs, output_hidden_states=True)
    actual = model.to_int8()(**inputs, output_hidden_states=True)
    assert 0 < relative_error(actual.hidden_states[-1], expected.hidden_states[-1]) < 0.05
    assert actual.loss.item() == pytest.approx(expected.loss.item(), rel=0.02)


@torch.no_grad()
def test_a_norms_large_gain_does_not_round_the_other_features_away(backbone):
    block = AutoModel.from_pretrained(backbone("bert")).encoder.layer[0]
    norm, layer = block.attention.output.LayerNorm, block.intermediate.dense
    norm.weight[0], layer.weight[:, 0] = 300, layer.weight[:, 0] / 300
    inputs = norm(torch.randn(50, layer.in_features))
    expected = layer(inputs)
    quantize_blocks(block)
    assert 0 < relative_error(layer(inputs), expected) < 0.02


@pytest.mark.parametrize("method", ["git", "breakpoint"])
def test_a_pipeline_in_int8_gives_close_results_and_pickles(method, checkpoint):
    examples = tiny.examples(method, 2)
    in_float = pipeline(tiny.TASKS[method], model=checkpoint(method), device="cpu")
    quantised = pipeline(tiny.TASKS[method], model=checkpoint(method), int8=True)
    results = quantised(examples)
    assert results != in_float(examples)
    inputs = quantised.processor(examples)
    with torch.no_grad():
        assert quantised.model(**inputs).loss.item() == pytest.approx(in_float.model(**inputs).loss.item(), rel=0.02)
    assert quantised.processor.predict(pickle.loads(pickle.dumps(quantised.model)), examples[:1]) == results[:1]


@pytest.mark.parametrize("method", tiny.METHODS)
def test_the_flag_quantises_or_says_that_there_is_nothing_to(method, checkpoint, run, tmp_path):
    file = tiny.write_jsonl(tmp_path / "examples.jsonl", tiny.examples(method, 2))
    quantised = run("predict", checkpoint(method), file, "--int8", "--json_lines")
    has_no_backbone = method == "mage"
    assert (quantised.out == run("predict", checkpoint(method), file, "--json_lines").out) == has_no_backbone
    assert ("int8 changes nothing" in quantised.err) == has_no_backbone


@pytest.mark.parametrize("change", ["in place", "through data", "one value", "replaced"])
@torch.no_grad()
def test_a_layer_follows_its_weight(change):
    layer, tokens = in_int8(nn.Linear(32, 16).eval()), torch.randn(4, 32)
    layer(tokens)
    if change == "in place":
        layer.weight.neg_()
    elif change == "through data":
        layer.weight.data.neg_()
    elif change == "one value":
        layer.weight[5, 5] = 10
    else:
        layer.weight = nn.Parameter(layer.weight.flip(0))
    assert relative_error(layer(tokens), nn.functional.linear(tokens, layer.weight, layer.bias)) < 0.05


def test_an_int8_model_trains_and_saves_as_it_would_have(backbone, tmp_path):
    exact, processor = tiny.reader("git", backbone("t5"), selector_name_or_path=backbone())
    model = copy.deepcopy(exact).to_int8()
    processor.predict(model, tiny.examples("git", 1))
    model.save_pretrained(tmp_path)
    loaded = type(model).from_pretrained(tmp_path)
    assert not is_quantized(loaded)
    torch.testing.assert_close(loaded.state_dict(), exact.state_dict(), rtol=0, atol=0)

    for each in (exact, model):
        torch.manual_seed(0)
        each.train()(**processor(tiny.examples("git", 1))).loss.backward()
    gradients = [[weight.grad for weight in each.parameters()] for each in (exact, model)]
    torch.testing.assert_close(*gradients, rtol=0, atol=0)


def test_a_users_checkpoint_runs_as_it_was_saved(checkpoint):
    assert not is_quantized(pipeline("multi-hop-qa", model=checkpoint("git")).model)


@pytest.mark.downloads
def test_a_ready_made_reader_runs_in_int8_unless_it_is_told_otherwise():
    def is_in_int8(**options):
        return is_quantized(pipeline("belief-tracking-fast", device="cpu", **options).model)

    assert is_in_int8() and is_in_int8(model=ready_made_path("belief-tracking-fast"))
    assert not is_in_int8(dtype="float32") and not is_in_int8(int8=False)
    model, processor = (
        each.from_pretrained(ready_made_path("belief-tracking-fast")) for each in (AutoModel, AutoProcessor)
    )
    assert not is_in_int8(model=model, processor=processor)

    assert not is_quantized(pipeline("cloze", device="cpu").model)

    for flags in ({}, {"float32": True}, {"bf16": True}):
        assert is_quantized(load_pipeline("belief-tracking-fast", ModelArguments(device="cpu", **flags)).model) == (
            not flags
        )


def test_a_model_on_another_device_is_refused(backbone):
    model, _ = tiny.reader("git", backbone())
    with pytest.raises(InputError, match="int8 is for the CPU"):
        model.to("meta").to_int8()


def test_a_torch_without_the_private_operators_is_named(backbone, monkeypatch):
    monkeypatch.setattr(torch.ops, "onednn", object())
    with pytest.raises(UnsupportedLibraryError, match=r"qlinear_prepack for int8, which torch \S+ does not have"):
        tiny.reader("git", backbone())[0].to_int8()

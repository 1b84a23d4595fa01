"""Every method behaves as transformers' own models, processors and pipelines do."""

import copy
import os
import pickle

import numpy as np
import pytest
import tiny
import torch
from accelerate import infer_auto_device_map
from transformers import AutoConfig, AutoModel, AutoProcessor, Trainer, TrainingArguments, pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from edgewise.data_builders import build_dataset
from edgewise.modeling import GITModel, InputError, MageModel
from edgewise.modeling.common.batches import map_tensors
from edgewise.modeling.common.parts import flat_module_name
from edgewise.workflows import compute_metrics_for

each_method = pytest.mark.parametrize("method", tiny.METHODS)


def load(folder, **options):
    return AutoModel.from_pretrained(folder, **options), AutoProcessor.from_pretrained(folder)


def tensors_in(batch):
    tensors = []
    map_tensors(tensors.append, batch)
    return tensors


@each_method
def test_hidden_states_and_attentions_come_when_asked_for(method, checkpoint):
    model, processor = load(checkpoint(method), attn_implementation="eager")
    batch = processor(tiny.examples(method, 2))
    plain = model(**batch)
    assert plain.hidden_states is None and plain.attentions is None

    outputs = model(**batch, output_hidden_states=True, output_attentions=True)
    torch.testing.assert_close(outputs.loss, plain.loss)
    assert len(outputs.attentions) == tiny.NUM_LAYERS
    assert len(outputs.hidden_states) == tiny.NUM_LAYERS + 1
    assert all(states.ndim == 3 for states in outputs.hidden_states)
    assert all(0 <= weights.min() <= weights.max() <= 1 + 1e-6 for weights in outputs.attentions)

    model.config.output_hidden_states = True
    assert len(model(**batch).hidden_states) == tiny.NUM_LAYERS + 1


@each_method
def test_return_dict_false_gives_the_same_values_as_a_tuple(method, checkpoint):
    model, processor = load(checkpoint(method))
    examples = tiny.examples(method, 2)
    expected = model(**processor(examples)).to_tuple()
    results = processor.predict(model, examples)
    as_tuple = model(**processor(examples), return_dict=False)
    assert type(as_tuple) is tuple
    torch.testing.assert_close(as_tuple, expected)

    model.config.return_dict = False
    torch.testing.assert_close(model(**processor(examples)), expected)
    tiny.assert_same(processor.predict(model, examples), results)


@each_method
def test_resized_embeddings_keep_the_results_and_reload(method, checkpoint, tmp_path):
    model, processor = load(checkpoint(method))
    examples = tiny.examples(method, 2)
    before = processor.predict(model, examples)
    size = model.get_input_embeddings().num_embeddings + 5
    assert model.resize_token_embeddings(size, mean_resizing=False).num_embeddings == size

    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert loaded.get_input_embeddings().num_embeddings == size
    tiny.assert_same(processor.predict(loaded, examples), before)


@each_method
def test_a_device_map_can_be_inferred_that_splits_no_block(method, checkpoint):
    model, _ = load(checkpoint(method))
    blocks = [name for name, module in model.named_modules() if type(module).__name__ in model._no_split_modules]
    assert len(blocks) >= tiny.NUM_LAYERS
    half = model.get_memory_footprint() // 2
    device_map = infer_auto_device_map(model, {"cpu": half}, no_split_module_classes=model._no_split_modules)
    assert not any(name.startswith(f"{block}.") for name in device_map for block in blocks)


@pytest.mark.parametrize(("method", "model_class"), [("git", GITModel), ("mage", MageModel)])
def test_a_saved_base_model_reloads_as_its_own_class(method, model_class, checkpoint, tmp_path):
    model, _ = load(checkpoint(method))
    model.base_model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert type(loaded) is model_class
    assert loaded.config.auto_map["AutoModel"].endswith(f".{model_class.__name__}")
    torch.testing.assert_close(loaded.state_dict(), model.base_model.state_dict())


@each_method
def test_a_new_config_gives_the_tasks_model_and_a_processor(method, backbone):
    model, processor = tiny.reader(method, backbone())
    assert type(AutoModel.from_config(model.config)) is type(model)
    config = model.config if model.config.backbone_names() else AutoConfig.for_model(model.config.model_type)
    new_processor = type(processor).from_config(config)
    assert new_processor.predict(AutoModel.from_config(config), tiny.examples(method, 1))


@each_method
def test_a_batch_moves_every_tensor_and_comes_as_arrays_too(method, checkpoint):
    processor = AutoProcessor.from_pretrained(checkpoint(method))
    examples = tiny.examples(method, 2)
    batch = processor(examples, return_tensors="pt")
    arrays = processor(examples, return_tensors="np")
    assert tensors_in(arrays) == []
    np.testing.assert_equal(dict(arrays), map_tensors(torch.Tensor.numpy, batch))

    assert {tensor.device.type for tensor in tensors_in(batch.to("meta"))} == {"meta"}
    dtypes = {tensor.dtype for tensor in tensors_in(batch.to(torch.bfloat16))}
    assert torch.int64 in dtypes and torch.float32 not in dtypes
    with pytest.raises(InputError, match="return_tensors must be 'pt' or 'np'; got 'tf'"):
        processor(examples, return_tensors="tf")


@each_method
def test_a_pipeline_and_its_model_pickle_and_copy_after_use(method, checkpoint):
    read = pipeline(tiny.TASKS[method], model=checkpoint(method))
    examples = tiny.examples(method, 2)
    results = read(examples)
    read.model(**read.processor(examples)).loss.backward()
    tiny.assert_same(pickle.loads(pickle.dumps(read))(examples), results)
    tiny.assert_same(copy.deepcopy(read)(examples), results)


@each_method
def test_a_pipeline_preprocesses_in_workers_and_postprocesses_each_result(method, checkpoint, tmp_path):
    plain = pipeline(tiny.TASKS[method], model=checkpoint(method))

    class Observed(type(plain)):
        def preprocess(self, example, **options):
            (tmp_path / str(os.getpid())).touch()
            return super().preprocess(example, **options)

        def postprocess(self, result, **options):
            return {"wrapped": super().postprocess(result, **options)}

    read = Observed(plain.model, plain.processor, num_workers=1)
    examples = tiny.examples(method, 5)
    expected = [{"wrapped": result} for result in plain(examples)]
    tiny.assert_same(list(read(iter(examples), batch_size=2)), expected)
    [process] = tmp_path.iterdir()
    assert process.name != str(os.getpid())

    tiny.assert_same(read(examples[0]), expected[0])
    with pytest.raises(InputError, match=r"^example 1: field '\w+' is missing"):
        read([examples[0], {"text": "Hello."}])


@each_method
def test_remote_code_names_the_pipeline_that_is_registered(method, checkpoint):
    registered = PIPELINE_REGISTRY.supported_tasks[tiny.TASKS[method]]["impl"]
    file_name = flat_module_name(registered.__module__.split(".")[2:])
    assert AutoConfig.from_pretrained(checkpoint(method)).pipeline_impl == f"{file_name}.{registered.__name__}"


@each_method
def test_a_stock_trainer_predicts_and_scores_whatever_the_batch_size(method, checkpoint, tmp_path):
    model, processor = load(checkpoint(method))
    rows = build_dataset(method, tiny.examples(method, 5))

    def predict(batch_size):
        arguments = TrainingArguments(
            tmp_path, per_device_eval_batch_size=batch_size, remove_unused_columns=False, use_cpu=True, report_to="none"
        )
        return Trainer(model, arguments, processor, compute_metrics=compute_metrics_for(model)).predict(rows)

    in_parts = predict(2)
    whole = predict(5)
    logits = in_parts.predictions[0] if isinstance(in_parts.predictions, tuple) else in_parts.predictions
    assert len(logits) == 5
    scores = [name for name in whole.metrics if not name.endswith(("_time", "_runtime", "_per_second"))]
    assert len(scores) > 1
    for name in scores:
        assert in_parts.metrics[name] == pytest.approx(whole.metrics[name], abs=1e-4), name


def test_a_stock_trainer_gets_each_examples_beliefs_in_one_row(backbone, tmp_path):
    model, processor = tiny.reader("breakpoint", backbone(), conflict_evidence=["breakpoints"])
    short = {"story": ["Ana left.", "Bo came."], "propositions": ["Bo is here"], "labels": [["unknown"], ["true"]]}
    wide = {"story": ["Bo left."], "propositions": ["Bo is here", "Bo is gone"], "labels": [["false", "true"]]}
    other = short | {"story": ["Ana left.", "Bo left."], "labels": [["unknown"], ["false"]]}
    examples = [short, wide, {"stories": [short, other], "plausible": 0}]
    arguments = TrainingArguments(
        tmp_path, per_device_eval_batch_size=2, remove_unused_columns=False, use_cpu=True, report_to="none"
    )
    output = Trainer(model, arguments, processor).predict(examples)

    assert output.label_ids["beliefs"].tolist() == [[1, 2, -100, -100], [0, 2, -100, -100], [1, 2, 1, 0]]
    pair_logits = model(**processor(examples[2])).logits.detach()
    np.testing.assert_allclose(output.predictions[2], pair_logits.view(4, 3), atol=1e-5)
    assert (output.predictions[0, 2:] == -100).all()

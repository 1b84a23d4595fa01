"""Training with --muon."""

import shutil

import tiny
import torch
from safetensors.torch import load_file
from transformers import TrainingArguments

from edgewise.workflows import ReaderTrainer
from edgewise.workflows.training.optimizers import Muon, weight_matrices


def test_steps_are_those_of_pytorchs_muon_and_adamw():
    torch.manual_seed(0)
    stack, bias = torch.nn.Parameter(torch.randn(2, 12, 5)), torch.nn.Parameter(torch.randn(7))
    *matrices, reference_bias = [torch.nn.Parameter(each.detach().clone()) for each in (*stack, bias)]
    settings = {"lr": 0.1, "weight_decay": 0.2}
    groups = [{"params": [each], "is_orthogonalised": each is stack, **settings} for each in (stack, bias)]
    optimizers = [
        Muon(groups, (0.9, 0.999), 1e-8),
        torch.optim.Muon(matrices, adjust_lr_fn="match_rms_adamw", **settings),
        torch.optim.AdamW([reference_bias], **settings),
    ]
    for _ in range(4):
        stack.grad, bias.grad = torch.randn_like(stack), torch.randn_like(bias)
        matrices[0].grad, matrices[1].grad = stack.grad.clone()
        reference_bias.grad = bias.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(bias, reference_bias)
    torch.testing.assert_close(stack, torch.stack(matrices), atol=5e-3, rtol=0)  # PyTorch rounds to bfloat16.


def test_embeddings_and_stacked_biases_are_not_matrices():
    model, _ = tiny.reader("mage", num_hidden_layers=1, answers=[])
    matrices = weight_matrices(model)
    assert {name.removeprefix("mage.") for name, each in model.named_parameters() if each in matrices} == {
        "embeddings.features.weight",
        "layers.0.input_weight",
        "layers.0.memory_weight",
        "pointer.weight",
    }


def test_a_muon_learning_rate_is_for_the_pretrained_matrices_alone(backbone, tmp_path):
    model, processor = tiny.reader("breakpoint", backbone("t5"), head="published")
    arguments = TrainingArguments(tmp_path, learning_rate=0.1)
    trainer = ReaderTrainer(model, arguments, processor, head_learning_rate=0.2, muon_learning_rate=0.3)
    groups = trainer.create_optimizer().param_groups
    rules = {weight: (group["lr"], group["is_orthogonalised"]) for group in groups for weight in group["params"]}
    t5 = model.encoder.backbone
    assert rules[t5.encoder.block[0].layer[0].SelfAttention.q.weight] == (0.3, True)
    assert rules[t5.lm_head.weight] == rules[t5.encoder.final_layer_norm.weight] == (0.1, False)
    assert rules[model.head.projection.weight] == (0.2, False)


def test_a_resumed_run_ends_with_the_same_weights(train_mage, tmp_path):
    flags = ["--muon", "--max_steps", 4, "--save_steps", 2]
    train_mage(*flags)
    weights = {name: weight.clone() for name, weight in load_file(tmp_path / "model/model.safetensors").items()}
    states = torch.load(tmp_path / "model/checkpoint-2/optimizer.pt")["state"].values()
    assert {"momentum" in state for state in states} == {True, False}
    shutil.rmtree(tmp_path / "model/checkpoint-4")
    flags += ["--resume_from_checkpoint", "true", "--overwrite_output_dir"]

    assert "--muon changed" in train_mage(*flags, "--muon", "false", status=2).err
    train_mage(*flags)
    resumed = load_file(tmp_path / "model/model.safetensors")
    assert all(weight.equal(resumed[name]) for name, weight in weights.items())


def test_another_optimizer_is_refused(train_mage):
    assert "--muon cannot go with --optim sgd" in train_mage("--muon", "--optim", "sgd", status=2).err


def test_moments_that_were_saved_as_mean_and_mean_square_load():
    stack, bias = torch.nn.Parameter(torch.ones(2, 3, 3)), torch.nn.Parameter(torch.ones(3))
    groups = [
        {"params": [each], "is_orthogonalised": each is stack, "lr": 0.1, "weight_decay": 0} for each in (stack, bias)
    ]
    saved_groups = [
        group | {"params": [index], "betas": (0.9, 0.999), "eps": 1e-8} for index, group in enumerate(groups)
    ]
    moments = {"step": 1000, "mean": torch.ones(3), "mean_square": torch.full((3,), 0.6327)}
    optimizer = Muon(groups, (0.9, 0.999), 1e-8)
    optimizer.load_state_dict(
        {"state": {0: {"momentum": torch.ones(2, 3, 3)}, 1: moments}, "param_groups": saved_groups}
    )
    stack.grad, bias.grad = torch.zeros(2, 3, 3), torch.zeros(3)
    optimizer.step()
    torch.testing.assert_close(bias.data, torch.full((3,), 0.91), atol=1e-3, rtol=0)
    assert (stack < 1).all()

"""Flags of `TrainingArguments` that it accepts, and that would fail later or be ignored. Each is refused at once."""

import math
from collections.abc import Iterable
from typing import Any

from transformers import PreTrainedModel, TrainingArguments

from ..errors import UsageError

_ABOVE_ZERO = """
    per_device_train_batch_size per_device_eval_batch_size gradient_accumulation_steps eval_accumulation_steps
    dataloader_prefetch_factor
""".split()
_NOT_NEGATIVE = """
    learning_rate head_learning_rate weight_decay max_grad_norm warmup_steps num_train_epochs extra_examples
    curriculum_examples save_steps eval_steps logging_steps dataloader_num_workers seed data_seed
""".split()
_UNSUPPORTED = {
    "label_smoothing_factor": "each reader has a loss of its own, which smooths no labels",
    "use_liger_kernel": "Liger has kernels only for large decoders",
    "do_predict": "edgewise predict does that with the saved model",
    "fp16_full_eval": "it would round the weights that are trained and saved; pass --bf16, or --fp16 unless it is a T5",
    "bf16_full_eval": "it would round the weights that are trained and saved; pass --bf16",
}
_MAX_SEED = 2**32 - 1  # NumPy's


def check_flags(flags: dict[str, Any]) -> None:
    """Refuse what the flags' values alone show to be wrong."""
    for name, reason in _UNSUPPORTED.items():
        if flags.get(name):
            raise UsageError(f"--{name} is not supported: {reason}")
    for name in _ABOVE_ZERO:
        if flags[name] is not None and flags[name] < 1:
            raise UsageError(f"--{name} must be at least 1; got {flags[name]}")
    for name in _NOT_NEGATIVE:
        if flags[name] is not None and not 0 <= flags[name] < math.inf:
            raise UsageError(f"--{name} must be 0 or more, and finite; got {flags[name]}")
    if flags["seed"] > _MAX_SEED:
        raise UsageError(f"--seed must be at most {_MAX_SEED}; got {flags['seed']}")
    if flags["save_strategy"] == "steps" and flags["save_steps"] == 0:
        raise UsageError("--save_steps must be above 0; to save no checkpoints, pass --save_strategy no")
    if flags["muon"] and not flags["optim"].startswith("adamw_torch"):
        raise UsageError(f"--muon cannot go with --optim {flags['optim']}: it trains all but the matrices with AdamW")
    if flags["length_column_name"] != "length":
        raise UsageError("--length_column_name is not supported: a built dataset has its lengths in 'length'")
    if "tpu_metrics_debug" in (flags["debug"] or ""):
        raise UsageError("--debug tpu_metrics_debug is not supported: the readers do not run on TPUs")


def check_precision(arguments: TrainingArguments, backbones: Iterable[PreTrainedModel]) -> None:
    """Refuse float16 for a T5. It was pretrained in bfloat16, and its activations pass float16's largest number."""
    if arguments.fp16 and any(backbone.config.model_type == "t5" for backbone in backbones):
        raise UsageError("--fp16 cannot train a T5, whose activations overflow float16; pass --bf16, or neither")


def check_batches(arguments: TrainingArguments, num_examples: int) -> None:
    """Refuse flags with which the training data would give no batches."""
    if arguments.accelerator_config.dispatch_batches:
        raise UsageError("--accelerator_config: dispatch_batches is not supported, since each process pads its own")
    if arguments.dataloader_drop_last and num_examples < arguments.train_batch_size * arguments.world_size:
        raise UsageError(f"--dataloader_drop_last would drop all {num_examples} examples; lower the batch size")

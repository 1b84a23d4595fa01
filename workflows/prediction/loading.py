"""From a checkpoint's name to its method, its model and its processor.

A checkpoint is a folder, a repository on the Hub, or a pipeline's name, which stands for its ready-made reader.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoModel, AutoProcessor, PreTrainedConfig

from edgewise.modeling.common.checkpoints.ready_made import is_ready_made, resolve_checkpoint
from edgewise.modeling.common.lora import merge_adapters
from edgewise.modeling.common.modeling import ReaderPreTrainedModel
from edgewise.modeling.common.pipeline import ReaderPipeline
from edgewise.modeling.common.processing import ReaderProcessor

from ..arguments import ModelArguments
from ..errors import UsageError, first_line, loading
from ..hub.card_files import CARD_FILE, SPARE_CARD_FILE
from ..hub.model_files import finish_replacing, is_being_replaced, model_files
from ..methods.method import Method
from ..methods.registry import METHODS
from ..outputs import locked_folder
from ..processes import count_processes, local_rank


class Reader(NamedTuple):
    method: Method
    model: ReaderPreTrainedModel
    processor: ReaderProcessor


def method_of(checkpoint: str) -> Method | None:
    """None for a model that is not ours, such as a backbone."""
    if is_being_replaced(Path(checkpoint)):  # Training was killed in the last moment of its save.
        with locked_folder(Path(checkpoint)):
            finish_replacing(Path(checkpoint))
    with loading(checkpoint):
        settings, _ = PreTrainedConfig.get_config_dict(resolve_checkpoint(checkpoint))
        if settings.get("model_type") is None:
            raise OSError("it has no config.json with a model_type")
    for method in METHODS.values():
        if method.config_class.model_type == settings["model_type"]:
            return method
    return None


def reader_method_of(checkpoint: str) -> Method:
    """Refuse a model that is not ours."""
    method = method_of(checkpoint)
    if method is None:
        raise UsageError(f"{checkpoint}: this is not an edgewise checkpoint; train one with edgewise train")
    return method


def load_checkpoint(checkpoint: str, config_overrides: Mapping[str, Any]) -> Reader:
    """Load onto the CPU, and refuse weights that do not fit the config. A PEFT adapter is merged into its base."""
    method = reader_method_of(checkpoint)
    location = resolve_checkpoint(checkpoint)
    with loading(checkpoint):
        config = method.config_class.from_pretrained(location).updated(**config_overrides)
        model, loading_info = AutoModel.from_pretrained(
            location, config=config, ignore_mismatched_sizes=True, output_loading_info=True
        )
        _check_weights_fit(loading_info)
        merge_adapters(model)
        model.requires_grad_(True).apply_freezing()
        processor = AutoProcessor.from_pretrained(location).with_config(model.config)
        processor.check_fits(model.config)
    return Reader(method, model, processor)


def load_pipeline(checkpoint: str, arguments: ModelArguments) -> ReaderPipeline:
    """The checkpoint's pipeline, on the device that the flags name. Call it within `precision`."""
    reader = load_checkpoint(checkpoint, arguments.config_overrides)
    accelerator = None if arguments.int8 else torch.accelerator.current_accelerator(check_available=True)
    device = arguments.device or accelerator or "cpu"
    try:
        reader.model.to(_device_of_this_process(torch.device(device)))
    except (RuntimeError, AssertionError) as error:
        raise UsageError(f"--device {device}: {first_line(error)}") from None
    if is_ready_made(checkpoint) and not (arguments.float32 or arguments.bf16 or arguments.int8):
        reader.model.to_fastest_precision()
    pipeline: ReaderPipeline = reader.processor.pipeline_class(
        reader.model, reader.processor, device=reader.model.device, int8=arguments.int8
    )
    return pipeline


def precision(pipeline: ReaderPipeline, arguments: ModelArguments) -> torch.autocast:
    """A context in which the pipeline runs in bfloat16, if the flags ask for that."""
    return torch.autocast(pipeline.model.device.type, torch.bfloat16, enabled=arguments.bf16 and not arguments.int8)


def checkpoint_inputs(checkpoint: str) -> list[Path]:
    """The files that a checkpoint in a folder consists of, with its card. No output may replace them."""
    folder = Path(resolve_checkpoint(checkpoint))
    return [*model_files(folder), folder / CARD_FILE, folder / SPARE_CARD_FILE]


def _device_of_this_process(device: torch.device) -> torch.device:
    """Launched processes take an accelerator each, unless the flags name one by its number."""
    if device.type == "cpu" or device.index is not None or count_processes() == 1:
        return device
    num_devices = max(1, torch.accelerator.device_count())
    return torch.device(device.type, local_rank() % num_devices)


def _check_weights_fit(loading_info: Mapping[str, Any]) -> None:
    unfit_names = [*loading_info["missing_keys"], *loading_info["unexpected_keys"]]
    unfit_names += [name for name, *_shapes in loading_info["mismatched_keys"]]
    if unfit_names:
        raise UsageError(f"the weights do not fit the config, starting with {min(unfit_names)}")

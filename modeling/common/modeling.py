"""What every reader's model has: loading, saving, initial weights, and the parts of transformers' usual interface."""

import inspect
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import torch
from huggingface_hub import file_exists
from torch import nn
from transformers import PROCESSOR_MAPPING, AutoProcessor, PreTrainedModel
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME

from ..layers.int8 import has_bfloat16_kernels, has_x86_kernels, is_quantized, quantize_blocks
from .checkpoints.code import export_code
from .checkpoints.downloads import hub_options_in
from .checkpoints.ready_made import resolve_checkpoint
from .checkpoints.saving import exporting_code, is_adapter_alone, share_like_config
from .checkpoints.subclasses import is_called_by_auto_class, saved_subclass
from .checkpoints.thin import is_thin_checkpoint, load_thin_weights
from .compat import UnsupportedLibraryError
from .edge_finders import load_edge_finder
from .errors import InputError
from .lora import base_of_adapter, requested_adapter, unsaved_heads
from .migrations import WEIGHT_KEY_MAPPING, is_older_processor, migrate_weight_name
from .parts import IS_INSTALLED

logger = logging.getLogger(__name__)

TRAINER_PADDING = -100  # What a Trainer fills logits and labels with when it joins batches.

Report = dict[str, Any]  # What `output_loading_info` gives.
Forward = TypeVar("Forward", bound=Callable[..., Any])


def labels_not_gathered(forward: Forward) -> Forward:
    """Keep a Trainer from collecting the `labels` of a `forward`, which still takes them.

    A Trainer collects each argument with "label" in its name, and fails on tensors that differ between batches in
    more than two dimensions. A model with such labels takes a flat copy in another argument.
    """
    signature = inspect.signature(forward)
    parameters = [parameter for parameter in signature.parameters.values() if parameter.name != "labels"]
    forward.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return forward


@contextmanager
def evaluating(model: nn.Module) -> Iterator[None]:
    """No dropout for the length of a call. A model that was training goes on training after it."""
    was_training = model.training
    if was_training:  # Setting the mode visits every module, so it is not done for nothing.
        model.eval()
    device_type = getattr(model, "bfloat16_device_type", None)
    in_bfloat16 = device_type is not None and not torch.is_autocast_enabled(device_type)
    try:
        with torch.autocast(str(device_type), torch.bfloat16) if in_bfloat16 else nullcontext():
            yield
    finally:
        if was_training:
            model.train()


class ReaderPreTrainedModel(PreTrainedModel):
    """The base of the readers' models."""

    # Each loss is a mean over examples, so the Trainer must divide it by the accumulation steps.
    accepts_loss_kwargs = False
    _has_checked_heads = False
    # A ready-made reader that a pipeline has loaded, with no `dtype`, is left to run in the fastest precision.
    has_open_precision = False
    bfloat16_device_type: str | None = None  # There it runs under autocast while it is `evaluating`.
    keeps_answers_in_int8 = True

    def post_init(self) -> None:
        """transformers asks only direct children which blocks must stay on one device. Backbones may lie deeper."""
        super().post_init()
        for module in self.modules():
            if isinstance(module, PreTrainedModel):
                self._no_split_modules.update(module._no_split_modules or ())
        # A Trainer's card takes its base model from this name.
        self.config.name_or_path = self.config.name_or_path or getattr(self.config, "backbone_name_or_path", "") or ""
        # These are searched for anywhere in a weight's name, so T5's "wo" would take in a BERT's "word_embeddings".
        self._keep_in_fp32_modules: set[str] = {
            "DenseReluDense.wo" if name == "wo" else name for name in self._keep_in_fp32_modules
        }

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """PyTorch's defaults suit these small layers better than the 0.02 of a deep Transformer.

        Backbones initialise their own modules, and transformers guards `nn.init` against overwriting loaded weights.
        """
        if hasattr(module, "reset_parameters"):
            module.reset_parameters()  # type: ignore[operator]

    def apply_freezing(self) -> None:
        """Keep the layers that the config names fixed in training. A model that has such settings overrides this."""

    def train(self, mode: bool = True) -> Self:
        """As in PyTorch. PEFT freezes all that its config does not name, which must not pass unseen for a new head."""
        if mode and hasattr(self, "peft_config") and not self._has_checked_heads:
            self._has_checked_heads = True
            is_new = self.name_or_path in ("", *self.config.backbone_names().values())
            if is_new and (heads := unsaved_heads(self)):
                logger.warning(
                    f"These new layers are random, and PEFT will neither train nor save them: {', '.join(heads)}. "
                    "Use get_peft_model(model, lora_config_for(model)), or name them in modules_to_save."
                )
        super().train(mode)
        return self

    def requested_outputs(self, output_hidden_states: bool | None, output_attentions: bool | None) -> tuple[bool, bool]:
        """The two arguments of `forward`, with the config's values in place of None."""
        if output_hidden_states is None:
            output_hidden_states = self.config.output_hidden_states
        if output_attentions is None:
            output_attentions = self.config.output_attentions
        return bool(output_hidden_states), bool(output_attentions)

    def to_int8(self) -> Self:
        """Let the backbones predict in int8, which is faster on an x86 CPU.

        The weights stay as they are, so the model still trains and saves. It runs in int8 whenever it is in evaluation
        mode, on the CPU and without gradients.

        Returns:
            The same model, in evaluation mode.
        """
        quantize_blocks(self, self.decoding_layers())
        if not is_quantized(self):
            logger.warning("int8 changes nothing: this model has no Transformer backbone")
        self.bfloat16_device_type = None
        self.eval()
        return self

    def to_fastest_precision(self) -> Self:
        """Predict in int8 on an x86 CPU if that keeps the answers, or else in bfloat16 where the device has it.

        Returns:
            The same model, whose weights stay as they are.
        """
        is_on_cpu = self.device.type == "cpu"
        if self.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
            self.bfloat16_device_type = "cuda"
        elif is_on_cpu and not self.keeps_answers_in_int8:
            self.bfloat16_device_type = "cpu" if has_bfloat16_kernels() else None
        elif is_on_cpu and has_x86_kernels():
            with suppress(UnsupportedLibraryError):  # Nobody asked for int8, which needs torch's private operators.
                self.to_int8()
        return self

    def decoding_layers(self) -> list[nn.Module]:
        """The linear layers of a decoder whose inputs vary too much in size for one byte each."""
        return []

    def resizable_backbone(self) -> Any:
        """The pretrained model, described by `config.backbone`, that has the input embeddings; None without one."""
        return None

    def resize_token_embeddings(
        self, new_num_tokens: int | None = None, pad_to_multiple_of: int | None = None, mean_resizing: bool = True
    ) -> Any:
        """As in transformers. A backbone resizes itself, since it knows what else is tied to its embeddings."""
        backbone = self.resizable_backbone()
        if backbone is None:
            self.config.embeddings_resized = True  # So its vocabulary may now be smaller than its embeddings.
            return super().resize_token_embeddings(new_num_tokens, pad_to_multiple_of, mean_resizing)
        embeddings = backbone.resize_token_embeddings(new_num_tokens, pad_to_multiple_of, mean_resizing)
        self.config.backbone = self.config.backbone | {"vocab_size": backbone.config.vocab_size}
        return embeddings

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str] | None, *args: Any, **kwargs: Any
    ) -> Any:
        """As in transformers, but never from pickled weights.

        A checkpoint whose weights do not fit its own config is refused, unless `output_loading_info` asks for a report.
        Layers that another class or other settings add start at random, as usual.
        Through `AutoModel`, a checkpoint of a subclass loads as that subclass, or is refused.

        A pipeline's name stands for its ready-made reader, whose backbones are downloaded on first use. A folder with
        a PEFT adapter gives its base model with the adapter on it.
        """
        if pretrained_model_name_or_path is None:
            return super().from_pretrained(None, *args, **kwargs)
        checkpoint = resolve_checkpoint(pretrained_model_name_or_path)
        if subclass := cls._saved_subclass(checkpoint, kwargs):
            return subclass.from_pretrained(checkpoint, *args, **kwargs)

        wants_report = kwargs.pop("output_loading_info", False)
        adapter = requested_adapter(checkpoint, kwargs)
        load = cls._from_checkpoint if adapter is None else cls._from_adapter
        model, report = load(checkpoint, adapter, *args, **kwargs)
        load_edge_finder(getattr(model.config, "edge_finder", None), checkpoint, kwargs)
        if "disk" in getattr(model, "hf_device_map", {}).values():
            raise InputError(f"{checkpoint}: a reader cannot run with weights offloaded to disk; raise max_memory")
        if adapter is None:
            model.apply_freezing()  # Loading makes every weight trainable.
        if wants_report:
            return model, report

        unfit_names = [*report["missing_keys"], *report["unexpected_keys"]]
        if unfit_names and _is_as_saved(model, checkpoint, kwargs):
            raise InputError(f"{checkpoint}: the weights do not fit the config, starting with {min(unfit_names)}")
        return model

    @classmethod
    def _saved_subclass(cls, checkpoint: str, options: Mapping[str, Any]) -> type[Self] | None:
        """The class that a checkpoint was saved from, where an Auto class has chosen this one in its place."""
        config = options.get("config")
        saved_names = getattr(config, "architectures", None) or [cls.__name__]
        if not is_called_by_auto_class(options) or cls.__name__ in saved_names:
            return None
        reference = getattr(config, "auto_map", {}).get("AutoModel")
        subclass: type[Self] = saved_subclass(ReaderPreTrainedModel, saved_names[0], reference, checkpoint, options)
        return subclass

    @classmethod
    def _from_adapter(cls, checkpoint: str, adapter: str | None, *args: Any, **kwargs: Any) -> tuple[Self, Report]:
        """Its base is the checkpoint itself, another that the adapter names, or a new model that was never saved."""
        base: str | None = checkpoint
        if is_adapter_alone(checkpoint):
            base = base_of_adapter(checkpoint)
            if kwargs.get("config") is None and Path(checkpoint, CONFIG_NAME).is_file():
                kwargs["config"] = cls.config_class.from_pretrained(checkpoint)
        if base is None or base == getattr(kwargs.get("config"), "backbone_name_or_path", None):
            model, report = cls._from_adapter_of_new_model(checkpoint, kwargs.get("config"))
        else:
            model, report = cls._from_checkpoint(resolve_checkpoint(base), adapter, *args, **kwargs)
        if getattr(model.config, "calibrated", False):
            model.config.calibrated = False  # The score was fitted to the answers without the adapter.
        return model, report

    @classmethod
    def _from_checkpoint(cls, checkpoint: str, adapter: str | None, *args: Any, **kwargs: Any) -> tuple[Self, Report]:
        kwargs |= {"use_safetensors": True, "output_loading_info": True}
        kwargs["key_mapping"] = WEIGHT_KEY_MAPPING | (kwargs.get("key_mapping") or {})
        folder = Path(checkpoint, kwargs.get("subfolder", ""))
        if not is_thin_checkpoint(folder):
            kwargs["adapter_kwargs"] = (kwargs.get("adapter_kwargs") or {}) | {"_adapter_model_path": adapter}
            loaded: tuple[Self, Report] = super().from_pretrained(checkpoint, *args, **kwargs)
            return loaded

        kwargs.pop("subfolder", None)
        kwargs.pop("adapter_kwargs", None)
        if adapter is not None and kwargs.get("config") is not None:  # Only the base's config has its backbones' paths.
            kwargs["config"] = kwargs["config"].updated(**cls.config_class.from_pretrained(folder).backbone_names())
        model, report = cls._from_thin_checkpoint(folder, *args, **kwargs)
        if adapter is not None:
            model.load_adapter(adapter, adapter_kwargs={"token": kwargs.get("token")})
        return model, report

    @classmethod
    def _from_adapter_of_new_model(cls, folder: str, config: Any) -> tuple[Self, Report]:
        """The base was never saved. It is made again from its backbone, if the adapter has all the other weights."""
        if config is None:
            raise InputError(f"{folder}: the adapter's base model was not saved; save the processor beside the adapter")
        name = config.backbone_name_or_path
        model = cls.from_backbone(name, config) if name else cls(config)
        model.load_adapter(folder)
        if missing := unsaved_heads(model):
            raise InputError(
                f"{folder}: the adapter's base model was not saved, and it has no weights for {', '.join(missing)}; "
                "train with lora_config_for(model)"
            )
        return model.eval(), {"missing_keys": [], "unexpected_keys": [], "mismatched_keys": []}

    @classmethod
    def _from_thin_checkpoint(cls, folder: Path, *args: Any, config: Any = None, **kwargs: Any) -> Any:
        if config is None or isinstance(config, str | os.PathLike):
            overrides = {}
            for name in list(kwargs):
                if name != "dtype" and hasattr(cls.config_class, name):
                    overrides[name] = kwargs.pop(name)
            config = cls.config_class.from_pretrained(config or folder, **overrides)

        state_dict = load_thin_weights(folder, config, **kwargs)
        model, report = super().from_pretrained(None, *args, config=config, state_dict=state_dict, **kwargs)
        if report["missing_keys"]:
            raise InputError(f"{folder}: the reader has no weights for {min(report['missing_keys'])}")
        model.name_or_path = model.config.name_or_path = str(folder)
        return model, report

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        """As in PyTorch, with the names of any release. A Trainer resumes through this."""
        migrated = {migrate_weight_name(name): tensor for name, tensor in state_dict.items()}
        return super().load_state_dict(migrated, *args, **kwargs)

    def save_pretrained(
        self,
        save_directory: str | os.PathLike[str],
        is_main_process: bool = True,
        state_dict: dict[str, Any] | None = None,
        push_to_hub: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """As in transformers, with the code that runs the model where edgewise is not installed."""
        kwargs.setdefault("save_original_format", False)  # transformers would undo the migration of the weights' names.
        is_distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
        if not is_main_process or (is_distributed and torch.distributed.get_rank() != 0):
            super().save_pretrained(save_directory, False, state_dict, False, *args, **kwargs)
            return
        with exporting_code(self, save_directory, push_to_hub, kwargs) as class_reference:
            references = {"AutoModel": class_reference}
            if IS_INSTALLED and type(self.config) in PROCESSOR_MAPPING:  # Its code can tell that it was not saved.
                processor_class = PROCESSOR_MAPPING[type(self.config)]
                references["AutoProcessor"] = export_code(processor_class, save_directory, self.config.parts())
            self.config.auto_map = getattr(self.config, "auto_map", {}) | references
            super().save_pretrained(save_directory, is_main_process, state_dict, False, *args, **kwargs)
            share_like_config(Path(save_directory).glob("model*.safetensors"))
            _migrate_processor(Path(save_directory))

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """As in transformers, with a reminder if the repository lacks the processor."""
        commit = super().push_to_hub(repo_id, **kwargs)
        repository = commit.repo_url.repo_id
        if not file_exists(repository, PROCESSOR_NAME, revision=commit.oid, token=kwargs.get("token")):
            logger.warning(f"{repository} has no processor, which the model needs: call processor.push_to_hub too")
        return commit

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoModel") -> None:
        """Nothing to register: saving always writes the code."""


def _migrate_processor(folder: Path) -> None:
    """An older processor in the folder now runs on today's code, which may need files that it was saved without."""
    settings_file = folder / PROCESSOR_NAME
    if IS_INSTALLED and settings_file.is_file() and is_older_processor(settings_file.read_text(encoding="utf-8")):
        AutoProcessor.from_pretrained(folder, trust_remote_code=False).save_pretrained(folder)


def _is_as_saved(model: ReaderPreTrainedModel, checkpoint: str, options: dict[str, Any]) -> bool:
    """Whether the model has the class and the settings that its checkpoint was saved with."""
    subfolder = options.get("subfolder", "")
    try:
        saved_config = type(model.config).from_pretrained(checkpoint, subfolder=subfolder, **hub_options_in(options))
    except OSError:  # The config came from elsewhere.
        return False
    has_same_settings = all(
        getattr(saved_config, name) == getattr(model.config, name) for name in saved_config.settings()
    )
    return has_same_settings and type(model).__name__ in saved_config.architectures

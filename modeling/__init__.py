"""Models, configs and processors. Importing this registers them with the Auto classes and `pipeline`."""

from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .breakpoint.configuration_breakpoint import BreakpointConfig
from .breakpoint.modeling_breakpoint import BreakpointForPropositionCls
from .breakpoint.processing_breakpoint import BreakpointProcessor
from .common.errors import InputError
from .common.pipeline_reader import ReaderPipeline
from .git.configuration_git import GITConfig
from .git.modeling_git import GITForMultiHopQA, GITModel
from .git.processing_git import GITProcessor
from .layers.mage_gru import MageGru
from .mage.configuration_mage import MageConfig
from .mage.modeling_mage import MageGruForCloze, MageModel
from .mage.processing_mage import MageProcessor

__all__ = [
    "BreakpointConfig",
    "BreakpointForPropositionCls",
    "BreakpointProcessor",
    "GITConfig",
    "GITForMultiHopQA",
    "GITModel",
    "GITProcessor",
    "InputError",
    "MageConfig",
    "MageGru",
    "MageGruForCloze",
    "MageModel",
    "MageProcessor",
]

_READERS: list[tuple[Any, Any]] = [
    (GITForMultiHopQA, GITProcessor),
    (BreakpointForPropositionCls, BreakpointProcessor),
    (MageGruForCloze, MageProcessor),
]
for _model, _processor in _READERS:
    _config = _model.config_class
    AutoConfig.register(_config.model_type, _config)
    AutoModel.register(_config, _model)
    AutoProcessor.register(_config, _processor)
    PIPELINE_REGISTRY.register_pipeline(_config.task, ReaderPipeline, pt_model=AutoModel, type="text")

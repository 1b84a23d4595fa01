"""Models, configs and processors. Importing this registers them with the Auto classes and `pipeline`."""

from .breakpoint.configuration_breakpoint import BreakpointConfig
from .breakpoint.modeling_breakpoint import BreakpointForPropositionCls
from .breakpoint.processing_breakpoint import BreakpointProcessor
from .breakpoint.tracking.tracker import BeliefTracker
from .common.checkpoints.ready_made import ready_made_path
from .common.checkpoints.registration import register_reader
from .common.edge_finders import register_edge_finder
from .common.errors import DownloadError, InputError
from .common.lora import lora_config_for
from .git.configuration_git import GITConfig
from .git.modeling_git import GITForMultiHopQA, GITModel
from .git.own_model import add_graph, register_graph_models
from .git.processing_git import GITProcessor
from .git.text_graph import GraphCollator, text_graph
from .layers.mage_gru import MageGru
from .mage.configuration_mage import MageConfig
from .mage.modeling_mage import MageGruForCloze, MageModel
from .mage.processing_mage import MageProcessor
from .text.linker.coreference import find_coreference

__all__ = [
    "BeliefTracker",
    "BreakpointConfig",
    "BreakpointForPropositionCls",
    "BreakpointProcessor",
    "DownloadError",
    "GITConfig",
    "GITForMultiHopQA",
    "GITModel",
    "GITProcessor",
    "GraphCollator",
    "InputError",
    "MageConfig",
    "MageGru",
    "MageGruForCloze",
    "MageModel",
    "MageProcessor",
    "add_graph",
    "find_coreference",
    "lora_config_for",
    "ready_made_path",
    "register_edge_finder",
    "text_graph",
]

register_reader(GITProcessor, GITForMultiHopQA, GITModel)
register_reader(BreakpointProcessor, BreakpointForPropositionCls)
register_reader(MageProcessor, MageGruForCloze, MageModel)
register_graph_models()

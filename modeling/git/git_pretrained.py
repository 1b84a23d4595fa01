"""Start a reader from pretrained models: their settings, their weights, and the heads that are worth keeping."""

from typing import Any

from transformers import (
    AutoModel,
    AutoModelForQuestionAnswering,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
)

from ..common.backbones import LAYER_PATHS, check_supported, copy_weights, load_pretrained, with_pretrained
from ..common.errors import InputError
from .configuration_git import GITConfig


def with_backbone(name_or_path: str, config: GITConfig | None, settings: dict[str, Any]) -> GITConfig:
    return with_pretrained((config or GITConfig()).updated(**settings), "backbone", name_or_path)


def with_selector(config: GITConfig) -> GITConfig:
    if config.has_decoder and not config.selector_name_or_path:
        raise InputError("a T5 cannot choose paragraphs: set selector_name_or_path to a passage reranker")
    config = with_pretrained(config, "selector", str(config.selector_name_or_path or config.backbone_name_or_path))
    check_supported(config.selector or {}, [model_type for model_type in LAYER_PATHS if model_type != "t5"])
    return config


def load_reader_weights(model: Any, name_or_path: str) -> None:
    if model.config.has_decoder:
        pretrained = load_pretrained(AutoModelForSeq2SeqLM, name_or_path, model.config)
        copy_weights(pretrained.decoder, model.decoder.stack)
        copy_weights(pretrained.lm_head, model.decoder.lm_head)
    elif _has_head(model.config.backbone, "ForQuestionAnswering", num_labels=2):
        pretrained = load_pretrained(AutoModelForQuestionAnswering, name_or_path, model.config)
        if hasattr(pretrained, "qa_outputs"):
            copy_weights(pretrained.qa_outputs, model.heads.span)
    else:
        pretrained = load_pretrained(AutoModel, name_or_path, model.config)
    copy_weights(pretrained.base_model, model.git.backbone)


def load_selector_weights(encoder: Any, config: GITConfig) -> None:
    name = config.selector_name_or_path
    if _has_head(config.selector or {}, "ForSequenceClassification", num_labels=1):
        copy_weights(load_pretrained(AutoModelForSequenceClassification, name, config), encoder)
    else:
        copy_weights(load_pretrained(AutoModel, name, config), encoder.base_model)


def _has_head(settings: dict[str, Any], class_suffix: str, num_labels: int) -> bool:
    architectures = settings.get("architectures") or ()
    labels = settings.get("id2label") or ()
    return len(labels) == num_labels and any(name.endswith(class_suffix) for name in architectures)

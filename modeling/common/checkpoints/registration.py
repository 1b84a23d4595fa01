"""Make a reader known to transformers' Auto classes and to `pipeline`."""

import logging
from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .ready_made import DefaultModel, is_not_about_a_default_reader, is_ready_made


class PipelineModel(AutoModel):
    """What `pipeline` loads a model with. A model that the user loaded, and may have changed, never comes this way."""

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        model = AutoModel.from_pretrained(pretrained_model_name_or_path, *args, **kwargs)
        has_no_dtype = kwargs.get("dtype") in (None, "auto")
        model.has_open_precision = is_ready_made(pretrained_model_name_or_path) and has_no_dtype
        return model


def register_reader(processor_class: Any, *model_classes: type) -> None:
    """Register a method's config, processor, models and pipeline.

    Args:
        processor_class: It names the config's class and the pipeline's.
        model_classes: The model that the pipeline runs, then any others. AutoModel gives the one that was saved.
    """
    config_class = processor_class.config_class
    AutoConfig.register(config_class.model_type, config_class)
    AutoModel.register(config_class, model_classes)
    AutoProcessor.register(config_class, processor_class)
    for task in (config_class.task, *config_class.task_aliases):
        PIPELINE_REGISTRY.register_pipeline(
            task,
            processor_class.pipeline_class,
            pt_model=PipelineModel,
            default={"model": DefaultModel(task)},
            type="text",
        )
    logging.getLogger("transformers.pipelines").addFilter(is_not_about_a_default_reader)

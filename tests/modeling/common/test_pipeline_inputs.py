"""The ways in which people call a pipeline, or place its model."""

import pytest
import tiny
from transformers import AutoModel, pipeline

from edgewise.data_builders import build_dataset
from edgewise.modeling import InputError


def test_fields_as_keywords_and_batches_of_columns_read_as_examples_do(checkpoint):
    read = pipeline("cloze", model=checkpoint("mage"))
    examples = tiny.examples("mage", 3)
    assert read(**examples[0], evidence=True) == read(examples[0], evidence=True)
    built = build_dataset("mage", examples)
    answered = built.map(lambda batch: {"guess": [result["answer"] for result in read(batch)]}, batched=True)
    assert list(answered["guess"]) == [result["answer"] for result in read(examples)]


def test_offloading_to_disk_is_refused_by_name(checkpoint, tmp_path):
    with pytest.raises(InputError, match="offloaded to disk"):
        AutoModel.from_pretrained(
            checkpoint("git"), device_map="auto", max_memory={"cpu": "200KB"}, offload_folder=tmp_path
        )

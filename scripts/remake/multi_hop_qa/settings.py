"""The ready-made reader's backbones and config."""

from typing import Any

import torch

from edgewise.modeling import GITForMultiHopQA

READER = "google/flan-t5-base"
SETTINGS: dict[str, Any] = {
    "selector_name_or_path": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "selector_features": "names",
    "selector_window": 160,
    "selector_frozen_layers": 6,
    "min_hops": 1,
    "max_hops": 4,
    "shortlist_above": 40,
    "read_threshold": 0.04,
    "window": 640,
    # As in Flan's prompts for ANLI. With those for SQuAD, Flan-T5 cannot tell "no" from "not said".
    "yes_no_instruction": "OPTIONS: - Yes - It's impossible to say - No",
    "not_said_text": "It's impossible to say",
    "max_answer_tokens": 64,
    "max_answer_items": 8,
    "split_comparisons": True,
    "support_threshold": 0.4,
    "confidence_head": True,
    "can_abstain": True,
    "known_languages": ["en"],
    "no_answer_threshold": 0.35,
    "not_said_threshold": 0.2,
    "dropout": 0.0,  # One pass cannot overfit, and dropout turns off the CPU's fused attention.
}


def untrained_reader(name: str, dtype: torch.dtype, **settings: Any) -> GITForMultiHopQA:
    """The backbones in `dtype`, and our own small layers in float32."""
    torch.manual_seed(0)
    model = GITForMultiHopQA.from_backbone(name, **SETTINGS | settings)
    model.git.to(dtype)
    model.decoder.to(dtype)
    if model.selector is not None:
        model.selector.encoder.to(dtype)
    torch.nn.init.zeros_(model.citations.semantic.weight)
    return model

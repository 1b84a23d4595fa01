"""The baseline for the ready-made belief readers: their backbone, untrained, asked about the whole story so far."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from edgewise.modeling.breakpoint.heads.entailment.encoder import entailment_label_order

BACKBONE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
WINDOW = 512


class StorySoFar:
    """A story longer than the window loses its start."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(BACKBONE, truncation_side="left")
        self.model = AutoModelForSequenceClassification.from_pretrained(BACKBONE, dtype=torch.float32)

    @torch.no_grad()
    def __call__(self, sentences: Sequence[str], propositions: Sequence[str]) -> torch.Tensor:
        """The probabilities [P, 3] of false, unknown and true after the last sentence."""
        premises = [" ".join(sentences)] * len(propositions)
        inputs = self.tokenizer(
            premises, list(propositions), padding=True, truncation="only_first", max_length=WINDOW, return_tensors="pt"
        )
        logits: torch.Tensor = self.model(**inputs).logits
        return logits[:, entailment_label_order(self.model.config)].float().softmax(-1)

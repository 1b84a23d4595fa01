"""The frozen backbone's vectors, kept on disk. Encoding is most of the work, and every seed shares it."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoModelForMaskedLM, AutoTokenizer

from edgewise.modeling import MageConfig
from edgewise.modeling.common.backbones import backbone_settings
from edgewise.modeling.common.batches import move_to_device
from edgewise.modeling.mage.backbone.encoder import MageBackbone
from edgewise.modeling.mage.backbone.windows import WindowMaker
from edgewise.modeling.mage.types import ClozeExample

BACKBONE = "FacebookAI/roberta-base"
WINDOW = 512
EXAMPLES_IN_A_FILE = 64
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Row = Mapping[str, Any]


class StateCache:
    """Encodes each example only once, and keeps it in float16. A run that was stopped goes on from its last file."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.vectors: dict[str, Tensor] = {}
        for file in folder.glob("*.safetensors"):
            self.vectors |= load_file(file)

    def encode(self, rows: Sequence[Row]) -> list[Tensor]:
        """[tokens, width] for each built example."""
        missing = [row for row in rows if _key(row) not in self.vectors]
        if missing:
            self._add(sorted(missing, key=lambda row: row["length"]))
        return [self.vectors[_key(row)] for row in rows]

    def _add(self, rows: list[Row]) -> None:
        make_windows = WindowMaker(AutoTokenizer.from_pretrained(BACKBONE))
        settings = backbone_settings(BACKBONE)
        config = MageConfig(backbone=settings, window=WINDOW, known_languages=["en"])
        with torch.device("meta"):
            backbone = MageBackbone(settings)
        backbone.language_model = AutoModelForMaskedLM.from_pretrained(BACKBONE, attn_implementation="eager")
        backbone.to(DEVICE).eval().requires_grad_(False)

        for start in range(0, len(rows), EXAMPLES_IN_A_FILE):
            batch = rows[start : start + EXAMPLES_IN_A_FILE]
            padded = backbone(**move_to_device(make_windows(cast(list[ClozeExample], batch), config), DEVICE))
            vectors = {}
            for row, row_vectors in zip(batch, padded, strict=True):
                vectors[_key(row)] = row_vectors[: row["length"]].to("cpu", torch.float16)
            file = self.folder / f"{_key(batch[0])}.safetensors"
            save_file(vectors, file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
            self.vectors |= load_file(file)  # Mapped, so that they need not all be in memory.
            logging.info("encoded %d of %d", start + len(batch), len(rows))


def _key(row: Row) -> str:
    description = json.dumps([BACKBONE, WINDOW, row["context"], row["query"]])
    return hashlib.sha256(description.encode()).hexdigest()[:24]

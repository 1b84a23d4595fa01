"""From texts to vectors that lie close together where the texts mean the same."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from edgewise.modeling.common.backbones import masked_mean, max_input_tokens, run_in_length_groups
from edgewise.modeling.common.compat import UnsupportedLibraryError
from edgewise.modeling.layers.int8 import has_x86_kernels, quantize_blocks
from edgewise.modeling.text.languages import unknown_language

from ..errors import UsageError, first_line, loading
from .vectors import Vectors
from .words import without_surrogates

_MAX_TOKENS = 256  # The end of a longer passage is found by its words alone.
_E5 = re.compile(r"\be5-(?:small|base|large)")  # These were trained to be told which text is the query.


class Embedder:
    """An encoder whose mean state stands for a text, as in E5 and most of sentence-transformers' models.

    Args:
        folder: Its config, weights and tokenizer.
        device: By default the first accelerator. On an x86 CPU it runs in int8.
        languages: The only ones that it knows, if that is known.
    """

    def __init__(self, folder: Path, device: str | None = None, languages: Sequence[str] = ()) -> None:
        self.languages = languages
        self.takes_prefixes = _E5.search(str(folder)) is not None
        with loading(str(folder)):
            self.tokenizer = AutoTokenizer.from_pretrained(folder, padding_side="right", trust_remote_code=False)
            self.model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
        try:
            self.model.to(device or torch.accelerator.current_accelerator(check_available=True) or "cpu")
        except (RuntimeError, AssertionError) as error:
            raise UsageError(f"cannot run on {device}: {first_line(error)}") from None
        if self.model.device.type == "cpu" and has_x86_kernels():
            with suppress(UnsupportedLibraryError):  # Nobody asked for int8, which needs torch's private operators.
                quantize_blocks(self.model)
        self.size: int = self.model.config.hidden_size
        self.max_tokens = min(_MAX_TOKENS, max_input_tokens(self.model.config.to_dict()))
        # It changes with the weights, whose vectors do not compare with those of others.
        weights = [(str(file), file.stat().st_mtime_ns) for file in sorted(folder.resolve().glob("*model*.*"))]
        self.id = hashlib.sha256(ascii(weights).encode()).hexdigest()[:16]

    def knows(self, text: str) -> bool:
        """To a model, all that is written in a language that it does not know means much the same."""
        return any(map(str.isalnum, text)) and unknown_language(text, self.languages) is None

    def embed_query(self, query: str) -> Vectors:
        """[size]."""
        return self._embed([query], "query: ").squeeze(0)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """[passages, size]."""
        return self._embed(texts, "passage: ")

    @torch.inference_mode()
    def _embed(self, texts: Sequence[str], prefix: str) -> Vectors:
        texts = [prefix * self.takes_prefixes + without_surrogates(text) for text in texts]
        batch = self.tokenizer(texts, padding=True, truncation=True, max_length=self.max_tokens)
        input_ids = torch.tensor(batch["input_ids"], device=self.model.device)
        attention_mask = torch.tensor(batch["attention_mask"], device=self.model.device)

        def embed(rows: Tensor, length: int) -> Tensor:
            mask = attention_mask[rows, :length]
            states = self.model(input_ids[rows, :length], attention_mask=mask).last_hidden_state  # [rows, length, size]
            return masked_mean(states, mask[:, None])[:, 0]

        with torch.autocast(self.model.device.type, enabled=False):  # A reader may search from within its own.
            return normalize(run_in_length_groups(embed, attention_mask)).cpu().numpy()


# A program that follows edits indexes again before each question.
cached_embedder = lru_cache(maxsize=1)(Embedder)

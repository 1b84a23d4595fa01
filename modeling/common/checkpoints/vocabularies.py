"""Whether a tokenizer is the one that a model was trained with. Another gives wrong answers, and no error."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from ..errors import InputError

# The setting that describes the pretrained model which each of a processor's tokenizers serves.
_BACKBONE_SETTINGS = {"tokenizer": "backbone", "selector_tokenizer": "selector"}
_DIGEST_LENGTH = 16


def vocabulary_digest(tokenizer: Any) -> str:
    """It tells vocabularies of one size apart. Tokens that a user has added do not count."""
    vocabulary = tokenizer.backend_tokenizer.get_vocab(with_added_tokens=False)
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    return hashlib.sha256(json.dumps(tokens).encode()).hexdigest()[:_DIGEST_LENGTH]


def check_saved_tokenizer(name: str, tokenizer: Any, config: Any, digests: Mapping[str, str] | None) -> None:
    """Refuse a tokenizer that is not the one that was saved with a processor.

    Args:
        name: The processor's attribute.
        tokenizer: As it was loaded.
        config: The processor's.
        digests: Those that were saved, by attribute.
    """
    if digests and name in digests and digests[name] != vocabulary_digest(tokenizer):
        raise InputError(f"the {name} does not fit the model: it is not the one that was saved with it")
    check_tokenizer_size(name, tokenizer, config)


def check_tokenizer_size(name: str, tokenizer: Any, config: Any) -> None:
    """Refuse a tokenizer with more tokens than the model has embeddings, or a MAGE vocabulary with fewer."""
    num_embeddings = _count_embeddings(name, config)
    if num_embeddings is None:
        return
    has_own_vocabulary = not _backbone_of(name, config) and not getattr(config, "embeddings_resized", False)
    # Some pretrained tokenizers add special tokens that their model lacks, and that we never give it.
    is_too_large = tokenizer.vocab_size > num_embeddings
    if is_too_large or (has_own_vocabulary and len(tokenizer) < num_embeddings):
        raise InputError(
            f"the {name} does not fit the model: it has {len(tokenizer):,} tokens, "
            f"and the model {num_embeddings:,} embeddings"
        )


def _backbone_of(name: str, config: Any) -> dict[str, Any] | None:
    return getattr(config, _BACKBONE_SETTINGS.get(name, ""), None)


def _count_embeddings(name: str, config: Any) -> int | None:
    backbone = _backbone_of(name, config)
    if backbone:
        return backbone.get("vocab_size")
    return getattr(config, "vocab_size", None) if name == "tokenizer" else None

"""What a checkpoint needs where edgewise is not installed. That depends on its code and on its settings."""

import re
from collections.abc import Collection
from typing import Any

from edgewise.modeling.common.compat import OLDEST_TORCH, OLDEST_TRANSFORMERS

from .card_files import markdown_code

_START = "<!-- requirements -->\n"
_END = "<!-- end of requirements -->"
_SECTION = re.compile(f"{_START}.*?{_END}", re.DOTALL)


def requirements_section(config: Any, code_files: Collection[str]) -> str:
    """A card's list of packages and downloads, between marks by which it can be found again."""
    lines = [f"- transformers {OLDEST_TRANSFORMERS} or later, and torch {OLDEST_TORCH} or later."]
    if "text_sentences.py" in code_files:
        lines.append("- sentencex 1.0.32 or later, for text that is not yet split into sentences.")
    if config.known_languages:
        lines.append("- py3langid 0.4.0 or later, which tells whether a text is in a language that the reader knows.")
    for setting in config.settings():
        kind, _, model = str(getattr(config, setting)).partition(":")
        if kind == "spacy":
            lines.append(f"- spaCy, and its model {markdown_code(model)}, for `{setting}`.")
        elif kind == "ner":
            lines.append(f"- The model {markdown_code(model)}, which downloads on first use, for `{setting}`.")
    if "layers_mage_gru.py" in code_files:
        lines.append("- Optionally Numba, which is faster on a CPU and changes no answer.")
    return _START + "\n".join(lines) + f"\n{_END}"


def with_requirements(card_text: str, config: Any, code_files: Collection[str]) -> str:
    """Bring a card's list up to date, since a config may be edited after training."""
    return _SECTION.sub(lambda _: requirements_section(config, code_files), card_text)

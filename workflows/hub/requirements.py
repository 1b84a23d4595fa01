"""What a checkpoint needs where edgewise is not installed: a list for its card, and an Inference Endpoint's files."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from edgewise.modeling.common.compat import OLDEST_TORCH, OLDEST_TRANSFORMERS
from edgewise.modeling.common.configuration import ReaderConfig

from ..outputs import one_line
from .card_files import markdown_code

HANDLER_TEMPLATE = Path(__file__).with_name("templates") / "handler.py"
HANDLER_FILE = "handler.py"
REQUIREMENTS_FILE = "requirements.txt"
# The first line of both files. In a repository, a file that lacks it is the user's.
RENEWAL_MARK = "# Each push by Edgewise renews this file. Delete this line to keep your own changes.\n"


class Requirement(NamedTuple):
    """
    Args:
        line: Its line in `requirements.txt`, or None if pip has nothing to do with it.
        sentence: Its line in the card.
    """

    line: str | None
    sentence: str


def requirements_of(config: ReaderConfig, code_files: Collection[str]) -> list[Requirement]:
    """The packages and downloads that a checkpoint needs, which depend on its settings and on its files of code."""
    requirements = [
        _package("transformers", OLDEST_TRANSFORMERS),
        _package("torch", OLDEST_TORCH),
    ]
    if any(name.endswith("sentences.py") for name in code_files):
        requirements.append(_package("sentencex", "1.0.32", ", for text that is not yet split into sentences"))
    if config.known_languages:
        requirements.append(_package("py3langid", "0.4.0", ", which tells whether the reader knows a text's language"))
    for setting in config.settings():
        kind, _, model = str(getattr(config, setting)).partition(":")
        if kind == "spacy":
            line = f"spacy  # Add the address of the wheel of its model {one_line(model)}."
            requirements.append(Requirement(line, f"spaCy, and its model {markdown_code(model)}, for `{setting}`."))
        elif kind == "ner":
            sentence = f"The model {markdown_code(model)}, which downloads on first use, for `{setting}`."
            requirements.append(Requirement(None, sentence))
    if any(name.endswith("mage_gru.py") for name in code_files):
        requirements.append(Requirement("numba", "Optionally Numba, which is faster on a CPU and changes no answer."))
    return requirements


def write_endpoint_files(folder: Path, requirements: list[Requirement]) -> None:
    """Add the two files by which an Inference Endpoint runs a model with code of its own."""
    lines = [f"{requirement.line}\n" for requirement in requirements if requirement.line]
    texts = {HANDLER_FILE: HANDLER_TEMPLATE.read_text("utf-8"), REQUIREMENTS_FILE: "".join(lines)}
    for name, text in texts.items():
        if not (folder / name).exists():  # The module of a user's subclass may have the handler's name.
            (folder / name).write_text(RENEWAL_MARK + text, "utf-8")


def _package(name: str, oldest_version: str, purpose: str = "") -> Requirement:
    return Requirement(f"{name}>={oldest_version}", f"{name} {oldest_version} or later{purpose}.")

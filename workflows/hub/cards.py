"""The cards of models, datasets and metrics on the Hub. Their wording is in `templates/`."""

import json
import re
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from datasets import Dataset
from huggingface_hub import DatasetCard, DatasetCardData, EvalResult, ModelCard, ModelCardData, SpaceCard, SpaceCardData
from jinja2 import Template

from edgewise.data_builders.building import count_notes
from edgewise.data_builders.formats.catalogue import CREDITS
from edgewise.data_builders.formats.format import Credit

from ..methods.method import Method
from ..typedefs import Scores

_TEMPLATES = Path(__file__).with_name("templates")
_LIBRARIES = ("edgewise", "transformers", "torch", "datasets")
# The endings of figures that a run records beside its scores. They are shown, but are not results for the Hub's index.
_NOT_RESULTS = ("loss", "examples", "seconds")
_MODEL_IN_SNIPPET = re.compile(r'(?P<call>pipeline\("[\w-]+", model=)"[^"]*"')
_DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class TrainingRecord:
    """What a card tells of the training.

    Args:
        credits: The public data sets that were trained on.
        dataset_id: The training data's repository, if it came from the Hub.
        settings: The flags that matter for the result.
        scores: On the validation data.
    """

    credits: list[Credit] = field(default_factory=list)
    dataset_id: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    scores: Scores = field(default_factory=dict)

    @property
    def data_name(self) -> str:
        titles = " and ".join(credit.title for credit in self.credits)
        return titles or self.dataset_id or "the publisher's own data"


def credits_of(rows: Dataset) -> list[Credit]:
    """The public data sets that the rows came from."""
    sources = sorted(CREDITS.keys() & set(rows["source"]))
    return [CREDITS[source] for source in sources]


def model_card(method: Method, config: Any, record: TrainingRecord | None = None) -> ModelCard:
    """A card with a snippet, the data and its licence, the scores, the limits and the settings."""
    record = record or TrainingRecord()
    saved_config = config.to_diff_dict()
    backbones = _backbone_names(saved_config)
    results = _eval_results(config.task, record)
    card_data = ModelCardData(
        library_name="transformers",
        tags=["edgewise", config.task],
        base_model=[name for name in backbones if "/" in name] or None,  # The others are local folders.
        datasets=[record.dataset_id] if record.dataset_id else None,
        model_name=method.model_class.__name__,
        eval_results=results or None,
    )
    card: ModelCard = ModelCard.from_template(
        card_data,
        template_path=str(_TEMPLATES / "model_card.md.jinja"),
        class_name=method.model_class.__name__,
        task=config.task,
        text=method.card,
        example=json.dumps(method.card.example),
        backbones=backbones,
        credits=_credit_lines(record.credits),
        data_name=record.data_name,
        scores=record.scores if results else {},
        settings=_plain_settings(config, saved_config) | record.settings,
        versions={name: version(name) for name in _LIBRARIES},
    )
    return card


def with_repository(card_text: str, repo_id: str) -> str:
    """Make a card's usage snippet name the repository that the card goes to."""
    return _MODEL_IN_SNIPPET.sub(lambda match: f'{match["call"]}"{repo_id}"', card_text)


def dataset_card(rows: Dataset, config: Any, split: str, data_file: str) -> DatasetCard:
    """A card that credits the data's source, and tells `load_dataset` which file holds the split."""
    credits = credits_of(rows)
    card_data = DatasetCardData(
        license=sorted({credit.licence for credit in credits}) or None,
        tags=["edgewise", config.task],
        configs=[{"config_name": "default", "data_files": [{"split": split, "path": data_file}]}],
    )
    facts = {"examples": len(rows), "format_version": config.format_version, **count_notes(rows)}
    saved_config = config.to_diff_dict()
    for name in config.structure_settings:
        facts[name] = saved_config[name]
    card: DatasetCard = DatasetCard.from_template(
        card_data,
        template_path=str(_TEMPLATES / "dataset_card.md.jinja"),
        task=config.task,
        method=config.method,
        facts=facts,
        credits=_credit_lines(credits),
    )
    return card


def metric_card(script: str, repo_id: str) -> tuple[SpaceCard, str]:
    """A Space's card and its one HTML page, from the first two long strings in a metric's script."""
    docstrings = _DOCSTRING.findall(script)
    content = {
        "repo_id": repo_id,
        "summary": docstrings[0] if docstrings else repo_id,
        "inputs": docstrings[1].strip() if len(docstrings) > 1 else "",
    }
    card_data = SpaceCardData(title=repo_id.rpartition("/")[2], sdk="static", tags=["evaluate", "metric", "edgewise"])
    card = SpaceCard.from_template(card_data, template_path=str(_TEMPLATES / "metric_card.md.jinja"), **content)
    page_template = Template((_TEMPLATES / "metric_page.html.jinja").read_text("utf-8"), autoescape=True)
    return card, page_template.render(content)


def _credit_lines(credits: list[Credit]) -> list[str]:
    lines = []
    for credit in credits:
        restriction = ", which forbids commercial use" if "-nc" in credit.licence else ""
        lines.append(f"{credit.title}, by {credit.authors}. Licence: {credit.licence}{restriction}.")
    return lines


def _backbone_names(saved_config: dict[str, Any]) -> list[str]:
    names = []
    for setting, value in saved_config.items():
        if setting.endswith("_name_or_path") and value and value not in names:
            names.append(value)
    return names


def _eval_results(task: str, record: TrainingRecord) -> list[EvalResult]:
    dataset_type = record.dataset_id or "custom"
    results = []
    for name, value in record.scores.items():
        if not name.endswith(_NOT_RESULTS):
            results.append(EvalResult(task, dataset_type, record.data_name, name, value, dataset_split="validation"))
    return results


def _plain_settings(config: Any, saved_config: dict[str, Any]) -> dict[str, Any]:
    """Without what is unset or too long for a table: a backbone's own config, and a vocabulary of answers."""
    settings = {}
    for name in config.settings():
        value = saved_config.get(name)
        if name != "answers" and value is not None and not isinstance(value, dict):
            settings[name] = value
    return settings

"""The cards of models, datasets and metrics on the Hub. Their wording is in `templates/`."""

import json
import math
import re
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from datasets import Dataset
from huggingface_hub import DatasetCard, DatasetCardData, EvalResult, ModelCard, ModelCardData, SpaceCard, SpaceCardData
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from edgewise.data_builders.building import count_notes
from edgewise.data_builders.formats.base.format import Credit
from edgewise.modeling.common.checkpoints.code import files_to_export
from edgewise.modeling.common.checkpoints.saving import training_words_notice

from ..methods.method import Method
from ..typedefs import Scores
from .card_arguments import UNKNOWN, binding_licence, forbids_commercial_use
from .card_files import TAG, markdown_code, markdown_text
from .provenance import Provenance
from .requirements import requirements_section

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=select_autoescape(["html.jinja"]),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
)
# Whatever comes from the data, a config or a flag goes through one of these.
_TEMPLATES.filters.update(code=markdown_code, text=markdown_text)

_LIBRARIES = ("edgewise", "transformers", "torch", "datasets")
# The endings of figures that a run records beside its scores. They are shown, but are not results for the Hub's index.
_NOT_RESULTS = ("loss", "examples", "seconds")
_MODEL_IN_SNIPPET = re.compile(r'(?P<call>pipeline\("[\w-]+", model=)"[^"]*"')
_NOT_IN_IDENTIFIER = re.compile(r"[^\w.-]+")
_DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class TrainingRecord:
    """What a card tells of the training.

    Args:
        provenance: Where the training data is from, and the publisher's choice of a licence for the weights.
        settings: The flags that matter for the result.
        scores: On validation data that was held out.
        inherited_licences: Those of the model that training went on from.
    """

    provenance: Provenance = field(default_factory=Provenance)
    settings: dict[str, Any] = field(default_factory=dict)
    scores: Scores = field(default_factory=dict)
    inherited_licences: list[str] = field(default_factory=list)

    @property
    def data_name(self) -> str:
        titles = " and ".join(credit.title for credit in self.provenance.credits.values())
        return titles or self.provenance.dataset_id or "data whose source is not named"


def model_card(method: Method, config: Any, record: TrainingRecord | None = None) -> ModelCard:
    """A card with a snippet and what it needs, the data and its licence, the scores, the limits and the settings."""
    record = record or TrainingRecord()
    saved_config = config.to_diff_dict()
    backbones = _backbones(saved_config)
    backbone = backbones.pop("backbone", None)
    # The Hub would take several base models for a merge. A name without an owner is a local folder's.
    base_model = backbone if backbone and "/" in backbone else None
    provenance = record.provenance
    source_licence = binding_licence([*record.inherited_licences, *provenance.source_licences])
    licence = provenance.licence or source_licence or UNKNOWN
    results = _eval_results(method.card.pipeline_tag, record)
    card_data = ModelCardData(
        library_name="transformers",
        language=list(config.known_languages) or None,
        license=licence,
        pipeline_tag=method.card.pipeline_tag,
        tags=[TAG, config.task],
        base_model=base_model,
        base_model_relation="finetune" if base_model else None,
        datasets=[provenance.dataset_id] if provenance.dataset_id else None,
        model_name=method.model_class.__name__,
        eval_results=results or None,
    )
    code_files = files_to_export([method.model_class, method.processor_class], config.parts())
    card_text = _TEMPLATES.get_template("model_card.md.jinja").render(
        card_data=card_data.to_yaml(),
        class_name=method.model_class.__name__,
        task=config.task,
        text=method.card,
        limits=method.card.limits(config),
        example=json.dumps(method.card.example),
        requirements=requirements_section(config, code_files),
        backbone=backbone,
        other_backbones=backbones,
        sources=_source_lines(provenance),
        training_words=training_words_notice(config),
        licence=licence,
        licence_is_chosen=provenance.licence not in (None, UNKNOWN),
        source_licence=source_licence,
        scores=record.scores if results else {},
        settings=_plain_settings(config, saved_config) | record.settings,
        versions={name: version(name) for name in _LIBRARIES},
    )
    return ModelCard(card_text)


def with_repository(card_text: str, repo_id: str) -> str:
    """Make a card's usage snippet name the repository that the card goes to."""
    return _MODEL_IN_SNIPPET.sub(lambda match: f'{match["call"]}"{repo_id}"', card_text)


def count_rows(rows: Dataset) -> dict[str, int]:
    """The number of `examples`, and how often the builder made each note."""
    counts = {"examples": len(rows)}
    for note, count in count_notes(rows).items():
        # A note may come from the data, and must not pose as the count.
        counts[f"note_{note}" if note == "examples" else note] = count
    return counts


def dataset_card(rows: Dataset, config: Any, split: str, data_file: str, provenance: Provenance) -> DatasetCard:
    """A card that credits the sources that the user named, and tells `load_dataset` which file holds the split."""
    licences = [provenance.licence] if provenance.licence else provenance.source_licences
    card_data = DatasetCardData(
        license=licences or None,
        tags=[TAG, config.task],
        configs=[{"config_name": "default", "data_files": [{"split": split, "path": data_file}]}],
    )
    facts = count_rows(rows) | {"format_version": config.format_version}
    saved_config = config.to_diff_dict()
    for name in config.structure_settings:
        facts[name] = saved_config[name]
    card_text = _TEMPLATES.get_template("dataset_card.md.jinja").render(
        card_data=card_data.to_yaml(),
        task=config.task,
        method=config.method,
        split=split,
        facts=facts,
        sources=_source_lines(provenance),
        licences=licences,
    )
    return DatasetCard(card_text)


def metric_card(script: str, repo_id: str) -> tuple[SpaceCard, str]:
    """A Space's card and its one HTML page, from the first two long strings in a metric's script."""
    docstrings = _DOCSTRING.findall(script)
    content = {
        "repo_id": repo_id,
        "summary": docstrings[0] if docstrings else repo_id,
        "inputs": docstrings[1].strip() if len(docstrings) > 1 else "",
    }
    card_data = SpaceCardData(title=repo_id.rpartition("/")[2], sdk="static", tags=["evaluate", "metric", TAG])
    card_text = _TEMPLATES.get_template("metric_card.md.jinja").render(content, card_data=card_data.to_yaml())
    return SpaceCard(card_text), _TEMPLATES.get_template("metric_page.html.jinja").render(content)


def _source_lines(provenance: Provenance) -> list[str]:
    """What is known of the data's source. Of a mere layout, only what would hold if the rows were that data set's."""
    lines = []
    if provenance.dataset_id:
        lines.append(f"The data is from {markdown_code(provenance.dataset_id)}.")
    for name, credit in provenance.credits.items():
        lines.append(f"The data is from {credit.title}, by {credit.authors}. {_terms(credit)} <!-- credit {name} -->")
    if not lines:
        lines.append("The publisher has not named the data's source.")
    for name, credit in provenance.layouts.items():
        lines.append(
            f"Rows were read in the layout `{name}`, which does not show where they are from. If they are from "
            f"{credit.title}, its authors are to be credited and its terms apply. {_terms(credit)}"
        )
    return lines


def _terms(credit: Credit) -> str:
    restriction = ", which forbids commercial use" if forbids_commercial_use(credit.licence) else ""
    return f"That data set's licence is {credit.licence}{restriction}."


def _backbones(saved_config: dict[str, Any]) -> dict[str, str]:
    """The pretrained model that each part started from, as in `{"backbone": ..., "selector": ...}`."""
    backbones = {}
    for setting, value in saved_config.items():
        if setting.endswith("_name_or_path") and value:
            backbones[setting.removesuffix("_name_or_path")] = value
    return backbones


def _eval_results(task: str, record: TrainingRecord) -> list[EvalResult]:
    dataset_type = record.provenance.dataset_id or "custom"
    results = []
    for name, value in record.scores.items():
        if not name.endswith(_NOT_RESULTS) and math.isfinite(value):
            metric = _NOT_IN_IDENTIFIER.sub("_", name)  # A score may be named after a field of the data.
            results.append(EvalResult(task, dataset_type, record.data_name, metric, value, dataset_split="validation"))
    return results


def _plain_settings(config: Any, saved_config: dict[str, Any]) -> dict[str, Any]:
    """Without what is unset or too long for a table: a backbone's own config, and phrases of the training text."""
    settings = {}
    for name in config.settings():
        value = saved_config.get(name)
        if name not in ("answers", "relations") and value is not None and not isinstance(value, dict):
            settings[name] = value
    return settings

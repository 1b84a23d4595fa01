"""The cards of models, datasets and metrics on the Hub. Their wording is in `templates/`."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset
from huggingface_hub import DatasetCard, DatasetCardData, EvalResult, ModelCard, ModelCardData, SpaceCard, SpaceCardData
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from edgewise.data_builders.building import count_notes
from edgewise.data_builders.formats.base.format import Credit
from edgewise.data_builders.schemas import column_descriptions
from edgewise.modeling.common.checkpoints.code import files_to_export
from edgewise.modeling.common.checkpoints.saving import training_words_notice
from edgewise.modeling.common.configuration import ReaderConfig

from ..methods.method import Method
from ..typedefs import Scores
from .card_files import DEFAULT_CONFIG, TAG, markdown_code, markdown_text
from .provenance import UNKNOWN, Parent, Provenance, binding_licence, forbids_commercial_use
from .requirements import Requirement, requirements_of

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
_NOT_IN_IDENTIFIER = re.compile(r"[^\w.-]+")
_DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
_OWN_COLUMN = "One of the publisher's own columns. The readers do not use it."

# How a card says to use a thin checkpoint, and a whole one. A push turns the first into the second.
_THIN_USE = "This folder holds only what training changed. It needs Edgewise, its backbones, which download, and:"
_WHOLE_USE = "The code is in this repository, so it runs without Edgewise. Read it before you trust it. It needs:"
_PACKAGE_IMPORT = "import edgewise.modeling\n"
_PIPELINE_IMPORT = "from transformers import pipeline\n"
_REQUIREMENTS = re.compile(r"<!-- requirements -->\n.*?<!-- end of requirements -->", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class TrainingRecord:
    """What a card tells of the training.

    Args:
        provenance: Where the training data is from, and the publisher's choice of a licence for the weights.
        parent: The model that training started from.
        settings: The arguments that matter for the result.
        scores: The scores on validation data that was held out.
        model_name: The card's title, in place of the name of the model's class.
        languages: The codes of the model's languages, in place of the config's `known_languages`.
        tags: Further tags for the Hub.
    """

    provenance: Provenance = field(default_factory=Provenance)
    parent: Parent = field(default_factory=Parent)
    settings: dict[str, object] = field(default_factory=dict)
    scores: Scores = field(default_factory=dict)
    model_name: str | None = None
    languages: Sequence[str] = ()
    tags: Sequence[str] = ()

    @property
    def source_licence(self) -> str | None:
        """The licence of the parent or of the data that binds the new weights, if there is one."""
        return binding_licence([*self.parent.licences, *self.provenance.source_licences])


class Split(NamedTuple):
    """A split of a built dataset, and the Parquet file that holds it."""

    name: str
    rows: Dataset
    data_file: str
    provenance: Provenance


def model_card(
    method: Method, config: ReaderConfig, record: TrainingRecord | None = None, is_thin: bool = False
) -> ModelCard:
    """A card with a snippet and what it needs, the parent, the data, the scores, the licence and the settings."""
    record = record or TrainingRecord()
    saved_config = config.to_diff_dict()
    backbones = {setting.removesuffix("_name_or_path"): saved_config[setting] for setting in config.backbone_names()}
    backbone = backbones.pop("backbone", None)
    card_data = _model_metadata(method, config, record, backbone)
    code_files = files_to_export([method.model_class, method.processor_class], config.parts())
    card_text = _TEMPLATES.get_template("model_card.md.jinja").render(
        card_data=card_data.to_yaml(),
        title=card_data.model_name,
        task=config.task,
        text=method.card,
        backbone=backbone,
        other_backbones=backbones,
        use=_THIN_USE if is_thin else _WHOLE_USE,
        requirements=_requirements_section(requirements_of(config, code_files)),
        package_import=_PACKAGE_IMPORT if is_thin else "",
        example=json.dumps(method.card.example),
        parent=record.parent,
        sources=_source_lines(record.provenance),
        training_words=training_words_notice(config),
        scores=record.scores if card_data.eval_results else {},
        licence=card_data.license,
        licence_is_chosen=record.provenance.licence not in (None, UNKNOWN),
        source_licence=record.source_licence,
        limits=method.card.limits(config),
        settings=_plain_settings(config, saved_config) | record.settings,
        versions={name: version(name) for name in _LIBRARIES},
    )
    return ModelCard(card_text)


def card_for_repository(card_text: str, repo_id: str, config: ReaderConfig, requirements: list[Requirement]) -> str:
    """Make a model's card true of the repository that it goes to, which holds the whole model and its code.

    The snippet then loads that repository, and the list of requirements follows the config, which may have been edited.
    """
    tasks = "|".join((config.task, *config.task_aliases))
    call = re.compile(rf'pipeline\("(?:{tasks})"(?:, model="[^"]*")?(?:, trust_remote_code=True)?(?=[,)])(?!, model)')
    card_text, num_calls = call.subn(f'pipeline("{config.task}", model="{repo_id}", trust_remote_code=True', card_text)
    section = _requirements_section(requirements)
    card_text, num_sections = _REQUIREMENTS.subn(lambda _: section, card_text)
    if num_calls:
        card_text = card_text.replace(_PACKAGE_IMPORT + _PIPELINE_IMPORT, _PIPELINE_IMPORT)
    if num_calls and not num_sections:  # A ready-made reader's card, or one that the user wrote.
        card_text += f"\n## This copy\n\nIt holds all the weights, and downloads none. {_WHOLE_USE}\n\n{section}\n"
    return card_text.replace(_THIN_USE, _WHOLE_USE)


def count_rows(rows: Dataset) -> dict[str, int]:
    """The number of `examples`, and how often the builder made each note."""
    counts = {"examples": len(rows)}
    for note, count in count_notes(rows).items():
        # A note may come from the data, and must not pose as the count.
        counts[f"note_{note}" if note == "examples" else note] = count
    return counts


def dataset_card(config_class: type[ReaderConfig], splits: Sequence[Split]) -> DatasetCard:
    """A card that explains each column, credits the sources that the user named, and lists each split's file."""
    sections = []
    licences: list[str] = []
    for split in splits:
        provenance = split.provenance
        split_licences = [provenance.licence] if provenance.licence else provenance.source_licences
        licences += split_licences
        facts = count_rows(split.rows) | _builder_settings(split.rows, config_class)
        sources = _source_lines(provenance)
        sections.append({"name": split.name, "facts": facts, "sources": sources, "licences": split_licences})

    data_files = [{"split": split.name, "path": split.data_file} for split in splits]
    card_data = DatasetCardData(
        license=list(dict.fromkeys(licences)) or None,
        tags=[TAG, config_class.task],
        configs=[{"config_name": DEFAULT_CONFIG, "data_files": data_files}],
    )
    descriptions = column_descriptions(config_class.method)
    card_text = _TEMPLATES.get_template("dataset_card.md.jinja").render(
        card_data=card_data.to_yaml(),
        task=config_class.task,
        method=config_class.method,
        columns={name: descriptions.get(name, _OWN_COLUMN) for name in splits[0].rows.column_names},
        splits=sections,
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


def _model_metadata(
    method: Method, config: ReaderConfig, record: TrainingRecord, backbone: str | None
) -> ModelCardData:
    # The Hub would take several base models for a merge. A backbone without an owner is a local folder.
    base_model = record.parent.repo_id or (backbone if backbone and "/" in backbone else None)
    return ModelCardData(
        library_name="transformers",
        language=list(record.languages or config.known_languages) or None,
        license=record.provenance.licence or record.source_licence or UNKNOWN,
        pipeline_tag=method.card.pipeline_tag,
        tags=[TAG, config.task, *record.tags],
        base_model=base_model,
        base_model_relation="finetune" if base_model else None,
        datasets=record.provenance.dataset_ids or None,
        model_name=record.model_name or method.model_class.__name__,
        eval_results=_eval_results(method.card.pipeline_tag, record) or None,
    )


def _eval_results(task: str, record: TrainingRecord) -> list[EvalResult]:
    provenance = record.provenance
    names = provenance.dataset_names or [credit.title for credit in provenance.credits.values()]
    dataset_name = " and ".join(names or provenance.dataset_ids) or "data whose source is not named"
    dataset_type = provenance.dataset_ids[0] if len(provenance.dataset_ids) == 1 else "custom"
    results = []
    for name, value in record.scores.items():
        if not name.endswith(_NOT_RESULTS) and math.isfinite(value):
            metric = _NOT_IN_IDENTIFIER.sub("_", name)  # A score may be named after a field of the data.
            results.append(
                EvalResult(task, dataset_type, dataset_name, metric, float(value), dataset_split="validation")
            )
    return results


def _requirements_section(requirements: Iterable[Requirement]) -> str:
    """The list lies between marks, by which it can be found again."""
    lines = "".join(f"- {requirement.sentence}\n" for requirement in requirements)
    return f"<!-- requirements -->\n{lines}<!-- end of requirements -->"


def _source_lines(provenance: Provenance) -> list[str]:
    """What is known of the data's source. Of a mere layout, only what would hold if the rows were that data set's."""
    lines = [f"The data is from {markdown_code(dataset_id)}." for dataset_id in provenance.dataset_ids]
    lines += [f"The publisher calls the data {markdown_code(name)}." for name in provenance.dataset_names]
    for name, credit in provenance.credits.items():
        lines.append(f"The data is from {credit.title}, by {credit.authors}. {_terms(credit)} <!-- credit {name} -->")
    if not lines:
        lines.append("The publisher has not named the data's source.")
    if provenance.stated_licences:
        licences = " and ".join(map(markdown_code, sorted(set(provenance.stated_licences))))
        lines.append(f"The rows were read from a data set under {licences}.")
    for name, credit in provenance.layouts.items():
        lines.append(
            f"Rows were read in the layout `{name}`, which does not show where they are from. If they are from "
            f"{credit.title}, its authors are to be credited and its terms apply. {_terms(credit)}"
        )
    return lines


def _terms(credit: Credit) -> str:
    restriction = ", which forbids commercial use" if forbids_commercial_use(credit.licence) else ""
    return f"That data set's licence is {credit.licence}{restriction}."


def _builder_settings(rows: Dataset, config_class: type[ReaderConfig]) -> dict[str, str]:
    """The values in the columns that record how the rows were built."""
    settings = {}
    for name in ("format_version", *config_class.structure_settings):
        values = set(rows[name]) - {None} if name in rows.column_names else None
        if values:
            settings[name] = ", ".join(sorted(map(str, values)))
    return settings


def _plain_settings(config: ReaderConfig, saved_config: dict[str, Any]) -> dict[str, object]:
    """Without what is unset or too long for a table: a backbone's own config, and phrases of the training text."""
    settings: dict[str, object] = {}
    for name in config.settings():
        value = saved_config.get(name)
        if name not in ("answers", "relations") and value is not None and not isinstance(value, dict):
            settings[name] = value
    return settings

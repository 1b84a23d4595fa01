"""Which files go up to the Hub for a checkpoint, a built dataset or a metric."""

import json
import logging
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

from datasets import Dataset, DatasetDict, load_from_disk
from datasets.config import DATASET_STATE_JSON_FILENAME, DATASETDICT_JSON_FILENAME
from transformers.utils import ADAPTER_CONFIG_NAME, PROCESSOR_NAME

from edgewise.modeling.common.checkpoints.code import code_files
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint
from edgewise.modeling.common.checkpoints.saving import training_words_notice
from edgewise.modeling.common.checkpoints.thin import is_thin_checkpoint
from edgewise.modeling.common.configuration import ReaderConfig
from edgewise.modeling.common.lora import base_of_adapter, merge_adapters

from ..errors import UsageError, loading
from ..methods.method import Method
from ..prediction.loading import load_checkpoint, method_of
from . import upload_checks
from .card_files import CARD_FILE, matching, parse_card, read_card, read_contents, saved_card_file, stated_values
from .cards import TrainingRecord, card_for_repository, metric_card, model_card
from .dataset_folder import split_of, write_splits
from .model_files import CHECKPOINT_FILES, CONFIG_FILE, is_being_replaced
from .provenance import Parent, Provenance, check_credits_are_named, find_parent
from .requirements import HANDLER_TEMPLATE, requirements_of, write_endpoint_files

logger = logging.getLogger(__name__)

Source: TypeAlias = str | os.PathLike[str] | Dataset | DatasetDict

# Rows of the table of settings in a model's card.
_STEPS_ROW = re.compile(r"^\| `steps` \| [1-9]", re.MULTILINE)
_VERSION_1_ROW = "| `format_version` | 1 |"
_CALIBRATED_ROW = "| `calibrated` | {} |"


@dataclass(frozen=True, kw_only=True)
class CardChoices:
    """What the user says of a source that has no card yet.

    Args:
        credits: The public data sets that the rows are from. They also confirm a credit that a stored card guessed.
        licence: One of the Hub's identifiers.
        split: The name of a single `Dataset` on the Hub.
    """

    credits: Sequence[str] = ()
    licence: str | None = None
    split: str | None = None


@dataclass(frozen=True, kw_only=True)
class Upload:
    """
    Args:
        repo_type: `"model"`, `"dataset"` or `"space"`.
        folder: Holds what is to be sent, and nothing else.
        loading_check: A script that loads it, and the script's arguments.
        source: The user's folder that it was gathered from. Rows from a script have none.
        notice: What the user must know before it goes up.
        places: What a message calls each file that the user does not have.
    """

    repo_type: str
    folder: Path
    loading_check: tuple[str, ...]
    source: Path | None = None
    notice: str | None = None
    places: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.source or "the dataset")

    @property
    def files(self) -> list[str]:
        paths = [path for path in self.folder.rglob("*") if path.is_file()]
        return sorted(path.relative_to(self.folder).as_posix() for path in paths)

    @property
    def sizes(self) -> dict[str, int]:
        return {name: (self.folder / name).stat().st_size for name in self.files}

    def check(self, token: str | None) -> None:
        """Refuse the files unless they give nothing away, and load for someone without edgewise."""
        secrets = upload_checks.secrets_of(self.source, token)
        for name in self.files:
            place = self.places.get(name) or str(Path(self.source or "", name))
            upload_checks.check_nothing_private(self.folder / name, place, secrets)
        upload_checks.check_loads(self.loading_check, self.name)


def gather_upload(source: Source, repo_id: str, choices: CardChoices, folder: Path) -> Upload:
    """Tell what the source is, and put the files to send into the empty `folder`."""
    if not isinstance(source, str | os.PathLike):
        return _gather_rows(source, choices, folder)

    path = _find_folder(os.fspath(source))
    if (path / DATASET_STATE_JSON_FILENAME).exists() or (path / DATASETDICT_JSON_FILENAME).exists():
        with loading(str(path)):
            rows = load_from_disk(str(path))
        return replace(_gather_rows(rows, choices, folder), source=path)

    _check_choices(path, choices)
    if (path / CONFIG_FILE).exists() or (path / ADAPTER_CONFIG_NAME).exists() or is_being_replaced(path):
        return _gather_checkpoint(path, repo_id, choices, folder)
    if any(path.glob("*.parquet")):
        return _gather_dataset(path, folder)
    if _script_of(path).exists():
        return _gather_metric(_script_of(path), repo_id, folder)
    raise UsageError(f"{path}: expected a checkpoint, a folder from edgewise build or save_to_disk, or a metric")


def _find_folder(name: str) -> Path:
    """A folder of the user's comes before a ready-made reader or a metric of that name."""
    for path in (Path(name).expanduser(), Path(resolve_checkpoint(name))):
        if path.is_dir():
            return path
    metrics = Path(str(files("edgewise.metrics")))
    folders = {folder.name: folder for folder in sorted(metrics.iterdir()) if _script_of(folder).is_file()}
    metric = name.removeprefix("metrics/").rstrip("/")
    if metric not in folders:
        raise UsageError(f"{name}: no such folder or ready-made reader, and the metrics are {', '.join(folders)}")
    return folders[metric]


def _script_of(metric_folder: Path) -> Path:
    return metric_folder / f"{metric_folder.resolve().name}.py"


def _check_choices(source: Path, choices: CardChoices) -> None:
    """A folder's card goes up as it is, so a choice that it does not follow is refused."""
    if choices.split:
        raise UsageError(f"{source}: --split is for a Dataset, or its save_to_disk folder; edgewise build has its own")
    card_file = saved_card_file(source)
    if card_file is None or _is_adapters_card(read_card(card_file)):
        if (choices.licence or choices.credits) and not (source / CONFIG_FILE).exists():
            raise UsageError(f"{source}: --credit and --license are for a checkpoint or for built rows")
        return
    card_text = read_card(card_file)
    parse_card(card_text, card_file)
    check_credits_are_named(card_text, card_file, choices.credits)
    if choices.licence and choices.licence not in stated_values(card_text, "license"):
        raise UsageError(f"{card_file}: the card goes up as it is, so put the licence {choices.licence} there")
    for credit in Provenance().with_claims(choices.credits).credits.values():
        if f"{credit.title}, by " not in card_text:
            raise UsageError(f"{card_file}: the card goes up as it is, so put the credit to {credit.title} there")


def _gather_checkpoint(source: Path, repo_id: str, choices: CardChoices, folder: Path) -> Upload:
    method = _method_of_checkpoint(source)
    card_file = saved_card_file(source)
    card_text = read_card(card_file) if card_file else ""

    if _has_stale_calibration(source, card_text):
        logger.warning("%s was fine-tuned after its score was fitted, so it goes up with calibrated=False", source)
        _save_whole(source, {"calibrated": False}, folder)
        card_text = card_text.replace(_CALIBRATED_ROW.format(True), _CALIBRATED_ROW.format(False))
    elif is_thin_checkpoint(source) or (source / ADAPTER_CONFIG_NAME).exists():
        _save_whole(source, {}, folder)  # These only name their backbones or their base.
    else:
        with loading(str(source)):
            patterns = [*CHECKPOINT_FILES, *code_files(source)]
        _copy(source, patterns, folder)  # A run's optimizer state, pickles and checkpoints stay.

    with loading(str(source)):
        config = method.config_class.from_pretrained(folder)
    if card_file is None or _is_adapters_card(card_text):
        card_text = str(model_card(method, config, _record_of(source, config, card_text, choices)))
    requirements = requirements_of(config, code_files(folder))
    (folder / CARD_FILE).write_text(card_for_repository(card_text, repo_id, config, requirements), "utf-8")
    write_endpoint_files(folder, requirements)
    return Upload(
        repo_type="model",
        folder=folder,
        loading_check=(upload_checks.LOAD_MODEL, str(folder), str(HANDLER_TEMPLATE), json.dumps(method.card.example)),
        source=source,
        notice=training_words_notice(config),
    )


def _method_of_checkpoint(source: Path) -> Method:
    """Refuse another library's model, and ours without its processor, which only a thin checkpoint can lack."""
    is_bare_adapter = (source / ADAPTER_CONFIG_NAME).exists() and not (source / CONFIG_FILE).exists()
    method = None if is_bare_adapter else method_of(str(source))
    if method is None and not is_bare_adapter:
        raise UsageError(f"{source}: this is not an edgewise checkpoint")
    if method is None or not ((source / PROCESSOR_NAME).exists() or is_thin_checkpoint(source)):
        raise UsageError(
            f"{source}: the model's processor was not saved, and it cannot run without one; call "
            "processor.save_pretrained on this folder, or give the Trainer processing_class=processor"
        )
    return method


def _is_adapters_card(card_text: str) -> bool:
    return "peft" in stated_values(card_text, "library_name")


def _record_of(source: Path, config: ReaderConfig, card_text: str, choices: CardChoices) -> TrainingRecord:
    """What is known of a checkpoint without a card. PEFT's card is about the adapter, and only its licence holds."""
    if card_text:
        logger.warning("%s: its card is about an adapter, so the merged model gets a new one", source)
    stated_licences = stated_values(card_text, "license")
    licence = choices.licence or (stated_licences[0] if stated_licences else None)
    provenance = Provenance().with_card(card_text).with_claims(choices.credits, licence)
    base = base_of_adapter(source) if (source / ADAPTER_CONFIG_NAME).exists() else None
    return TrainingRecord(provenance=provenance, parent=find_parent(base, config) if base else Parent())


def _has_stale_calibration(source: Path, card_text: str) -> bool:
    """In format version 1, training left `calibrated` set. Only the card shows that there was training."""
    settings = json.loads((source / CONFIG_FILE).read_bytes())
    if not settings.get("calibrated"):
        return False
    is_version_1 = settings.get("format_version") == 1 or _VERSION_1_ROW in card_text
    was_trained = bool(_STEPS_ROW.search(card_text)) or "generated_from_trainer" in stated_values(card_text, "tags")
    return is_version_1 and was_trained


def _save_whole(source: Path, config_overrides: dict[str, bool], folder: Path) -> None:
    reader = load_checkpoint(str(source), config_overrides)
    merge_adapters(reader.model)
    reader.model.save_pretrained(folder)
    reader.processor.save_pretrained(folder)


def _gather_rows(rows: Dataset | DatasetDict, choices: CardChoices, folder: Path) -> Upload:
    if isinstance(rows, Dataset):
        rows_by_split = {choices.split or split_of(rows): rows}
    elif not isinstance(rows, DatasetDict):
        raise UsageError(
            f"expected a Dataset, a DatasetDict, a folder or a name; got {type(rows).__name__}. Save a model and its "
            "processor to one folder, and build a stream's rows into a Dataset, since all is checked before it is sent"
        )
    elif choices.split:
        raise UsageError("--split is for a single Dataset; a DatasetDict names its own splits")
    else:
        rows_by_split = {str(name): split for name, split in rows.items()}
    splits = write_splits(rows_by_split, folder, choices.credits, choices.licence)
    places = {split.data_file: f"split {split.name}" for split in splits} | {CARD_FILE: "the dataset's card"}
    loading_check = (upload_checks.LOAD_DATASET, str(folder))
    return Upload(repo_type="dataset", folder=folder, loading_check=loading_check, places=places)


def _gather_dataset(source: Path, folder: Path) -> Upload:
    """Parquet files that the card does not name, such as the data that the rows were built from, stay."""
    names = [path.name for path in source.glob("*.parquet")]
    card_file = source / CARD_FILE
    if card_file.exists():
        card_text = read_card(card_file)
        patterns = read_contents(card_text, str(card_file)).all_files
        names = matching(names, patterns) if patterns else names
        (folder / CARD_FILE).write_text(card_text, "utf-8")
    for name in names:
        shutil.copyfile(source / name, folder / name)
    loading_check = (upload_checks.LOAD_DATASET, str(folder))
    return Upload(repo_type="dataset", folder=folder, loading_check=loading_check, source=source)


def _gather_metric(script: Path, repo_id: str, folder: Path) -> Upload:
    _copy(script.parent, ["[!_]*.py"], folder)
    # evaluate.load looks for a script with the Space's own name.
    renamed_script = folder / f"{repo_id.rpartition('/')[2]}.py"
    if renamed_script.exists() and renamed_script.name != script.name:
        raise UsageError(f"{repo_id}: the metric has another file called {renamed_script.name}; choose another name")
    (folder / script.name).rename(renamed_script)

    card, page = metric_card(renamed_script.read_text("utf-8"), repo_id)
    card.save(folder / CARD_FILE)
    (folder / "index.html").write_text(page, "utf-8")
    loading_check = (upload_checks.LOAD_METRIC, str(renamed_script))
    return Upload(repo_type="space", folder=folder, loading_check=loading_check, source=script.parent)


def _copy(source: Path, patterns: Iterable[str], folder: Path) -> None:
    for pattern in patterns:
        for path in source.glob(pattern):
            target = folder / path.relative_to(source)
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, target)

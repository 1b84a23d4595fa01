"""Which files go up to the Hub for a checkpoint, a built dataset or a metric."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from transformers.utils import PROCESSOR_NAME

from edgewise.modeling.common.checkpoints.code import code_files
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint
from edgewise.modeling.common.checkpoints.saving import training_words_notice
from edgewise.modeling.common.checkpoints.thin import is_thin_checkpoint

from ..errors import UsageError, loading
from ..prediction.loading import load_checkpoint, method_of
from . import upload_checks
from .card_files import CARD_FILE, read_card, saved_card_file, split_card
from .cards import metric_card, model_card, with_repository
from .dataset_splits import read_contents
from .model_files import CHECKPOINT_FILES, CONFIG_FILE, is_being_replaced
from .provenance import check_credits_are_named
from .requirements import requirements_section, with_requirements
from .upload_checks import check_nothing_private


@dataclass(frozen=True)
class Upload:
    """
    Args:
        repo_type: `"model"`, `"dataset"` or `"space"`.
        folder: Holds what is to be sent, and nothing else.
        loading_check: A script that loads it, and the script's arguments.
        notice: What the user must know before it goes up.
    """

    repo_type: str
    folder: Path
    loading_check: tuple[str, ...]
    notice: str | None = None

    @property
    def files(self) -> list[str]:
        paths = [path for path in self.folder.rglob("*") if path.is_file()]
        return sorted(path.relative_to(self.folder).as_posix() for path in paths)


@contextmanager
def checked_upload(name_or_path: str, repo_id: str, token: str | None, credits: Sequence[str]) -> Iterator[Upload]:
    """Gather the files in a scratch folder, and refuse them unless they load, are true and give nothing away."""
    source = Path(name_or_path)
    if not source.is_dir():
        source = Path(resolve_checkpoint(name_or_path))
    with tempfile.TemporaryDirectory() as scratch:
        upload = _gather(source, repo_id, Path(scratch))
        card_file = saved_card_file(source)
        if card_file:
            check_credits_are_named(read_card(card_file), card_file, credits)
        check_nothing_private(upload.folder, upload.files, source, token)
        upload_checks.check_loads(upload.loading_check, source)
        yield upload


def _gather(source: Path, repo_id: str, folder: Path) -> Upload:
    if not source.is_dir():
        raise UsageError(f"{source}: no such folder")
    if (source / CONFIG_FILE).exists() or is_being_replaced(source):
        return _gather_checkpoint(source, repo_id, folder)
    if any(source.glob("*.parquet")):
        return _gather_dataset(source, folder)
    metric_script = source / f"{source.resolve().name}.py"
    if metric_script.exists():
        return _gather_metric(metric_script, repo_id, folder)
    raise UsageError(f"{source}: expected a checkpoint, a dataset from edgewise build, or a metric's folder")


def _gather_checkpoint(source: Path, repo_id: str, folder: Path) -> Upload:
    method = method_of(str(source))
    if method is None:
        raise UsageError(f"{source}: this is not an edgewise checkpoint")
    if is_thin_checkpoint(source):
        # It names its backbones and has no code, so it is sent as the whole model that it loads as.
        reader = load_checkpoint(str(source), {})
        reader.model.save_pretrained(folder)
        reader.processor.save_pretrained(folder)
    elif not (source / PROCESSOR_NAME).exists():
        raise UsageError(
            f"{source}: the model's processor was not saved, and it cannot run without one; call "
            "processor.save_pretrained on this folder, or give the Trainer processing_class=processor"
        )
    else:
        with loading(str(source)):
            patterns = [*CHECKPOINT_FILES, *code_files(source)]
        _copy(source, patterns, folder)  # A run's optimizer state, pickles and checkpoints stay.

    card_file = saved_card_file(source)
    with loading(str(source)):
        config = method.config_class.from_pretrained(source)
    card_text = read_card(card_file) if card_file else str(model_card(method, config))
    split_card(card_text, card_file or source)  # It refuses metadata that is not YAML.
    if is_thin_checkpoint(source) and card_file:  # Its card was written for those who have edgewise.
        card_text += f"\n## Needs, without Edgewise\n\n{requirements_section(config, code_files(folder))}\n"
    card_text = with_requirements(with_repository(card_text, repo_id), config, code_files(folder))
    (folder / CARD_FILE).write_text(card_text, "utf-8")
    loading_check = (upload_checks.LOAD_MODEL, str(folder), json.dumps(method.card.example))
    return Upload("model", folder, loading_check, training_words_notice(config))


def _gather_dataset(source: Path, folder: Path) -> Upload:
    """Parquet files that the card does not name, such as the data that the rows were built from, stay."""
    patterns = []
    card_file = source / CARD_FILE
    if card_file.exists():
        card_text = read_card(card_file)
        patterns = read_contents(card_text, str(card_file)).all_files
        (folder / CARD_FILE).write_text(card_text, "utf-8")
    for path in source.glob("*.parquet"):
        if not patterns or any(fnmatch(path.name, pattern) for pattern in patterns):
            shutil.copyfile(path, folder / path.name)
    return Upload("dataset", folder, (upload_checks.LOAD_DATASET, str(folder)))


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
    return Upload("space", folder, (upload_checks.LOAD_METRIC, str(renamed_script)))


def _copy(source: Path, patterns: Iterable[str], folder: Path) -> None:
    for pattern in patterns:
        for path in source.glob(pattern):
            target = folder / path.relative_to(source)
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, target)

"""A training run's output folder: what may be overwritten, and where to resume."""

import json
import logging
import os
import re
import shutil
from pathlib import Path

from ..errors import UsageError

logger = logging.getLogger(__name__)


def check_output_folder(folder: Path, resume: str | None, overwrite: bool) -> str | None:
    """Refuse to replace a model unasked, and return the checkpoint to resume from."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"{folder}: cannot be written, since {nearest} is not a folder that you may write to")
    if resume and resume.lower() not in ("true", "false"):
        if not _is_whole(Path(resume)):
            raise UsageError(f"{resume}: this is not a whole checkpoint to resume from")
        if Path(resume).resolve().parent != folder.resolve():
            check_output_folder(folder, None, overwrite)
        return resume
    resuming = (resume or "").lower() == "true"
    if resuming and (whole := [path for path in _checkpoints(folder) if _is_whole(path)]):
        logger.info("resuming from %s", whole[-1])
        return str(whole[-1])
    holds_model = any(folder.glob("*.safetensors")) or any(folder.glob("*.bin")) or (folder / "config.json").exists()
    if not overwrite and (holds_model or (_checkpoints(folder) and not resuming)):
        raise UsageError(
            f"{folder}: the folder already holds a model; choose another, or pass --overwrite_output_dir"
            + ("" if resuming else " or --resume_from_checkpoint true")
        )
    return None


def clear_old_checkpoints(folder: Path, keep: str | None) -> None:
    """An overwritten run's checkpoints would be taken for the new run's when it resumes."""
    for path in _checkpoints(folder):
        if keep is None or path.resolve() != Path(keep).resolve():
            shutil.rmtree(path)


def _checkpoints(folder: Path) -> list[Path]:
    paths = [path for path in folder.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name)]
    return sorted(paths, key=lambda path: int(path.name.partition("-")[2]))


def _is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state last."""
    try:
        json.loads((checkpoint / "trainer_state.json").read_bytes())
    except (OSError, ValueError):
        return False
    return True

"""A training run's output folder: what may be overwritten, and where to resume."""

import json
import logging
import os
import re
import shutil
from pathlib import Path

from ..errors import UsageError

logger = logging.getLogger(__name__)

_CHECKPOINT_NAME = re.compile(r"checkpoint-(?P<step>\d+)")
_MODEL_FILES = ("*.safetensors", "*.bin", "config.json")


def check_output_folder(folder: Path, resume: str | None, overwrite: bool) -> str | None:
    """Refuse to replace a model unasked, and find where to resume.

    Args:
        folder: The run's output folder, which need not exist yet.
        resume: A checkpoint's folder, or `"true"` for the last whole one in `folder`, or `"false"`.
        overwrite: Whether a model in `folder` may be replaced.

    Returns:
        The checkpoint to resume from, or None to start anew.
    """
    _check_writable(folder)
    resume_word = (resume or "false").lower()
    if resume and resume_word not in ("true", "false"):
        if not _is_whole(Path(resume)):
            raise UsageError(f"{resume}: this is not a whole checkpoint to resume from")
        is_from_another_run = Path(resume).resolve().parent != folder.resolve()
        if is_from_another_run and not overwrite:
            _check_unused(folder, is_resuming=False)
        return resume

    is_resuming = resume_word == "true"
    if is_resuming:
        for checkpoint in reversed(_checkpoints(folder)):
            if _is_whole(checkpoint):
                logger.info("resuming from %s", checkpoint)
                return str(checkpoint)
    if not overwrite:
        _check_unused(folder, is_resuming)
    return None


def clear_old_checkpoints(folder: Path, keep: str | None) -> None:
    """Delete an overwritten run's checkpoints, but for `keep`. A resume would take them for the new run's."""
    for checkpoint in _checkpoints(folder):
        if keep is None or checkpoint.resolve() != Path(keep).resolve():
            shutil.rmtree(checkpoint)


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"{folder}: cannot be written, since {nearest} is not a folder that you may write to")


def _check_unused(folder: Path, is_resuming: bool) -> None:
    """A run that was killed in its first save leaves only a broken checkpoint, which a resume may replace."""
    holds_model = any(any(folder.glob(pattern)) for pattern in _MODEL_FILES)
    holds_checkpoints = bool(_checkpoints(folder))
    if holds_model or (holds_checkpoints and not is_resuming):
        advice = "choose another, or pass --overwrite_output_dir"
        if not is_resuming:
            advice += " or --resume_from_checkpoint true"
        raise UsageError(f"{folder}: the folder already holds a model; {advice}")


def _checkpoints(folder: Path) -> list[Path]:
    """From the earliest step to the latest."""
    steps = {}
    for path in folder.glob("checkpoint-*"):
        match = _CHECKPOINT_NAME.fullmatch(path.name)
        if match:
            steps[path] = int(match["step"])
    return sorted(steps, key=lambda path: steps[path])


def _is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state last."""
    try:
        json.loads((checkpoint / "trainer_state.json").read_bytes())
    except (OSError, ValueError):
        return False
    return True

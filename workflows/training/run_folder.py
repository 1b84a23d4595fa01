"""A training run's output folder: what may be overwritten, and where to resume.

Everything is saved in a workspace and moved into place once it is whole. Nothing is removed before its successor is
there, so a full disk or a kill costs only the work since the last save.
"""

import json
import logging
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from edgewise.modeling.common.checkpoints.saving import THIN_WEIGHTS_NAME

from ..errors import UsageError, writing
from ..hub.card_files import keep_edits, model_card_file, write_model_card
from ..hub.model_files import CHECKPOINT_FILES, SCORES_FILE, finish_replacing, model_files, replace_model
from ..outputs import SCRATCH_PREFIX, locked_folder, output_stream
from ..processes import on_first_process
from ..typedefs import Scores
from .job import TrainingJob

logger = logging.getLogger(__name__)

STATE_FILE = "trainer_state.json"
_CHECKPOINT_NAME = re.compile(r"checkpoint-(?P<step>\d+)")
_MODEL_FILES = ("*.safetensors", "*.bin", "config.json")


class RunFolder:
    """Open one with `open_run_folder`. Of several processes, only the first may call its methods.

    Args:
        path: The output folder.
        resume_from: The checkpoint that the run goes on from, if any.
        inputs: What the run reads. A checkpoint that holds any of it is left alone.
    """

    def __init__(self, path: Path, resume_from: str | None, inputs: Sequence[Path]) -> None:
        self.path = path
        self.workspace = _workspace_of(path)
        self.resume_from = resume_from
        self._inputs = [name.resolve() for name in inputs]
        checkpoints = [checkpoint for checkpoint in _checkpoints(path) if not self._holds_input(checkpoint)]
        is_same_run = resume_from is not None and _lies_in(Path(resume_from), path)
        self._saved = checkpoints if is_same_run else []  # This run's, the latest last.
        self._superseded = [] if is_same_run else checkpoints  # A resume would take these for this run's.

    def check_spares_users_files(self, code_files: Sequence[str]) -> None:
        """Refuse, before training, a file that has the name of one of a model's and is no part of an earlier model."""
        earlier_files = model_files(self.path)
        for pattern in (*CHECKPOINT_FILES, THIN_WEIGHTS_NAME, SCORES_FILE, *code_files):
            for path in self.path.glob(pattern):
                if path not in earlier_files:
                    raise UsageError(
                        f"{path}: saving the model would overwrite this; move it, or choose another folder"
                    )

    def add_checkpoint(self, staged: Path) -> Path | None:
        """Move a whole checkpoint out of the workspace. Returns where it now is, or None if it is not kept."""
        target = self.path / staged.name
        if target.exists() and (self._holds_input(target) or not target.is_dir()):
            logger.warning("%s is left as it is, so this step has no checkpoint", target)
            shutil.rmtree(staged)
            return None
        self._remove([target])
        staged.rename(target)
        self._saved.append(target)
        self._remove(self._superseded)
        return target

    def limit_checkpoints(self, limit: int | None, spared: Sequence[Path]) -> None:
        """Remove the run's earliest checkpoints until `limit` are left, or only those `spared`."""
        if limit is None or limit <= 0:
            return
        spared_names = {path.name for path in spared}
        removable = [path for path in self._saved if path.name not in spared_names]
        self._remove(removable[: max(0, len(self._saved) - limit)])

    def remove_checkpoints(self) -> None:
        """Remove the run's own, once its model is saved."""
        self._remove(self._saved)

    def add_model(self, staged: Path, card_text: str) -> None:
        """Move a whole saved model out of the workspace, with its card."""
        card_file = model_card_file(self.path)
        (staged / card_file.name).write_text(card_text, encoding="utf-8")
        keep_edits(card_file)
        replace_model(self.path, staged)
        self._remove(self._superseded)

    def add_scores(self, scores: Scores, card_text: str) -> None:
        """Write the model's scores, and the card that shows them."""
        with output_stream(self.path / SCORES_FILE) as stream:
            print(json.dumps(scores, indent=2), file=stream)
        write_model_card(self.path, card_text)

    def _holds_input(self, checkpoint: Path) -> bool:
        return any(name.is_relative_to(checkpoint.resolve()) for name in self._inputs)

    def _remove(self, checkpoints: Sequence[Path]) -> None:
        """By way of the workspace, so that a kill leaves none half removed, and a link goes without its target."""
        removed = self.workspace / "removed"
        for checkpoint in checkpoints:
            if checkpoint.exists():
                removed.mkdir(exist_ok=True)
                checkpoint.rename(removed / checkpoint.name)
                shutil.rmtree(removed)
        self._saved = [path for path in self._saved if path not in checkpoints]
        self._superseded = [path for path in self._superseded if path not in checkpoints]


@contextmanager
def open_run_folder(job: TrainingJob) -> Iterator[RunFolder]:
    """Take the output folder for this run alone, refuse to replace a model unasked, and find where to resume."""
    with ExitStack() as cleanup:
        resume_from = on_first_process(lambda: _take_folder(job, cleanup))
        yield RunFolder(job.output_folder, resume_from, job.arguments.local_inputs())


def _take_folder(job: TrainingJob, cleanup: ExitStack) -> str | None:
    folder = job.output_folder
    _check_writable(folder)
    cleanup.enter_context(locked_folder(folder))
    with writing(folder):
        finish_replacing(folder)
    resume_from = _find_start(folder, job.trainer_arguments.resume_from_checkpoint, job.arguments.overwrite_output_dir)
    model_card_file(folder)  # It refuses a folder that has no place for a card.

    workspace = _workspace_of(folder)
    shutil.rmtree(workspace, ignore_errors=True)  # A killed run's.
    with writing(folder):
        workspace.mkdir()
    cleanup.callback(shutil.rmtree, workspace, ignore_errors=True)
    return resume_from


def _find_start(folder: Path, resume: str | None, overwrite: bool) -> str | None:
    """The checkpoint to resume from, or None to start anew.

    Args:
        folder: The run's output folder.
        resume: A checkpoint's folder, or `"true"` for the last whole one in `folder`, or `"false"`.
        overwrite: Whether a model in `folder` may be replaced.
    """
    resume_word = (resume or "false").lower()
    if resume and resume_word not in ("true", "false"):
        if not _is_whole(Path(resume)):
            raise UsageError(f"{resume}: this is not a whole checkpoint to resume from")
        if not _lies_in(Path(resume), folder) and not overwrite:
            _check_unused(folder)
        return resume

    if resume_word == "true":
        for checkpoint in reversed(_checkpoints(folder)):
            if _is_whole(checkpoint):
                logger.info("resuming from %s", checkpoint)
                return str(checkpoint)
    if not overwrite:
        _check_unused(folder)
    return None


def _workspace_of(folder: Path) -> Path:
    return folder / f"{SCRATCH_PREFIX}training"


def _lies_in(checkpoint: Path, folder: Path) -> bool:
    return checkpoint.absolute().parent.resolve() == folder.resolve()


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"{folder}: cannot be written, since {nearest} is not a folder that you may write to")


def _check_unused(folder: Path) -> None:
    if any(any(folder.glob(pattern)) for pattern in _MODEL_FILES) or _checkpoints(folder):
        advice = "choose another, or pass --overwrite_output_dir"
        if any(map(_is_whole, _checkpoints(folder))):
            advice += " or --resume_from_checkpoint true"
        raise UsageError(f"{folder}: the folder already holds a model; {advice}")


def _checkpoints(folder: Path) -> list[Path]:
    """From the earliest step to the latest."""
    steps = {}
    for path in folder.glob("checkpoint-*"):
        match = _CHECKPOINT_NAME.fullmatch(path.name)
        if match and path.is_dir():
            steps[path] = int(match["step"])
    return sorted(steps, key=lambda path: steps[path])


def _is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state last."""
    try:
        json.loads((checkpoint / STATE_FILE).read_bytes())
    except (OSError, ValueError):
        return False
    return True

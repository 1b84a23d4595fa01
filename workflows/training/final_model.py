"""The model that a run ends with: its files, its scores and its card."""

import json
import logging
import shutil
from pathlib import Path

from datasets import Dataset

from edgewise.modeling.common.checkpoints.code import export_code
from edgewise.modeling.common.checkpoints.ready_made import resolve_checkpoint

from ..errors import writing
from ..hub.card_files import SPARE_CARD_FILE, keep_edits, model_card_file, sealed
from ..hub.cards import TrainingRecord, model_card
from ..hub.model_files import SCORES_FILE
from ..hub.provenance import Provenance, card_of, find_provenance, licences_in
from ..outputs import output_stream
from ..processes import on_first_process
from ..typedefs import Scores
from .job import TrainingJob
from .run_arguments import RunArguments
from .run_folder import RunFolder
from .trainer import ReaderTrainer

logger = logging.getLogger(__name__)

# The flags that a model card lists, if they are set.
_CARD_SETTINGS = (
    "dataset_revision",
    "train_split",
    "validation_split",
    "learning_rate",
    "head_learning_rate",
    "muon",
    "num_train_epochs",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "weight_decay",
    "warmup_steps",
    "extra_examples",
    "curriculum_examples",
    "shuffle_sentences",
    "lora_rank",
    "bf16",
    "seed",
)


class FinalModel:
    """Make one before training, while the checkpoint that the run starts from still has its own card."""

    def __init__(self, job: TrainingJob, trainer: ReaderTrainer, run_folder: RunFolder) -> None:
        self._job = job
        self._trainer = trainer
        self._run_folder = run_folder
        self._staged = run_folder.workspace / "model"
        start = job.arguments.model_name_or_path
        self._inherited_licences = licences_in(card_of(str(resolve_checkpoint(start)))) if start else []
        self._provenance = _provenance_of(trainer.train_dataset, job.arguments)

    def check_place(self) -> None:
        """Save all but the weights on trial, to see whether that would overwrite a file of the user's."""
        if not self._run_folder.has_other_files():
            return
        with writing(self._run_folder.path):
            export_code(type(self._trainer.model), self._staged, self._trainer.model.config.parts())
            self._trainer.model.config.save_pretrained(self._staged)
            self._trainer.processing_class.save_pretrained(self._staged)
        self._run_folder.check_spares_users_files(self._staged)
        shutil.rmtree(self._staged)

    def save(self) -> None:
        """Put the model in its folder, with a card that has no scores yet. Every process calls this."""
        with writing(self._run_folder.path):
            self._trainer.save_model(str(self._staged))
            on_first_process(self._move_into_place)

    def add_scores(self, scores: Scores) -> None:
        with output_stream(self._run_folder.path / SCORES_FILE) as stream:
            print(json.dumps(scores, indent=2), file=stream)
        card_file = model_card_file(self._run_folder.path)
        keep_edits(card_file)
        with output_stream(card_file) as stream:
            stream.write(self._card_text(scores))
        if card_file.name == SPARE_CARD_FILE:
            logger.info("README.md is yours, so the model's card is %s, which edgewise push sends", card_file)

    def _move_into_place(self) -> None:
        (self._staged / "training_args.bin").unlink(missing_ok=True)  # A pickle, with local paths in it.
        card_file = model_card_file(self._run_folder.path)
        (self._staged / card_file.name).write_text(self._card_text({}), encoding="utf-8")
        keep_edits(card_file)
        self._run_folder.add_model(self._staged)

    def _card_text(self, scores: Scores) -> str:
        record = TrainingRecord(
            provenance=self._provenance,
            settings=self._settings(),
            scores=scores if self._trainer.record.splits.is_held_out else {},
            inherited_licences=self._inherited_licences,
        )
        return sealed(str(model_card(self._trainer.method, self._trainer.model.config, record)))

    def _settings(self) -> dict[str, object]:
        """Only what is known to hold for the whole run."""
        flags = self._job.flags
        settings: dict[str, object] = {}
        if self._trainer.record.knows_earlier_flags:
            settings = {name: flags[name] for name in _CARD_SETTINGS if flags[name]}
            if flags["distractor_text"]:
                settings["distractor_words"] = flags["distractor_words"]
        if flags["max_steps"] > 0:  # It overrides the number of epochs.
            settings.pop("num_train_epochs", None)
        if self._trainer.args.world_size > 1:
            settings["processes"] = self._trainer.args.world_size
        return settings | {"steps": self._trainer.state.global_step}


def _provenance_of(rows: Dataset, arguments: RunArguments) -> Provenance:
    """`--dataset_name` may also be a local folder, which a card must not name."""
    name = arguments.dataset_name
    if arguments.train_file or not name:
        return find_provenance(rows, arguments, arguments.train_file or ())
    if Path(name).exists():
        return find_provenance(rows, arguments, [name])
    return find_provenance(rows, arguments, [], name, arguments.dataset_revision)

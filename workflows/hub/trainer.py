"""The part of `ReaderTrainer` that shares a model: our card and our checks, in place of the Trainer's own."""

import copy
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo
from peft import PeftModel
from transformers import Trainer
from transformers.trainer_utils import HubStrategy

from edgewise.modeling.common.checkpoints.saving import training_words_notice
from edgewise.modeling.common.checkpoints.thin import is_thin_checkpoint
from edgewise.modeling.common.configuration import ReaderConfig

from ..errors import writing
from ..methods.registry import method_named
from ..outputs import staging_folder
from ..typedefs import Scores
from .card_files import CARD_FILE, sealed, write_model_card
from .cards import TrainingRecord, model_card
from .provenance import Parent, Provenance, find_parent
from .publishing import Destination, push_to_hub

logger = logging.getLogger(__name__)

Names = str | Sequence[str] | None

# The training arguments that a card lists, if they are set.
_CARD_ARGUMENTS = (
    "learning_rate",
    "num_train_epochs",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "weight_decay",
    "warmup_steps",
    "bf16",
    "seed",
)


class HubTrainer(Trainer):
    """A `Trainer` that sends nothing to the Hub but a finished model, checked and with our card.

    A subclass gives `provenance` and `card_scores`, may extend `card_settings`, and ends its training with
    `push_after_training`.
    """

    provenance: Provenance  # Where the training data is from.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._card_record = TrainingRecord()
        self._parent_name = self._reader_config.name_or_path
        if self._parent_name and Path(self._parent_name).is_dir():  # Training may write over that folder's card.
            self.parent = find_parent(self._parent_name, self._reader_config)

    @cached_property
    def parent(self) -> Parent:
        """The model that training started from. A card on the Hub is fetched only when ours is written."""
        return find_parent(self._parent_name, self._reader_config)

    def card_scores(self) -> Scores:
        """The scores of the present weights on rows that were held out."""
        return {}

    def card_settings(self) -> dict[str, object]:
        """The arguments that matter for the result."""
        if not self.state.global_step:
            return {}
        settings: dict[str, object] = {}
        for name in _CARD_ARGUMENTS:
            if getattr(self.args, name):
                settings[name] = getattr(self.args, name)
        if self.args.max_steps > 0:  # It overrides the number of epochs.
            settings.pop("num_train_epochs", None)
        if self.args.world_size > 1:
            settings["processes"] = self.args.world_size
        return settings | {"steps": self.state.global_step}

    def model_card_text(self, folder: Path) -> str:
        """The card of the model as it is saved in `folder`, with the seal that shows whether anyone edits it."""
        record = replace(
            self._card_record,
            provenance=self.provenance,
            parent=self.parent,
            settings=self.card_settings(),
            scores=self.card_scores(),
        )
        config = self._reader_config
        return sealed(str(model_card(method_named(config.method), config, record, is_thin_checkpoint(folder))))

    def create_model_card(
        self,
        language: Names = None,
        license: str | None = None,
        tags: Names = None,
        model_name: str | None = None,
        finetuned_from: str | None = None,
        tasks: Names = None,
        dataset_tags: Names = None,
        dataset: Names = None,
        dataset_args: Names = None,
        credit: Names = None,
    ) -> None:
        """Write the model's card into `output_dir`. What you say here also holds for later cards and pushes.

        Args:
            language: The codes of the model's languages. By default, the config's `known_languages`.
            license: One of the Hub's identifiers. By default, a licence of the parent or the data that binds the model.
            tags: Further tags for the Hub.
            model_name: The card's title.
            finetuned_from: The parent, if it is not the model that the trainer was given.
            tasks: Not used, since a reader has one task.
            dataset_tags: The repositories on the Hub that the rows are from. Their credits and licences carry over.
            dataset: What you call the data.
            dataset_args: Not used.
            credit: The public data sets that the rows are from, such as `"squad"`.
        """
        if not self.is_world_process_zero():
            return
        provenance = self.provenance.with_claims(_as_list(credit), license)
        for dataset_id in _as_list(dataset_tags):
            provenance = provenance.with_repository(dataset_id)
        self.provenance = replace(provenance, dataset_names=_as_list(dataset) or provenance.dataset_names)
        if finetuned_from:
            self.parent = find_parent(finetuned_from, self._reader_config)
        self._card_record = TrainingRecord(
            model_name=model_name or self._card_record.model_name,
            languages=_as_list(language) or self._card_record.languages,
            tags=_as_list(tags) or self._card_record.tags,
        )
        write_model_card(self._output_folder, self.model_card_text(self._output_folder))

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **card_options: Any,
    ) -> CommitInfo | Future[CommitInfo | None] | None:
        """Save the model, its processor and its card in `output_dir`, and send them as `push_to_hub` does.

        Args:
            commit_message: The commit's subject.
            blocking: False gives a `Future`. The push has ended by then all the same, so that a refusal is not missed.
            token: In place of the arguments' `hub_token`.
            revision: A branch, in place of the arguments' `hub_revision`.
            private: In place of the arguments' `hub_private_repo`. A repository that is public is then refused.
            card_options: Those of `create_model_card`, such as `license` and `credit`.

        Returns:
            The commit. Of several processes, all must call this, and all but the first get None.
        """
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        self.create_model_card(**card_options)
        with self._folder_to_push() as folder:
            result = push_to_hub(
                folder,
                self._repo_id,
                private=bool(self.args.hub_private_repo if private is None else private),
                revision=revision or self.args.hub_revision,
                token=token or self.args.hub_token,
                commit_message=commit_message,
            )
        if result.commit is not None:
            self.hub_model_id = result.commit.repo_url.repo_id
        if blocking:
            return result.commit
        future: Future[CommitInfo | None] = Future()
        future.set_result(result.commit)
        return future

    def push_after_training(self) -> None:
        """With `push_to_hub=True`, a Trainer sends each checkpoint. This sends the finished model in their place."""
        if self.args.push_to_hub and self.args.hub_strategy != HubStrategy.END:
            self.push_to_hub()

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """Refuse a push that cannot succeed, and give the notice, while there is time to stop the run.

        The repository is made only once there is a checked model to put into it.
        """
        if not self.is_world_process_zero():
            return
        Destination(repo_id=self._repo_id, token=token or self.args.hub_token).check()
        notice = training_words_notice(self._reader_config)
        if notice:
            logger.warning("%s It goes to %s when training ends.", notice, self._repo_id)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """A checkpoint holds pickles with local paths and the token in them, so none is sent."""

    @contextmanager
    def _folder_to_push(self) -> Iterator[Path]:
        """Of a PEFT model, `output_dir` holds only the adapter. A merged copy goes up, and training can go on."""
        model = self.accelerator.unwrap_model(self.model)
        if not isinstance(model, PeftModel):
            yield self._output_folder
            return
        with staging_folder(self._output_folder) as folder:
            with writing(self._output_folder):
                copy.deepcopy(model).merge_and_unload().save_pretrained(folder)
                self.processing_class.save_pretrained(folder)
                (folder / CARD_FILE).write_text(self.model_card_text(folder), "utf-8")
            yield folder

    @property
    def _reader_config(self) -> ReaderConfig:
        config: ReaderConfig = self.accelerator.unwrap_model(self.model).config
        return config

    @property
    def _output_folder(self) -> Path:
        return Path(str(self.args.output_dir))

    @property
    def _repo_id(self) -> str:
        return self.args.hub_model_id or self._output_folder.resolve().name


def _as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())

"""The stock Trainer, with the task's own scores, a second learning rate for new layers, and whole checkpoints."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate.data_loader import SeedableRandomSampler
from torch import Tensor, nn
from torch.utils.data import Sampler
from transformers import ProgressCallback, Trainer

from edgewise.modeling.common.compat import missing_from_library, private_name
from edgewise.modeling.common.errors import run_and_name_faulty_example

from ..errors import UsageError, as_sentence, describe_failure, writing
from ..methods.method import Scorer
from ..prediction.data import scoring_options
from ..prediction.loading import Reader
from ..processes import on_first_process
from ..typedefs import Example, Variation
from .job import MAIN_SCORE
from .lora import backbones_of
from .muon import Muon, weight_matrices
from .resuming import RunRecord
from .run_folder import STATE_FILE, RunFolder
from .variation import DrawSampler, VariedRows

# We override or call these. If one were renamed, the stock Trainer would go its own way without a word.
_PRIVATE_METHODS = ("_get_dataloader", "_get_train_sampler", "_get_output_dir", "_save_checkpoint")


@dataclass
class _ValidationBatch:
    """Rows as they are. The Trainer would search a plain list, value by value, for tensors to move."""

    rows: list[Example]


class ReaderTrainer(Trainer):
    """
    Args:
        reader: The model, with its processor and its method.
        head_learning_rate: For the layers that are not pretrained. None gives them `args.learning_rate`.
        starts_in_order: Take the first epoch's rows as they stand, and shuffle only the later epochs'.
        record: Goes into each checkpoint.
        run_folder: Where checkpoints go. Without one the trainer can only evaluate.
        variation: Changes each training batch as it is drawn.
        uses_muon: Train the weight matrices that are not pretrained with Muon.
        options: Those of `Trainer`.
    """

    def __init__(
        self,
        reader: Reader,
        head_learning_rate: float | None,
        starts_in_order: bool,
        record: RunRecord,
        run_folder: RunFolder | None,
        variation: Variation | None = None,
        uses_muon: bool = False,
        **options: Any,
    ) -> None:
        for name in _PRIVATE_METHODS:
            if not hasattr(Trainer, name):
                raise missing_from_library("transformers", f"Trainer.{name}")
        processor = reader.processor
        super().__init__(model=reader.model, processing_class=processor, data_collator=processor, **options)
        self.method = reader.method
        self.head_learning_rate = head_learning_rate
        self.starts_in_order = starts_in_order
        self.variation = variation
        self.uses_muon = uses_muon
        self.record = record
        self.run_folder = run_folder
        self.has_begun = False
        self.failed_at_first_step = False
        self.scorer = Scorer(self.method)
        self.scoring_options = scoring_options(self.eval_dataset, processor) if self.eval_dataset else {}
        # Our configs never read these. The Trainer would copy them with a warning about new tokens.
        for name in ("pad_token_id", "bos_token_id", "eos_token_id"):
            setattr(self.model.config, name, getattr(processor.tokenizer, name))

    def train(self, *args: Any, **kwargs: Any) -> Any:
        """Until the first batch the Trainer only acts on its flags, so a failure until then is the user's to mend."""
        try:
            return super().train(*args, **kwargs)
        except Exception as error:
            if self.has_begun or describe_failure(error):
                raise
            raise UsageError(f"training cannot start with these flags: {as_sentence(error)}") from None
        finally:
            self._close_progress_bars()

    def get_batch_samples(self, *args: Any, **kwargs: Any) -> Any:
        self.has_begun = True
        return super().get_batch_samples(*args, **kwargs)

    def training_step(self, *args: Any, **kwargs: Any) -> Tensor:
        loss: Tensor = super().training_step(*args, **kwargs)
        if self.state.global_step == 0 and not self.args.fp16:  # float16's first gradients overflow by design.
            gradients = [weight.grad for weight in self.model.parameters() if weight.grad is not None]
            self.failed_at_first_step |= not _are_finite([loss, *gradients])
        if self.args.logging_nan_inf_filter and not loss.isfinite():  # With that flag the Trainer reads the loss too.
            self.check_not_diverged()
        return loss

    def check_not_diverged(self) -> None:
        """Refuse weights that are not finite, and blame the learning rate only where it can be at fault."""
        if _are_finite(self.model.parameters()):
            return
        cause = f"its weights overflowed by step {self.state.global_step}; try a lower --learning_rate"
        if self.failed_at_first_step:
            cause = (
                "the first batch overflowed before any update, so the cause is in the weights that the run starts "
                "from, or in those examples and their edges"
            )
        elif self.args.fp16:
            cause += ", or --bf16 in place of --fp16"
        raise UsageError(f"training diverged, and no model was saved: {cause}")

    def _close_progress_bars(self) -> None:
        """After a failure, a bar that is left open would run into the message."""
        for callback in self.callback_handler.callbacks:
            if isinstance(callback, ProgressCallback):
                for bar in (callback.prediction_bar, callback.training_bar):
                    if bar is not None:
                        bar.close()

    def get_train_dataloader(self) -> Any:
        if self.variation is None:
            return super().get_train_dataloader()
        if self.args.train_sampling_strategy == "random":
            sampler = SeedableRandomSampler(self.train_dataset, data_seed=self.args.seed)
        else:
            sampler = self._get_train_sampler()
        rows = VariedRows(self.train_dataset, self.variation, self.args)
        return self._get_dataloader(rows, "Training", self._train_batch_size, lambda _: DrawSampler(sampler), True)

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        """Batches of rows and not of tensors, since a result is decoded with its example at hand."""
        drops_last_training_batch = self.args.dataloader_drop_last
        self.args.dataloader_drop_last = False  # Every validation example counts in the scores.
        self.data_collator = _ValidationBatch
        try:
            return super().get_eval_dataloader(eval_dataset)
        finally:
            self.args.dataloader_drop_last = drops_last_training_batch
            self.data_collator = self.processing_class

    def prediction_step(
        self, model: nn.Module, inputs: _ValidationBatch, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, None, None]:
        """One run of the model gives both the loss and the results that a user's pipeline would give."""
        model = self.accelerator.unwrap_model(model)
        predict = partial(self.processing_class.predict_with_loss, model, **self.scoring_options)
        with torch.no_grad():
            loss, results = run_and_name_faulty_example(predict, inputs.rows)
        predictions = list(zip(inputs.rows, results, strict=True))
        # This leaves out the rows that were repeated to fill the last batch of every process.
        for row, result in self.accelerator.gather_for_metrics(predictions, use_gather_object=True):
            self.scorer.add(row, result)
        return loss, None, None

    def evaluation_loop(self, *args: Any, metric_key_prefix: str = "eval", **kwargs: Any) -> Any:
        self.scorer = Scorer(self.method)
        output = super().evaluation_loop(*args, metric_key_prefix=metric_key_prefix, **kwargs)
        scores = self.scorer.scores()
        scores[MAIN_SCORE] = self.scorer.main_score(scores)
        for name, value in scores.items():
            output.metrics[f"{metric_key_prefix}_{name}"] = value
        return output

    def create_optimizer(self, model: nn.Module | None = None) -> Any:
        trained_model = model or self.model
        if self.optimizer is None and self.uses_muon:
            betas = (self.args.adam_beta1, self.args.adam_beta2)
            self.optimizer: Any = Muon(self._parameter_groups(trained_model), betas, self.args.adam_epsilon)
        elif self.optimizer is None and self.head_learning_rate is not None:
            optimizer_class, options = self.get_optimizer_cls_and_kwargs(self.args, trained_model)
            self.optimizer = optimizer_class(self._parameter_groups(trained_model), **options)
        return super().create_optimizer(model)

    def _parameter_groups(self, model: nn.Module) -> list[dict[str, Any]]:
        """A group for each learning rate, weight decay and, under Muon, rule of update."""
        pretrained_parameters = set()
        for backbone in backbones_of(model):
            pretrained_parameters.update(backbone.parameters())
        decaying_names = set(self.get_decay_parameter_names(model))
        orthogonalised_parameters = weight_matrices(model) - pretrained_parameters if self.uses_muon else set()
        head_rate = self.args.learning_rate if self.head_learning_rate is None else self.head_learning_rate

        groups = defaultdict(list)
        for name, parameter in model.named_parameters():
            if not parameter.requires_grad:
                continue
            rate = self.args.learning_rate if parameter in pretrained_parameters else head_rate
            decay = self.args.weight_decay if name in decaying_names else 0.0
            groups[rate, decay, parameter in orthogonalised_parameters].append(parameter)
        return [
            {"params": group, "lr": rate, "weight_decay": decay, "is_orthogonalised": is_orthogonalised}
            for (rate, decay, is_orthogonalised), group in groups.items()
        ]

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.starts_in_order:
            return _OrderedThenShuffledSampler(len(self.train_dataset), self.args.seed)
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        batch_size = self.args.train_batch_size * self.args.gradient_accumulation_steps
        return _SeededLengthGroupedSampler(batch_size, self.train_dataset["length"][:], self.args.seed)

    def _get_output_dir(self, trial: Any) -> str:
        """The Trainer saves in the workspace. In the output folder it would delete anything named checkpoint-*."""
        return str(self._output.workspace)

    @property
    def _output(self) -> RunFolder:
        assert self.run_folder is not None, "training needs a run folder"
        return self.run_folder

    def _save_checkpoint(self, *args: Any, **kwargs: Any) -> None:
        name = f"checkpoint-{self.state.global_step}"
        earlier_best = self.state.best_model_checkpoint
        with writing(self._output.path / name):
            super()._save_checkpoint(*args, **kwargs)
            self.accelerator.wait_for_everyone()  # Each process writes its own random state.
            self.state.best_model_checkpoint = on_first_process(partial(self._keep_checkpoint, name, earlier_best))

    def _keep_checkpoint(self, name: str, earlier_best: str | None) -> str | None:
        """Move a checkpoint out of the workspace, and return the best one so far."""
        staged = self._output.workspace / name
        best = earlier_best
        if self.state.best_global_step == self.state.global_step:
            best = str(self._output.path / name)
        self.state.best_model_checkpoint = best
        self.state.save_to_json(staged / STATE_FILE)
        self.record.save(staged)
        (staged / "checkpoint-is-incomplete.txt").unlink(missing_ok=True)  # --enable_jit_checkpoint's mark

        saved = self._output.add_checkpoint(staged)
        if saved is None:
            return earlier_best
        spared = [saved, Path(best)] if best else [saved]
        self._output.limit_checkpoints(self.args.save_total_limit, spared)
        return best


def _are_finite(tensors: Iterable[Tensor]) -> bool:
    return all(tensor.isfinite().all() for tensor in tensors)


class _OrderedThenShuffledSampler(Sampler[int]):
    def __init__(self, num_rows: int, seed: int) -> None:
        self.num_rows = num_rows
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.num_rows

    def __iter__(self) -> Iterator[int]:
        if self.epoch == 0:
            return iter(range(self.num_rows))
        generator = torch.Generator().manual_seed(self.seed + self.epoch)
        return iter(torch.randperm(self.num_rows, generator=generator).tolist())


class _SeededLengthGroupedSampler(Sampler[int]):
    """The stock sampler draws on the global generator, so a resumed epoch would come in another order."""

    def __init__(self, batch_size: int, lengths: list[int], seed: int) -> None:
        self.batch_size = batch_size
        self.lengths = lengths
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        grouped_indices = private_name("transformers.trainer_pt_utils", "get_length_grouped_indices")
        generator = torch.Generator().manual_seed(self.seed + self.epoch)
        indices: list[int] = grouped_indices(self.lengths, self.batch_size, generator=generator)
        return iter(indices)

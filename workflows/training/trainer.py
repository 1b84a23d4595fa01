"""`ReaderTrainer`: a `Trainer` that takes text, and gives decoded results and the task's own scores."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import torch
from datasets import Dataset
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset
from transformers import TrainingArguments
from transformers.trainer_utils import EvalLoopOutput, PredictionOutput, TrainOutput

from edgewise.modeling.common.modeling import ReaderPreTrainedModel, evaluating
from edgewise.modeling.common.processing import ReaderProcessor

from ..errors import UsageError
from ..hub.provenance import Provenance, provenance_of
from ..hub.trainer import HubTrainer
from ..methods.registry import method_of_model
from ..prediction.data import as_built, labelled_rows
from ..prediction.loading import Reader
from ..typedefs import Scores, Splits
from .data_checks import check_rows_teach, fit_config_to_rows
from .fine_tuning import calibration_rows, with_unanswerable_copies
from .held_out import unseen_indices
from .optimizers import Muon, check_precision, parameter_groups
from .validation import RowBatch, ValidationPass, task_scores

logger = logging.getLogger(__name__)

Examples = Iterable[Mapping[str, Any]]


class ReaderTrainer(HubTrainer):
    """A `Trainer` for any of the readers, with or without PEFT's adapters.

    Its data sets may be raw or built: a `Dataset`, a `DataFrame`, a list of examples or a file. They are checked as
    `edgewise train` checks them, except for a stream of training examples. `evaluate` reports the scores of
    `edgewise evaluate`, and `predict` gives the pipeline's results.

    A reader that declines goes on doing so: where the training data has next to no unanswerable examples, some are
    made from it. A reader whose `score` is calibrated has it fitted again on `eval_dataset` when training ends.

    Args:
        processing_class: The model's processor, which is also the collator.
        head_learning_rate: For the layers that are not pretrained. By default they have `args.learning_rate` too.
        muon: Train the weight matrices that are not pretrained with Muon, and all else with AdamW.
        muon_learning_rate: Train the pretrained weight matrices with Muon, at this rate.
        unanswerable_share: How many unanswerable examples to make for each given one. 0 makes none.
        options: The other arguments of `Trainer`. A `compute_metrics` gets the logits, as it does there.
    """

    train_dataset: Any
    eval_dataset: Any
    data_collator: Any
    is_in_train = False
    _fixed_settings: Collection[str] = ()  # Settings of the config that the training data must not change.

    def __init__(
        self,
        model: nn.Module | None = None,
        args: TrainingArguments | None = None,
        data_collator: Any = None,
        train_dataset: Examples | None = None,
        eval_dataset: Examples | Mapping[str, Examples] | None = None,
        processing_class: ReaderProcessor | None = None,
        *more_arguments: Any,
        head_learning_rate: float | None = None,
        muon: bool = False,
        muon_learning_rate: float | None = None,
        unanswerable_share: float = 0.25,
        **options: Any,
    ) -> None:
        processor = processing_class or data_collator
        if not hasattr(processor, "predict_with_loss"):
            raise UsageError("ReaderTrainer needs the model's processor: pass processing_class=processor")
        args = args or TrainingArguments()
        args.remove_unused_columns = False  # The processor needs every column.
        args.include_for_metrics = [name for name in args.include_for_metrics if name != "inputs"]
        if args.ddp_find_unused_parameters is None:  # A batch may have no labels for one of the heads.
            args.ddp_find_unused_parameters = True

        collator = data_collator or processor
        super().__init__(model, args, collator, train_dataset, eval_dataset, processor, *more_arguments, **options)
        self.method = method_of_model(self.reader)
        self.head_learning_rate = head_learning_rate
        self.muon = muon
        self.muon_learning_rate = muon_learning_rate
        self.unanswerable_share = unanswerable_share
        self.num_unlearnable = 0
        self._present_scores: Scores = {}
        self._pipeline_options: dict[str, Any] = {}
        check_precision(self.args, self.reader)
        processor.check_fits(self.reader.config)
        with self.args.main_process_first(local=False, desc="building the data"):
            self._prepare_data()

    @property
    def reader(self) -> ReaderPreTrainedModel:
        """The model without PEFT's or accelerate's wrapper. Adapters stay in its layers."""
        return _reader_within(self.model)

    @cached_property
    def provenance(self) -> Provenance:  # type: ignore[override]  # A cached property can be set too.
        """Only the rows as they were given tell which repository they are from, and only built ones their layout."""
        return replace(provenance_of(self._given_rows), layouts=provenance_of(self.splits.train).layouts)

    def _prepare_data(self) -> None:
        self._given_rows = self.train_dataset
        self.splits = self._checked_splits()
        self.eval_dataset = self.splits.validation
        self._adopt(self.reader)
        if self.splits.train is not None:
            reader = Reader(self.method, self.reader, self.processing_class)
            self.num_unlearnable = check_rows_teach(reader, self.splits.train, "edge_types" in self._fixed_settings)
            self.train_dataset = with_unanswerable_copies(reader, self.splits.train, self.unanswerable_share)

    def _checked_splits(self) -> Splits:
        """The built rows, all with labels. The user is told of validation examples that are not held out."""
        train = None
        if self.train_dataset is not None and not isinstance(self.train_dataset, IterableDataset):
            rows = as_built(self.train_dataset, self.reader.config)
            train = labelled_rows(rows, "train_dataset", self.method.missing_training_label)
        if self.eval_dataset is None:
            return Splits(train, None)

        if isinstance(self.eval_dataset, Mapping):
            validation = {name: self._scorable(rows) for name, rows in self.eval_dataset.items()}
        else:
            validation = self._scorable(self.eval_dataset)
        num_seen = 0
        for rows in _each_of(validation) if train is not None else ():
            num_seen += len(rows) - len(unseen_indices(rows, train, self.method))
        if num_seen:
            logger.warning("%d validation examples have their context in training, so no card gets scores", num_seen)
        return Splits(train, validation, num_seen, is_held_out=not num_seen)

    def _scorable(self, examples: Examples) -> Dataset:
        return labelled_rows(as_built(examples, self.reader.config), "eval_dataset", self.method.missing_label)

    def _adopt(self, reader: ReaderPreTrainedModel) -> None:
        """Fit a model's config to the training data, and have the processor follow that config."""
        if self.splits.train is not None:
            fit_config_to_rows(self.method, reader.config, self.splits.train, self._fixed_settings)
        processor = self.processing_class.with_config(reader.config)
        if self.data_collator is self.processing_class:
            self.data_collator = processor
        self.processing_class: ReaderProcessor = processor
        self.callback_handler.processing_class = processor
        # Our configs never read these. The Trainer would copy them with a warning about new tokens.
        for name in ("pad_token_id", "bos_token_id", "eos_token_id"):
            setattr(reader.config, name, getattr(processor.tokenizer, name))

    def call_model_init(self, trial: Any = None) -> nn.Module:
        model: nn.Module = super().call_model_init(trial)
        if self.is_in_train:
            self._adopt(_reader_within(model))
        return model

    def create_optimizer(self, model: nn.Module | None = None) -> Any:
        uses_muon = self.muon or self.muon_learning_rate
        if self.optimizer is None and (uses_muon or self.head_learning_rate is not None):
            model = model or self.model
            decaying_names = self.get_decay_parameter_names(model)
            groups = parameter_groups(
                model, self.args, decaying_names, self.head_learning_rate, self.muon, self.muon_learning_rate
            )
            if uses_muon:
                betas = (self.args.adam_beta1, self.args.adam_beta2)
                self.optimizer: Any = Muon(groups, betas, self.args.adam_epsilon, self.args.bf16)
            else:
                optimizer_class, options = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(self.args)
                self.optimizer = optimizer_class(groups, **options)
        return super().create_optimizer(model)

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        """A warm-up's first step has a rate of 0. So it is left out where the run is too short to spare a step."""
        warmup_steps = self.args.warmup_steps
        if num_training_steps == 1 or warmup_steps * num_training_steps < 1:
            self.args.warmup_steps = 0
        try:
            return super().create_scheduler(num_training_steps, optimizer)
        finally:
            self.args.warmup_steps = warmup_steps

    def train(
        self, resume_from_checkpoint: str | bool | None = None, trial: Any = None, *args: Any, **kwargs: Any
    ) -> TrainOutput:
        """As in `Trainer`. A calibrated reader's score is then fitted to the weights that training ends with."""
        self._undo_preparation_for_evaluation()
        output = super().train(resume_from_checkpoint, trial, *args, **kwargs)
        self._present_scores = {}
        if trial is None:
            self._calibrate()
            self.push_after_training()
        return output

    def _undo_preparation_for_evaluation(self) -> None:
        """accelerate prepares a model only once. After an evaluation, each process would train a model of its own."""
        is_sharded = self.is_fsdp_enabled or self.is_deepspeed_enabled
        if self.args.world_size > 1 and not is_sharded and not self.state.global_step:
            self.model._is_accelerate_prepared = False
            self.model_wrapped: nn.Module = self.model

    def _calibrate(self) -> None:
        if not self.method.has_calibration(self.reader.config):
            return
        is_held_out = self.splits.validation is not None and self.splits.is_held_out
        validation_sets = _each_of(self.splits.validation) if is_held_out else []
        if sum(map(len, validation_sets)) < self.method.min_calibration_rows:
            logger.warning(
                "fitting the reader's `score` again takes %d held-out examples, so take it as a ranking",
                self.method.min_calibration_rows,
            )
            return
        reader = Reader(self.method, self.reader, self.processing_class)
        share = self.unanswerable_share if self.method.calibrates_on_copies else 0
        rows = calibration_rows(reader, validation_sets, share)
        with evaluating(self.model):
            self.processing_class.calibrate(self.reader, rows)

    def get_eval_dataloader(self, eval_dataset: str | Examples | None = None) -> DataLoader[RowBatch]:
        if eval_dataset is None and self.eval_dataset is None:
            raise UsageError("there is nothing to evaluate: pass eval_dataset")
        if eval_dataset is None or isinstance(eval_dataset, str):
            eval_dataset = self.eval_dataset if eval_dataset is None else self.eval_dataset[eval_dataset]
        return self._loader_of_rows(self._scorable(eval_dataset))

    def get_test_dataloader(self, test_dataset: Examples) -> DataLoader[RowBatch]:
        return self._loader_of_rows(as_built(test_dataset, self.reader.config))

    def _loader_of_rows(self, rows: Dataset) -> DataLoader[RowBatch]:
        """Batches of rows and not of tensors, since a result is decoded with its example at hand."""
        loader = DataLoader(rows, self.args.eval_batch_size, sampler=ValidationPass.order_of(rows), collate_fn=RowBatch)
        prepared: DataLoader[RowBatch] = self.accelerator.prepare(loader)
        return prepared

    def predict(
        self,
        test_dataset: Examples,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "test",
        **options: Any,
    ) -> PredictionOutput:
        """Read examples, with or without labels.

        Args:
            test_dataset: Raw or built examples.
            ignore_keys: As in `Trainer`.
            metric_key_prefix: Goes before each score's name.
            options: Those of the pipeline, such as `evidence` or `handle_impossible_answer`.

        Returns:
            In `predictions`, each example's `id` and result. In `metrics`, the scores if all examples have labels.
        """
        self._pipeline_options = options
        try:
            return super().predict(test_dataset, ignore_keys, metric_key_prefix)
        finally:
            self._pipeline_options = {}

    def evaluation_loop(
        self,
        dataloader: DataLoader[RowBatch],
        description: str,
        prediction_loss_only: bool | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> EvalLoopOutput:
        reader = Reader(self.method, self.reader, self.processing_class)
        self._pass = ValidationPass(reader, dataloader.dataset, self._pipeline_options, description == "Prediction")
        output = super().evaluation_loop(dataloader, description, prediction_loss_only, ignore_keys, metric_key_prefix)
        for name, value in self._pass.scores().items():
            output.metrics[f"{metric_key_prefix}_{name}"] = value
        if dataloader.dataset is self.splits.validation and not self._pipeline_options:
            self._present_scores = task_scores(output.metrics, metric_key_prefix)
        return output._replace(predictions=self._pass.results(), label_ids=None)

    def prediction_step(
        self, model: nn.Module, inputs: RowBatch, prediction_loss_only: bool, ignore_keys: list[str] | None = None
    ) -> tuple[Tensor | None, Any, Any]:
        """One run of the model gives both the loss and the results. Only a `compute_metrics` takes another."""
        loss, results = self._pass.read(inputs.rows)
        predictions = list(zip(inputs.rows, results, strict=True))
        # This leaves out the rows that were repeated to fill the last batch of every process.
        self._pass.add(self.accelerator.gather_for_metrics(predictions, use_gather_object=True))
        if self.compute_metrics is None or loss is None:
            return loss, None, None
        with torch.no_grad():
            _, logits, labels = super().prediction_step(model, self.data_collator(inputs.rows), False, ignore_keys)
        return loss, logits, labels

    def push_to_hub(self, *args: Any, **kwargs: Any) -> Any:
        """As in `Trainer`, with our card and the checks of `edgewise push`. The card gets the validation scores."""
        if isinstance(self.splits.validation, Dataset) and self.splits.is_held_out and not self._present_scores:
            self.evaluate()
        return super().push_to_hub(*args, **kwargs)

    def card_scores(self) -> Scores:
        return self._present_scores if self.splits.is_held_out and not self.is_in_train else {}

    def card_settings(self) -> dict[str, Any]:
        settings = {name: getattr(self, name) for name in ("head_learning_rate", "muon", "muon_learning_rate")}
        return super().card_settings() | {name: value for name, value in settings.items() if value}


def _reader_within(model: nn.Module) -> ReaderPreTrainedModel:
    """A checkpoint's remote code has classes of its own, so a reader is known by its config."""
    for module in model.modules():
        if hasattr(vars(module).get("config"), "method"):
            return cast(ReaderPreTrainedModel, module)
    raise UsageError(f"ReaderTrainer trains edgewise's readers; got a {type(model).__name__}")


def _each_of(validation: Dataset | Mapping[str, Dataset]) -> list[Dataset]:
    return list(validation.values()) if isinstance(validation, Mapping) else [validation]

"""The stock Trainer, with the task's own scores and a second learning rate for new layers."""

from typing import Any

import torch
from accelerate.utils import gather_object
from transformers import Trainer
from transformers.trainer_pt_utils import LengthGroupedSampler, get_length_grouped_indices

from ..commands.prediction import predict_rows
from ..commands.train_arguments import MAIN_SCORE
from ..methods.method import Method
from .lora import backbones_of


class ReaderTrainer(Trainer):
    def __init__(self, method: Method, processor: Any, head_learning_rate: float | None, **kwargs: Any) -> None:
        super().__init__(processing_class=processor, data_collator=processor, **kwargs)
        self.method, self.head_learning_rate = method, head_learning_rate
        # Our configs never read these. The Trainer would copy them with a warning about new tokens.
        for name in ("pad_token_id", "bos_token_id", "eos_token_id"):
            setattr(self.model.config, name, getattr(processor.tokenizer, name))

    def evaluation_loop(self, dataloader: Any, *args: Any, metric_key_prefix: str = "eval", **kwargs: Any) -> Any:
        """Scores come through the pipeline, as they do for a user, and count each example once."""
        output = super().evaluation_loop(dataloader, *args, metric_key_prefix=metric_key_prefix, **kwargs)
        rows = self.eval_dataset
        own = rows.select(range(self.args.process_index, len(rows), self.args.world_size))
        model = self.accelerator.unwrap_model(self.model)
        pairs = predict_rows(model, self.processing_class, own, self.args.per_device_eval_batch_size)
        scores = self.method.score(iter(gather_object(list(pairs))) if self.args.world_size > 1 else pairs)
        scores[MAIN_SCORE] = next(scores[name] for name in self.method.main_scores if name in scores)
        output.metrics.update({f"{metric_key_prefix}_{name}": value for name, value in scores.items()})
        return output

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        batch_size = self.args.train_batch_size * self.args.gradient_accumulation_steps
        return _LengthGroups(batch_size, self.train_dataset["length"][:], self.args.seed)

    def _save_rng_state(self, output_dir: str) -> None:
        """The state file comes next and marks the checkpoint as whole, so every process must be done first."""
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()

    def create_optimizer(self, model: Any = None) -> Any:
        if self.optimizer is None and self.head_learning_rate is not None:
            model = model or self.model
            pretrained = {id(parameter) for backbone in backbones_of(model) for parameter in backbone.parameters()}
            decaying = set(self.get_decay_parameter_names(model))
            groups: dict[tuple[float, float], list[Any]] = {}
            for name, parameter in model.named_parameters():
                if parameter.requires_grad:
                    rate = self.args.learning_rate if id(parameter) in pretrained else self.head_learning_rate
                    groups.setdefault((rate, self.args.weight_decay * (name in decaying)), []).append(parameter)
            optimizer_class, options = self.get_optimizer_cls_and_kwargs(self.args, model)
            self.optimizer: Any = optimizer_class(
                [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()],
                **options,
            )
        return super().create_optimizer(model)


class _LengthGroups(LengthGroupedSampler):
    """The stock sampler draws on the global generator, so a resumed epoch would come in another order."""

    def __init__(self, batch_size: int, lengths: list[int], seed: int) -> None:
        super().__init__(batch_size, lengths=lengths)
        self.seed, self.epoch = seed, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __iter__(self) -> Any:
        generator = torch.Generator().manual_seed(self.seed + self.epoch)
        return iter(get_length_grouped_indices(self.lengths, self.batch_size, generator=generator))

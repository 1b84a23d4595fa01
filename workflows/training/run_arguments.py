"""The flags that `edgewise train` adds to those of `TrainingArguments`."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..arguments import DatasetArguments, count, option, positional, switch
from ..errors import UsageError
from ..hub.card_arguments import CardArguments


@dataclass(kw_only=True)
class RunArguments(CardArguments, DatasetArguments):
    """What to train, and on which data."""

    _argument_group_name = "edgewise"

    recipe: str | None = positional("a YAML file of flags, or a shipped recipe's name", None, nargs="?")
    method: str | None = option("such as git, breakpoint or mage")
    model_name_or_path: str | None = option(
        "a backbone; or to go on from, one of our checkpoints, or a pipeline's name for its ready-made reader"
    )
    overwrite_output_dir: bool = switch("replace a model in --output_dir")

    train_file: list[str] | None = option("files, folders or patterns", type=str, nargs="+")
    validation_file: list[str] | None = option("files, folders or patterns", type=str, nargs="+")
    train_split: str | None = option(
        "of --dataset_name, or of files that hold several; train otherwise", aliases=["--dataset_split", "--split"]
    )
    validation_split: str | None = option("as for --train_split; validation otherwise, if there is one")
    validation_format: str | None = option("for --validation_file, in place of --format and --columns")
    max_train_samples: int | None = count("train on a seeded sample of this size")
    max_eval_samples: int | None = count("validate on a seeded sample of this size")
    validation_fraction: float = option("held out if there is no validation data", 0.1)
    extra_examples: int = option("examples that are made for training", 0)
    curriculum_examples: int = option("breakpoint: made stories that grow from one sentence, and are trained first", 0)

    head_learning_rate: float | None = option("for the layers that are not pretrained")
    muon: bool = option("train their weight matrices with Muon, and all else with AdamW", False)
    muon_learning_rate: float | None = option("train the pretrained weight matrices with Muon, at this rate")
    early_stopping_patience: int | None = count("evaluations without a better score")
    early_stopping_threshold: float = option("the least gain that counts as better", 0.0)
    lora_rank: int | None = option("train the backbones through LoRA, merged in at the end; 0 trains them in full")
    unanswerable_share: float = option(
        "copies without their answer, for a reader that declines and data that has none", 0.25
    )
    save_whole: bool = switch("save a fine-tuned ready-made reader with its backbones and its code")
    keep_checkpoints: bool = option("leave the checkpoint-N folders at the end, as --save_steps and its like do", True)

    min_word_count: int = count("mage: examples that a word must stand in", 1)
    word_vectors: str | None = option("mage: a GloVe or word2vec text file, or a pretrained model")
    distractor_text: str | None = option("mage: plain text to scatter each story through, more of it as training goes")
    distractor_words: int = count("mage: the most words of that text that a story gets", 1000)
    shuffle_sentences: bool = option("mage: train on each passage's sentences in random order", False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.validation_fraction < 1:
            raise UsageError(f"--validation_fraction must be at least 0 and below 1; got {self.validation_fraction}")

    def local_inputs(self) -> list[Path]:
        """The files and folders that the flags name to be read."""
        names = [self.recipe, self.model_name_or_path, self.dataset_name, self.word_vectors, self.aliases]
        names.append(self.distractor_text)
        names += [*(self.train_file or ()), *(self.validation_file or ()), *self.config_overrides.values()]
        paths = [Path(name).expanduser() for name in names if name and isinstance(name, str)]
        return [path for path in paths if os.path.exists(path)]  # noqa: PTH110 (Path.exists fails on a long text)

    def backbone_name(self) -> str:
        """For the methods that cannot start without one."""
        if not self.model_name_or_path:
            raise UsageError("--model_name_or_path is missing: it names the pretrained encoder to start from")
        return self.model_name_or_path

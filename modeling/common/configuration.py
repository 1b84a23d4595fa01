"""What every reader's config has: a format version, checked settings, and the keys that load remote code."""

# A checkpoint's config is the first of its code to be loaded. The imports below would fail without saying why.
from .compat import check_transformers_version

check_transformers_version()

import difflib
import functools
import logging
import numbers
import os
import types
import typing
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from huggingface_hub.dataclasses import strict
from huggingface_hub.errors import StrictDataclassClassValidationError, StrictDataclassFieldValidationError
from transformers import PreTrainedConfig

from .checkpoints.ready_made import resolve_checkpoint
from .checkpoints.saving import exporting_code
from .edge_finders import EdgeFinder, function_name, name_edge_finder
from .errors import InputError
from .inputs import spelling_hint
from .migrations import FORMAT_VERSION, migrate_settings

logger = logging.getLogger(__name__)

_BACKBONE_SUFFIX = "_name_or_path"
_INHERITED_SETTINGS = frozenset(field.name for field in fields(PreTrainedConfig))
# What transformers itself hands to a config's constructor, beside the fields.
_TRANSFORMERS_ARGUMENTS = frozenset({
    "_name_or_path", "attn_implementation", "auto_map", "custom_pipelines", "experts_implementation", "model_type",
    "name_or_path", "num_labels", "output_attentions", "torch_dtype",
})  # fmt: skip
_MISSPELLING_SIMILARITY = 0.8
_MISSPELT_LETTERS = 2  # The most that a misspelling adds or drops.


class ReaderConfig(PreTrainedConfig):
    """The base of the readers' configs.

    Every subclass is a `@strict` dataclass of huggingface_hub's, without being decorated. So a setting's type is
    checked whenever it is set, and methods named `validate_...` run when a config is made, loaded or saved. A list
    counts as a tuple and a whole number as a float, since JSON and YAML cannot tell them apart. Faults raise
    `InputError`.

    Args:
        format_version: The layout of the checkpoint. An older one is migrated, and a newer one refused.
        backbone_revisions: The commit on the Hub of each pretrained model that the reader started from, by its name.
            `from_backbone` fills this in.
        known_languages: The two-letter codes of the languages that the reader knows. Text in another gets no
            answer. By default any text is read.
    """

    method: ClassVar[str]  # The name in recipes and on the command line.
    task: ClassVar[str]  # The pipeline's name.
    task_aliases: ClassVar[tuple[str, ...]] = ()  # Names of the same pipeline with other ready-made readers.
    structure_settings: ClassVar[tuple[str, ...]]  # Those that a built dataset depends on.
    pipeline_impl: ClassVar[str] = "common_pipeline.ReaderPipeline"  # Where remote code finds the pipeline's class.
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["hidden_states", "attentions"]  # Read by the Trainer.

    format_version: int = FORMAT_VERSION
    backbone_revisions: dict[str, str] | None = None
    known_languages: tuple[str, ...] = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        set_attribute = cls.__setattr__
        strict(cls)
        # `strict` wraps this to check types ahead of our conversions. PreTrainedConfig runs the same checks after them.
        cls.__setattr__ = set_attribute  # type: ignore[method-assign]
        cls.__init__ = _migrating(cls.__init__)  # type: ignore[method-assign]
        cls.validate = _raising_input_errors(cls.validate)

    def __setattr__(self, name: str, value: Any) -> None:
        field = self.__dataclass_fields__.get(name)
        annotation = None if field is None or name in _INHERITED_SETTINGS else field.type
        if field is None and name not in self.__dict__:
            self._refuse_unknown(self._misspelt([name]))
        if name == "edge_finder" and callable(value):
            value = self._name_edge_finder(value)
        try:
            super().__setattr__(name, _converted(value, annotation))
        except StrictDataclassFieldValidationError as error:
            if annotation is None:
                raise InputError(str(error.__cause__)) from None
            raise InputError(f"{name} must be {_expectation(annotation)}; got {value!r}") from None

    def _name_edge_finder(self, function: EdgeFinder) -> str:
        name, earlier = name_edge_finder(function), vars(self).get("edge_finder") or ""
        if name != earlier and function_name(name) == function_name(earlier):
            logger.warning(f"The edge finder {name} has other code than {earlier}, which it replaces.")
        return name

    def __post_init__(self, **kwargs: Any) -> None:
        # With this key, `pipeline` would ask for trust_remote_code although the installed package has the task.
        if __name__.startswith("edgewise."):
            kwargs.pop("custom_pipelines", None)
        if self.transformers_version is None:  # A saved config may hold attributes that a user or a Trainer added.
            self._refuse_unknown(kwargs.keys() - _TRANSFORMERS_ARGUMENTS)
        self.__dict__.update({name: kwargs[name] for name in self._misspelt(kwargs)})
        super().__post_init__(**kwargs)
        # AutoModel loops over this to choose among a method's classes, and fails on None.
        self.architectures: list[str] = self.architectures or []

    @classmethod
    def settings(cls) -> dict[str, Any]:
        """The annotation of each of this reader's own settings."""
        return {field.name: field.type for field in fields(cls) if field.name not in _INHERITED_SETTINGS}

    def updated(self, **settings: Any) -> Self:
        """A checked copy with other values for some settings.

        Example:
            >>> MageConfig().updated(dropout=0.3).dropout
            0.3
        """
        self._refuse_unknown(settings)
        current = {**self.to_dict(), "attn_implementation": self._attn_implementation}
        return type(self)(**current | settings)

    @classmethod
    def _refuse_unknown(cls, names: Iterable[str]) -> None:
        known = cls.settings()
        for name in sorted(set(names) - known.keys()):
            raise InputError(f"the {cls.method} config has no setting {name!r}{spelling_hint(name, known)}")

    @classmethod
    def _misspelt(cls, names: Iterable[str]) -> list[str]:
        """The names that are nearly those of settings. transformers lets a config have any attribute."""
        known = cls.settings()
        misspelt = []
        for name in names:
            like_length = [setting for setting in known if abs(len(setting) - len(name)) <= _MISSPELT_LETTERS]
            if name not in known and difflib.get_close_matches(name, like_length, cutoff=_MISSPELLING_SIMILARITY):
                misspelt.append(name)
        return misspelt

    def parts(self) -> list[str]:
        """All that `load_part` is asked for under these settings. A checkpoint carries the code of no other part."""
        return []

    def revision_of(self, name_or_path: str) -> str | None:
        """The commit of a pretrained model that the reader started from. A folder has none."""
        return (self.backbone_revisions or {}).get(name_or_path)

    def backbone_names(self) -> dict[str, str]:
        """The settings that name a pretrained model, with their values."""
        names = {}
        for setting in self.settings():
            if setting.endswith(_BACKBONE_SUFFIX) and getattr(self, setting):
                names[setting] = getattr(self, setting)
        return names

    def require_positive(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if not value > 0:
                raise InputError(f"{name} must be positive; got {value}")

    def require_fraction(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if not 0 <= value <= 1:
                raise InputError(f"{name} must lie between 0 and 1; got {value}")

    def check_limit(self, setting: str, count: int, things: str) -> None:
        """Refuse an example that has more `things` than `setting` allows."""
        limit = getattr(self, setting)
        if count > limit:
            raise InputError(f"{count:,} {things} are over the limit of {limit:,}; raise the config's {setting}")

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:
        """As in transformers. A pipeline's name stands for its ready-made reader."""
        return super().from_pretrained(resolve_checkpoint(pretrained_model_name_or_path), *args, **kwargs)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """As in transformers, which however does not validate the settings that `kwargs` replace."""
        cls._refuse_unknown(cls._misspelt(kwargs.keys() - config_dict.keys()))
        loaded = super().from_dict(config_dict, **kwargs)
        config = loaded[0] if isinstance(loaded, tuple) else loaded
        config.validate()
        return loaded

    def save_pretrained(self, save_directory: str | os.PathLike[str], push_to_hub: bool = False, **kwargs: Any) -> None:
        """As in transformers, with the code that loads the config where edgewise is not installed."""
        with exporting_code(self, save_directory, push_to_hub, kwargs) as class_reference:
            self.auto_map = getattr(self, "auto_map", {}) | {"AutoConfig": class_reference}
            super().save_pretrained(save_directory)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoConfig") -> None:
        """Nothing to register: saving always writes the code."""

    def to_dict(self) -> dict[str, Any]:
        pipeline = {"impl": self.pipeline_impl, "pt": ["AutoModel"]}
        return {**super().to_dict(), "custom_pipelines": {self.task: pipeline}}

    def to_diff_dict(self) -> dict[str, Any]:
        """What is saved. A backbone in a local folder is recorded by the folder's name, without the path to it."""
        saved: dict[str, Any] = super().to_diff_dict()
        for setting, name in self.backbone_names().items():
            if Path(name).exists():
                saved[setting] = Path(name).resolve().name
        return saved


def _migrating(initialize: Callable[..., None]) -> Callable[..., None]:
    """Stored settings reach a config through its constructor, whichever way they are loaded."""

    @functools.wraps(initialize)
    def initialize_config(config: ReaderConfig, *args: Any, **settings: Any) -> None:
        initialize(config, *args, **migrate_settings(settings, getattr(config, "method", "")))

    return initialize_config


def _raising_input_errors(validate: Callable[[Any], None]) -> Callable[[Any], None]:
    """`strict` wraps a validator's error in one of its own, which is not a `ValueError`."""

    @functools.wraps(validate)
    def validate_config(config: Any) -> None:
        try:
            validate(config)
        except StrictDataclassClassValidationError as error:
            raise InputError(str(error.__cause__)) from None

    return validate_config


def _without_none(annotation: Any) -> Any:
    """`X` for `X | None`, and any other annotation as it is."""
    is_union = typing.get_origin(annotation) in (types.UnionType, typing.Union)
    members = [member for member in typing.get_args(annotation) if member is not types.NoneType]
    return members[0] if is_union and len(members) == 1 else annotation


def _converted(value: Any, annotation: Any) -> Any:
    """The value as the annotated type, where it is another way to write one. Anything else is left for the check."""
    annotation = _without_none(annotation)
    if typing.get_origin(annotation) is tuple and isinstance(value, list | tuple):
        item_annotation = typing.get_args(annotation)[0]
        return tuple(_converted(item, item_annotation) for item in value)
    if isinstance(value, bool):
        return value
    if annotation is float and isinstance(value, numbers.Real):
        return float(value)
    if annotation is int and isinstance(value, numbers.Integral):
        return int(value)
    return value


def _expectation(annotation: Any) -> str:
    """What follows "must be" in the message about a value of the wrong type."""
    annotation = _without_none(annotation)
    origin = typing.get_origin(annotation)
    arguments = typing.get_args(annotation)
    if origin is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    if origin is tuple:
        return f"a list, with each item {_expectation(arguments[0])}"
    return f"of type {getattr(annotation, '__name__', annotation)}"

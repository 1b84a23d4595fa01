"""What the three readers' configs share: a format version, checked settings, and the keys that load remote code."""

import difflib
import types
import typing
from dataclasses import fields
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from transformers import PreTrainedConfig

from .errors import InputError
from .saving import export_code

FORMAT_VERSION = 1


def check_format_version(version: object, what: str) -> None:
    if not isinstance(version, int) or not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            f"{what} has format version {version}, and this release reads up to {FORMAT_VERSION}: upgrade edgewise"
        )


class ReaderConfig(PreTrainedConfig):
    """
    Args:
        format_version: The layout of the checkpoint. A newer one than this release knows is refused.
    """

    method: ClassVar[str]
    task: ClassVar[str]
    structure_settings: ClassVar[tuple[str, ...]]  # those that a built dataset depends on

    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version, "the checkpoint")
        # With this key, `pipeline` would ask for trust_remote_code although the installed package has the task.
        if __name__.startswith("edgewise."):
            kwargs.pop("custom_pipelines", None)
        for name, kind in self.settings().items():
            setattr(self, name, _checked(name, getattr(self, name), kind))
        super().__post_init__(**kwargs)

    def updated(self, **settings: Any) -> Self:
        """A checked copy with other values for some settings."""
        if unknown := sorted(settings.keys() - self.settings().keys()):
            close = difflib.get_close_matches(unknown[0], self.settings(), n=1)
            hint = f"; did you mean {close[0]!r}?" if close else ""
            raise InputError(f"the {self.method} config has no setting {unknown[0]!r}{hint}")
        return type(self)(**{**self.to_dict(), "attn_implementation": self._attn_implementation, **settings})

    @classmethod
    def settings(cls) -> dict[str, Any]:
        """The type of each of this reader's own settings."""
        inherited = {field.name for field in fields(PreTrainedConfig)}
        return {field.name: field.type for field in fields(cls) if field.name not in inherited}

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        self.auto_map = getattr(self, "auto_map", {}) | {"AutoConfig": export_code(type(self), save_directory)}
        super().save_pretrained(save_directory, *args, **kwargs)

    def to_dict(self) -> dict[str, Any]:
        pipeline = {"impl": "pipeline_reader.ReaderPipeline", "pt": ["AutoModel"]}
        return {**super().to_dict(), "custom_pipelines": {self.task: pipeline}}

    def to_diff_dict(self) -> dict[str, Any]:
        """What is saved. A backbone in a local folder is recorded by the folder's name, without the path to it."""
        settings: dict[str, Any] = super().to_diff_dict()
        for name, value in settings.items():
            if name.endswith("_name_or_path") and value and Path(value).exists():
                settings[name] = Path(value).resolve().name
        return settings

    def require_positive(self, *names: str) -> None:
        for name in names:
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be positive; got {getattr(self, name)}")

    def require_fraction(self, *names: str) -> None:
        for name in names:
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} must lie between 0 and 1; got {getattr(self, name)}")

    def check_limit(self, setting: str, count: int, things: str) -> None:
        if count > getattr(self, setting):
            raise InputError(
                f"{count:,} {things} are over the limit of {getattr(self, setting):,}; raise the config's {setting}"
            )


def _checked(name: str, value: Any, kind: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return None if value is None else _checked(name, value, arguments[0])
    if origin is Literal:
        if value not in arguments:
            raise InputError(f"{name} must be one of {', '.join(map(str, arguments))}; got {value!r}")
        return value
    if origin is tuple:
        if not isinstance(value, list | tuple):
            raise InputError(f"{name} must be a list; got {value!r}")
        return tuple(_checked(f"each of {name}", item, arguments[0]) for item in value)
    if kind is float and type(value) is int:
        return float(value)
    if kind in (int, float, bool, str) and type(value) is not kind:
        raise InputError(f"{name} must be of type {kind.__name__}; got {value!r}")
    return value

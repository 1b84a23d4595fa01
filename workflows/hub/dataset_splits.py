"""A dataset on the Hub holds several splits, each built and pushed by itself. A push replaces only its own."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import UsageError
from .card_files import join_card, split_card, values_of

_DEFAULT_CONFIG = "default"
# A card's text on one split lies between these marks. The template writes them too.
_SECTION = re.compile(r"<!-- split (?P<name>\w+) -->\n.*?<!-- end of split -->\n?", re.DOTALL)


class SplitName(NamedTuple):
    config: str
    split: str


@dataclass(frozen=True)
class DatasetContents:
    """A dataset's card, read for what it says of the splits.

    Args:
        metadata: The card's metadata.
        text: The rest of it.
        files: Each split's files, as names or patterns.
    """

    metadata: dict[str, Any]
    text: str
    files: dict[SplitName, list[str]]

    @property
    def all_files(self) -> list[str]:
        return [name for names in self.files.values() for name in names]


def read_contents(card_text: str, name: str) -> DatasetContents:
    """`name` is for messages."""
    metadata, text = split_card(card_text, name)
    files: dict[SplitName, list[str]] = {}
    try:
        for config in values_of(metadata, "configs"):
            for entry in values_of(config, "data_files"):
                config_name = config.get("config_name", _DEFAULT_CONFIG)
                if isinstance(entry, str):  # The short form, for a dataset of one split.
                    files.setdefault(SplitName(config_name, "train"), []).append(entry)
                else:
                    files[SplitName(config_name, entry["split"])] = list(map(str, values_of(entry, "path")))
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{name}: expected each of the card's configs to list splits with their paths") from None
    return DatasetContents(metadata, text, files)


def kept_splits(earlier: DatasetContents, new: DatasetContents) -> dict[SplitName, list[str]]:
    """The earlier splits that the new ones do not replace, with their files."""
    return {name: files for name, files in earlier.files.items() if name not in new.files}


def joined_card(earlier: DatasetContents, new: DatasetContents) -> str:
    """The new card, with the entries, the licences and the text of the earlier splits that are kept."""
    kept = kept_splits(earlier, new)
    metadata = earlier.metadata | new.metadata
    metadata["configs"] = _configs(kept | new.files, [earlier, new])
    sections = _sections(earlier)
    kept_names = dict.fromkeys(name.split for name in kept)
    licences = [name for name in values_of(earlier.metadata, "license") if _outlasts(name, sections, kept_names)]
    for key, earlier_values in [("license", licences), ("tags", values_of(earlier.metadata, "tags"))]:
        metadata[key] = list(dict.fromkeys([*earlier_values, *values_of(new.metadata, key)]))
        if not metadata[key]:
            del metadata[key]

    new_sections = _sections(new)
    text = new.text if _SECTION.search(new.text) else "".join(new_sections.values())
    for name in kept_names:
        if name in sections and name not in new_sections:
            text = f"{text.rstrip()}\n\n{sections[name]}"
    return join_card(metadata, text)


def _outlasts(licence: str, sections: dict[str, str], kept_names: Collection[str]) -> bool:
    """A licence goes with the splits whose text claims it. One that none claims is the whole repository's."""
    claim = re.compile(rf"(?:Licence: |This split is under .*`){re.escape(str(licence))}[`.,]")
    claiming_names = [name for name, text in sections.items() if claim.search(text)]
    return not claiming_names or any(name in kept_names for name in claiming_names)


def _configs(files: dict[SplitName, list[str]], cards: list[DatasetContents]) -> list[dict[str, Any]]:
    """A config's other keys, such as `default`, stay."""
    configs: dict[str, dict[str, Any]] = {}
    for card in cards:
        for config in values_of(card.metadata, "configs"):
            config_name = config.get("config_name", _DEFAULT_CONFIG)
            configs[config_name] = configs.get(config_name, {}) | config | {"data_files": []}
    for name, paths in files.items():
        configs[name.config]["data_files"].append({"split": name.split, "path": paths[0] if len(paths) == 1 else paths})
    return list(configs.values())


def _sections(card: DatasetContents) -> dict[str, str]:
    """Each split's text. A card without marks, as from an earlier release, is all about its first split."""
    sections = {match["name"]: match[0] for match in _SECTION.finditer(card.text)}
    if sections or not card.files:
        return sections
    split = next(iter(card.files)).split
    return {split: f"<!-- split {split} -->\n## Split `{split}`\n\n{card.text.strip()}\n<!-- end of split -->\n"}

"""What one push adds to a repository and takes from it, given what is there.

A dataset's splits are built and pushed one by one, and each push replaces only its own. `Dataset.push_to_hub` cannot
do that for us: it takes no card, and where a card records no sizes it leaves the other splits unchecked and unloadable.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CardData, CommitOperationAdd, CommitOperationDelete, HfApi, HfFileSystem
from pyarrow.parquet import read_schema

from ..errors import UsageError
from .card_files import (
    CARD_FILE,
    DATA_FILE,
    DEFAULT_CONFIG,
    DatasetContents,
    SplitName,
    matching,
    read_card,
    read_contents,
    values_of,
)
from .model_files import ADAPTER_FILES, CHECKPOINT_FILES
from .requirements import HANDLER_FILE, RENEWAL_MARK, REQUIREMENTS_FILE
from .upload import Upload

Operation = CommitOperationAdd | CommitOperationDelete

# What `datasets` takes for a repository's data where no card lists the files.
_DATA_NAME = re.compile(r".*\.(parquet|arrow|jsonl?|ndjson|csv|tsv|txt|zip|tar)(\.(gz|bz2|xz|zst))?")
# A card's text on one split lies between these marks. The template writes them too.
_SECTION = re.compile(r"<!-- split (?P<name>\w+) -->\n.*?<!-- end of split -->\n?", re.DOTALL)


@dataclass(frozen=True)
class Snapshot:
    """A repository at one commit."""

    api: HfApi
    repo_id: str
    repo_type: str
    commit: str | None

    @cached_property
    def files(self) -> list[str]:
        return self.api.list_repo_files(self.repo_id, repo_type=self.repo_type, revision=self.commit)

    def read_text(self, name: str) -> str:
        with TemporaryDirectory() as cache:
            path = self.api.hf_hub_download(
                self.repo_id, name, repo_type=self.repo_type, revision=self.commit, cache_dir=cache
            )
            return read_card(Path(path))


def plan_commit(upload: Upload, snapshot: Snapshot) -> list[Operation]:
    """Weights or rows of an earlier push, under other names, would be loaded in place of these or beside them."""
    replaced_files = []
    if upload.repo_type == "model":
        replaced_files = matching(snapshot.files, [*CHECKPOINT_FILES, *ADAPTER_FILES])
        _spare_users_endpoint_files(upload, snapshot)
    elif upload.repo_type == "dataset":
        replaced_files = _join_splits(upload, snapshot)

    operations: list[Operation] = []
    new_files = upload.files
    for name in new_files:
        operations.append(CommitOperationAdd(name, upload.folder / name))
    for name in replaced_files:
        if name not in new_files:
            operations.append(CommitOperationDelete(name))
    return operations


def _spare_users_endpoint_files(upload: Upload, snapshot: Snapshot) -> None:
    """Take our handler and our requirements out of the upload, where the repository has the user's own."""
    for name in (HANDLER_FILE, REQUIREMENTS_FILE):
        path = upload.folder / name
        is_ours = path.read_text("utf-8").startswith(RENEWAL_MARK)
        if is_ours and name in snapshot.files and not snapshot.read_text(name).startswith(RENEWAL_MARK):
            path.unlink()


def _join_splits(upload: Upload, snapshot: Snapshot) -> list[str]:
    """Add the repository's other splits to the upload's card, and return the files of the splits that it replaces."""
    card_file = upload.folder / CARD_FILE
    new = read_contents(read_card(card_file) if card_file.exists() else "", CARD_FILE)
    earlier_text = snapshot.read_text(CARD_FILE) if CARD_FILE in snapshot.files else ""
    earlier = read_contents(earlier_text, f"{snapshot.repo_id}/{CARD_FILE}")
    if not earlier.files:
        _check_hides_nothing(upload, snapshot)
        return []

    kept = _kept_splits(earlier, new)
    if kept:
        _check_can_be_joined(upload, new, kept, snapshot)
        card_file.write_text(_joined_card(earlier, new), "utf-8")
    kept_files = matching(snapshot.files, [name for names in kept.values() for name in names])
    earlier_files = matching(snapshot.files, earlier.all_files)
    return [name for name in earlier_files if DATA_FILE.fullmatch(name) and name not in kept_files]


def _check_hides_nothing(upload: Upload, snapshot: Snapshot) -> None:
    """Once a card lists files, `load_dataset` no longer finds those that it does not list."""
    for name in snapshot.files:
        if _DATA_NAME.fullmatch(name) and name not in upload.files:
            raise UsageError(
                f"{snapshot.repo_id}: nothing was sent, since its card lists no splits and ours would hide {name}; "
                "choose another repository"
            )


def _check_can_be_joined(
    upload: Upload, new: DatasetContents, kept: dict[SplitName, list[str]], snapshot: Snapshot
) -> None:
    """`load_dataset` fails on a config whose splits differ in their columns."""
    if not new.files:
        raise UsageError(f"{snapshot.repo_id}: nothing was sent, since it has splits and this folder's card names none")
    new_configs = {name.config for name in new.files}
    new_schema = read_schema(upload.folder / matching(upload.files, new.all_files)[0])
    hub_files = HfFileSystem(endpoint=snapshot.api.endpoint, token=snapshot.api.token, skip_instance_cache=True)
    for name, patterns in kept.items():
        files = matching(snapshot.files, patterns)
        if name.config not in new_configs or not files:
            continue
        is_alike = False
        if files[0].endswith(".parquet"):
            with hub_files.open(f"datasets/{snapshot.repo_id}@{snapshot.commit}/{files[0]}") as stream:
                is_alike = read_schema(stream).equals(new_schema)
        if not is_alike:
            raise UsageError(
                f"{snapshot.repo_id}: nothing was sent, since its split {name.split} has other columns, as from "
                "another method or release; push all splits together, or choose another repository or --revision"
            )


def _kept_splits(earlier: DatasetContents, new: DatasetContents) -> dict[SplitName, list[str]]:
    """The earlier splits that the new ones do not replace, with their files."""
    return {name: files for name, files in earlier.files.items() if name not in new.files}


def _joined_card(earlier: DatasetContents, new: DatasetContents) -> str:
    """The new card, with the entries, the licences and the text of the earlier splits that are kept."""
    earlier_sections = _sections(earlier)
    new_sections = _sections(new)
    text = new.text if _SECTION.search(new.text) else "".join(new_sections.values())
    for split in dict.fromkeys(name.split for name in _kept_splits(earlier, new)):
        if split in earlier_sections and split not in new_sections:
            text = f"{text.rstrip()}\n\n{earlier_sections[split]}"
    return f"---\n{CardData(**_joined_metadata(earlier, new))}\n---\n{text}"


def _joined_metadata(earlier: DatasetContents, new: DatasetContents) -> dict[str, Any]:
    kept = _kept_splits(earlier, new)
    metadata = earlier.metadata | new.metadata
    metadata["configs"] = _configs(kept | new.files, [earlier, new])

    sections = _sections(earlier)
    kept_names = {name.split for name in kept}
    licences = [name for name in values_of(earlier.metadata, "license") if _outlasts(name, sections, kept_names)]
    metadata["license"] = list(dict.fromkeys([*licences, *values_of(new.metadata, "license")])) or None
    tags = [*values_of(earlier.metadata, "tags"), *values_of(new.metadata, "tags")]
    metadata["tags"] = list(dict.fromkeys(tags)) or None

    # `Dataset.push_to_hub` records each split's size, and `load_dataset` refuses splits that differ from that record.
    changed_configs = {name.config for name in new.files}
    records = values_of(earlier.metadata, "dataset_info")
    records = [record for record in records if record.get("config_name", DEFAULT_CONFIG) not in changed_configs]
    metadata["dataset_info"] = records or None
    return metadata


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
            config_name = config.get("config_name", DEFAULT_CONFIG)
            configs[config_name] = configs.get(config_name, {}) | config | {"data_files": []}
    for name, paths in files.items():
        configs[name.config]["data_files"].append({"split": name.split, "path": paths[0] if len(paths) == 1 else paths})
    return list(configs.values())


def _sections(card: DatasetContents) -> dict[str, str]:
    """Each split's text. A card without marks is all about its first split."""
    sections = {match["name"]: match[0] for match in _SECTION.finditer(card.text)}
    if sections or not card.files:
        return sections
    split = next(iter(card.files)).split
    return {split: f"<!-- split {split} -->\n## Split `{split}`\n\n{card.text.strip()}\n<!-- end of split -->\n"}

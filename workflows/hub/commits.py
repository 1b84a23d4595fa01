"""What one push adds to a repository and takes from it, given what is there."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, HfFileSystem
from pyarrow.parquet import read_schema

from ..errors import UsageError
from .card_files import CARD_FILE, read_card
from .dataset_folder import DATA_FILE
from .dataset_splits import DatasetContents, SplitName, joined_card, kept_splits, read_contents
from .model_files import WEIGHT_FILES
from .upload import Upload

Operation = CommitOperationAdd | CommitOperationDelete

# What `datasets` takes for a repository's data where no card lists the files.
_DATA_NAME = re.compile(r".*\.(parquet|arrow|jsonl?|ndjson|csv|tsv|txt|zip|tar)(\.(gz|bz2|xz|zst))?")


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


def plan_commit(upload: Upload, snapshot: Snapshot) -> list[Operation]:
    """Weights or rows of an earlier push, under other names, would be loaded in place of these or beside them."""
    replaced_files = []
    if upload.repo_type == "model":
        replaced_files = _matching(snapshot.files, list(WEIGHT_FILES))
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


def _join_splits(upload: Upload, snapshot: Snapshot) -> list[str]:
    """Add the repository's other splits to the upload's card, and return the files of the splits that it replaces."""
    card_file = upload.folder / CARD_FILE
    new = read_contents(read_card(card_file) if card_file.exists() else "", CARD_FILE)
    earlier = _download_contents(snapshot)
    if not earlier.files:
        _check_hides_nothing(upload, snapshot)
        return []

    kept = kept_splits(earlier, new)
    if kept:
        _check_can_be_joined(upload, new, kept, snapshot)
        card_file.write_text(joined_card(earlier, new), "utf-8")
    kept_files = _matching(snapshot.files, [name for names in kept.values() for name in names])
    earlier_files = _matching(snapshot.files, earlier.all_files)
    return [name for name in earlier_files if DATA_FILE.fullmatch(name) and name not in kept_files]


def _download_contents(snapshot: Snapshot) -> DatasetContents:
    card_text = ""
    if CARD_FILE in snapshot.files:
        with TemporaryDirectory() as cache:
            card_file = snapshot.api.hf_hub_download(
                snapshot.repo_id, CARD_FILE, repo_type="dataset", revision=snapshot.commit, cache_dir=cache
            )
            card_text = read_card(Path(card_file))
    return read_contents(card_text, f"{snapshot.repo_id}/{CARD_FILE}")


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
    new_schema = read_schema(upload.folder / _matching(upload.files, new.all_files)[0])
    hub_files = HfFileSystem(endpoint=snapshot.api.endpoint, token=snapshot.api.token, skip_instance_cache=True)
    for name, patterns in kept.items():
        files = _matching(snapshot.files, patterns)
        if name.config not in new_configs or not files:
            continue
        is_alike = False
        if files[0].endswith(".parquet"):
            with hub_files.open(f"datasets/{snapshot.repo_id}@{snapshot.commit}/{files[0]}") as stream:
                is_alike = read_schema(stream).equals(new_schema)
        if not is_alike:
            raise UsageError(
                f"{snapshot.repo_id}: nothing was sent, since its split {name.split} has other columns, as from "
                "another method or release; choose another repository, or another --revision"
            )


def _matching(names: list[str], patterns: list[str]) -> list[str]:
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]

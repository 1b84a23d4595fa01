"""`edgewise push`."""

import logging
import re
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from ..errors import UsageError
from ..hub.cards import DATA_FILE
from ..hub.upload import Parcel, pack

logger = logging.getLogger(__name__)


def push(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("private", "revision", "create_pr", "dry_run")}
    print(publish(Path(arguments.path), arguments.repo_id, **options))


def check_destination(repo_id: str, token: str | None, dry_run: bool = False) -> str | None:
    """The token to use."""
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise UsageError(str(error)) from None
    if not (token := token or get_token()) and not dry_run:
        raise UsageError("there is no Hub token: run `hf auth login`, or set HF_TOKEN to a token that may write")
    return token


def publish(
    source: Path,
    repo_id: str,
    *,
    private: bool | None = None,
    revision: str | None = None,
    create_pr: bool = False,
    dry_run: bool = False,
    token: str | None = None,
) -> str:
    """Send the folder in one commit, and return the commit's address; or for a dry run, the list of files."""
    token = check_destination(repo_id, token, dry_run)
    with tempfile.TemporaryDirectory() as scratch:
        parcel = pack(source, repo_id, Path(scratch), token)
        logger.info("%s loads, and goes to the %s %s", source, parcel.repo_type, repo_id)
        if dry_run:
            return "\n".join(f"{(parcel.folder / name).stat().st_size:>13,}  {name}" for name in parcel.files)
        with _explaining(repo_id):
            return _commit(HfApi(token=token), parcel, repo_id, bool(private), revision, create_pr)


def _commit(api: HfApi, parcel: Parcel, repo_id: str, private: bool, revision: str | None, create_pr: bool) -> str:
    kind = parcel.repo_type
    sdk = "static" if kind == "space" else None
    # A pull request may go to someone else's repository, which cannot be created.
    if not (create_pr and api.repo_exists(repo_id, repo_type=kind)):
        repo_id = api.create_repo(
            repo_id, repo_type=kind, private=private or None, space_sdk=sdk, exist_ok=True
        ).repo_id
    if private and not api.repo_info(repo_id, repo_type=kind).private:
        raise UsageError(f"{repo_id} exists and is public, so nothing was sent; make it private, or drop --private")
    if revision and not create_pr and not revision.startswith("refs/"):
        api.create_branch(repo_id, branch=revision, repo_type=kind, exist_ok=True)
    # Weights or rows of an earlier push, under other names, would be loaded in place of these or beside them.
    present = api.list_repo_files(repo_id, repo_type=kind, revision=revision)
    stale = [name for name in present if re.fullmatch(rf"model[-\w]*\.safetensors(\.index\.json)?|{DATA_FILE}", name)]
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationAdd(name, parcel.folder / name) for name in parcel.files),
        *(CommitOperationDelete(name) for name in stale if name not in parcel.files),
    ]
    commit = api.create_commit(
        repo_id,
        operations,
        commit_message="Upload with edgewise",
        repo_type=kind,
        revision=revision,
        create_pr=create_pr,
    )
    return commit.pr_url or commit.commit_url


@contextmanager
def _explaining(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        causes = [error, *filter(None, [error.__cause__])]
        statuses = [getattr(getattr(cause, "response", None), "status_code", None) for cause in causes]
        is_network = any(isinstance(cause, OSError) or type(cause).__module__.startswith("http") for cause in causes)
        if not any(statuses) and not is_network:
            raise
        status = next(filter(None, statuses), None)
        advice = {
            None: "the Hub cannot be reached; check the network, HF_ENDPOINT and HF_HUB_OFFLINE",
            401: "the Hub does not accept the token; run `hf auth login` with a new one",
            403: "the token may not write there; use one that may, or another repository, or --create_pr",
            404: "the repository or the revision was not found; check both",
        }.get(status, f"the Hub answered with status {status}: {str(error).strip().splitlines()[0]}")
        raise UsageError(f"{repo_id}: {advice}. Your files are untouched, and it is safe to push again") from None

"""Sending a checkpoint, a built dataset or a metric to the Hub: checked first, and in one commit."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from huggingface_hub import CommitInfo, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from ..errors import UsageError, causes_of, is_user_mistake
from .card_arguments import check_claims
from .commits import Snapshot, plan_commit
from .upload import CardChoices, Source, Upload, gather_upload

logger = logging.getLogger(__name__)

_ADVICE: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "The Hub does not accept the token; run `hf auth login` with a new one",
    HTTPStatus.FORBIDDEN: "If the token may not write there, use one that may, another repository, or --create_pr",
    HTTPStatus.NOT_FOUND: "Check the repository and the revision",
    HTTPStatus.PRECONDITION_FAILED: "Another push came first",
    HTTPStatus.TOO_MANY_REQUESTS: "Wait a while",
}


class PushResult(NamedTuple):
    """What a push sent.

    Args:
        files: The size in bytes of each file, by its name in the repository.
        commit: The Hub's answer. A dry run has none.
    """

    files: dict[str, int]
    commit: CommitInfo | None

    @property
    def url(self) -> str | None:
        """The address of the pull request, or else of the commit."""
        return None if self.commit is None else self.commit.pr_url or self.commit.commit_url


@dataclass(frozen=True, kw_only=True)
class Destination:
    """Where a push goes. `push_to_hub` explains the fields."""

    repo_id: str
    private: bool = False
    revision: str | None = None
    create_pr: bool = False
    token: str | None = field(default=None, repr=False)

    def find_token(self) -> str | None:
        return self.token if isinstance(self.token, str) else get_token()  # transformers also takes True.

    def check(self, *, needs_token: bool = True) -> None:
        """Refuse, without the network, what could never be pushed."""
        try:
            validate_repo_id(self.repo_id)
        except HFValidationError as error:
            raise UsageError(str(error)) from None
        if needs_token and not self.find_token():
            raise UsageError("there is no Hub token: run `hf auth login`, or set HF_TOKEN to a token that may write")


def push_to_hub(
    source: Source,
    repo_id: str,
    *,
    private: bool = False,
    revision: str | None = None,
    create_pr: bool = False,
    token: str | None = None,
    commit_message: str | None = None,
    credit: str | Sequence[str] = (),
    license: str | None = None,
    split: str | None = None,
    dry_run: bool = False,
    confirm: Callable[[], bool] | None = None,
) -> PushResult:
    """Send a checkpoint, a built dataset or a metric to the Hub, with its card.

    Nothing is sent unless it loads in a fresh process without edgewise, and holds no access token or local path.

    Args:
        source: Built rows, as a `Dataset` or a `DatasetDict`. Or the folder of a checkpoint, of a metric, or of rows
            from `edgewise build` or `save_to_disk`. Or the name of a ready-made reader or of one of our metrics.
        repo_id: The repository, such as `"me/my-reader"`. It is made if need be.
        private: Make the repository private, and refuse one that is public.
        revision: A branch, which is made if need be.
        create_pr: Open a pull request.
        token: By default, the token that you are logged in with.
        commit_message: The commit's subject.
        credit: The public data sets that the rows are from, such as `"squad"`, for a source without a card.
        license: One of the Hub's identifiers, such as `"apache-2.0"`, for a source without a card.
        split: The name of a single `Dataset` on the Hub. The repository's other splits stay.
        dry_run: Make every check and send nothing. This needs no token.
        confirm: Is asked whether to go on, after the notice that a model holds words of its training text.

    Returns:
        The `files` with their sizes, and the `url` of the commit or the pull request.

    Raises:
        ValueError: A check failed, or the Hub refused. The message names the cause.
    """
    choices = CardChoices(credits=[credit] if isinstance(credit, str) else credit, licence=license, split=split)
    check_claims(choices.credits, license)
    destination = Destination(repo_id=repo_id, private=private, revision=revision, create_pr=create_pr, token=token)
    destination.check(needs_token=not dry_run)

    with TemporaryDirectory() as scratch:
        full_id = repo_id if dry_run else _with_owner(destination)
        upload = gather_upload(source, full_id, choices, Path(scratch))
        upload.check(destination.find_token())
        logger.info("%s loads, and goes to the %s %s", upload.name, upload.repo_type, full_id)
        if upload.notice:
            logger.warning("%s", upload.notice)
        if dry_run:
            return PushResult(upload.sizes, None)
        if upload.notice and confirm and not confirm():
            raise UsageError("nothing was sent")
        commit = _send(upload, destination, commit_message or "Upload with edgewise")
        return PushResult(upload.sizes, commit)


def _with_owner(destination: Destination) -> str:
    """A card's snippet must name the repository in full. One without an owner goes to the token's user."""
    if "/" in destination.repo_id:
        return destination.repo_id
    with _advising_on_failure(destination.repo_id):
        user = HfApi(token=destination.find_token()).whoami()
    return f"{user['name']}/{destination.repo_id}"


def _send(upload: Upload, destination: Destination, message: str) -> CommitInfo:
    with _advising_on_failure(destination.repo_id):
        api = HfApi(token=destination.find_token())
        repo_id = _prepare_repository(api, upload.repo_type, destination)
        head = api.repo_info(repo_id, repo_type=upload.repo_type, revision=destination.revision).sha
        return api.create_commit(
            repo_id,
            plan_commit(upload, Snapshot(api, repo_id, upload.repo_type, head)),
            commit_message=message,
            repo_type=upload.repo_type,
            revision=destination.revision,
            create_pr=destination.create_pr,
            parent_commit=head,  # The Hub then refuses it if another push has come between.
        )


def _prepare_repository(api: HfApi, repo_type: str, destination: Destination) -> str:
    """Make the repository and the branch if need be, and return the repository's full id."""
    repo_id = destination.repo_id
    # A pull request may go to someone else's repository, which cannot be created.
    if not (destination.create_pr and api.repo_exists(repo_id, repo_type=repo_type)):
        repository = api.create_repo(
            repo_id,
            repo_type=repo_type,
            private=destination.private or None,
            space_sdk="static" if repo_type == "space" else None,
            exist_ok=True,
        )
        repo_id = repository.repo_id
    if destination.private and not api.repo_info(repo_id, repo_type=repo_type).private:
        raise UsageError(f"{repo_id} exists and is public, so nothing was sent; make it private, or drop --private")
    revision = destination.revision
    if revision and not destination.create_pr and not revision.startswith("refs/"):
        api.create_branch(repo_id, branch=revision, repo_type=repo_type, exist_ok=True)
    return repo_id


@contextmanager
def _advising_on_failure(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        advice = None if is_user_mistake(error) else _advice_for(error)
        if advice is None:
            raise
        raise UsageError(f"{repo_id}: {advice}. Your files are untouched, and it is safe to push again") from None


def _advice_for(error: Exception) -> str | None:
    """None if neither the Hub nor the network is at fault. The client wraps some errors, so their causes count too."""
    causes = causes_of(error)
    for cause in causes:
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status:
            return _describe_refusal(status, getattr(cause, "server_message", None))
    for cause in causes:
        is_from_http_client = type(cause).__module__.startswith("http")
        if isinstance(cause, ConnectionError | TimeoutError) or is_from_http_client:
            return "the Hub cannot be reached; check the network, HF_ENDPOINT and HF_HUB_OFFLINE"
    # The store for large files refuses each one within a successful answer, which the client turns into this.
    if isinstance(error, ValueError) and "LFS batch" in str(error):
        return " ".join(str(error).split())
    return None


def _describe_refusal(status: int, reason: str | None) -> str:
    message = f"the Hub answered with status {status}"
    if reason:
        message += f': "{" ".join(reason.split())}"'
    return f"{message}. {_ADVICE[status]}" if status in _ADVICE else message

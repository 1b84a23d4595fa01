"""Sending a checked upload to the Hub in one commit."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from ..errors import UsageError, causes_of, is_user_mistake
from .commits import Snapshot, plan_commit
from .upload import Upload, checked_upload

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Destination:
    """
    Args:
        repo_id: Such as `me/my-reader`. It is made if need be.
        private: Make the repository private, and refuse one that is public.
        revision: A branch, made if need be.
        create_pr: Open a pull request.
        token: By default, the one that the user is logged in with.
    """

    repo_id: str
    private: bool = False
    revision: str | None = None
    create_pr: bool = False
    token: str | None = field(default=None, repr=False)

    def find_token(self) -> str | None:
        return self.token or get_token()

    def check(self, *, needs_token: bool = True) -> None:
        """Refuse, without the network, what could never be pushed."""
        try:
            validate_repo_id(self.repo_id)
        except HFValidationError as error:
            raise UsageError(str(error)) from None
        if needs_token and not self.find_token():
            raise UsageError("there is no Hub token: run `hf auth login`, or set HF_TOKEN to a token that may write")


def publish(
    name_or_path: str,
    destination: Destination,
    credits: Sequence[str] = (),
    confirm: Callable[[], bool] | None = None,
) -> str:
    """Check a checkpoint, a built dataset or a metric's folder, send it, and return the commit's address.

    Args:
        name_or_path: What to send.
        destination: Where to.
        credits: The public data sets that the user says a card of an earlier release is right to credit.
        confirm: Asked whether to go on, once the user has been told that words of the training text would go up.
    """
    destination.check()
    with _announced_upload(name_or_path, destination, credits) as upload, advising_on_failure(destination.repo_id):
        if upload.notice and confirm and not confirm():
            raise UsageError("nothing was sent")
        api = HfApi(token=destination.find_token())
        repo_id = _prepare_repository(api, upload.repo_type, destination)
        head = api.repo_info(repo_id, repo_type=upload.repo_type, revision=destination.revision).sha
        commit = api.create_commit(
            repo_id,
            plan_commit(upload, Snapshot(api, repo_id, upload.repo_type, head)),
            commit_message="Upload with edgewise",
            repo_type=upload.repo_type,
            revision=destination.revision,
            create_pr=destination.create_pr,
            parent_commit=head,  # The Hub then refuses it if another push has come between.
        )
    return commit.pr_url or commit.commit_url


def list_upload(name_or_path: str, destination: Destination, credits: Sequence[str] = ()) -> str:
    """Make the checks of `publish`, and return a line for each file that it would send."""
    destination.check(needs_token=False)
    lines = []
    with _announced_upload(name_or_path, destination, credits) as upload:
        for name in upload.files:
            size = (upload.folder / name).stat().st_size
            lines.append(f"{size:>13,}  {name}")
    return "\n".join(lines)


@contextmanager
def _announced_upload(name_or_path: str, destination: Destination, credits: Sequence[str]) -> Iterator[Upload]:
    with checked_upload(name_or_path, destination.repo_id, destination.find_token(), credits) as upload:
        logger.info("%s loads, and goes to the %s %s", name_or_path, upload.repo_type, destination.repo_id)
        if upload.notice:
            logger.warning("%s", upload.notice)
        yield upload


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


# A failed push in one line: the Hub's own reason, and what to do about it.

_ADVICE: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "The Hub does not accept the token; run `hf auth login` with a new one",
    HTTPStatus.FORBIDDEN: "If the token may not write there, use one that may, another repository, or --create_pr",
    HTTPStatus.NOT_FOUND: "Check the repository and the revision",
    HTTPStatus.PRECONDITION_FAILED: "Another push came first",
    HTTPStatus.TOO_MANY_REQUESTS: "Wait a while",
}


@contextmanager
def advising_on_failure(repo_id: str) -> Iterator[None]:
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

"""Fetch a backbone's files once, at one commit, and afterwards work from the cache without touching the network."""

from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from urllib.parse import quote

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status, http_backoff, validate_repo_id
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME, cached_file

from ..errors import DownloadError, InputError

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "token")

# Repositories often hold their weights in several formats. These are the files that we read.
_ESSENTIAL_FILES = (CONFIG_NAME, SAFE_WEIGHTS_NAME, "tokenizer_config.json")
# Any one of these will do. With none, transformers makes a tokenizer that knows no word, and says nothing.
_VOCABULARIES = (("tokenizer.json",), ("vocab.txt",), ("vocab.json", "merges.txt"))
_FILE_PATTERNS = (*_ESSENTIAL_FILES, "tokenizer.json", "*tokens*.json", "vocab.*", "merges.txt", "*.model")

# Long enough for a slow connection. Without a limit, a network that drops packets keeps the user waiting for minutes.
_SECONDS_TO_REACH_HUB = 10
_PASSING_FAILURES = (429, 500, 502, 503, 504)


def hub_options_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the options of `from_pretrained` that say where files come from."""
    return {name: options[name] for name in _HUB_OPTIONS if name in options}


def find_file(checkpoint: str, name: str, **hub_options: Any) -> str | None:
    """The path of a file in a folder or a repository, downloaded if need be. None if the checkpoint lacks it."""
    path: str | None = cached_file(checkpoint, name, _raise_exceptions_for_missing_entries=False, **hub_options)
    return path


def current_commit(name_or_path: str, revision: str | None = None) -> str | None:
    """The commit that a model's name and revision stand for now, or in the cache when offline. A folder has none."""
    if Path(name_or_path).exists():
        return None
    _check_is_hub_name(name_or_path)
    config_file = cached_file(name_or_path, CONFIG_NAME, revision=revision)
    return Path(config_file).parent.name if config_file else None


def backbone_folder(name_or_path: str, commit: str | None = None, **options: Any) -> Path:
    """The folder with a pretrained model's config, weights and tokenizer, downloaded if need be.

    Args:
        name_or_path: A model's name on the Hub, or a folder.
        commit: The model's commit on the Hub. Without one, any that is whole in the cache will do, or else the newest.
        options: Those of `from_pretrained`. Of them, `cache_dir`, `token`, `local_files_only` and `force_download`
            apply. `revision` does not, since it is meant for the reader.

    Raises:
        DownloadError: It is not in the cache and cannot be downloaded.
    """
    if Path(name_or_path, CONFIG_NAME).is_file():
        if not _has_vocabulary(Path(name_or_path)):
            raise InputError(f"{name_or_path} has no tokenizer.json, nor another file with the model's vocabulary")
        return Path(name_or_path)

    _check_is_hub_name(name_or_path)
    if not options.get("force_download"):
        for folder in _cached_snapshots(name_or_path, commit, options.get("cache_dir")):
            if _has_vocabulary(folder) and all((folder / name).is_file() for name in _ESSENTIAL_FILES):
                return folder
    if options.get("local_files_only"):
        raise _download_error(name_or_path, commit, "local_files_only is set")

    try:
        return _download(name_or_path, commit, options)
    except Exception as error:  # The Hub's client passes on its HTTP library's errors, which are not OSErrors.
        raise _download_error(name_or_path, commit, _cause(error)) from None


def _check_is_hub_name(name: str) -> None:
    try:
        validate_repo_id(name)
    except HFValidationError:
        raise InputError(f"{name}: there is no such folder with a {CONFIG_NAME}") from None


def _has_vocabulary(folder: Path) -> bool:
    return any(all((folder / name).is_file() for name in files) for files in _VOCABULARIES)


def _cached_snapshots(name: str, commit: str | None, cache_dir: str | None) -> list[Path]:
    """Other programs share the cache: they move its "main", and fetch only the files that they need themselves."""
    config_file = try_to_load_from_cache(name, CONFIG_NAME, cache_dir, revision=commit)
    snapshots = [Path(config_file).parent] if isinstance(config_file, str) else []
    if commit is None:
        model_folder = Path(cache_dir or constants.HF_HUB_CACHE).expanduser() / f"models--{name.replace('/', '--')}"
        snapshots += sorted(model_folder.glob("snapshots/*"), key=lambda folder: -folder.stat().st_mtime)
    return snapshots


def _download(name: str, commit: str | None, options: dict[str, Any]) -> Path:
    """`snapshot_download` would neither time out while it lists the files, nor wait for a Hub that is busy."""
    response = http_backoff(
        "GET",
        f"{constants.ENDPOINT}/api/models/{name}/revision/{quote(commit or 'main', safe='')}",
        headers=build_hf_headers(token=options.get("token")),
        timeout=_SECONDS_TO_REACH_HUB,
        retry_on_exceptions=(),
        retry_on_status_codes=_PASSING_FAILURES,
    )
    hf_raise_for_status(response)
    listing = response.json()

    download_options = {key: options[key] for key in ("cache_dir", "force_download", "token") if key in options}
    config_file = hf_hub_download(name, CONFIG_NAME, revision=listing["sha"], **download_options)
    for file in listing["siblings"]:
        file_name = file["rfilename"]
        is_wanted = "/" not in file_name and any(fnmatch(file_name, pattern) for pattern in _FILE_PATTERNS)
        if is_wanted and file_name != CONFIG_NAME:
            hf_hub_download(name, file_name, revision=listing["sha"], **download_options)
    return Path(config_file).parent


def _cause(error: Exception) -> str:
    if isinstance(error, GatedRepoError):
        reason = error.server_message or "the model is gated"
        return f"{reason.rstrip('.')}; ask for access on its page, and run `hf auth login`"
    if isinstance(error, RepositoryNotFoundError):
        return "there is no such folder, and no such model on the Hub; if it is private, run `hf auth login`"
    return getattr(error, "server_message", None) or str(error).strip().partition("\n")[0] or type(error).__name__


def _download_error(name: str, commit: str | None, cause: str) -> DownloadError:
    revision = f" --revision {commit}" if commit else ""
    files = " ".join(f'--include "{pattern}"' for pattern in ("*.json", "*.txt", "*.model", SAFE_WEIGHTS_NAME))
    return DownloadError(
        f"this reader needs the model {name}, which is not in the cache and could not be downloaded ({cause}). "
        f"Where it can be reached, run `hf download {name}{revision} {files}`; the reader then works offline"
    )

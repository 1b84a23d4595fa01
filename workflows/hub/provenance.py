"""Where rows and weights come from, as far as the user has said, and the licences that come with them.

A layout is not a source. A licence is the publisher's to choose, so none that grants rights is guessed.
"""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from datasets import Dataset
from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import HFValidationError, RemoteEntryNotFoundError

from edgewise.data_builders.formats.base.format import Credit
from edgewise.data_builders.formats.catalogue import CREDITS
from edgewise.modeling.common.checkpoints import ready_made
from edgewise.modeling.common.configuration import ReaderConfig

from ..errors import UsageError
from .card_arguments import HUB_LICENCES, CardArguments, check_claims
from .card_files import CARD_FILE, TAG, read_card, saved_card_file, stated_values

logger = logging.getLogger(__name__)

UNKNOWN = "unknown"

# A card marks each data set that its publisher named, so that what is made from its rows gives the same credit.
_NAMED_CREDIT = re.compile(r"<!-- credit (?P<name>[\w-]+) -->")
# Stored cards may have this line, and its licence in their metadata, for any rows in the data set's layout.
_GUESSED_CREDIT = re.compile(
    r"^- (?P<title>[^\n,]+), by [^\n]+\. Licence: (?P<licence>[\w.-]+?)(, which forbids commercial use)?\.$",
    re.MULTILINE,
)
_CHOSEN_LICENCE = "The weights are under "
_COMMIT = re.compile(r"[0-9a-f]{40}")
_CARD_SECTION = re.compile(r"^## (?P<heading>.*)\n(?P<body>(?:(?!## ).*\n)*)", re.MULTILINE)
_CARD_SCORES = re.compile(r"^(\| On validation data|No scores were recorded).*", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What a card may say of some rows.

    Args:
        credits: The public data sets that the user named, by their names for `--credit`.
        layouts: The public data sets that the rows only look like.
        stated_licences: The licences in the cards of the data sets that the rows were taken from.
        dataset_ids: The repositories on the Hub that the rows came from.
        dataset_names: What the user calls the data, in their own words.
        licence: The publisher's choice for what is made.
    """

    credits: dict[str, Credit] = field(default_factory=dict)
    layouts: dict[str, Credit] = field(default_factory=dict)
    stated_licences: list[str] = field(default_factory=list)
    dataset_ids: list[str] = field(default_factory=list)
    dataset_names: list[str] = field(default_factory=list)
    licence: str | None = None

    @property
    def source_licences(self) -> list[str]:
        return sorted({*self.stated_licences, *(credit.licence for credit in self.credits.values())})

    def with_claims(self, credits: Iterable[str] = (), licence: str | None = None) -> Self:
        """Add the public data sets that the user names, and their choice of a licence."""
        names = list(credits)
        check_claims(names, licence)
        named = self.credits | {name: CREDITS[name] for name in names}
        layouts = {name: credit for name, credit in self.layouts.items() if name not in named}
        return replace(self, credits=named, layouts=layouts, licence=licence or self.licence)

    def with_card(self, card_text: str) -> Self:
        """Take over the credits and the licences of a data set that the rows were read from."""
        names = [name for name in _NAMED_CREDIT.findall(card_text) if name in CREDITS]
        licences = [*self.stated_licences, *_licences_in(card_text)]
        return replace(self.with_claims(names), stated_licences=licences)

    def with_repository(self, dataset_id: str, revision: str | None = None) -> Self:
        """Name a data set on the Hub that the rows were read from, and take over what its card says."""
        if dataset_id in self.dataset_ids:
            return self
        provenance = self.with_card(_card_of(dataset_id, "dataset", revision))
        return replace(provenance, dataset_ids=[*self.dataset_ids, dataset_id])


@dataclass(frozen=True, kw_only=True)
class Parent:
    """The model that training started from.

    Args:
        is_reader: False for a backbone, and for random weights.
        ready_made_name: The pipeline's name, if the parent is its ready-made reader.
        repo_id: The parent's repository, if it came from the Hub.
        licences: The licences that its card states.
        excerpt: What a reader's card says of its training, in Markdown.
    """

    is_reader: bool = False
    ready_made_name: str | None = None
    repo_id: str | None = None
    licences: list[str] = field(default_factory=list)
    excerpt: str = ""


def find_provenance(
    rows: Dataset,
    arguments: CardArguments,
    paths: Iterable[str],
    dataset_id: str | None = None,
    revision: str | None = None,
) -> Provenance:
    """Gather what the flags say, and the cards of the built folders or the repository that the rows were read from."""
    provenance = Provenance(layouts=_layouts_of(rows))
    for path in paths:
        if Path(path).expanduser().is_dir():
            provenance = provenance.with_card(_card_of(path))
    if dataset_id:
        provenance = provenance.with_repository(dataset_id, revision)
    return provenance.with_claims(arguments.credit or (), arguments.license)


def provenance_of(rows: object) -> Provenance:
    """What a script's rows, in any form that a trainer takes, tell of themselves: their layouts and their source."""
    if isinstance(rows, str | os.PathLike) and Path(rows).expanduser().is_dir():
        return Provenance().with_card(_card_of(os.fspath(rows)))
    if not isinstance(rows, Dataset):
        return Provenance()
    provenance = Provenance(layouts=_layouts_of(rows))
    for dataset_id, commit in _repositories_of(rows):
        provenance = provenance.with_repository(dataset_id, commit)
    return provenance


def find_parent(name_or_path: str | None, config: ReaderConfig) -> Parent:
    """Read the card of the model that a run starts from.

    Args:
        name_or_path: A folder, a repository or a pipeline's name. Without one, the run starts from the backbone.
        config: The config of the model that is trained.
    """
    backbones = config.backbone_names()
    name = name_or_path or backbones.get("backbone_name_or_path")
    if not name:
        return Parent()
    location = ready_made.resolve_checkpoint(name)
    card_text = _card_of(location)
    if name in backbones.values():
        return Parent(licences=_licences_in(card_text))

    folder = Path(location).resolve()
    is_ready_made = folder.parent == ready_made.READY_MADE_FOLDER.resolve()
    # The limits of a ready-made reader tell which public test sets it has seen.
    topics = ("data", "limits") if is_ready_made else ("data", "parent")
    return Parent(
        is_reader=True,
        ready_made_name=folder.name if is_ready_made else None,
        repo_id=None if _is_local(location) else name,
        licences=_licences_in(card_text),
        excerpt=_excerpt(card_text, topics),
    )


def forbids_commercial_use(licence: str) -> bool:
    return "-nc" in licence or "noncommercial" in licence


def binding_licence(licences: Iterable[str]) -> str | None:
    """The strictest of those that bind what is made from their work: non-commercial, or else share-alike."""
    binding = [licence for licence in licences if forbids_commercial_use(licence) or "-sa-" in licence]
    binding.sort(key=lambda licence: (forbids_commercial_use(licence), "-sa-" in licence, licence))
    return binding[-1] if binding else None


def check_credits_are_named(card_text: str, card_file: Path, names: Sequence[str]) -> None:
    """Refuse a card that credits a data set from the rows' layout alone, unless the user has now named that set."""
    named_titles = {CREDITS[name].title for name in names}
    for match in _guessed_credits(card_text):
        if match["title"] not in named_titles:
            name = next(name for name, credit in CREDITS.items() if credit.title == match["title"])
            raise UsageError(
                f"{card_file}: nothing was sent, since the card credits {match['title']} (licence {match['licence']}), "
                f"which an earlier release guessed from the rows' layout. If they are from it, pass --credit {name}; "
                "if not, take that line and the licence out of the card"
            )


def _layouts_of(rows: Dataset) -> dict[str, Credit]:
    if not {"source", "format_version"} <= set(rows.column_names):  # They have not been built.
        return {}
    names = CREDITS.keys() & set(rows.with_format(None)["source"])
    return {name: CREDITS[name] for name in sorted(names)}


def _repositories_of(rows: Dataset) -> Iterator[tuple[str, str]]:
    """Each repository, with its commit, that `load_dataset` read the rows from.

    A `Dataset` does not record these. But its files lie in a folder named after the commit, as in the Hub's own cache.
    """
    folder_names = {Path(file["filename"]).parent.name for file in rows.cache_files}
    for commit in sorted(filter(_COMMIT.fullmatch, folder_names)):
        snapshots = list(Path(constants.HF_HUB_CACHE).glob(f"datasets--*/snapshots/{commit}"))
        if len(snapshots) == 1:  # A copy of a repository may share its commits.
            yield snapshots[0].parents[1].name.removeprefix("datasets--").replace("--", "/"), commit


def _is_local(name_or_path: str) -> bool:
    """A folder may have been removed since it was loaded, and its path must still not be taken for a repository."""
    path = Path(name_or_path).expanduser()
    return path.exists() or path.is_absolute()


def _card_of(name_or_path: str, repo_type: str = "model", revision: str | None = None) -> str:
    """The text of the card in a folder or a repository, which is empty if there is none that can be read."""
    try:
        if _is_local(name_or_path):
            card_file = saved_card_file(Path(name_or_path).expanduser())
            return read_card(card_file) if card_file else ""
        return read_card(Path(hf_hub_download(name_or_path, CARD_FILE, repo_type=repo_type, revision=revision)))
    except (RemoteEntryNotFoundError, HFValidationError, UsageError):
        return ""
    except OSError:  # The Hub client's errors are of this kind too.
        logger.warning("the card of %s cannot be read, so its licence is not carried over", name_or_path)
        return ""


def _licences_in(card_text: str) -> list[str]:
    """The licences that a card states, without any that was guessed from a layout."""
    ignored = {UNKNOWN}
    if _CHOSEN_LICENCE not in card_text:
        ignored.update(match["licence"] for match in _guessed_credits(card_text))
    licences = stated_values(card_text, "license")
    return [licence for licence in licences if licence in HUB_LICENCES and licence not in ignored]


def _excerpt(card_text: str, topics: Sequence[str]) -> str:
    """The sections on these topics, without scores or guessed credits. A user's own README is not quoted."""
    if TAG not in stated_values(card_text, "tags"):
        return ""
    for match in _guessed_credits(card_text):
        card_text = card_text.replace(match[0], "")
    bodies = []
    for section in _CARD_SECTION.finditer(f"{card_text}\n"):
        if any(topic in section["heading"].lower() for topic in topics):
            bodies.append(_CARD_SCORES.sub("", section["body"]).strip())
    return "\n\n".join(bodies).strip()


def _guessed_credits(card_text: str) -> list[re.Match[str]]:
    titles = {credit.title for credit in CREDITS.values()}
    return [match for match in _GUESSED_CREDIT.finditer(card_text) if match["title"] in titles]

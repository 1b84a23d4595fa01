"""Where rows and weights come from, as far as the user has said. A layout is not a source."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from datasets import Dataset
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import RemoteEntryNotFoundError

from edgewise.data_builders.formats.base.format import Credit
from edgewise.data_builders.formats.catalogue import CREDITS

from ..errors import UsageError
from .card_arguments import HUB_LICENCES, UNKNOWN, CardArguments
from .card_files import CARD_FILE, read_card, saved_card_file, split_card, values_of

logger = logging.getLogger(__name__)

# A card marks each data set that its publisher named, so that what is made from its rows gives the same credit.
_NAMED_CREDIT = re.compile(r"<!-- credit (?P<name>[\w-]+) -->")
# Earlier releases wrote this line, and put its licence in the metadata, for any rows in the data set's layout.
_GUESSED_CREDIT = re.compile(
    r"^- (?P<title>[^\n,]+), by [^\n]+\. Licence: (?P<licence>[\w.-]+?)(, which forbids commercial use)?\.$",
    re.MULTILINE,
)
_CHOSEN_LICENCE = "The weights are under "


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What a card may say of some rows.

    Args:
        credits: The public data sets that the user named, by their names for `--credit`.
        layouts: The public data sets that the rows only look like.
        stated_licences: Those in the cards of the data sets that the rows were taken from.
        dataset_id: The rows' repository, if they came from the Hub.
        licence: The publisher's choice for what is made.
    """

    credits: dict[str, Credit] = field(default_factory=dict)
    layouts: dict[str, Credit] = field(default_factory=dict)
    stated_licences: list[str] = field(default_factory=list)
    dataset_id: str | None = None
    licence: str | None = None

    @property
    def source_licences(self) -> list[str]:
        return sorted({*self.stated_licences, *(credit.licence for credit in self.credits.values())})


def find_provenance(
    rows: Dataset,
    arguments: CardArguments,
    paths: Iterable[str],
    dataset_id: str | None = None,
    revision: str | None = None,
) -> Provenance:
    """Gather what the flags say, and the cards of the built folders or the repository that the rows were read from."""
    card_texts = [card_of(path) for path in paths if Path(path).expanduser().is_dir()]
    if dataset_id:
        card_texts.append(card_of(dataset_id, "dataset", revision))
    names = [*(arguments.credit or ()), *_NAMED_CREDIT.findall("".join(card_texts))]
    credits = {name: CREDITS[name] for name in names if name in CREDITS}
    layouts = sorted(CREDITS.keys() & set(rows["source"]) - credits.keys())
    return Provenance(
        credits=credits,
        layouts={name: CREDITS[name] for name in layouts},
        stated_licences=[licence for card_text in card_texts for licence in licences_in(card_text)],
        dataset_id=dataset_id,
        licence=arguments.license,
    )


def card_of(name_or_path: str, repo_type: str = "model", revision: str | None = None) -> str:
    """The text of the card in a folder or a repository, which is empty if there is none that can be read."""
    try:
        folder = Path(name_or_path).expanduser()
        if folder.is_dir():
            card_file = saved_card_file(folder)
            return read_card(card_file) if card_file else ""
        return read_card(Path(hf_hub_download(name_or_path, CARD_FILE, repo_type=repo_type, revision=revision)))
    except (RemoteEntryNotFoundError, UsageError):
        return ""
    except OSError:  # The Hub client's errors are of this kind too.
        logger.warning("the card of %s cannot be read, so its licence is not carried over", name_or_path)
        return ""


def licences_in(card_text: str) -> list[str]:
    """Those that a card states, without any that an earlier release guessed from a layout."""
    try:
        metadata, _ = split_card(card_text, CARD_FILE)
    except UsageError:  # A README that is no card states none.
        return []
    ignored = {UNKNOWN}
    if _CHOSEN_LICENCE not in card_text:
        ignored.update(match["licence"] for match in _guessed_credits(card_text))
    return [licence for licence in values_of(metadata, "license") if licence in HUB_LICENCES and licence not in ignored]


def check_credits_are_named(card_text: str, card_file: Path, names: Sequence[str]) -> None:
    """Refuse a card of an earlier release that credits a data set, unless the user has now named that set."""
    named_titles = {CREDITS[name].title for name in names}
    for match in _guessed_credits(card_text):
        if match["title"] not in named_titles:
            name = next(name for name, credit in CREDITS.items() if credit.title == match["title"])
            raise UsageError(
                f"{card_file}: nothing was sent, since the card credits {match['title']} (licence {match['licence']}), "
                f"which an earlier release guessed from the rows' layout. If they are from it, pass --credit {name}; "
                "if not, take that line and the licence out of the card"
            )


def _guessed_credits(card_text: str) -> list[re.Match[str]]:
    titles = {credit.title for credit in CREDITS.values()}
    return [match for match in _GUESSED_CREDIT.finditer(card_text) if match["title"] in titles]

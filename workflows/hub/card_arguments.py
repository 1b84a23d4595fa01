"""The flags by which a user says what a card may claim. Commands import this at once, so it imports little."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..arguments import ConfigArguments, option
from ..errors import UsageError, check_name

# The identifiers that the Hub takes in a card's metadata. It refuses a push with any other.
HUB_LICENCES = """
    afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0
    bigscience-openrail-m bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5
    cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0
    cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0
    cdla-permissive-2.0 cdla-sharing-1.0 creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0
    eupl-1.1 eupl-1.2 fair-noncommercial-research-license gemma gfdl gpl gpl-2.0 gpl-3.0 grok2-community h-research
    intel-research isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4 lppl-1.3c mit
    mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openmdw-1.0 openmdw-1.1 openrail openrail++ osl-3.0 other pddl postgresql
    unknown unlicense wtfpl zlib
""".split()


@dataclass(kw_only=True)
class CardArguments(ConfigArguments):
    """A card names a source or a licence only if the user does."""

    credit: list[str] | None = option(
        "a public data set that the rows are from, as in squad, for the card; may be repeated", action="append"
    )
    license: str | None = option("for the card: one of the Hub's identifiers, such as apache-2.0")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_claims(self.credit or (), self.license)


def check_claims(credits: Iterable[str], licence: str | None) -> None:
    """Refuse a credit that is no public data set's, and a licence that the Hub does not know."""
    for name in credits:
        from edgewise.data_builders.formats.catalogue import CREDITS  # Slow to import, so only for a given flag.

        if name not in CREDITS:
            raise UsageError(f"--credit takes one of {', '.join(sorted(CREDITS))}; got {name!r}")
    if licence is not None:
        check_name(licence, HUB_LICENCES, "--license takes one of the Hub's identifiers, or other; it has no")

"""Cards for the Hub."""

from collections.abc import Iterable
from typing import Any

from huggingface_hub import DatasetCard, DatasetCardData

from edgewise.data_builders.building import count_notes
from edgewise.data_builders.catalogue import CREDITS
from edgewise.data_builders.formats import Credit


def credits_of(rows: Any) -> list[Credit]:
    return [CREDITS[source] for source in sorted(set(rows["source"])) if source in CREDITS]


def credit_lines(credits: Iterable[Credit]) -> str:
    return "\n".join(
        f"- {credit.title}, by {credit.authors}. Licence: {credit.licence}"
        + (", which forbids commercial use." if "-nc" in credit.licence else ".")
        for credit in credits
    )


def table(rows: dict[str, Any], headings: tuple[str, str]) -> str:
    lines = [headings, ("---", "---"), *((f"`{name}`", str(value).replace("|", r"\|")) for name, value in rows.items())]
    return "\n".join(f"| {name} | {value} |" for name, value in lines)


def dataset_card(rows: Any, config: Any, split: str) -> DatasetCard:
    credits = credits_of(rows)
    data = DatasetCardData(
        license=sorted({credit.licence for credit in credits}) or None,
        tags=["edgewise", config.task],
        configs=[{"config_name": "default", "data_files": [{"split": split, "path": "data.parquet"}]}],
    )
    facts = {"examples": len(rows), "format_version": config.format_version, **count_notes(rows)}
    facts |= {name: getattr(config, name) for name in config.structure_settings}
    return DatasetCard(f"""---
{data.to_yaml()}
---

# Examples for the `{config.task}` task, with their structure

Built by Edgewise for its `{config.method}` method. The structure was added by program, and nobody has checked it.
It holds no token ids, so it suits any backbone. Open it with `datasets.load_dataset`.

{table(facts, ("Count or setting", "Value"))}

## Source

{credit_lines(credits) or "The publisher's own data. Its source and licence are not recorded here."}
""")

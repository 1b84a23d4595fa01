"""Cards for the Hub."""

import html
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from huggingface_hub import DatasetCard, DatasetCardData, EvalResult, ModelCard, ModelCardData, SpaceCard, SpaceCardData

from edgewise.data_builders.building import count_notes
from edgewise.data_builders.formats.catalogue import CREDITS
from edgewise.data_builders.formats.format import Credit

from ..methods.method import Method

DATA_FILE = r"data-[0-9a-f]{16}\.parquet"
_LIBRARIES = ("edgewise", "transformers", "torch", "datasets")
_UNPUBLISHED = "path/to/this/folder"
_NOT_SCORES = ("loss", "examples", "seconds")


@dataclass(frozen=True)
class Run:
    """What a card tells of the training."""

    credits: list[Credit]
    dataset_id: str | None
    settings: dict[str, Any]
    scores: dict[str, float]


def credits_of(rows: Any) -> list[Credit]:
    return [CREDITS[source] for source in sorted(set(rows["source"])) if source in CREDITS]


def _credit_lines(credits: Iterable[Credit]) -> str:
    return "\n".join(
        f"- {credit.title}, by {credit.authors}. Licence: {credit.licence}"
        + (", which forbids commercial use." if "-nc" in credit.licence else ".")
        for credit in credits
    )


def _table(rows: dict[str, Any], headings: tuple[str, str]) -> str:
    lines = [headings, ("---", "---"), *((f"`{name}`", str(value).replace("|", r"\|")) for name, value in rows.items())]
    return "\n".join(f"| {name} | {value} |" for name, value in lines)


def dataset_card(rows: Any, config: Any, split: str, data_file: str) -> DatasetCard:
    credits = credits_of(rows)
    data = DatasetCardData(
        license=sorted({credit.licence for credit in credits}) or None,
        tags=["edgewise", config.task],
        configs=[{"config_name": "default", "data_files": [{"split": split, "path": data_file}]}],
    )
    facts = {"examples": len(rows), "format_version": config.format_version, **count_notes(rows)}
    facts |= {name: config.to_diff_dict()[name] for name in config.structure_settings}
    return DatasetCard(f"""---
{data.to_yaml()}
---

# Examples for the `{config.task}` task, with their structure

Built by Edgewise for its `{config.method}` method. The structure was added by program, and nobody has checked it.
It holds no token ids, so it suits any backbone. Open it with `datasets.load_dataset`.

{_table(facts, ("Count or setting", "Value"))}

## Source

{_credit_lines(credits) or "The publisher's own data. Its source and licence are not recorded here."}
""")


def model_card(method: Method, config: Any, run: Run | None = None) -> ModelCard:
    saved, run = config.to_diff_dict(), run or Run([], None, {}, {})
    bases = [name for key, name in saved.items() if key.endswith("_name_or_path") and name]
    data_name = " and ".join(credit.title for credit in run.credits) or run.dataset_id or "the publisher's own data"
    results = [
        EvalResult(config.task, run.dataset_id or "custom", data_name, name, value, dataset_split="validation")
        for name, value in run.scores.items()
        if not name.endswith(_NOT_SCORES)
    ]
    data = ModelCardData(
        library_name="transformers",
        tags=["edgewise", config.task],
        base_model=list(dict.fromkeys(name for name in bases if "/" in name)) or None,
        datasets=[run.dataset_id] if run.dataset_id else None,
        model_name=method.model_class.__name__,
        eval_results=results or None,
    )
    own = {
        name: saved[name]
        for name in config.settings()
        if name != "answers" and not isinstance(saved[name], dict | None)
    }
    scores = _table({name: round(value, 4) for name, value in run.scores.items()}, ("On validation data", "Value"))
    return ModelCard(f"""---
{data.to_yaml()}
---

# {method.model_class.__name__}

{method.card.summary} Made with Edgewise{f", starting from {' and '.join(dict.fromkeys(bases))}" if bases else ""}.

## Use

The code is in this repository, so it needs only transformers and torch. Read it before you trust it.

```python
from transformers import pipeline

read = pipeline("{config.task}", model="{_UNPUBLISHED}", trust_remote_code=True)
print(read({json.dumps(method.card.example)}))
```

## Data and scores

{_credit_lines(run.credits) or f"Trained on {data_name}."}

{scores if results else "No scores were recorded."}

## Limits

{method.card.limits}

## Settings

{_table(own | run.settings, ("Setting", "Value"))}

{_table({name: version(name) for name in _LIBRARIES}, ("Library", "Version"))}

## Citation

{method.card.citation}
""")


def with_repository(card: str, repo_id: str) -> str:
    """The usage snippet names the repository that the card goes to."""
    return re.sub(r'(pipeline\("[\w-]+", model=)"[^"]*"', lambda match: f'{match[1]}"{repo_id}"', card)


def metric_card(script: str, repo_id: str) -> tuple[SpaceCard, str]:
    """The Space's card and its one page, from the strings in the metric's script."""
    summary, *rest = re.findall(r'"""(.*?)"""', script, re.DOTALL) or [repo_id]
    usage = f'import evaluate\n\nmetric = evaluate.load("{repo_id}")'
    inputs = "".join(rest[:1]).strip()
    data = SpaceCardData(title=repo_id.rpartition("/")[2], sdk="static", tags=["evaluate", "metric", "edgewise"])
    card = SpaceCard(f"---\n{data.to_yaml()}\n---\n\n{summary}\n\n```python\n{usage}\n```\n\n```\n{inputs}\n```\n")
    text = "\n\n".join([summary, usage, inputs])
    return (
        card,
        f'<!doctype html><meta charset="utf-8"><title>{html.escape(repo_id)}</title><pre>{html.escape(text)}</pre>\n',
    )

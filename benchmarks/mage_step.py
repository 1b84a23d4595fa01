"""Where a whole training step of the cloze reader goes, on bAbI task 2 at batch 16, with each scan."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from runs import babi_files, parser, print_row
from timing import median_seconds

from edgewise.data_builders import build_dataset
from edgewise.modeling import MageConfig, MageGru, MageGruForCloze, MageProcessor

TYPICAL_RANKS = slice(592, 608)  # 16 of the 1,000 examples by length, a little above the median.


def training_step(model: MageGruForCloze, optimizer: torch.optim.Optimizer, batch: Any, scan: str) -> None:
    for module in model.modules():
        if isinstance(module, MageGru):
            module.scan = scan
    optimizer.zero_grad()
    model(**batch).loss.backward()
    optimizer.step()


def main() -> None:
    args = parser(__doc__).parse_args()
    train_file, _ = babi_files(args.data, task=2)
    rows = build_dataset("mage", train_file)
    processor = MageProcessor.from_examples(rows, MageConfig())
    model = MageGruForCloze(processor.config)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    by_length = np.argsort(rows["length"][:], kind="stable")
    fetch = partial(rows.__getitems__, by_length[TYPICAL_RANKS].tolist())  # As a DataLoader does.
    step = partial(training_step, model, optimizer, processor(fetch()))
    tasks: dict[str, Callable[[], object]] = {
        "portable step": partial(step, "portable"),
        "compiled step": partial(step, "auto"),
        "fetch and collate": lambda: processor(fetch()),
        "fetch, collate, predict and decode": lambda: processor.predict(model, fetch()),
    }
    seconds = median_seconds(tasks, rounds=20)
    row = {}
    for name in tasks:
        row[f"{name} / compiled step"] = round(seconds[name] / seconds["compiled step"], 2)
    print_row(row)


if __name__ == "__main__":
    main()

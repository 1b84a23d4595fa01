"""Where a whole training step of the cloze reader goes, on bAbI task 2 at batch 16, with each scan."""

import json
from collections.abc import Callable
from functools import partial

import torch
from runs import parser
from timing import median_seconds

from edgewise.data_builders import build_dataset
from edgewise.modeling import MageConfig, MageGru, MageGruForCloze, MageProcessor


def main() -> None:
    rows = build_dataset("mage", parser(__doc__).parse_args().data / "babi/qa2_two-supporting-facts_train.txt")
    processor = MageProcessor.from_examples(rows, MageConfig())
    model = MageGruForCloze(processor.config)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    typical = sorted(range(len(rows)), key=rows["length"][:].__getitem__)[592:608]
    batch = processor(rows.__getitems__(typical))

    def step(scan: str) -> None:
        for layer in model.modules():
            if isinstance(layer, MageGru):
                layer.scan = scan
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()

    calls: dict[str, Callable[[], object]] = {
        "portable step": partial(step, "portable"),
        "compiled step": partial(step, "auto"),
        "fetch and collate": lambda: processor(rows.__getitems__(typical)),
        "fetch, collate, predict and decode": lambda: processor.predict(model, rows.__getitems__(typical)),
    }
    seconds = median_seconds(calls, rounds=20)
    print(
        json.dumps(
            {f"{name} / compiled step": round(value / seconds["compiled step"], 2) for name, value in seconds.items()}
        )
    )


if __name__ == "__main__":
    main()

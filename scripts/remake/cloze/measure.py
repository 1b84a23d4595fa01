"""Score the shipped cloze reader, its backbone alone, and three seeds of its recipe with and without edges.

    python scripts/remake/cloze/measure.py DATA out/cloze

DATA also holds cbt/. The backbone runs once, and its vectors are kept in the second folder, as for
remake.py.
"""

import json
import random
from statistics import fmean
from typing import Any

from answer_scores import is_right, scores_of
from cached_reader import predict
from everyday_passages import read_passages
from remake import start, trained_reader
from state_cache import DEVICE, Row, StateCache
from training_mix import built, read_mix
from zero_shot import zero_shot_answers

from edgewise.data_builders import build_dataset
from edgewise.modeling import MageGruForCloze

SEEDS = (0, 1, 2)
NUM_CBT_QUESTIONS = 250  # Of 2,000. Each is seven times as long as a passage of LAMBADA.


def print_row(**row: Any) -> None:
    print(json.dumps(row), flush=True)


def main() -> None:
    arguments = start(__doc__)
    cache = StateCache(arguments.folder / "states")
    cbt = list(build_dataset("mage", arguments.data / "cbt/cbtest_NE_valid_2000ex.txt.gz"))
    random.Random(0).shuffle(cbt)
    test_sets: dict[str, list[Row]] = {
        "lambada": list(build_dataset("mage", arguments.data / "lambada/lambada_test_plain_text.txt.gz")),
        "cbt": cbt[:NUM_CBT_QUESTIONS],
        "everyday": built(read_passages("test")),
    }

    shipped = MageGruForCloze.from_pretrained("cloze").to(DEVICE)
    for name, rows in test_sets.items():
        print_row(reader="shipped", set=name, examples=len(rows), **scores_of(rows, predict(shipped, rows, cache)))
        answers = zero_shot_answers(shipped, rows, cache)
        print_row(reader="backbone alone", set=name, accuracy=round(fmean(map(is_right, rows, answers)), 3))

    mix = read_mix(arguments.data)
    for seed in SEEDS:
        for cell in ("mage", "gru"):
            model = trained_reader(mix, cache, arguments.folder, cell, seed)
            for name, rows in test_sets.items():
                print_row(reader=cell, seed=seed, set=name, **scores_of(rows, predict(model, rows, cache)))


if __name__ == "__main__":
    main()

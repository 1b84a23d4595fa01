"""LAMBADA and the CNN sample: MAGE, a plain GRU, and the passage's most frequent candidate."""

import json
from collections import Counter
from typing import Any

from runs import evaluated, parser, trained

from edgewise.data_builders import build_dataset
from edgewise.modeling.text.mentions import may_be_noun
from edgewise.modeling.text.words import fold
from edgewise.workflows.data import of_split

CORPORA = {
    "lambada": ("lambada/lambada_development_plain_text.txt.gz", "lambada/lambada_test_plain_text.txt.gz", None),
    "cnn": ("cnn/cnn_questions_789.tar.gz", "cnn/cnn_questions_789.tar.gz", "test"),
}


def most_frequent_candidate(row: dict[str, Any]) -> str:
    words = map(fold, row["tokens"][: row["sequence_starts"][-1]])
    counts = Counter(word for word in words if (word in row["candidates"] if row["candidates"] else may_be_noun(word)))
    return max(counts, key=counts.__getitem__, default="")


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--corpora", nargs="+", default=list(CORPORA))
    given = flags.parse_args()
    for name in given.corpora:
        train_file, test_file, split = CORPORA[name]
        rows = of_split(build_dataset("mage", given.data / test_file), split)
        right = sum(most_frequent_candidate(row) == fold(row["answer"]) for row in rows)
        print(json.dumps({"corpus": name, "most frequent candidate": right / len(rows)}), flush=True)
        for cell in ("mage", "gru"):
            folder, overrides = given.output_dir / f"{name}-{cell}", ["--config_overrides", f"cell={cell}"]
            trained(folder, f"mage-{name}-cpu.yaml", "--train_file", given.data / train_file, *overrides)
            scores = evaluated(folder, "test", given.data / test_file, *(["--split", split] if split else []))
            print(json.dumps({"corpus": name, "cell": cell, **scores}), flush=True)


if __name__ == "__main__":
    main()

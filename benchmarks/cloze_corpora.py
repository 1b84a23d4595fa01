"""LAMBADA and the CNN sample: MAGE, a plain GRU, and the passage's most frequent candidate."""

from collections import Counter
from typing import Any, NamedTuple

from runs import evaluated, parser, print_row, trained

from edgewise.data_builders import build_dataset
from edgewise.modeling.text.mentions import may_be_noun
from edgewise.modeling.text.words import fold
from edgewise.workflows.prediction.data import of_split


class Corpus(NamedTuple):
    train_file: str
    test_file: str
    test_split: str | None = None  # For an archive that holds several.


CORPORA = {
    "lambada": Corpus("lambada/lambada_development_plain_text.txt.gz", "lambada/lambada_test_plain_text.txt.gz"),
    "cnn": Corpus("cnn/cnn_questions_789.tar.gz", "cnn/cnn_questions_789.tar.gz", "test"),
}


def most_frequent_candidate(row: dict[str, Any]) -> str:
    """Where the example names no candidates, every word that could be a noun is one."""
    query_start = row["sequence_starts"][-1]
    words = map(fold, row["tokens"][:query_start])
    if row["candidates"]:
        counts = Counter(word for word in words if word in row["candidates"])
    else:
        counts = Counter(filter(may_be_noun, words))
    return max(counts, key=counts.__getitem__, default="")


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--corpora", nargs="+", choices=list(CORPORA), default=list(CORPORA))
    args = flags.parse_args()
    for name in args.corpora:
        corpus = CORPORA[name]
        train_file = args.data / corpus.train_file
        test_file = args.data / corpus.test_file
        rows = of_split(build_dataset("mage", test_file), corpus.test_split)
        num_right = sum(most_frequent_candidate(row) == fold(row["answer"]) for row in rows)
        print_row({"corpus": name, "most frequent candidate": num_right / len(rows)})

        split_flags = ["--split", corpus.test_split] if corpus.test_split else []
        for cell in ("mage", "gru"):
            folder = args.output_dir / f"{name}-{cell}"
            trained(folder, f"mage-{name}-cpu.yaml", "--train_file", train_file, "--config_overrides", f"cell={cell}")
            scores = evaluated(folder, "test", test_file, *split_flags)
            print_row({"corpus": name, "cell": cell, **scores})


if __name__ == "__main__":
    main()

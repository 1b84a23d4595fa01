"""How often a proposition and its negation get labels that fit: one true and one false, or both unknown.

Each proposition that has an auxiliary and no negation gets a "not" after that auxiliary. `by_construction` is the share
of all such pairs that `english_rules` read as one claim. A reader is run on a seeded sample of them.
"""

import random
import re
from pathlib import Path

import torch

from benchmarks.beliefs.prose import DATA_FILES, load_pipeline
from benchmarks.runs import parser, print_row
from edgewise.data_builders import build_dataset
from edgewise.modeling.breakpoint.english.negation import as_claim

AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|will|(?:has|have|had)(?= (?:been|\w+ed)\b))\b")
NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|cannot)\b|n['’]t", re.IGNORECASE)
FITTING_LABELS = {("true", "false"), ("false", "true"), ("unknown", "unknown")}


def stories_with_pairs(data_file: Path) -> list[tuple[list[str], list[str]]]:
    """A story's sentences for each of its propositions that can be negated, with the two wordings."""
    found = []
    for row in build_dataset("breakpoint", str(data_file)):
        [story] = row["stories"]
        for text in story["propositions"]:
            if AUXILIARY.search(text) and not NEGATION.search(text):
                found.append((story["sentences"], [text, AUXILIARY.sub(r"\g<0> not", text, count=1)]))
    return found


def is_one_claim(affirmative: str, negated: str) -> bool:
    return as_claim(negated) == (as_claim(affirmative).text.removesuffix("."), True)


def main() -> None:
    flags = parser(__doc__, bf16=True)
    flags.add_argument("--readers", nargs="+", default=["belief-tracking:plain", "belief-tracking"])
    flags.add_argument("--set", choices=DATA_FILES, default="real")
    flags.add_argument("--pairs", type=int, help="run the readers on a seeded sample of this many")
    args = flags.parse_args()

    stories = stories_with_pairs(args.data / DATA_FILES[args.set])
    share = sum(is_one_claim(*pair) for _, pair in stories) / len(stories)
    print_row({"pairs": len(stories), "by_construction": round(share, 3)})
    sample = random.Random(0).sample(stories, min(len(stories), args.pairs or len(stories)))
    for name in args.readers:
        with torch.autocast("cpu", torch.bfloat16, enabled=args.bf16):
            results = load_pipeline(name)([{"story": story, "propositions": pair} for story, pair in sample])
        fits = [(one["label"], other["label"]) in FITTING_LABELS for each in results for one, other in each["beliefs"]]
        print_row({"reader": name, "pairs": len(sample), "beliefs": len(fits), "fit": round(sum(fits) / len(fits), 3)})


if __name__ == "__main__":
    main()

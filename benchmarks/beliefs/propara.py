"""ProPara's recipe on dev and test, beside predicting that nothing happens and beside rules on the words."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.runs import evaluated, parser, print_row, trained
from edgewise.data_builders.io.sources import file_source
from edgewise.metrics.propara.propara_grids import NONEXISTENT, UNKNOWN_PLACE, action_rows
from edgewise.metrics.propara.propara_scoring import propara_scores

PLACE_AFTER_PREPOSITION = re.compile(r"\b(?:in|into|to|on|onto) (?:(?:the|a|an|your) )?(\w+)")

Tracker = Callable[[str, list[str]], list[str]]  # from a participant and the sentences to its states


def nothing_happens(participant: str, sentences: list[str]) -> list[str]:
    return [UNKNOWN_PLACE] * (len(sentences) + 1)


def word_rules(participant: str, sentences: list[str]) -> list[str]:
    """What the first sentence does not name is created when first named. What it names is destroyed when last named,
    unless that is at the end. A sentence that names it puts it at the word after a preposition.
    """
    names = [name.strip().lower().removesuffix("s") for name in participant.split(";")]
    sentences = [sentence.lower() for sentence in sentences]
    mentions = [step for step, sentence in enumerate(sentences) if any(name in sentence for name in names)]
    if not mentions:
        return nothing_happens(participant, sentences)

    is_there_at_first = mentions[0] == 0
    states = [UNKNOWN_PLACE if is_there_at_first else NONEXISTENT]
    for step, sentence in enumerate(sentences):
        state = states[-1]
        place = PLACE_AFTER_PREPOSITION.search(sentence)
        if is_there_at_first and step == mentions[-1] and step < len(sentences) - 1:
            state = NONEXISTENT
        elif step in mentions and place:
            state = place[1]
        elif step == mentions[0]:
            state = UNKNOWN_PLACE
        states.append(state)
    return states


def baseline_scores(track: Tracker, grids_file: Path) -> dict[str, Any]:
    predictions: list[Any] = []
    answers: list[Any] = []
    for line in file_source(grids_file).filled_lines():
        paragraph = json.loads(line.text)
        gold = dict(zip(paragraph["participants"], paragraph["states"], strict=True))
        predicted = {participant: track(participant, paragraph["sentence_texts"]) for participant in gold}
        answers += action_rows(paragraph["para_id"], gold)
        predictions += action_rows(paragraph["para_id"], predicted)
    return propara_scores(predictions, answers)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--splits", nargs="+", choices=["dev", "test"], default=["dev", "test"])
    args = flags.parse_args()
    grids = {split: args.data / f"propara/grids.v1.{split}.json.gz" for split in ("train", "dev", "test")}
    folder = args.output_dir / "propara"
    dev_scores = trained(
        folder, "breakpoint-propara-cpu.yaml", "--train_file", grids["train"], "--validation_file", grids["dev"]
    )
    for split in args.splits:
        for baseline in (nothing_happens, word_rules):
            print_row({"split": split, "system": baseline.__name__, **baseline_scores(baseline, grids[split])})
        scores = dev_scores if split == "dev" else evaluated(folder, split, grids[split])
        print_row({"split": split, "system": "recipe", **scores})


if __name__ == "__main__":
    main()

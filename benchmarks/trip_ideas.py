"""TRIP: the recipe's test scores, and what each kind of evidence is worth.

The evidence is compared by five-fold cross-validation on dev, by story, fitting only the conflict head over the
recipe's trained model. That model has seen most of dev's states, which flatters the beliefs.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import torch
from runs import evaluated, parser, print_row, trained
from torch import Tensor

from edgewise.data_builders import build_dataset
from edgewise.data_builders.formats.beliefs.trip import remixed_pairs
from edgewise.modeling.breakpoint.breakpoint_conflicts import ConflictHead, candidates_of
from edgewise.modeling.breakpoint.breakpoint_losses import conflict_loss
from edgewise.workflows.prediction.loading import load_checkpoint

NUM_FOLDS = 5
NUM_EPOCHS = 6
# These two are the recipe's.
BATCH_SIZE = 4
LEARNING_RATE = 4e-3
IDEAS = {
    "position and word overlap": ["position"],
    "+ breakpoints": ["position", "breakpoints"],
    "+ clashing beliefs": ["position", "beliefs"],
    "+ NLI": ["position", "entailment"],
    "+ NLI + clashing beliefs": ["position", "entailment", "beliefs"],
}

Row = dict[str, Any]


class Pair(NamedTuple):
    """A pair of stories with its features for every kind of evidence, so that fitting a head runs no encoder."""

    row: Row
    features: dict[str, Tensor]
    labels: dict[str, Tensor]


@torch.no_grad()
def encode_pairs(model: Any, processor: Any, head: ConflictHead, rows: Iterable[Row]) -> list[Pair]:
    pairs = []
    for row in rows:
        inputs = processor(row)
        labels = inputs.pop("labels")
        conflict_inputs = inputs.pop("conflict_inputs")
        sentences = model.encoder(**inputs["stories"]).means[inputs["sentence_index"]]
        features = head.features(model.encoder, sentences, model(**inputs).logits, conflict_inputs)
        pairs.append(Pair(row, features, labels))
    return pairs


def conflict_logits(head: ConflictHead, pair: Pair, kinds: list[str]) -> Tensor:
    logits: Tensor = head({kind: pair.features[kind] for kind in kinds})
    return logits


def fit(head: ConflictHead, pairs: list[Pair], kinds: list[str]) -> None:
    """From zero, with a learning rate that falls linearly."""
    for weight in head.parameters():
        torch.nn.init.zeros_(weight)
    optimizer = torch.optim.Adam(head.parameters())
    batches: list[Tensor] = []
    for _ in range(NUM_EPOCHS):
        batches += torch.randperm(len(pairs)).split(BATCH_SIZE)

    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        optimizer.zero_grad()
        for index in batch.tolist():
            logits = conflict_logits(head, pairs[index], kinds)
            conflict_loss(logits, pairs[index].labels).backward()
        optimizer.step()


def tiers_reached(head: ConflictHead, pair: Pair, kinds: list[str]) -> dict[str, bool]:
    probabilities = conflict_logits(head, pair, kinds).softmax(0).tolist()
    in_implausible_story = []
    for probability, candidate in zip(probabilities, candidates_of(pair.row["stories"]), strict=True):
        story, *sentences = candidate
        if story != pair.row["plausible"]:
            in_implausible_story.append((probability, sentences))
    chose_the_story = sum(probability for probability, _ in in_implausible_story) > 0.5
    _, conflict = max(in_implausible_story)
    return {"accuracy": chose_the_story, "consistency": chose_the_story and conflict == pair.row["conflict"]}


def cross_validate(
    head: ConflictHead, training_folds: list[list[Pair]], folds: list[list[Pair]], kinds: list[str]
) -> dict[str, float]:
    num_right: Counter[str] = Counter()
    for held_out, fold in enumerate(folds):
        training_pairs = []
        for training_fold in training_folds[:held_out] + training_folds[held_out + 1 :]:
            training_pairs += training_fold
        fit(head, training_pairs, kinds)
        for pair in fold:
            num_right.update(tiers_reached(head, pair, kinds))
    num_pairs = sum(map(len, folds))
    return {tier: round(count / num_pairs, 3) for tier, count in num_right.items()}


def compare_ideas(checkpoint: str, dev: list[Row]) -> None:
    torch.manual_seed(0)
    _, model, processor = load_checkpoint(checkpoint, {})
    config = model.config.updated(conflict_evidence=["breakpoints", "beliefs", "entailment"])
    head = ConflictHead(model.encoder, config)

    rows_by_fold: list[list[Row]] = [[] for _ in range(NUM_FOLDS)]
    for row in dev:
        rows_by_fold[int(row["group"]) % NUM_FOLDS].append(row)
    folds = [encode_pairs(model, processor, head, rows) for rows in rows_by_fold]
    for name, kinds in IDEAS.items():
        print_row({name: cross_validate(head, folds, folds, kinds)})

    enlarged_folds = []
    for rows, fold in zip(rows_by_fold, folds, strict=True):
        remixed = build_dataset("breakpoint", remixed_pairs(rows, len(rows), seed=0))
        enlarged_folds.append(fold + encode_pairs(model, processor, head, remixed))
    print_row({"+ NLI + reordered and spliced stories": cross_validate(head, enlarged_folds, folds, IDEAS["+ NLI"])})


def main() -> None:
    args = parser(__doc__).parse_args()
    dev_file = args.data / "trip/dev.jsonl.gz"
    test_file = args.data / "trip/test.jsonl.gz"
    folder = args.output_dir / "trip"
    trained(folder, "breakpoint-trip-cpu.yaml", "--train_file", dev_file)
    print_row({"recipe on test": evaluated(folder, "test", test_file, "--batch_size", 4)})

    dev = list(build_dataset("breakpoint", dev_file))
    compare_ideas(str(folder), dev)


if __name__ == "__main__":
    main()

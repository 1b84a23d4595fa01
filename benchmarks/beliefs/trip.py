"""TRIP's recipe on test, beside three baselines: reading no text, positions and shared words, and NLI alone.

The first two are fitted on dev. The NLI model is not trained: of the pairs of sentences that only one of the two
stories has in that order, it blames the one that it finds most contradictory.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch

from benchmarks.runs import evaluated, parser, print_row, trained
from edgewise.data_builders import build_dataset
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE
from edgewise.modeling.breakpoint.encoding.backbone import MaskedEncoder
from edgewise.modeling.breakpoint.heads.conflicts.inputs import candidates_of
from edgewise.modeling.breakpoint.heads.conflicts.model import ConflictHead, entailment_features
from edgewise.modeling.breakpoint.heads.entailment.encoder import entailment_label_order
from edgewise.modeling.breakpoint.losses import conflict_loss

BACKBONE = "cross-encoder/nli-deberta-v3-xsmall"
PAIRS_AT_ONCE = 32
NUM_EPOCHS = 6
# These two are the recipe's.
BATCH_SIZE = 4
LEARNING_RATE = 4e-3

Row = dict[str, Any]


def without_propositions(row: Row) -> Row:
    """No baseline needs them, and they take most of the time to tokenize."""
    stories = [story | {"propositions": [], "labels": [], "constraints": []} for story in row["stories"]]
    return row | {"stories": stories}


def mean_tiers(outcomes: Iterable[dict[str, bool]]) -> dict[str, float]:
    table = list(outcomes)
    return {tier: round(sum(outcome[tier] for outcome in table) / len(table), 3) for tier in table[0]}


def tiers_of_guess(row: Row, faulty_story: int, conflict: list[int]) -> dict[str, bool]:
    chose_the_story = faulty_story != row["plausible"]
    return {"accuracy": chose_the_story, "consistency": chose_the_story and conflict == row["conflict"]}


def no_text(dev: list[Row], test: list[Row]) -> dict[str, float]:
    """Always the second story, and dev's commonest conflict."""
    [(commonest, _)] = Counter(tuple(row["conflict"]) for row in dev).most_common(1)
    return mean_tiers(tiers_of_guess(row, 1, list(commonest)) for row in test)


def fit_on_positions(head: ConflictHead, pairs: Sequence[Mapping[str, Any]]) -> None:
    """Train the head from zero on the pairs' position features, with a learning rate that falls linearly."""
    for weight in head.parameters():
        torch.nn.init.zeros_(weight)
    optimizer = torch.optim.Adam(head.parameters())
    batches: list[torch.Tensor] = []
    for _ in range(NUM_EPOCHS):
        batches += torch.randperm(len(pairs)).split(BATCH_SIZE)

    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        optimizer.zero_grad()
        for index in batch.tolist():
            logits = head({"position": pairs[index]["conflict_inputs"]["features"]})
            conflict_loss(logits, pairs[index]["labels"]).backward()
        optimizer.step()


def tiers_of_probabilities(row: Row, probabilities: list[float]) -> dict[str, bool]:
    in_implausible_story = []
    for probability, candidate in zip(probabilities, candidates_of(row["stories"]), strict=True):
        story, *sentences = candidate
        if story != row["plausible"]:
            in_implausible_story.append((probability, sentences))
    chose_the_story = sum(probability for probability, _ in in_implausible_story) > 0.5
    _, conflict = max(in_implausible_story)
    return {"accuracy": chose_the_story, "consistency": chose_the_story and conflict == row["conflict"]}


def positions_and_words(
    head: ConflictHead, processor: BreakpointProcessor, dev: list[Row], test: list[Row]
) -> dict[str, float]:
    torch.manual_seed(0)
    fit_on_positions(head, [processor(row) for row in dev])
    outcomes = []
    for row in test:
        logits = head({"position": processor(row)["conflict_inputs"]["features"]})
        outcomes.append(tiers_of_probabilities(row, logits.softmax(0).tolist()))
    return mean_tiers(outcomes)


@torch.no_grad()
def nli_alone(encoder: MaskedEncoder, processor: BreakpointProcessor, test: list[Row]) -> dict[str, float]:
    contradiction = entailment_label_order(encoder.backbone.config)[FALSE]
    outcomes = []
    for start in range(0, len(test), PAIRS_AT_ONCE):
        rows = test[start : start + PAIRS_AT_ONCE]
        inputs = processor(rows)["conflict_inputs"]
        scores = torch.full((len(inputs["places"]),), -torch.inf)
        scores[inputs["new_candidates"]] = entailment_features(encoder, inputs["pairs"])[:, contradiction].float()
        for index, row in enumerate(rows):
            best = int(scores[inputs["places"][:, 0] == index].argmax())
            faulty_story, *conflict = candidates_of(row["stories"])[best]
            outcomes.append(tiers_of_guess(row, faulty_story, conflict))
    return mean_tiers(outcomes)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--baselines_only", action="store_true", help="do not train the recipe")
    args = flags.parse_args()
    dev_file = args.data / "trip/dev.jsonl.gz"
    test_file = args.data / "trip/test.jsonl.gz"
    dev = [without_propositions(row) for row in build_dataset("breakpoint", dev_file)]
    test = [without_propositions(row) for row in build_dataset("breakpoint", test_file)]
    model = BreakpointForPropositionCls.from_backbone(BACKBONE, conflict_evidence=["entailment"])
    processor = BreakpointProcessor.from_config(model.config)
    assert model.conflicts is not None and isinstance(model.encoder, MaskedEncoder)

    print_row({"no text": no_text(dev, test)})
    print_row({"positions and shared words": positions_and_words(model.conflicts, processor, dev, test)})
    print_row({"the NLI model alone": nli_alone(model.encoder, processor, test)})
    if not args.baselines_only:
        folder = args.output_dir / "trip"
        trained(folder, "breakpoint-trip-cpu.yaml", "--train_file", dev_file)
        print_row({"recipe": evaluated(folder, "test", test_file, "--batch_size", 4)})


if __name__ == "__main__":
    main()

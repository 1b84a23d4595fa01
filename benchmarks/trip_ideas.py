"""TRIP: the recipe's test scores beside a baseline that reads no text, and what each kind of evidence is worth.

The evidence is compared by five-fold cross-validation on dev, by story, fitting only the conflict head over the
recipe's trained model. That model has seen most of dev's states, which flatters the beliefs.
"""

import json
from collections import Counter
from typing import Any

import torch
from runs import evaluated, parser, trained

from edgewise.data_builders import build_dataset
from edgewise.data_builders.formats.trip import remixed_pairs
from edgewise.modeling.breakpoint.breakpoint_conflicts import ConflictHead, candidates_of
from edgewise.modeling.breakpoint.breakpoint_losses import conflict_loss
from edgewise.workflows.loading import load_checkpoint

FOLDS, EPOCHS, BATCH_SIZE, RATE = 5, 6, 4, 4e-3
IDEAS = {
    "position and word overlap": ["position"],
    "+ breakpoints": ["position", "breakpoints"],
    "+ clashing beliefs": ["position", "beliefs"],
    "+ NLI": ["position", "entailment"],
    "+ NLI + clashing beliefs": ["position", "entailment", "beliefs"],
}
Case = dict[str, Any]


@torch.no_grad()
def measured(model: Any, processor: Any, row: dict[str, Any], head: ConflictHead) -> Case:
    """A pair's features for every kind of evidence, so that fitting a head runs no encoder."""
    inputs = processor(row)
    sentences = model.encoder(**inputs["stories"]).means[inputs["sentence_index"]]
    logits = model(
        **{name: value for name, value in inputs.items() if name not in ("labels", "conflict_inputs")}
    ).logits
    features = head.features(model.encoder, sentences, logits, inputs["conflict_inputs"])
    return {"features": features, "labels": inputs["labels"], "row": row}


def cross_validated(
    head: ConflictHead, folds: list[list[Case]], extra: list[list[Case]], kinds: list[str]
) -> dict[str, float]:
    def logits(case: Case) -> torch.Tensor:
        return head({kind: case["features"][kind] for kind in kinds})  # type: ignore[no-any-return]

    right: Counter[str] = Counter()
    for held_out in range(FOLDS):
        cases = [case for fold in range(FOLDS) if fold != held_out for case in folds[fold] + extra[fold]]
        batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(cases)).split(BATCH_SIZE)]
        optimizer = torch.optim.Adam([torch.nn.init.zeros_(weight) for weight in head.parameters()])
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = RATE * (1 - step / len(batches))
            optimizer.zero_grad()
            for case in (cases[index] for index in batch):
                conflict_loss(own := logits(case), torch.zeros(len(own), dtype=torch.long), case["labels"]).backward()
            optimizer.step()
        for case in folds[held_out]:
            row, chances = case["row"], logits(case).softmax(0).tolist()
            faulty = [
                item
                for item in zip(chances, candidates_of(row["stories"]), strict=True)
                if item[1][0] != row["plausible"]
            ]
            if sum(chance for chance, _ in faulty) > 0.5:
                right.update(accuracy=1, consistency=int(list(max(faulty)[1][1:]) == row["conflict"]))
    return {tier: round(count / sum(map(len, folds)), 3) for tier, count in right.items()}


def main() -> None:
    given = parser(__doc__).parse_args()
    dev_file, test_file, folder = (
        given.data / "trip/dev.jsonl.gz",
        given.data / "trip/test.jsonl.gz",
        given.output_dir / "trip",
    )
    trained(folder, "breakpoint-trip-cpu.yaml", "--train_file", dev_file)
    print(json.dumps({"recipe on test": evaluated(folder, "test", test_file, "--batch_size", 4)}), flush=True)

    dev, test = (list(build_dataset("breakpoint", file)) for file in (dev_file, test_file))
    commonest = list(Counter(tuple(row["conflict"]) for row in dev).most_common(1)[0][0])
    first = [row for row in test if row["plausible"] == 0]
    baseline = {
        "accuracy": len(first) / len(test),
        "consistency": sum(row["conflict"] == commonest for row in first) / len(test),
    }
    print(json.dumps({"the first story, and dev's commonest conflict": baseline}), flush=True)

    torch.manual_seed(0)
    _, model, processor = load_checkpoint(str(folder), {})
    head = ConflictHead(model.encoder, model.config.updated(conflict_evidence=["breakpoints", "beliefs", "entailment"]))
    rows = [[row for row in dev if int(row["group"]) % FOLDS == fold] for fold in range(FOLDS)]
    folds = [[measured(model, processor, row, head) for row in own] for own in rows]
    for name, kinds in IDEAS.items():
        print(json.dumps({name: cross_validated(head, folds, [[]] * FOLDS, kinds)}), flush=True)
    remixes = [build_dataset("breakpoint", remixed_pairs(own, len(own), seed=0)) for own in rows]
    extra = [[measured(model, processor, row, head) for row in own] for own in remixes]
    print(json.dumps({"+ NLI + reordered and spliced stories": cross_validated(head, folds, extra, IDEAS["+ NLI"])}))


if __name__ == "__main__":
    main()

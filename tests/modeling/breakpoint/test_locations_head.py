"""The locations head: beliefs that tell one history of each subject."""

from itertools import pairwise, product

import pytest
import torch
from transformers import pipeline

from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor, InputError
from edgewise.modeling.breakpoint.heads.locations.chain import (
    FIRST_PLACE,
    GONE,
    NOT_YET,
    SOMEWHERE,
    UNLABELLED,
    UNLISTED_PLACE,
    ChainScores,
    Change,
    best_path_scores,
    chain_losses,
    normalize_changes,
)

PLACES = ["barn", "yard", "moon"]
STORY = {
    "story": ["The key is in the barn.", "Ana took it to the yard.", "The key melted."],
    "propositions": ["the key exists", *(f"The key is in the {place}" for place in PLACES)],
}
LONGER = {
    "story": ["Rain fell on the old tin roof of the barn.", "It ran off.", "A puddle grew.", "The puddle dried."],
    "propositions": ["rain exists", "puddle exists", "rain is on the tin roof", "puddle is at barn", "rain is in fell"],
}


@pytest.fixture
def reader(backbone):
    model = BreakpointForPropositionCls.from_backbone(backbone(), head="locations", lookahead=True, head_size=16)
    return model, BreakpointProcessor.from_config(model.config)


def random_scores(num_subjects, num_sentences):
    changes = normalize_changes(torch.randn(num_subjects, num_sentences, len(Change)))
    return ChainScores(changes, torch.randn(num_subjects, num_sentences, 3).log_softmax(-1))


def path_score(scores, path):
    total = 0.0
    for step, (before, after) in enumerate(pairwise([NOT_YET, *path])):
        if before == NOT_YET:
            change = {NOT_YET: Change.WAIT, GONE: None}.get(after, Change.CREATE)
        elif before == GONE:
            change = {NOT_YET: None, GONE: Change.STAY_GONE}.get(after, Change.RETURN)
        else:
            change = {NOT_YET: None, GONE: Change.DESTROY, before: Change.STAY}.get(after, Change.MOVE)
        if change is None:
            return -torch.inf
        total += scores.changes[0, step, change].item()
        if change in (Change.CREATE, Change.RETURN, Change.MOVE):
            total += (scores.arrivals[0, step, after - SOMEWHERE] - scores.arrivals[0, step].max()).item()
    return total


def test_path_scores_equal_a_search_of_every_history():
    scores = random_scores(1, 4)
    found = best_path_scores(scores, torch.tensor([[True, True, True, False]]))
    paths = {path: path_score(scores, path) for path in product(range(5), repeat=3)}
    for step, state in product(range(3), range(5)):
        best = max(score for path, score in paths.items() if path[step] == state)
        assert found[0, step, state] == pytest.approx(best, abs=1e-5) or (step, state) == (0, GONE)


def test_the_loss_counts_each_labelled_change_and_arrival():
    scores = random_scores(1, 6)
    changes, arrivals = scores.changes[0], scores.arrivals[0]
    gold = torch.tensor([[NOT_YET, FIRST_PLACE + 1, UNLISTED_PLACE, SOMEWHERE, GONE, UNLABELLED]])
    expected = [
        changes[0, Change.WAIT],
        changes[1, Change.CREATE] + arrivals[1, 2],
        changes[2, Change.MOVE],
        changes[3, Change.MOVE] + arrivals[3, 0],
        changes[4, Change.DESTROY],
        torch.tensor(0.0),
    ]
    torch.testing.assert_close(chain_losses(scores, gold)[0], -torch.stack(expected))


def test_beliefs_agree_with_each_other_whatever_the_weights(reader):
    model, processor = reader
    seen = set()
    for _ in range(10):
        for weight in model.head.parameters():
            torch.nn.init.normal_(weight, std=0.5)
        for row in processor.predict(model, [STORY])[0]["beliefs"]:
            seen.add(" ".join(belief["label"] for belief in row))
    assert seen == {  # The story never names the moon.
        "false false false false",
        "true unknown unknown unknown",
        "true true false false",
        "true false true false",
    }


def test_a_batch_changes_no_belief_and_a_saved_model_none(reader, tmp_path):
    model, processor = reader
    alone = model(**processor(STORY)).logits.softmax(-1)
    together = model(**processor([LONGER, STORY, {"story": "It rained.", "propositions": ["sun exists"]}]))
    torch.testing.assert_close(together.logits[1:2, :3, :4].softmax(-1), alone)
    model.save_pretrained(tmp_path)
    loaded = BreakpointForPropositionCls.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(**processor(STORY)).logits.softmax(-1), alone)


@pytest.mark.parametrize("propositions", [["sun exists"], ["sun is in the sky"], []])
def test_a_story_may_name_no_place_and_no_subject(propositions, reader):
    model, processor = reader
    beliefs = processor.predict(model, [{"story": "It rained.", "propositions": propositions}])[0]["beliefs"]
    assert [belief["proposition"] for belief in beliefs[0]] == propositions


def test_what_it_cannot_do_is_refused(reader, backbone):
    model, processor = reader
    with pytest.raises(InputError, match="judges only 'X exists' and 'X is in Y'; got 'Ana has the key'"):
        processor(STORY | {"propositions": ["Ana has the key"]})
    with pytest.raises(InputError, match="max_beliefs"):
        processor(STORY | {"propositions": [f"the key is in box {number}" for number in range(1000)]})
    with pytest.raises(InputError, match="set lookahead"):
        BreakpointForPropositionCls.from_backbone(backbone(), head="locations")
    with pytest.raises(InputError, match="cannot track a story as it arrives"):
        pipeline("belief-tracking", model=model, processor=processor).start(["the key exists"])

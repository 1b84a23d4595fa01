"""Stories of unlike shape cost about as much together as apart."""

import belief_readers
import pytest
import tiny

from edgewise.modeling import InputError
from edgewise.modeling.breakpoint.processing_breakpoint import groups_of_like_shape

SENTENCE = "Ana is above Omar."
LONG_STORY = {"story": [SENTENCE] * 80, "propositions": ["Ana is above Omar"]}
MANY_PROPOSITIONS = {"story": [SENTENCE], "propositions": ["Ana is above Omar"] * 150}
NAMES = [f"Omar{'a' * number}" for number in range(16)]
UNLIKE_EXAMPLES = {
    "sentences and propositions": ("memory", LONG_STORY, MANY_PROPOSITIONS),
    "sentences and words": ("published", LONG_STORY, LONG_STORY | {"story": ["Ana went to the barn " * 50]}),
    "propositions and words": ("memory", MANY_PROPOSITIONS, LONG_STORY | {"propositions": ["Ana has the key " * 60]}),
    "sentences and names": ("relations", LONG_STORY, LONG_STORY | {"story": [f"Ana met {name}." for name in NAMES]}),
    "sentences and places": (
        "locations",
        LONG_STORY | {"propositions": ["Ana exists"]},
        {"story": [SENTENCE], "propositions": [f"Ana is in {name}" for name in NAMES]},
    ),
}


def record_batch_sizes(model):
    sizes = []
    model.register_forward_hook(lambda _, __, output: sizes.append(len(output.logits)))
    return sizes


@pytest.mark.parametrize("dimensions", UNLIKE_EXAMPLES)
def test_unlike_stories_are_read_apart_and_come_back_in_order(dimensions, backbone):
    name, one, other = UNLIKE_EXAMPLES[dimensions]
    model, processor = belief_readers.reader(name, backbone, encoder_layers=1)
    alone = processor.predict(model, [one]) + processor.predict(model, [other])
    batch_sizes = record_batch_sizes(model)
    tiny.assert_same(processor.predict(model, [one, other, one]), [*alone, alone[0]])
    assert batch_sizes == [2, 1]


def test_small_stories_share_a_batch_whatever_their_shapes(backbone):
    model, processor = belief_readers.reader("memory", backbone)
    batch_sizes = record_batch_sizes(model)
    processor.predict(model, belief_readers.examples("memory"))
    assert batch_sizes == [3]


def test_the_loss_of_a_batch_read_in_parts_is_that_of_the_whole(backbone):
    model, processor = belief_readers.reader("published", backbone)
    examples = [LONG_STORY | {"labels": [["true"]] * 80}, MANY_PROPOSITIONS, belief_readers.story("published")]
    loss, _ = processor.predict_with_loss(model, examples)
    assert loss.item() == pytest.approx(model(**processor(examples)).loss.item(), rel=1e-4)


def test_a_chain_of_similar_shapes_does_not_join_its_ends():
    assert groups_of_like_shape([(8, 8), (16, 8), (32, 8), (64, 8), (8, 8)]) == [[0, 1, 2, 4], [3]]


def test_padding_that_cannot_be_avoided_is_refused_past_the_limits(backbone):
    model, processor = belief_readers.reader("memory", backbone, max_beliefs=1000)
    with pytest.raises(InputError, match=r"80 sentences and one of 150 propositions.*use a batch size of 1"):
        processor([LONG_STORY, MANY_PROPOSITIONS])
    with pytest.raises(InputError, match=r"9,001 sentences, each padded to the longest.*split the longest"):
        model.config.max_beliefs = 10_000
        processor.predict(model, [LONG_STORY | {"story": [SENTENCE] * 9000 + ["the key " * 120]}])

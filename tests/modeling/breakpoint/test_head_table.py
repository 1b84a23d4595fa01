"""A head is one class and one line of the table, and a checkpoint carries only the code of its own."""

import belief_readers
import pytest
import tiny
from torch import nn
from transformers import pipeline

from edgewise.modeling import BreakpointConfig, InputError
from edgewise.modeling.breakpoint.heads import registry
from edgewise.modeling.breakpoint.heads.base import BeliefHead

OWN_FOLDERS = {"published", "memory", "relations", "entailment", "locations", "conflicts"}


class ProductHead(BeliefHead):
    def __init__(self, config, encoder_size):
        super().__init__(config, encoder_size)
        self.classifier = nn.Linear(encoder_size, 3)

    def forward(self, sentences, propositions, batch):
        situations = sentences.breakpoints[batch.sentence_index]
        claims = propositions.breakpoints[batch.proposition_index]
        return self.classifier(situations[:, :, None] * claims[:, None])


def test_a_head_with_only_a_forward_learns_and_tracks(backbone, monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "ProductHead", ProductHead, raising=False)
    monkeypatch.setitem(registry.HEADS, "product", "breakpoint.heads.registry.ProductHead")
    model, processor = tiny.reader("breakpoint", backbone(), head="product", train_propositions=3, dropout=0)
    example = belief_readers.story("published")
    batch = processor([example])
    loss = model(**batch).loss
    assert tiny.fit(model, [batch] * 30, 3e-3)(**batch).loss < loss / 2

    track = pipeline("belief-tracking", model=model, processor=processor, evidence=True)
    expected = track(example)["beliefs"]
    tracker = track.start(example["propositions"][:1])
    tracker.add(example["story"][0])
    tracker.save(tmp_path / "tracker")
    tracker = track.restore(tmp_path / "tracker")
    tiny.assert_same(tracker.add_propositions(example["propositions"][1:]), [expected[0][1:]])
    tiny.assert_same([tracker.add(sentence) for sentence in example["story"][1:]], expected[1:])


def test_a_name_outside_the_table_is_refused():
    with pytest.raises(InputError, match=r"head must be one of published, memory, .*; got 'memroy'"):
        BreakpointConfig(head="memroy")


@pytest.mark.parametrize(
    ("name", "folders"),
    [("entailment", {"entailment"}), ("relations", {"relations"}), ("pairs", {"published", "conflicts"})],
)
def test_a_checkpoint_carries_only_its_own_head(name, folders, backbone, tmp_path):
    for part in belief_readers.reader(name, backbone):
        part.save_pretrained(tmp_path)
    saved = {path.stem.split("_")[2] for path in tmp_path.glob("breakpoint_heads_*.py")}
    assert saved & OWN_FOLDERS == folders
    assert (tmp_path / "layers_mage_gru.py").exists() == (name == "relations")

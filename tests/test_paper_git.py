"""The GIT paper's command measures what it says, and its short cuts change no output."""

from importlib import import_module
from pathlib import Path

import pytest
import tiny
import torch

from edgewise.data_builders import build_dataset
from edgewise.modeling import GITForMultiHopQA, GITProcessor


@pytest.fixture
def probes(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    return import_module("benchmarks.papers.git_probes")


@pytest.fixture
def rows():
    return build_dataset("git", tiny.multi_hop_examples(4))


@pytest.fixture
def reader(backbone):
    def make(**settings):
        torch.manual_seed(0)
        model = GITForMultiHopQA.from_backbone(backbone("roberta"), use_gold_paragraphs=True, dropout=0.0, **settings)
        model.set_attn_implementation("eager")
        return model

    return make


def test_shared_frozen_layers_change_no_output(probes, reader, rows):
    sped_up = import_module("benchmarks.papers.git_training").sped_up
    model = reader(frozen_layers=1)
    batch = GITProcessor.from_config(model.config)(list(rows))
    torch.testing.assert_close(sped_up(reader(frozen_layers=1))(**batch).loss, model(**batch).loss)
    with pytest.raises(ValueError, match="no graph in them"):
        sped_up(reader(frozen_layers=2))


def test_the_shares_of_attention_show_what_a_mask_removes(probes, reader, rows):
    free, masked = (probes.typed_attention(reader(graph=graph), rows)["same-paragraph"] for graph in ("none", "git"))
    for measures in (free, masked):
        assert sum(share for name, share in measures.items() if "pairs" not in name) == pytest.approx(1)
    assert free["other sentences"] > 0.1
    assert masked["other sentences"] == 0


def test_a_shuffled_graph_keeps_its_shape_and_its_nodes(probes):
    star = torch.tensor([[[0, 1, 0], [0, 2, 1], [0, 3, 1], [-1, -1, -1]]]).repeat(20, 1, 1)
    node_mask = torch.eye(6, dtype=torch.bool).repeat(20, 1, 1)
    node_mask[:, 4:] = False
    torch.manual_seed(0)
    edges = probes.shuffled(star, node_mask)
    assert all(sorted(window[:3, :2].flatten().bincount().tolist()) == [1, 1, 1, 3] for window in edges)
    assert edges[:, 0, 0].unique().tolist() == [0, 1, 2, 3]
    assert torch.equal(edges[..., 2], star[..., 2])


def test_the_oracle_edge_joins_just_the_supporting_sentences(probes, reader, rows):
    model = reader(edge_types=[probes.ORACLE_EDGE_TYPE])
    oracle = probes.typed_attention(model, rows.map(probes.with_oracle_edge))[probes.ORACLE_EDGE_TYPE]
    assert oracle["supporting pairs joined"] == 1 > oracle["pairs joined"]

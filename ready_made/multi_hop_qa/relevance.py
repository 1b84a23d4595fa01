"""The reranker's scores, computed once for each question. They are most of the cost of fitting the selector."""

import json
from pathlib import Path

import torch
from mix import Example

from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.modeling.git.git_hop_scorers import Candidates
from edgewise.modeling.git.git_name_features import name_features
from edgewise.modeling.git.git_selector_inputs import pad_pairs, selector_input


class RelevanceCache:
    """A copy of a question, with fewer paragraphs or without titles, is given the scores of its original."""

    def __init__(self, file: Path, model: GITForMultiHopQA, processor: GITProcessor) -> None:
        assert model.selector is not None
        self.file = file
        self.selector = model.selector
        self.processor = processor
        self.scores: dict[str, list[float]] = {}
        if file.exists():
            for line in file.read_text(encoding="utf-8").splitlines():
                record = json.loads(line)
                self.scores[record["id"]] = record["relevance"]

    @torch.no_grad()
    def add(self, originals: list[Example]) -> None:
        config = self.processor.config
        subwords = self.processor.selector_subwords
        for example in originals:
            if example["id"] in self.scores:
                continue
            pairs = selector_input(self.processor.add_structure(example, config), subwords, config).pairs
            relevance = self.selector.encode(**pad_pairs(pairs, subwords.pad_id))[:, 0].tolist()
            self.scores[example["id"]] = relevance
            with self.file.open("a", encoding="utf-8") as stream:
                print(json.dumps({"id": example["id"], "relevance": relevance}), file=stream)

    def candidates(self, example: Example, built: Example) -> Candidates:
        """For an example whose original has been added, and its built form."""
        scores = self.scores[example["id"]]
        relevance = torch.tensor([[scores[index]] for index in example.get("kept", range(len(scores)))])
        features = name_features(built)
        return Candidates(relevance, *map(torch.from_numpy, (features.paragraphs, features.links, features.coverage)))

"""The reranker's scores, computed once for each question and paragraph. They are most of the selector's cost."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import torch

from edgewise.modeling import GITProcessor
from edgewise.modeling.git.selection.features import pad_pairs, selector_input
from edgewise.modeling.git.selection.names import NameHopScorer
from edgewise.modeling.git.selection.selector import ParagraphSelector
from edgewise.modeling.git.types import Candidates, Example, Paragraph


class RelevanceCache:
    """Copies of a question share the scores of the paragraphs that they have in common."""

    def __init__(self, file: Path, selector: ParagraphSelector, processor: GITProcessor) -> None:
        self.file = file
        self.selector = selector
        self.processor = processor
        self.scores: dict[str, float] = {}
        if file.exists():
            for line in file.read_text(encoding="utf-8").splitlines():
                self.scores.update(json.loads(line))

    def build(self, example: Mapping[str, Any]) -> Example:
        return cast(Example, self.processor.add_structure(example, self.processor.config))

    def candidates(self, built: Example) -> Candidates:
        keys = [pair_key(built["question"], paragraph) for paragraph in built["context"]]
        if any(key not in self.scores for key in keys):
            self._score_new_pairs(built, keys)
        relevance = torch.tensor([[self.scores[key]] for key in keys])
        features = NameHopScorer.features_of(built)
        return Candidates(relevance, *map(torch.from_numpy, (features.paragraphs, features.links, features.coverage)))

    @torch.no_grad()
    def _score_new_pairs(self, built: Example, keys: list[str]) -> None:
        subwords = self.processor.selector_subwords
        pairs = selector_input(built, subwords, self.processor.config).pairs
        new_pairs = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self.scores}
        relevance = self.selector.encode(**pad_pairs(list(new_pairs.values()), subwords.pad_id))[:, 0].tolist()
        new_scores = dict(zip(new_pairs, relevance, strict=True))
        self.scores.update(new_scores)
        with self.file.open("a", encoding="utf-8") as stream:
            print(json.dumps(new_scores), file=stream)


def pair_key(question: str, paragraph: Paragraph) -> str:
    return hashlib.sha1(json.dumps([question, paragraph["title"], paragraph["text"]]).encode()).hexdigest()

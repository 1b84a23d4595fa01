"""Train the linker's ranker of antecedents on LitBank, GAP and the patterns."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from linker_corpora import Document, GapRow
from torch import Tensor, nn

from edgewise.modeling.text.linker.pronouns import NO_CANDIDATE, NUM_PAIR_VALUES, NUM_PHRASE_VALUES, RankerFeatures
from edgewise.modeling.text.linker.ranker import Linker
from edgewise.modeling.text.linker.speakers import find_quotations
from edgewise.modeling.text.linker.tagger import NAME_TYPES, PARTS_OF_SPEECH, ROLES, Array

PHRASE_WIDTH = 48
PAIR_WIDTH = 48
EPOCHS = 8
BATCH_SIZE = 128
LEARNING_RATE = 5e-3
WEIGHT_DECAY = 0.1
FEATURE_DROPOUT = 0.15
GAP_REPEATS = 3  # GAP has a seventh as many pronouns as LitBank, and they are the hard ones.
NUM_TAGS = 2 * (len(PARTS_OF_SPEECH) + len(ROLES) + len(NAME_TYPES))


class Choices(NamedTuple):
    """Pronouns with their candidates. Phrase 0 of each is the pronoun itself."""

    phrase_ids: Array  # [pronouns, 1 + candidates, features]
    phrase_tags: Array  # [pronouns, 1 + candidates, tags]
    pair_ids: Array  # [pronouns, candidates, features]
    is_allowed: Array  # [pronouns, candidates + 1]. The last stands for no antecedent.
    is_right: Array  # Likewise.


def _features(linker: Linker, tokens: Sequence[str]) -> RankerFeatures:
    text, phrases = linker.link_names_and_nouns(tokens)
    return RankerFeatures(text, phrases, find_quotations(text))


def _choices(features: RankerFeatures, pronouns: Array, candidates: Array, pair_ids: Array, is_right: Array) -> Choices:
    phrases = np.column_stack([pronouns, candidates])
    is_allowed = np.column_stack([candidates != NO_CANDIDATE, np.ones(len(pronouns), bool)])
    return Choices(
        features.phrase_ids[phrases].astype(np.int16),
        features.phrase_tags[phrases].astype(np.float16),
        pair_ids.astype(np.int16),
        is_allowed,
        is_right & is_allowed,
    )


def document_choices(linker: Linker, document: Document, labels_things: bool) -> list[Choices]:
    """Where things have no labels, as in LitBank, an unlabelled pronoun may stand for any unlabelled phrase."""
    features = _features(linker, document.tokens)
    mentions = [(span, entity) for entity, spans in enumerate(document.clusters) for span in spans]
    entity_of_token = np.full(len(document.tokens), -1)
    for (start, end), entity in sorted(mentions, key=lambda mention: mention[0][0] - mention[0][1]):
        entity_of_token[start:end] = entity
    entity_of_span = dict(mentions)
    entities = entity_of_token[features.heads]
    for index, phrase in enumerate(features.phrases):
        if phrase.kind in ("group", "pronoun"):
            entities[index] = entity_of_span.get((phrase.start, phrase.end), -1)

    choices = []
    for pronouns, candidates, pair_ids in features.pairs():
        is_unlabelled = entities[pronouns] == -1
        is_same = (entities[candidates] == entities[pronouns, None]) & (candidates != NO_CANDIDATE)
        if labels_things:
            is_same[is_unlabelled] = False
        is_right = np.column_stack([is_same, is_unlabelled | ~is_same.any(1)])
        choices.append(_choices(features, pronouns, candidates, pair_ids, is_right))
    return choices


def gap_choices(linker: Linker, row: GapRow) -> list[Choices]:
    """Only one pronoun is labelled, so the others are no candidates: nothing says whether they are right."""
    features = _features(linker, row.tokens)
    is_named = []
    for start, end in row.names:
        overlaps = (features.heads >= start) & (features.starts < end)
        overlaps &= np.array([phrase.kind != "group" for phrase in features.phrases])
        is_named.append(np.isin(features.entity_ids, features.entity_ids[overlaps]))
    is_right = is_named[row.labels.index(True)] if any(row.labels) else ~(is_named[0] | is_named[1])
    is_pronoun = np.array([phrase.kind == "pronoun" for phrase in features.phrases])

    for pronouns, candidates, pair_ids in features.pairs():
        chosen = features.heads[pronouns] == row.pronoun
        candidates = np.where(is_pronoun[candidates[chosen]], NO_CANDIDATE, candidates[chosen])
        labels = np.column_stack([is_right[candidates], np.full(len(candidates), not any(row.labels))])
        choices = _choices(features, pronouns[chosen], candidates, pair_ids[chosen], labels)
        if choices.is_right.any():
            return [choices]
    return []


class RankerNetwork(nn.Module):
    """What `rank_antecedents` computes in NumPy."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = nn.ParameterDict()
        shapes = {
            "phrase_features": (NUM_PHRASE_VALUES, PHRASE_WIDTH),
            "phrase_tags": (NUM_TAGS, PHRASE_WIDTH),
            "as_pronoun": (PHRASE_WIDTH, PAIR_WIDTH),
            "as_candidate": (PHRASE_WIDTH, PAIR_WIDTH),
            "pair_features": (NUM_PAIR_VALUES, PAIR_WIDTH),
            "score": (PAIR_WIDTH,),
            "no_antecedent": (PHRASE_WIDTH,),
        }
        for name, shape in shapes.items():
            self.weights[name] = nn.Parameter(torch.randn(shape) * 0.1)

    def forward(self, phrase_ids: Tensor, phrase_tags: Tensor, pair_ids: Tensor) -> Tensor:
        """[pronouns, candidates + 1] of logits."""
        weights = self.weights
        phrase_states = _sum_of_embeddings(weights["phrase_features"], phrase_ids, FEATURE_DROPOUT)
        phrase_states = (phrase_states + phrase_tags.float() @ weights["phrase_tags"]).relu()
        pronoun_states = phrase_states[:, 0]
        hidden_states = phrase_states[:, 1:] @ weights["as_candidate"]
        hidden_states = hidden_states + (pronoun_states @ weights["as_pronoun"])[:, None]
        hidden_states = hidden_states + _sum_of_embeddings(weights["pair_features"], pair_ids, 0.0)
        logits = hidden_states.relu() @ weights["score"]
        return torch.column_stack([logits, pronoun_states @ weights["no_antecedent"]])


def _sum_of_embeddings(table: Tensor, ids: Tensor, dropout: float) -> Tensor:
    """As a product with a matrix of ones and zeros, whose gradient is far quicker than a lookup's."""
    values = (torch.rand(ids.shape) >= dropout) / (1 - dropout)
    return torch.zeros(*ids.shape[:-1], len(table)).scatter_(-1, ids.long(), values) @ table


def train_ranker(choices: list[Choices], seed: int = 0) -> dict[str, Array]:
    """Maximises the summed chance of each pronoun's right antecedents."""
    torch.manual_seed(seed)
    columns = [torch.from_numpy(np.concatenate(column)) for column in zip(*choices, strict=True)]
    num_pronouns = len(columns[0])
    network = RankerNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    num_steps = EPOCHS * -(-num_pronouns // BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=num_steps, pct_start=0.1)
    for _ in range(EPOCHS):
        losses = []
        for rows in torch.randperm(num_pronouns).split(BATCH_SIZE):
            phrase_ids, phrase_tags, pair_ids, is_allowed, is_right = (column[rows] for column in columns)
            logits = network(phrase_ids, phrase_tags, pair_ids).masked_fill(~is_allowed, -torch.inf)
            loss = (logits.logsumexp(-1) - logits.masked_fill(~is_right, -torch.inf).logsumexp(-1)).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            losses.append(loss.item())
    logging.info("ranker: %d pronouns, last loss %.3f", num_pronouns, np.mean(losses))
    return {name: weight.detach().numpy() for name, weight in network.weights.items()}

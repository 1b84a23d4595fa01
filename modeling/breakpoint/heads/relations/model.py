"""A head for propositions that relate two names, which composes the stated relations along chains of names."""

import math
from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn

from ....common.errors import InputError
from ....layers.mage_gru import MageGru
from ...batch import BeliefBatch
from ...configuration_breakpoint import BreakpointConfig
from ...encoding.backbone import WordStates
from ..base import BeliefHead
from .inputs import NUM_ROLES, SENTENCES_READ, RelationInputs, RelationTensors

MAX_RELATIONS = 100  # The table of rules grows with the cube.
MAX_ROUNDS = 8  # Each round may double the length of a chain, so this is more than `max_names` needs.
RULE_SCALE = 10  # Adam moves a weight by about the learning rate, and a rule is seen in few batches.
MIN_PROBABILITY = 1e-6  # Keeps the logarithm finite.
BELOW_GELU = -1  # Lower than any output of GELU, so that padding never wins a maximum.


class RelationHead(BeliefHead):
    """Keeps the probability of each of R relations for every two of a story's N names. The rest of 1 means unknown.

    Each sentence may state a relation of two recent names. A learned table then composes relations through third
    names, round after round. The table is the same in every round, so rules from short chains hold for long ones.
    """

    inputs_class = RelationInputs
    settings = BeliefHead.settings - {"train_propositions"}  # None is encoded, so all are taken.

    def __init__(self, config: BreakpointConfig, encoder_size: int) -> None:
        super().__init__(config, encoder_size)
        size = config.head_size
        self.num_relations = len(config.relations)
        if not 0 < self.num_relations <= MAX_RELATIONS:
            raise InputError(
                f"the relations head needs 1 to {MAX_RELATIONS} relations in the config; got {self.num_relations}"
            )
        num_classes = self.num_relations + 1  # The last is "no relation".

        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, size))
        self.role_embeddings = nn.Embedding(NUM_ROLES * SENTENCES_READ, size)
        self.context = MageGru(size, size, edge_sizes=())
        self.evidence = nn.Sequential(nn.Linear(3 * size, 2 * size), nn.GELU())
        # It gives a pair's relation in both directions.
        self.relation_classifier = nn.Sequential(nn.LayerNorm(2 * size), nn.Linear(2 * size, 2 * num_classes))
        self.compose = nn.Linear(self.num_relations**2, num_classes)

    def forward(self, sentences: WordStates, propositions: WordStates, batch: BeliefBatch) -> Tensor:
        """`propositions` is empty, since the batch's `queries` say all of them."""
        tensors = cast(RelationTensors, batch.head_tensors)
        statements = self.read_statements(sentences, batch.sentence_index.shape, tensors)
        answers = _answer_queries(statements, self.rules(), tensors)
        return as_logits(answers)

    def rules(self) -> Tensor:
        """[R, R, R]: given relation a of X and Y, and b of Y and Z, the probability of c for X and Z."""
        logits = RULE_SCALE * (self.compose.weight.T + self.compose.bias)
        return _relation_probabilities(logits.unflatten(0, (self.num_relations, self.num_relations)))

    def read_statements(self, sentences: WordStates, batch_shape: Sequence[int], tensors: RelationTensors) -> Tensor:
        """What each sentence states outright, read with the sentence before it.

        Args:
            sentences: The S encoded sentences.
            batch_shape: B and T.
            tensors: The passages to read.

        Returns:
            [B, T, N, N, R], zero for pairs of names that the sentence cannot be about.
        """
        words = tensors["words"]  # [C, K]
        roles = self.role_embeddings(tensors["roles"])
        word_vectors = nn.functional.embedding(words.clamp(min=0), self.project(sentences.states).flatten(0, 1))
        states = self.context(word_vectors + roles, lengths=(words >= 0).sum(1))  # [C, K, 2H]
        evidence = self.evidence(torch.cat([states, word_vectors], dim=-1))
        pooled = evidence.masked_fill(words[..., None] < 0, BELOW_GELU).max(1).values  # [C, 2H]
        logits = self.relation_classifier(pooled).unflatten(1, (2, -1))  # [C, 2, R + 1]
        forward, backward = _relation_probabilities(logits).unbind(1)

        num_names = tensors["sizes"].num_names
        stories, steps, first, second = tensors["places"].unbind(1)
        statements = forward.new_zeros(*batch_shape, num_names, num_names, self.num_relations)
        statements[stories, steps, first, second] = forward
        statements[stories, steps, second, first] = backward
        return statements


def overlay(top: Tensor, underneath: Tensor) -> Tensor:
    """Probabilities [..., R] of `top`, with what it leaves unknown taken from `underneath`."""
    return top + (1 - top.sum(-1, keepdim=True)) * underneath


def compose_relations(stated: Tensor, rules: Tensor) -> Tensor:
    """`stated` [S, N, N, R] with its gaps filled from the best path. A sum over paths would amplify noise."""
    num_names = stated.shape[1]
    is_other_name = 1 - torch.eye(num_names, device=stated.device)[..., None]
    known = stated
    with torch.autocast(stated.device.type, enabled=False):  # Small probabilities would be rounded away.
        for _ in range(min(num_names - 2, MAX_ROUNDS)):
            # Relation a leads from name i to j, b from j to k, and so c from i to k.
            rules_from_here = torch.einsum("sija,abc->sijbc", known, rules)
            paths = torch.einsum("sijbc,sjkb->sijkc", rules_from_here, known)
            composed = paths.max(2).values * is_other_name
            composed = composed / composed.sum(-1, keepdim=True).clamp(min=1)
            known = overlay(stated, composed)
    return known


def look_up(known: Tensor, queries: Tensor) -> Tensor:
    """Answer `queries` [S, P, 3] of two names and a relation from `known` [S, N, N, R].

    Returns:
        [S, P, 2]: the probability of that relation, and of any. Both are zero for a name that is yet to come.
    """
    num_names = known.shape[1]
    names = queries[..., :2]
    relation = queries[..., 2:]
    rows = torch.arange(len(known), device=known.device)[:, None]
    first, second = names.clamp(max=num_names - 1).unbind(-1)
    have_appeared = (names < num_names).all(-1, keepdim=True)
    probabilities = known[rows, first, second] * have_appeared  # [S, P, R]
    return torch.cat([probabilities.gather(-1, relation), probabilities.sum(-1, keepdim=True)], dim=-1)


def as_logits(answers: Tensor) -> Tensor:
    """From `look_up`'s [..., 2] to logits [..., 3]. A proposition is false where another relation holds."""
    true, related = answers.unbind(-1)
    probabilities = torch.stack([related - true, 1 - related, true], dim=-1)
    return (probabilities.clamp(min=0) + MIN_PROBABILITY).log()


@torch.compiler.disable  # Its loops would be compiled again for nearly every batch.
def _answer_queries(statements: Tensor, rules: Tensor, tensors: RelationTensors) -> Tensor:
    """[B, T, P, 2]: `look_up`'s answers to the queries after each step of `statements` [B, T, N, N, R]."""
    queries = tensors["queries"]
    stated = _accumulate(statements)
    answers = stated.new_zeros(*stated.shape[:2], queries.shape[1], 2)
    sizes = tensors["sizes"]
    if not sizes.steps_in_group:
        return answers
    for places, num_names in zip(
        tensors["composed_steps"].split(sizes.steps_in_group), sizes.names_in_group, strict=True
    ):
        stories, steps = places.unbind(1)
        known = compose_relations(stated[stories, steps, :num_names, :num_names], rules)
        answers[stories, steps] = look_up(known, queries[stories])
    return answers


def _accumulate(statements: Tensor) -> Tensor:
    """All that has been stated up to each step, where a later statement replaces an earlier one."""
    stated = torch.zeros_like(statements[:, 0])
    history = []
    for statement in statements.unbind(1):
        stated = overlay(statement, stated)
        history.append(stated)
    return torch.stack(history, dim=1)


def _relation_probabilities(logits: Tensor) -> Tensor:
    """[..., R + 1] to [..., R]. The last logit is for no relation, which starts as likely as all others together."""
    relations = logits[..., :-1].float()
    no_relation = logits[..., -1:] + math.log(relations.shape[-1])
    return torch.cat([relations, no_relation], dim=-1).softmax(-1)[..., :-1]

"""A head for propositions that relate two names, which composes the stated relations along chains of names."""

import math

import torch
from torch import Tensor, nn

from ..common.errors import InputError
from ..layers.mage_gru import MageGru
from .breakpoint_encoder import WordStates
from .breakpoint_head import Layout, WordStateHead
from .configuration_breakpoint import BreakpointConfig

MAX_RELATIONS = 100  # The table of rules grows with the cube.
SENTENCES_READ = 2  # A statement may span two: "Ana has a son. His name is Omar."
MAX_ROUNDS = 8  # Each round may double the length of a chain, so this is more than `max_names` needs.
MAX_PATHS_AT_ONCE = 262_144  # Paths through three names that are composed together, which bounds the memory.
RULE_SCALE = 10  # Adam moves a weight by about the learning rate, and a rule is seen in few batches.
MIN_PROBABILITY = 1e-6  # Keeps the logarithm finite.
BELOW_GELU = -1  # Lower than any output of GELU, so that padding never wins a maximum.

# What a word is to the pair of names that is being read.
NUM_ROLES = 4
OTHER_WORD, OTHER_NAME, FIRST_NAME, SECOND_NAME = range(NUM_ROLES)


class RelationHead(WordStateHead):
    """Keeps the probability of each of R relations for every two of a story's N names. The rest of 1 means unknown.

    Each sentence may state a relation of two recent names. A learned table then composes relations through third
    names, round after round. The table is the same in every round, so rules from short chains hold for long ones.
    """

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
        self.marks = nn.Embedding(NUM_ROLES * SENTENCES_READ, size)  # a word's role, and which sentence it is in
        self.context = MageGru(size, size, edge_sizes=())
        self.evidence = nn.Sequential(nn.Linear(3 * size, 2 * size), nn.GELU())
        self.tell = nn.Sequential(nn.LayerNorm(2 * size), nn.Linear(2 * size, 2 * num_classes))  # in both directions
        self.compose = nn.Linear(self.num_relations**2, num_classes)

    def forward(self, sentences: WordStates, propositions: WordStates, layout: Layout) -> Tensor:
        """`propositions` is empty: a proposition's keys say all of it."""
        is_sentence = layout.sentence_index >= 0  # [B, T]
        names = layout.sentence_keys[layout.sentence_index].masked_fill(~is_sentence[..., None], -1)  # [B, T, L]
        statements = self.read_statements(sentences, layout.sentence_index, names)
        stated = _accumulate(statements)  # [B, T, N, N, R]
        rules = self.rules()

        queries = layout.proposition_keys[layout.proposition_index]  # [B, P, 3]
        answers = stated.new_zeros(*is_sentence.shape, queries.shape[1], 2)
        answers = answers + 0 * rules.sum()  # A batch in which no story names two people must still have a gradient.

        # Names are numbered as they appear, so steps with equally many can be composed together, without padding.
        names_so_far = (names.amax(-1) + 1).cummax(1).values * is_sentence  # [B, T]
        for num_names in names_so_far[names_so_far > 1].unique().tolist():
            steps_at_once = max(1, MAX_PATHS_AT_ONCE // num_names**3)
            for places in (names_so_far == num_names).nonzero().split(steps_at_once):
                stories, steps = places.unbind(1)
                known = compose_relations(stated[stories, steps, :num_names, :num_names], rules)
                answers[stories, steps] = look_up(known, queries[stories])
        return as_logits(answers)

    def rules(self) -> Tensor:
        """[R, R, R]: given relation a of X and Y, and b of Y and Z, the probability of c for X and Z."""
        logits = RULE_SCALE * (self.compose.weight.T + self.compose.bias)
        return _relation_probabilities(logits.unflatten(0, (self.num_relations, self.num_relations)))

    def read_statements(self, sentences: WordStates, sentence_index: Tensor, names: Tensor) -> Tensor:
        """What each sentence states outright, read with the sentence before it.

        Args:
            sentences: The S encoded sentences.
            sentence_index: [B, T].
            names: [B, T, L], the number of each word that is a name, or -1.

        Returns:
            [B, T, N, N, R], zero for pairs of names that the sentence cannot be about.
        """
        num_names = max(1, int(names.max()) + 1)
        words, names, parts = _passages(sentences.counts, sentence_index, names)  # [B, T, K]
        is_candidate = _candidate_pairs(names, parts, num_names) & (sentence_index >= 0)[..., None, None]

        # From here on, a row is a passage with one of its C candidate pairs marked.
        stories, steps, first, second = is_candidate.nonzero(as_tuple=True)
        words = words[stories, steps]
        names = names[stories, steps]
        roles = torch.where(names >= 0, OTHER_NAME, OTHER_WORD)
        roles[names == first[:, None]] = FIRST_NAME
        roles[names == second[:, None]] = SECOND_NAME
        marks = self.marks(NUM_ROLES * parts[stories, steps] + roles)

        word_vectors = nn.functional.embedding(words.clamp(min=0), self.project(sentences.states).flatten(0, 1))
        states = self.context(word_vectors + marks, lengths=(words >= 0).sum(1))  # [C, K, 2H]
        evidence = self.evidence(torch.cat([states, word_vectors], dim=-1))
        pooled = evidence.masked_fill(words[..., None] < 0, BELOW_GELU).max(1).values  # [C, 2H]
        forward, backward = _relation_probabilities(self.tell(pooled).unflatten(1, (2, -1))).unbind(1)  # [C, R]

        statements = forward.new_zeros(*is_candidate.shape, self.num_relations)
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


def _accumulate(statements: Tensor) -> Tensor:
    """All that has been stated up to each step, where a later statement replaces an earlier one."""
    stated = torch.zeros_like(statements[:, 0])
    history = []
    for statement in statements.unbind(1):
        stated = overlay(statement, stated)
        history.append(stated)
    return torch.stack(history, dim=1)


def _passages(word_counts: Tensor, sentence_index: Tensor, names: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each sentence joined to the one before it, with the padding moved to the end.

    Returns:
        Three of [B, T, K]: each word's place in the flattened [S, L] or -1; its name's number or -1; and its part of
        the passage, which is 0 for the earlier sentence and 1 for the later.
    """
    max_words = names.shape[-1]
    positions = torch.arange(max_words, device=names.device)
    is_word = (positions < word_counts[sentence_index, None]) & (sentence_index[..., None] >= 0)
    words = (sentence_index[..., None] * max_words + positions).where(is_word, -1)  # [B, T, L]

    words = _with_earlier_sentences(words)
    names = _with_earlier_sentences(names)
    longest = int((words >= 0).sum(-1).max())
    order = (words < 0).argsort(dim=-1, stable=True)[..., :longest]
    return words.gather(-1, order), names.gather(-1, order), order // max_words


def _with_earlier_sentences(values: Tensor) -> Tensor:
    """[B, T, L] to [B, T, SENTENCES_READ × L], with -1 before the story's start."""
    padded = nn.functional.pad(values, (0, 0, SENTENCES_READ - 1, 0), value=-1)
    return padded.unfold(1, SENTENCES_READ, 1).mT.flatten(2)


def _candidate_pairs(names: Tensor, parts: Tensor, num_names: int) -> Tensor:
    """[B, T, N, N]: the pairs of names that each passage may relate, each once, in the order of the text.

    A statement spans the two sentences only if one has too few names to stand alone. With more freedom the head
    learns to state the ends of short chains outright, and never learns the rules.
    """
    is_mention = names[..., None] == torch.arange(num_names, device=names.device)  # [B, T, K, N]
    in_earlier = (is_mention & (parts == 0)[..., None]).any(2)  # [B, T, N]
    in_later = (is_mention & (parts == 1)[..., None]).any(2)
    needs_both = (in_earlier.sum(-1, keepdim=True) < 2) | (in_later.sum(-1, keepdim=True) < 2)
    is_involved = in_later | (in_earlier & needs_both)

    first_position = is_mention.byte().argmax(2)
    is_in_order = first_position[..., :, None] < first_position[..., None, :]
    return is_involved[..., :, None] & is_involved[..., None, :] & is_in_order


def _relation_probabilities(logits: Tensor) -> Tensor:
    """[..., R + 1] to [..., R]. The last logit is for no relation, which starts as likely as all others together."""
    relations = logits[..., :-1].float()
    no_relation = logits[..., -1:] + math.log(relations.shape[-1])
    return torch.cat([relations, no_relation], dim=-1).softmax(-1)[..., :-1]

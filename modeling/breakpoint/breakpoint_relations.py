"""A head for propositions that relate two names, which composes what it is told along chains of them."""

import math

import torch
from torch import Tensor, nn

from ..common.errors import InputError
from ..layers.mage_gru import MageGru
from .breakpoint_encoder import Words
from .breakpoint_heads import Layout

MAX_RELATIONS = 100  # The table of rules grows with the cube.
SENTENCES_READ = 2  # "Ana has a son. His name is Omar."
MAX_ROUNDS = 8
_MAX_PATHS = 1 << 18
# Adam moves a weight by about the learning rate, and a rule is seen in few batches.
_RULE_SCALE = 10
_OTHER_WORD, _OTHER_NAME, _FIRST_NAME, _SECOND_NAME = range(4)


class RelationHead(nn.Module):
    """Keeps the probability of each of R relations for every two names. What is left of 1 means unknown.

    Each sentence may tell a relation of two recent names. A learned table then composes relations through third
    names, round after round. The table is the same in every round, so rules from short chains hold for long ones.
    """

    def __init__(self, encoder_size: int, size: int, relations: int) -> None:
        super().__init__()
        if not 0 < relations <= MAX_RELATIONS:
            raise InputError(f"the relations head needs 1 to {MAX_RELATIONS} relations in the config; got {relations}")
        self.relations = relations
        self.project = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, size))
        self.marks = nn.Embedding(4 * SENTENCES_READ, size)
        self.context = MageGru(size, size, edge_sizes=())
        self.evidence = nn.Sequential(nn.Linear(3 * size, 2 * size), nn.GELU())
        self.tell = nn.Sequential(nn.LayerNorm(2 * size), nn.Linear(2 * size, 2 * (relations + 1)))
        self.compose = nn.Linear(relations**2, relations + 1)

    def rules(self) -> Tensor:
        """[R, R, R]: given relation a of X and Y, and b of Y and Z, the probability of c for X and Z."""
        logits = _RULE_SCALE * (self.compose.weight.T + self.compose.bias)
        return _probabilities(logits.unflatten(0, (self.relations, self.relations)))

    def forward(self, sentences: Words, _: Words, layout: Layout) -> Tensor:
        is_sentence = layout.sentence_index >= 0
        names = layout.sentence_keys[layout.sentence_index].masked_fill(~is_sentence[..., None], -1)
        name_counts = (names.amax(-1) + 1).cummax(1).values * is_sentence
        told, rules = self._told(sentences, layout.sentence_index, names), self.rules()

        asked = layout.proposition_keys[layout.proposition_index]  # [B, P, 3]
        # A batch in which no story names two people must still have a gradient.
        held = told.new_zeros(*is_sentence.shape, asked.shape[1], 2) + 0 * rules.sum()
        for count in name_counts[name_counts > 1].unique().tolist():
            for places in (name_counts == count).nonzero().split(max(1, _MAX_PATHS // count**3)):
                story, step = places.unbind(1)
                with torch.autocast(told.device.type, enabled=False):  # Small probabilities would be rounded away.
                    known = _closure(told[story, step, :count, :count], rules)
                held[story, step] = _look_up(known, asked[story])
        true, related = held.unbind(-1)
        return (torch.stack([related - true, 1 - related, true], dim=-1).clamp(min=0) + 1e-6).log()

    def _told(self, sentences: Words, sentence_index: Tensor, names: Tensor) -> Tensor:
        """[B, T, N, N, R]: what has been said outright, where a later statement replaces an earlier one."""
        count, width = max(1, int(names.max()) + 1), names.shape[-1]
        is_sentence, offsets = sentence_index[..., None] >= 0, torch.arange(width, device=names.device)
        is_word = (offsets < sentences.counts[sentence_index, None]) & is_sentence
        words, names = _recent((sentence_index[..., None] * width + offsets).where(is_word, -1)), _recent(names)
        order = (words < 0).argsort(dim=-1, stable=True)[..., : int((words >= 0).sum(-1).max())]
        words, names, ages = words.gather(-1, order), names.gather(-1, order), order // width

        # Each two recent names are read once, in the order of the text, and told in both directions.
        mentions = names[..., None] == torch.arange(count, device=names.device)
        before, now = ((mentions & (ages == age)[..., None]).any(2) & is_sentence for age in range(SENTENCES_READ))
        starts = mentions.byte().argmax(2)
        pairs = _may_be_told(before, now) & (starts[..., :, None] < starts[..., None, :])
        story, step, first, second = pairs.nonzero(as_tuple=True)
        words, names = words[story, step], names[story, step]
        roles = torch.where(names >= 0, _OTHER_NAME, _OTHER_WORD)
        roles[names == first[:, None]], roles[names == second[:, None]] = _FIRST_NAME, _SECOND_NAME
        inputs = nn.functional.embedding(words.clamp(min=0), self.project(sentences.states).flatten(0, 1))
        states = self.context(inputs + self.marks(4 * ages[story, step] + roles), lengths=(words >= 0).sum(1))
        pooled = self.evidence(torch.cat([states, inputs], dim=-1)).masked_fill(words[..., None] < 0, -1).max(1).values
        there, back = _probabilities(self.tell(pooled).unflatten(1, (2, -1))).unbind(1)

        news = there.new_zeros(*pairs.shape, self.relations)
        news[story, step, first, second], news[story, step, second, first] = there, back
        told = [torch.zeros_like(news[:, 0])]
        for new in news.unbind(1):
            told.append(_overlaid(new, told[-1]))
        return torch.stack(told[1:], dim=1)


def _may_be_told(before: Tensor, now: Tensor) -> Tensor:
    """[B, T, N, N], from which names the last sentence and this one have.

    A statement spans the two only if one has too few names to stand alone. With more freedom the head learns to tell
    the ends of short chains outright, and never learns the rules.
    """
    is_short, was_short = (names.sum(-1, keepdim=True) < 2 for names in (now, before))
    joined = now | before & (is_short | was_short)
    return joined[..., :, None] & joined[..., None, :]


def _recent(values: Tensor) -> Tensor:
    """[B, T, L] to [B, T, SENTENCES_READ × L], each sentence after those just before it."""
    return nn.functional.pad(values, (0, 0, SENTENCES_READ - 1, 0), value=-1).unfold(1, SENTENCES_READ, 1).mT.flatten(2)


def _probabilities(logits: Tensor) -> Tensor:
    """The last logit stands for no relation, and starts as likely as all the others together."""
    relations = logits[..., :-1].float()
    return torch.cat([relations, logits[..., -1:] + math.log(relations.shape[-1])], dim=-1).softmax(-1)[..., :-1]


def _overlaid(top: Tensor, under: Tensor) -> Tensor:
    return top + (1 - top.sum(-1, keepdim=True)) * under


def _closure(told: Tensor, rules: Tensor) -> Tensor:
    """`told` [S, N, N, R] with its gaps filled from the best path; a sum over paths would amplify noise."""
    known, count = told, told.shape[1]
    others = 1 - torch.eye(count, device=told.device)[..., None]
    for _ in range(min(count - 2, MAX_ROUNDS)):
        onward = torch.einsum("sija,abc->sijbc", known, rules)
        composed = torch.einsum("sijbc,sjkb->sijkc", onward, known).max(2).values * others
        known = _overlaid(told, composed / composed.sum(-1, keepdim=True).clamp(min=1))
    return known


def _look_up(known: Tensor, asked: Tensor) -> Tensor:
    """[S, P, 2]: the probability of the asked relation, and of any. Nothing is known of a name yet to come."""
    names, relation, count = asked[..., :2], asked[..., 2:], known.shape[1]
    rows = torch.arange(len(known), device=known.device)[:, None]
    own = known[rows, *names.clamp(max=count - 1).unbind(-1)] * (names < count).all(-1, keepdim=True)
    return torch.cat([own.gather(-1, relation), own.sum(-1, keepdim=True)], dim=-1)

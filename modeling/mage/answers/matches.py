"""Find many phrases among a passage's words in one pass, as Aho and Corasick do for strings."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..configuration_mage import MageConfig


@dataclass(slots=True, eq=False)
class _Node:
    """The first words of one or more phrases."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    phrase: str | None = None  # The phrase that ends here.
    length: int = 0
    fallback: "_Node | None" = None  # The longest proper ending of these words that also begins a phrase.
    shorter_match: "_Node | None" = None  # The longest such ending that is a whole phrase.


def find_matches(phrases: Iterable[str], words: Sequence[str], config: MageConfig) -> dict[str, list[int]]:
    """Where each phrase starts. The time is linear in the phrases' words, the passage's, and the matches.

    Args:
        phrases: Folded words with a space between them, as `answer_key` gives.
        words: The passage's folded words.
        config: For its `max_matches`.

    Example:
        >>> find_matches(["old mill", "mill", "barn"], "the old mill".split(), MageConfig())
        {'old mill': [1], 'mill': [2], 'barn': []}
    """
    starts: dict[str, list[int]] = {phrase: [] for phrase in phrases}
    root = _build_tree(starts)
    node = root
    num_matches = 0
    max_matches = config.max_matches  # Reading a config's attribute takes longer than a word's step.
    for end, word in enumerate(words, start=1):
        node = _advance(root, node, word)
        match = node if node.phrase else node.shorter_match
        while match is not None and match.phrase:
            starts[match.phrase].append(end - match.length)
            match = match.shorter_match
            num_matches += 1
        if num_matches > max_matches:
            config.check_limit("max_matches", num_matches, "or more places of candidates in the passages")
    return starts


def _build_tree(phrases: Iterable[str]) -> _Node:
    root = _Node()
    for phrase in phrases:
        node = root
        for word in phrase.split():
            if word not in node.children:
                node.children[word] = _Node(length=node.length + 1)
            node = node.children[word]
        node.phrase = phrase

    pending = deque([root])
    while pending:
        parent = pending.popleft()
        for word, node in parent.children.items():
            node.fallback = _advance(root, parent.fallback, word)
            node.shorter_match = node.fallback if node.fallback.phrase else node.fallback.shorter_match
            pending.append(node)
    return root


def _advance(root: _Node, node: _Node | None, word: str) -> _Node:
    while node is not None and word not in node.children:
        node = node.fallback
    return root if node is None else node.children[word]

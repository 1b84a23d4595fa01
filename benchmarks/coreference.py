"""The built-in linker's links against LitBank's, beside linking equal words.

A link joins a mention to the one before it in its chain. A word belongs to the shortest labelled mention around it.
A predicted link is right if its two words belong to one entity. A labelled link is found if its two mentions have
words in one predicted chain. LitBank labels only people, places, organisations and vehicles, so a link between two
mentions of a door counts as wrong for every linker.
"""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from runs import parser

from edgewise.data_builders import read_conll
from edgewise.modeling.text.coreference import Span, link_by_rules, link_equal_words
from edgewise.modeling.text.mentions import CLASS_OF_PRONOUN
from edgewise.modeling.text.words import fold

TUNED_ON = ("11_", "158_")


def link_equal_words_and_pronouns(tokens: Sequence[str]) -> list[list[Span]]:
    words = list(map(fold, tokens))
    pronouns = [[(i, i + 1) for i, word in enumerate(words) if word == pronoun] for pronoun in CLASS_OF_PRONOUN]
    return link_equal_words(tokens) + pronouns


def count_links(chains: list[list[Span]], clusters: list[Any]) -> Counter[str]:
    mentions = [(start, end, entity) for entity, spans in enumerate(clusters) for start, end in spans]
    longest_first = sorted(mentions, key=lambda mention: mention[0] - mention[1])
    owner = {token: mention for mention in longest_first for token in range(*mention[:2])}
    counts: Counter[str] = Counter()
    chains_of: dict[Any, set[int]] = {mention: set() for mention in mentions}
    for number, chain in enumerate(chains):
        owners = [owner.get(end - 1) for _, end in chain]
        counts.update("right" if a and b and a != b and a[2] == b[2] else "wrong" for a, b in pairwise(owners))
        for mention in filter(None, owners):
            chains_of[mention].add(number)
    counts.update("found" if chains_of[a] & chains_of[b] else "missed" for a, b in pairwise(mentions) if a[2] == b[2])
    return counts


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--tuning", action="store_true", help="score the two documents that the rules were tuned on")
    given = flags.parse_args()
    files = [file for file in given.data.glob("litbank/*.conll") if file.name.startswith(TUNED_ON) == given.tuning]
    documents = [document for file in files for document in read_conll(file)]
    for linker in (link_by_rules, link_equal_words, link_equal_words_and_pronouns):
        counts = sum(
            (count_links(linker(each["context_tokens"]), each["token_clusters"]) for each in documents), Counter()
        )
        precision, recall = (
            counts[hit] / (counts[hit] + counts[miss]) for hit, miss in [("right", "wrong"), ("found", "missed")]
        )
        scores = {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall)}
        print(json.dumps({"linker": linker.__name__, **{name: round(value, 3) for name, value in scores.items()}}))


if __name__ == "__main__":
    main()

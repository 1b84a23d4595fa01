"""The built-in linker's links against LitBank's, beside linking equal words.

A link joins a mention to the one before it in its chain. A word belongs to the shortest labelled mention around it.
A predicted link is right if its two words belong to one entity. A labelled link is found if its two mentions have
words in one predicted chain. LitBank labels only people, places, organisations and vehicles, so a link between two
mentions of a door counts as wrong for every linker.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from runs import parser, print_row

from edgewise.data_builders import read_conll
from edgewise.modeling.text.coreference import Span, link_by_rules, link_equal_words
from edgewise.modeling.text.mentions import CLASS_OF_PRONOUN
from edgewise.modeling.text.words import fold

TUNED_ON = ("11_", "158_")


class LabelledMention(NamedTuple):
    start: int
    end: int
    entity: int


def link_equal_words_and_pronouns(tokens: Sequence[str]) -> list[list[Span]]:
    pronoun_chains = defaultdict(list)
    for index, word in enumerate(map(fold, tokens)):
        if word in CLASS_OF_PRONOUN:
            pronoun_chains[word].append((index, index + 1))
    return link_equal_words(tokens) + list(pronoun_chains.values())


def shortest_mention_of_each_token(mentions: list[LabelledMention]) -> dict[int, LabelledMention]:
    mention_of_token = {}
    for mention in sorted(mentions, key=lambda mention: mention.end - mention.start, reverse=True):
        for token in range(mention.start, mention.end):
            mention_of_token[token] = mention
    return mention_of_token


def count_links(chains: list[list[Span]], clusters: list[list[Span]]) -> Counter[str]:
    """Predicted links that are right or wrong, and labelled links that are found or missed."""
    mentions: list[LabelledMention] = []
    for entity, spans in enumerate(clusters):
        mentions.extend(LabelledMention(start, end, entity) for start, end in spans)
    mention_of_token = shortest_mention_of_each_token(mentions)

    counts: Counter[str] = Counter()
    chains_of_mention = defaultdict(set)
    for chain_index, chain in enumerate(chains):
        chain_mentions = [mention_of_token.get(end - 1) for _, end in chain]
        for earlier, later in pairwise(chain_mentions):
            is_right = earlier and later and earlier != later and earlier.entity == later.entity
            counts["right" if is_right else "wrong"] += 1
        for mention in filter(None, chain_mentions):
            chains_of_mention[mention].add(chain_index)

    for earlier, later in pairwise(mentions):
        if earlier.entity == later.entity:
            share_a_chain = chains_of_mention[earlier] & chains_of_mention[later]
            counts["found" if share_a_chain else "missed"] += 1
    return counts


def link_scores(counts: Counter[str]) -> dict[str, float]:
    precision = counts["right"] / (counts["right"] + counts["wrong"])
    recall = counts["found"] / (counts["found"] + counts["missed"])
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": round(precision, 3), "recall": round(recall, 3), "f1": round(f1, 3)}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--tuning", action="store_true", help="score the two documents that the rules were tuned on")
    args = flags.parse_args()
    documents = []
    for file in args.data.glob("litbank/*.conll"):
        if file.name.startswith(TUNED_ON) == args.tuning:
            documents += list(read_conll(file))

    for linker in (link_by_rules, link_equal_words, link_equal_words_and_pronouns):
        counts: Counter[str] = Counter()
        for document in documents:
            counts += count_links(linker(document["context_tokens"]), document["token_clusters"])
        print_row({"linker": linker.__name__, **link_scores(counts)})


if __name__ == "__main__":
    main()

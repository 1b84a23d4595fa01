"""The linkers on GAP's validation and LitBank's dev, and their speed. Each finds the mentions itself.

GAP's score is F1 over pairs of a pronoun and a name: a pair is predicted if a mention in the pronoun's chain ends
within the name.

On LitBank, a link joins a mention to the one before it in its chain. A word belongs to the shortest labelled mention
around it. A predicted link is right if its two words belong to one entity. A labelled link is found if its two mentions
have words in one predicted chain. LitBank labels only people, places, organisations and vehicles, so a link between two
mentions of a door counts as wrong for every linker.
"""

import csv
import gzip
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.runs import parser, print_row
from edgewise.data_builders import read_conll
from edgewise.modeling.text.linker.legacy_rules import link_by_rules
from edgewise.modeling.text.linker.ranker import load_linker
from edgewise.modeling.text.mentions import CLASS_OF_PRONOUN, find_mentions, link_equal_words
from edgewise.modeling.text.words import Span, fold, split_words

HELD_OUT = slice(0, None, 5)  # The part of the training data that scripts/remake/linker/remake.py can leave out.

Link = Callable[[Sequence[str]], list[list[Span]]]


class LabelledMention(NamedTuple):
    start: int
    end: int
    entity: int


def link_by_ranking(tokens: Sequence[str]) -> list[list[Span]]:
    return load_linker()(tokens)


def link_equal_words_and_pronouns(tokens: Sequence[str]) -> list[list[Span]]:
    pronoun_chains = defaultdict(list)
    for index, word in enumerate(map(fold, tokens)):
        if word in CLASS_OF_PRONOUN:
            pronoun_chains[word].append((index, index + 1))
    return link_equal_words(tokens) + list(pronoun_chains.values())


def link_to_nearest_name(tokens: Sequence[str]) -> list[list[Span]]:
    """Equal names are one, and "he" or "she" is the name before it."""
    chains = defaultdict(list)
    name = ""
    for start, end, kind in find_mentions(tokens):
        if kind == "name":
            name = " ".join(tokens[start:end])
        if kind == "name" or CLASS_OF_PRONOUN.get(fold(tokens[start])) in ("male", "female"):
            chains[name].append((start, end))
    return list(chains.values())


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
    if not counts["right"]:
        return {"precision": 0.0, "recall": 0.0, "f1": 0.0}
    precision = counts["right"] / (counts["right"] + counts["wrong"])
    recall = counts["found"] / (counts["found"] + counts["missed"])
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": round(precision, 3), "recall": round(recall, 3), "f1": round(f1, 3)}


def count_pairs(link: Link, row: dict[str, str]) -> Counter[str]:
    """The same counts for the two pairs of a row of GAP."""
    words = split_words(row["Text"])
    pronoun_start = int(row["Pronoun-offset"])
    mention_ends = []
    for chain in link([word.text for word in words]):
        if any(end - start == 1 and words[start].start == pronoun_start for start, end in chain):
            mention_ends = [words[end - 1].end for _, end in chain]

    counts: Counter[str] = Counter()
    for name in "AB":
        name_start = int(row[f"{name}-offset"])
        is_predicted = any(name_start < end <= name_start + len(row[name]) for end in mention_ends)
        is_true = row[f"{name}-coref"] == "TRUE"
        if is_predicted:
            counts["right" if is_true else "wrong"] += 1
        if is_true:
            counts["found" if is_predicted else "missed"] += 1
    return counts


def read_gap(file: Path) -> list[dict[str, str]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def scores_of(link: Link, gap_rows: list[dict[str, str]], documents: list[dict[str, Any]]) -> dict[str, Any]:
    by_gender: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in gap_rows:
        by_gender[CLASS_OF_PRONOUN[fold(row["Pronoun"])]] += count_pairs(link, row)
    link_counts: Counter[str] = Counter()
    for document in documents:
        link_counts += count_links(link(document["context_tokens"]), document["token_clusters"])

    # Words without the punctuation, as one long text.
    tokens = [token for document in documents for token in document["context_tokens"]]
    started = time.process_time()
    link(tokens)
    words_per_second = sum(token[0].isalnum() for token in tokens) / (time.process_time() - started)
    return {
        "gap": link_scores(by_gender["male"] + by_gender["female"])["f1"],
        **{f"gap_{gender}": link_scores(counts)["f1"] for gender, counts in sorted(by_gender.items())},
        "litbank": link_scores(link_counts),
        "words_per_second": round(words_per_second, -2),
    }


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--held_out", type=Path, help="score the linker that `remake.py --held_out` wrote to this file")
    args = flags.parse_args()
    if args.held_out:
        gap_rows = read_gap(args.data / "gap/gap-development.tsv.gz")[HELD_OUT]
        documents = read_conll(args.data / "litbank-90/train.tar.gz")[HELD_OUT]
        print_row(scores_of(load_linker(args.held_out.read_bytes()), gap_rows, documents))
        return

    gap_rows = read_gap(args.data / "gap/gap-validation.tsv.gz")
    documents = read_conll(args.data / "litbank-90/dev.tar.gz")
    for link in (link_by_ranking, link_by_rules, link_to_nearest_name, link_equal_words_and_pronouns):
        print_row({"linker": link.__name__, **scores_of(link, gap_rows, documents)})


if __name__ == "__main__":
    main()

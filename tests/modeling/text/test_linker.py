import random
import re
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest

from edgewise.data_builders import generate_cloze_examples
from edgewise.modeling import InputError, find_coreference
from edgewise.modeling.text.linker import pronouns, tagger
from edgewise.modeling.text.linker.legacy_rules import link_by_rules
from edgewise.modeling.text.linker.ranker import load_linker
from edgewise.modeling.text.words import split_words

link_by_ranking = load_linker()
CASES = Path(__file__).with_name("linker_cases.txt").read_text("utf-8").splitlines()[1:]


def tokens_of(text):
    return [word.text for word in split_words(text)]


def edges_of(chains):
    return {edge for chain in chains for edge in pairwise(sorted(end - 1 for _, end in chain))}


def mentions_of(text):
    tokens = tokens_of(text)
    spans = sorted(span for chain in link_by_ranking(tokens) for span in chain)
    return [" ".join(tokens[start:end]) for start, end in spans]


@pytest.mark.parametrize("case", CASES)
def test_mentions_share_a_chain_exactly_where_they_share_a_number(case):
    tokens = []
    heads = []
    for part in re.finditer(r"\[(?P<entity>\d) (?P<mention>[^]]*)\]|[^[]+", case):
        tokens += tokens_of(part["mention"] or part[0])
        if part["entity"]:
            heads.append((part["entity"], len(tokens) - 1))
    chains = link_by_ranking(tokens)
    chain_of = {token: number for number, chain in enumerate(chains) for span in chain for token in range(*span)}
    for (entity, head), (other_entity, other_head) in combinations(heads, 2):
        is_linked = head in chain_of and chain_of[head] == chain_of.get(other_head)
        assert is_linked == (entity == other_entity), (tokens[head], tokens[other_head])


def test_chains_of_plain_text_are_its_characters_and_leave_out_single_mentions():
    text = "  Zoë dropped\nthe old lamp in a barn.\r\n\r\nShe picked the lamp up."
    chains = [[text[start:end] for start, end in chain] for chain in find_coreference(text)]
    assert chains == [["Zoë", "She"], ["the old lamp", "the lamp"]]
    assert find_coreference(" ") == []
    with pytest.raises(InputError, match="must be text"):
        find_coreference(["Ana", "left"])


def test_mentions_are_whole_and_an_owner_is_one_of_its_own():
    text = "Dr. Ana de la Roca left her brass key at the old stone mill."
    assert mentions_of(text) == ["Dr. Ana de la Roca", "her", "brass key", "the old stone mill"]


def test_stories_of_names_and_repeated_nouns_keep_the_edges_of_the_rules():
    for example in generate_cloze_examples(60):
        tokens = tokens_of(f"{example['context']} {example['query']}")
        plain_edges = {edge for edge in edges_of(link_by_rules(tokens)) if tokens[edge[0]] == tokens[edge[1]]}
        chain_of = {end - 1: number for number, chain in enumerate(link_by_ranking(tokens)) for _, end in chain}
        assert all(chain_of[source] == chain_of[target] for source, target in plain_edges), tokens


def test_a_name_and_a_noun_are_linked_across_any_distance():
    filler = tokens_of("A farmer sold his cow to the miller, and he was glad. " * 400)
    tokens = [*tokens_of("Mary took the football."), *filler, *tokens_of("Mary dropped the football.")]
    assert {(0, len(tokens) - 5), (3, len(tokens) - 2)} <= edges_of(link_by_ranking(tokens))


def test_working_in_parts_changes_nothing(monkeypatch):
    tokens = tokens_of(re.sub(r"\[\d |\]", "", " ".join(CASES)))
    whole = link_by_ranking(tokens), link_by_ranking.tagger(tokens).probabilities
    monkeypatch.setattr(tagger, "_WORDS_AT_ONCE", 37)
    monkeypatch.setattr(pronouns, "_PRONOUNS_AT_ONCE", 3)
    np.testing.assert_allclose(link_by_ranking.tagger(tokens).probabilities, whole[1], atol=1e-4)
    assert link_by_ranking(tokens) == whole[0]


def test_any_tokens_give_spans_that_lie_in_the_text_and_in_one_chain():
    rng = random.Random(0)
    words = tokens_of(re.sub(r"\[\d |\]", "", " ".join(CASES)))
    odd = [
        *"\"'“”‘’().,-&?",
        "``",
        "''",
        "The",
        "Mr.",
        "O",
        "de",
        "of",
        "Jr",
        "and",
        "said",
        "猫",
        "@placeholder",
        "a b",
        "",
    ]
    assert link_by_ranking([]) == []
    for _ in range(400):
        tokens = [rng.choice(rng.choice([words, odd])) for _ in range(rng.choice([1, 2, 3, 8, 30]))]
        spans = [span for chain in link_by_ranking(tokens) for span in chain]
        assert len(spans) == len(set(spans)), tokens
        assert all(0 <= start < end <= len(tokens) for start, end in spans), tokens

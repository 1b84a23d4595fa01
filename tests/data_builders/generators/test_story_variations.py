"""Stories among prose, and stories with their sentences shuffled."""

import gzip
import random

import pytest

from edgewise.data_builders import DataError, DistractorText
from edgewise.data_builders.generators.sentence_order import shuffled_sentences
from edgewise.modeling import MageConfig
from edgewise.modeling.mage.structure import add_structure
from edgewise.modeling.text.sentences import sentence_spans

STORY = ["Ana took the key.", "Omar went to the barn.", "Ana went to the yard."]
EXAMPLE = {"context": " ".join(STORY), "query": "Where is the key?", "answer": "yard", "candidates": ["yard", "barn"]}
PROSE = DistractorText([f"Then wave number {number} broke." for number in range(50)] + ["Bo lost a key."])
EXACT = MageConfig(linker="exact")


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize("num_words", [0, 3, 100, 1001])
def test_the_story_keeps_its_order_among_exactly_so_many_words(num_words):
    long = PROSE.scatter(EXAMPLE, num_words, random.Random(0))
    assert [sentence for sentence in sentences(long["context"]) if sentence in STORY] == STORY
    assert len(long["context"].split()) == len(EXAMPLE["context"].split()) + num_words
    assert long | {"context": ""} == EXAMPLE | {"context": ""}


def test_a_fact_may_fall_anywhere_in_an_unbroken_stretch():
    prose = DistractorText([f"Wave {number} broke." for number in range(50)])
    places = set()
    for seed in range(60):
        found = sentences(prose.scatter({"context": STORY[0], "query": "Who?"}, 12, random.Random(seed))["context"])
        places.add(found.index(STORY[0]))
        numbers = [int(sentence.split()[1]) for sentence in found if sentence != STORY[0]]
        assert numbers == [(numbers[0] + offset) % 50 for offset in range(4)]
    assert places == {0, 1, 2, 3, 4}


def test_lookalikes_share_a_content_word_with_the_story():
    long = PROSE.scatter(EXAMPLE, 40, random.Random(0), lookalike_share=1.0)
    assert set(sentences(long["context"])) == {*STORY, "Bo lost a key."}


def test_passages_share_the_words_and_a_built_row_becomes_raw():
    row = add_structure({**EXAMPLE, "context": STORY, "single_word": True}, EXACT)
    long = add_structure(PROSE.scatter(row, 32, random.Random(0)), EXACT)
    assert all(fact in passage for fact, passage in zip(STORY, long["context"], strict=True))
    assert len(" ".join(long["context"]).split()) == len(" ".join(STORY).split()) + 32
    assert long["notes"] == ["single_word"]


def test_prose_is_read_from_wrapped_and_compressed_text(tmp_path):
    file = tmp_path / "book.txt.gz"
    file.write_bytes(gzip.compress("ONE\r\n\r\nZoë ran\r\nhome. It rained.\r\n".encode("utf-16")))
    assert DistractorText.read(file).sentences == ["ONE", "Zoë ran home.", "It rained."]
    file.write_bytes(gzip.compress(b" \n"))
    with pytest.raises(DataError, match=r"book\.txt\.gz: the distractor text has no words"):
        DistractorText.read(file)


def test_a_shuffled_row_is_what_its_text_would_be_built_into():
    row = add_structure({**EXAMPLE, "context": [EXAMPLE["context"], "Omar sang.  Ana slept."]}, EXACT)
    contexts = set()
    for seed in range(80):
        shuffled = shuffled_sentences(row, random.Random(seed))
        rebuilt = add_structure({**EXAMPLE, "context": shuffled["context"]}, EXACT)
        contexts.add(tuple(shuffled["context"]))
        for built in (shuffled, rebuilt):
            assert add_structure(built, EXACT) == built
            del built["digests"]
            built["chains"].sort()
            built["edges"] = sorted(zip(*built["edges"].values(), strict=True))
        assert shuffled == rebuilt
    assert len(contexts) == 6 * 2


def test_the_users_links_move_with_their_words():
    example = {"context": "A dog ran. Go Team. Pets eat.", "query": "Who?", "clusters": [[[6, 13]]]}
    row = add_structure(example | {"edges": [{"source": [2, 5], "target": [20, 24], "type": "is-a"}]}, EXACT)
    shuffled = shuffled_sentences(row, random.Random(1))
    assert shuffled["context"] == ["Pets eat. A dog ran. Go Team."]  # A mention holds two sentences together.
    assert shuffled["chains"] == [[[5, 8]]]
    assert shuffled["edges"] == {"source": [0], "target": [4], "type": ["is-a"]}

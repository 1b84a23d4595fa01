"""What a tokenizer lacks is spelt out or told apart, and spans stay in the caller's text."""

import string
from itertools import chain

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from edgewise.modeling import GITConfig, GITProcessor
from edgewise.modeling.text.subwords import SpellingTokenizer, SubwordTokenizer

KNOWN = string.ascii_letters + string.digits + ".,:;>@é"


@pytest.fixture(params=["unigram", "wordpiece"])
def tokenizer(request):
    """Like T5's, whose unknown token is a run of characters, and like BERT's, whose unknown token is a whole word."""
    if request.param == "unigram":
        backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in ["<pad>", "<unk>", "▁", *KNOWN]], unk_id=1))
        backend.normalizer = normalizers.NFKC()
        backend.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        pieces = ["<pad>", "<unk>", *KNOWN, *(f"##{character}" for character in KNOWN)]
        backend = Tokenizer(models.WordPiece({piece: index for index, piece in enumerate(pieces)}, unk_token="<unk>"))
        backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", unk_token="<unk>")


def test_a_soft_hyphen_is_dropped_though_the_tokenizer_knows_it(tokenizer):
    tokenizer.add_tokens(["\xad"])
    hyphenated, plain = SpellingTokenizer(tokenizer).split(["a lad\xadder", "a ladder"])
    assert hyphenated.ids == plain.ids and hyphenated.spans[-1][1] == len("a lad\xadder")


def test_text_that_the_tokenizer_knows_keeps_its_tokens(tokenizer):
    texts = ["Noor sold 12 cafés.", "a > b", ""]
    assert SpellingTokenizer(tokenizer).split(texts) == SubwordTokenizer(tokenizer).split(texts)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Heating: ✅", "Heating: yes"),
        ("Heating: ✔\ufe0f", "Heating: yes"),
        ("Heating: ✗.", "Heating: no."),
        ("Wifi: ❌ Pool: ✅", "Wifi: no Pool: yes"),
        ("Packed:\n☑ Tent\n☐ Stove", "Packed:\n; yes, Tent\n; not Stove"),
        ("✅ Tent ❌ Stove", "; yes, Tent ; not Stove"),
        ("It weighs <3 kg", "It weighs less than 3 kg"),
        ("n≥40", "n greater than or equal to 40"),
        ("₩900", "won 900"),
        ("the γ ray", "the gamma ray"),
        ("Rated ★★★", "Rated 3 black star"),
        ("Łucja Bjørk", "Lucja Bjork"),
        ("room ٤٢", "room 42"),
        ("cup\u00adboard", "cupboard"),
        ("Noor <noor@mail.example> {a}", "Noor <noor@mail.example> {a}"),
    ],
)
def test_unknown_characters_are_read_as_their_spelling(tokenizer, written, read):
    assert SpellingTokenizer(tokenizer).split([written])[0].ids == SubwordTokenizer(tokenizer).split([read])[0].ids


def test_names_in_other_scripts_differ_and_are_the_same_wherever_they_stand(tokenizer):
    subwords = SpellingTokenizer(tokenizer)
    names = ["张伟", "章伟", "伟张", "서연", "서윤", "Νίκος", "Νίκη", "Олег", "نور", "मीरा"]
    spellings = [tokens.ids for tokens in subwords.split(names)]
    assert len(set(map(tuple, spellings))) == len(names)
    assert all(subwords.unknown_id not in ids for ids in spellings)
    assert subwords.split([" ".join(reversed(names))])[0].ids == list(chain(*reversed(spellings)))


def test_spans_count_in_the_callers_text_and_in_order(tokenizer):
    text = "Νίκη paid ₹5 to 서연."
    [tokens] = SpellingTokenizer(tokenizer).split([text])
    pieces = dict.fromkeys(text[start:end].strip() for start, end in tokens.spans)
    assert [piece for piece in pieces if piece] == ["Νίκη", *"paid", "₹", "5", *"to", "서연", "."]
    for bounds in zip(*tokens.spans, strict=True):
        assert list(bounds) == sorted(bounds)


def test_the_multi_hop_reader_and_its_selector_both_spell(tokenizer):
    processor = GITProcessor(GITConfig(), tokenizer, tokenizer)
    for subwords in (processor.subwords, processor.selector_subwords):
        first, second = subwords.split(["Νίκος", "Νίκη"])
        assert first.ids != second.ids

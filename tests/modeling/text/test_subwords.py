import pickle

from transformers import AutoTokenizer

from edgewise.modeling.text.subwords import SubwordTokenizer

CLS, SEP = 2, 3


def test_texts_are_framed_as_the_backbone_frames_them(backbone):
    subwords = SubwordTokenizer(AutoTokenizer.from_pretrained(backbone()))
    assert subwords.frame([7, 8], [9]) == ([CLS, 7, 8, SEP, 9, SEP], [0, 0, 0, 0, 1, 1], [1, 4])
    assert subwords.frame([]) == ([CLS, SEP], [0, 0], [1])
    assert [subwords.overhead(1), subwords.overhead(2)] == [2, 3]


def test_a_special_token_in_a_text_stays_text_after_pickling_too(backbone):
    subwords = SubwordTokenizer(AutoTokenizer.from_pretrained(backbone()))
    [tokens] = subwords.split(["a [SEP] b"])
    assert SEP not in tokens.ids
    assert "".join("a [SEP] b"[start:end] for start, end in tokens.spans) == "a [SEP] b"
    assert pickle.loads(pickle.dumps(subwords)).split(["a [SEP] b"]) == [tokens]

"""Train the linker's tagger to imitate spaCy's small English pipeline, on text that the pipeline has labelled."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import linker_corpora as corpora
import numpy as np
import torch
from linker_patterns import pattern_texts
from torch import Tensor, nn

from edgewise.modeling.text.linker import tagger as tagging
from edgewise.modeling.text.linker.tagger import NAME_TYPES, PARTS_OF_SPEECH, ROLES, Array, Tagger
from edgewise.modeling.text.words import SENTENCE_ENDS, fold, split_words

VOCABULARY_SIZE = 7000
EMBEDDING_SIZE = 32
WIDTH = 80
EPOCHS = 7
BATCH_SIZE = 32
SEGMENT_LENGTH = 48
LEARNING_RATE = 6e-3
LOWER_CASE_SHARE = 0.12  # Of the segments, since some corpora have no capitals.
WORD_DROPOUT = 0.06
NAME_DROPOUT = 0.4  # Most names in a user's text are unknown words.
MIN_COMMON_COUNT = 3
HELD_OUT_TEXTS = 50  # One in so many.
NO_LABEL = -100

_PART_OF_TAG = {
    **dict.fromkeys(["JJ", "JJR", "JJS"], "adjective"),
    **dict.fromkeys(["VB", "VBD", "VBP", "VBZ"], "verb"),
    **dict.fromkeys(["RB", "RBR", "RBS", "RP"], "adverb"),
    "NN": "noun", "NNS": "plural", "NNP": "name", "NNPS": "name", "CD": "number", "VBG": "participle",
    "VBN": "participle", "MD": "auxiliary", "DT": "determiner", "PRP$": "possessive", "POS": "possessive",
    "PRP": "pronoun", "IN": "preposition", "TO": "preposition", "CC": "conjunction", "WDT": "subordinator",
    "WP": "subordinator", "WRB": "subordinator",
}  # fmt: skip
_ROLE_OF_DEPENDENCY = {
    "nsubj": "subject", "nsubjpass": "subject", "dobj": "object", "dative": "object", "pobj": "prepositional",
    "poss": "owner", "appos": "apposition", "attr": "predicate", "oprd": "predicate", "conj": "conjunct",
    "compound": "modifier", "amod": "modifier", "nmod": "modifier", "npadvmod": "addressee",
}  # fmt: skip
_TYPE_OF_ENTITY = {
    "": "none",
    "PERSON": "person",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "ORG": "organisation",
}


class TaggedText(NamedTuple):
    tokens: list[str]
    labels: list[tuple[int, int, int]]  # Part of speech, role and type of name.


def label_texts(data: Path, spacy_model: str) -> list[TaggedText]:
    """About 700,000 words of novels, tales, Wikipedia and short stories, with spaCy's labels."""
    import spacy

    texts = [document.tokens for document in corpora.read_litbank(data, "train")]
    texts += [row.tokens for row in corpora.read_gap(data, "development")]
    texts += map(_tokens_of, islice(corpora.tales(data), 40))
    texts += map(_tokens_of, islice(corpora.wikipedia_paragraphs(data), 800))
    texts += map(_tokens_of, corpora.everyday_stories())
    texts += map(_tokens_of, corpora.babi_sentences(data, lines_of_a_task=90))
    known_types: list[dict[int, str]] = [{} for _ in texts]
    for pattern_text in pattern_texts(3000, seed=0):
        texts.append(pattern_text.document.tokens)
        known_types.append(pattern_text.name_types)

    language = spacy.load(spacy_model, exclude=["lemmatizer"])
    documents = language.pipe((spacy.tokens.Doc(language.vocab, words=tokens) for tokens in texts), batch_size=32)
    tagged = []
    for tokens, document, name_types in zip(texts, documents, known_types, strict=True):
        tagged.append(TaggedText(tokens, [_labels_of(token, name_types.get(token.i)) for token in document]))
    return tagged


def _tokens_of(text: str) -> list[str]:
    return [word.text for word in split_words(text)]


def _labels_of(token: Any, known_type: str | None) -> tuple[int, int, int]:
    part_of_speech = _PART_OF_TAG.get(token.tag_, "other")
    if token.pos_ in ("AUX", "SCONJ"):
        part_of_speech = "auxiliary" if token.pos_ == "AUX" else "subordinator"
    if known_type:
        part_of_speech = "name"
    role = _ROLE_OF_DEPENDENCY.get(token.dep_, "other")
    if role == "subject" and token.head.dep_ == "ROOT":
        role = "main_subject"
    name_type = known_type or _TYPE_OF_ENTITY.get(token.ent_type_, "other")
    return PARTS_OF_SPEECH.index(part_of_speech), ROLES.index(role), NAME_TYPES.index(name_type)


def common_words(data: Path) -> list[str]:
    """The words that are mostly written in lower case where they open no sentence."""
    lower_counts: Counter[str] = Counter()
    upper_counts: Counter[str] = Counter()
    for text in (*corpora.tales(data), *corpora.wikipedia_paragraphs(data), *corpora.everyday_stories()):
        previous = "."
        for token in text.replace(",", " ").replace(".", " . ").split():
            if token.isascii() and token.isalpha() and previous not in SENTENCE_ENDS:
                counts = lower_counts if token.islower() else upper_counts
                counts[token.lower()] += 1
            previous = token
    words = []
    for word, count in lower_counts.items():
        if count >= max(MIN_COMMON_COUNT, upper_counts[word] / 3):
            words.append(word)
    return sorted(words)


def vocabulary_of(texts: Iterable[TaggedText]) -> list[str]:
    """The words that stand in most texts, which leaves out the names of a single novel."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(sorted({fold(token) for token in text.tokens}))
    return [word for word, _ in counts.most_common(VOCABULARY_SIZE)]


class TaggerNetwork(nn.Module):
    """What `Tagger` computes in NumPy."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(VOCABULARY_SIZE + 1, EMBEDDING_SIZE)
        self.endings = nn.Embedding(tagging.NUM_ENDINGS, EMBEDDING_SIZE)
        self.shapes = nn.Embedding(tagging.NUM_SHAPES, EMBEDDING_SIZE)
        for embedding in (self.words, self.endings, self.shapes):
            nn.init.normal_(embedding.weight, std=0.1)
        self.projection = nn.Linear(EMBEDDING_SIZE, WIDTH, bias=False)
        self.convolutions = nn.ModuleList()
        for dilation in tagging.DILATIONS:
            self.convolutions.append(nn.Conv1d(WIDTH, WIDTH, 3, padding=dilation, dilation=dilation))
        self.output = nn.Linear(WIDTH, len(PARTS_OF_SPEECH) + len(ROLES) + len(NAME_TYPES))

    def forward(self, input_ids: Tensor, is_real: Tensor) -> list[Tensor]:
        """From [segments, tokens, 3] to the logits of the three labels. Padding stays zero, as past a text's end."""
        word_ids, endings, shapes = input_ids.unbind(-1)
        embeddings = self.words(word_ids) + self.endings(endings) + self.shapes(shapes)
        states = self.projection(embeddings).mT * is_real[:, None]
        for convolution in self.convolutions:
            states = states + convolution(states).relu() * is_real[:, None]
        return list(self.output(states.mT).split([len(PARTS_OF_SPEECH), len(ROLES), len(NAME_TYPES)], dim=-1))

    def arrays(self) -> dict[str, Array]:
        weights = {
            "words": self.words.weight,
            "endings": self.endings.weight,
            "shapes": self.shapes.weight,
            "projection": self.projection.weight.T,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        for layer, convolution in enumerate(self.convolutions):
            weights[f"convolution_{layer}"] = convolution.get_parameter("weight").permute(2, 1, 0)
            weights[f"bias_{layer}"] = convolution.get_parameter("bias")
        return {name: weight.detach().contiguous().numpy() for name, weight in weights.items()}


def train_tagger(texts: list[TaggedText], vocabulary: list[str], common: list[str]) -> dict[str, Array]:
    torch.manual_seed(0)
    tagger = Tagger(vocabulary, common, {})
    training = _segments([text for index, text in enumerate(texts) if index % HELD_OUT_TEXTS], tagger)
    held_out = _segments(texts[::HELD_OUT_TEXTS], tagger)
    network = TaggerNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    num_steps = EPOCHS * -(-len(training) // BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=num_steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        for rows in torch.randperm(len(training)).split(BATCH_SIZE):
            cased_ids, lower_ids, labels = training[rows].split(3, dim=-1)
            input_ids = torch.where(torch.rand(len(rows), 1, 1) < LOWER_CASE_SHARE, lower_ids, cased_ids)
            dropout = torch.where(labels[..., 0] == PARTS_OF_SPEECH.index("name"), NAME_DROPOUT, WORD_DROPOUT)
            input_ids[..., 0].masked_fill_(torch.rand(dropout.shape) < dropout, tagging.UNKNOWN_WORD)
            loss = torch.zeros(())
            for logits, targets in zip(network(input_ids, labels[..., 0] != NO_LABEL), labels.unbind(-1), strict=True):
                loss = loss + nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
        logging.info("tagger, epoch %d: agreement on held-out text %s", epoch + 1, _agreement(network, held_out))
    return network.arrays()


def _segments(texts: list[TaggedText], tagger: Tagger) -> Tensor:
    """[segments, tokens, 9]: the inputs as written, the inputs in lower case, and the labels."""
    segments = []
    for text in filter(lambda text: text.tokens, texts):
        lower_tokens = [token.lower() for token in text.tokens]
        table = np.column_stack([tagger.input_ids(text.tokens), tagger.input_ids(lower_tokens), text.labels])
        for start, end in _segment_spans(text.tokens):
            segment = np.zeros((SEGMENT_LENGTH, 9), np.int64)
            segment[:, 6:] = NO_LABEL
            segment[: end - start] = table[start:end]
            segments.append(segment)
    return torch.from_numpy(np.stack(segments))


def _segment_spans(tokens: list[str]) -> Iterator[tuple[int, int]]:
    """Segments end with a sentence, where one ends in their second half."""
    start = 0
    while start < len(tokens):
        end = min(start + SEGMENT_LENGTH, len(tokens))
        stops = [index + 1 for index in range(start + SEGMENT_LENGTH // 2, end) if tokens[index] in SENTENCE_ENDS]
        if stops and end < len(tokens):
            end = stops[-1]
        yield start, end
        start = end


@torch.no_grad()
def _agreement(network: TaggerNetwork, segments: Tensor) -> list[float]:
    input_ids, _, labels = segments.split(3, dim=-1)
    is_real = labels[..., 0] != NO_LABEL
    shares = []
    for logits, targets in zip(network(input_ids, is_real), labels.unbind(-1), strict=True):
        shares.append(round(float((logits.argmax(-1) == targets)[is_real].float().mean()), 3))
    return shares

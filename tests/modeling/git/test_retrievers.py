"""Other frameworks' retrievers and documents, as stand-ins with their signatures and attributes."""

from types import SimpleNamespace

import pytest
import tiny
from transformers import pipeline

from edgewise.modeling import InputError
from edgewise.modeling.git.graph.paragraphs import read_paragraph

TEXT = "Ines Roca grew up in Porto."
METADATA = {"title": "Ines Roca", "page": 2}
LANGCHAIN = SimpleNamespace(page_content=TEXT, metadata=METADATA, id="a")
HAYSTACK = SimpleNamespace(content=TEXT, meta=METADATA, id="a", embedding=[0.5])
LLAMA_INDEX = SimpleNamespace(text=TEXT, metadata=METADATA, id_="a", score=0.5)
NODE = {"id_": "a", "embedding": [0.5], "metadata": METADATA, "text": TEXT, "mimetype": "text/plain"}


class LangChainRetriever:
    def invoke(self, input, config=None, **kwargs):
        assert config is None
        return [LANGCHAIN]


class HaystackRetriever:
    def run(self, query, filters=None, top_k=None):
        assert filters is None
        return {"documents": [HAYSTACK]}


class LlamaIndexRetriever:
    def retrieve(self, str_or_query_bundle):
        return [LLAMA_INDEX]


class OwnRetriever:
    def run(self, query, count):
        return [(LANGCHAIN, 0.5)] * count


@pytest.fixture(scope="module")
def answer(backbone):
    model, processor = tiny.reader("git", backbone())
    return pipeline("multi-hop-qa", model=model, processor=processor)


@pytest.mark.parametrize(
    ("retriever", "method"),
    [
        (LangChainRetriever(), "invoke"),
        (HaystackRetriever(), "run"),
        (LlamaIndexRetriever(), "retrieve"),
        (OwnRetriever(), "run"),
    ],
)
def test_a_retriever_or_its_method_is_taken_as_it_is(retriever, method, answer):
    for given in (retriever, getattr(retriever, method)):
        result = answer({"question": "Where did Ines grow up?"}, retriever=given)
        assert result["closest"] == [{"text": TEXT, "paragraph": 0, "id": "a", **METADATA}]


def test_a_retriever_that_wants_an_embedding_is_explained(answer):
    retriever = SimpleNamespace(run=lambda query_embedding, filters=None: {})
    with pytest.raises(InputError, match="takes an embedding"):
        answer({"question": "Where?"}, retriever=retriever)


@pytest.mark.parametrize(
    "dump",
    [
        {"id": "a", "content": TEXT, "text": "A label.", "embedding": [0.5], "sparse_embedding": None, **METADATA},
        NODE,
        {"node": NODE, "score": 0.5, "class_name": "NodeWithScore"},
    ],
)
def test_a_dumped_document_keeps_its_text_and_title_and_loses_its_embedding(dump):
    assert read_paragraph(dump, "context") == ("Ines Roca", TEXT, False, {"id": "a", "page": 2})


def test_the_closest_are_three_with_the_chosen_first_even_in_a_decline(backbone):
    model, processor = tiny.reader("git", backbone(), no_answer_threshold=0.0)
    found = [f"Keeper {number} feeds the heron." for number in range(8)]
    result = pipeline("multi-hop-qa", model=model, processor=processor)(
        {"question": "Who feeds the heron?"}, retriever=lambda query, k: found, handle_impossible_answer=True
    )
    closest = [passage["paragraph"] for passage in result["closest"]]
    assert result["answer"] == "" and len(set(closest)) == 3
    assert set(closest[: len(result["paragraphs"])]) <= set(result["paragraphs"])
    assert [passage["text"] for passage in result["closest"]] == [found[index] for index in closest]

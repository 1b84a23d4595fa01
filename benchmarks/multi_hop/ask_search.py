"""How often `ask`'s search finds a question's evidence, by words alone, by meaning alone and by both.

Each set is the last documents of a public dev split, written as files and indexed as a user's would be. A question
counts if one of the first k passages is from its file and holds a piece of its evidence. HotpotQA's questions are from
its training split, and need both of their paragraphs from the one search.
"""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.data_files import read_json
from benchmarks.multi_hop.ask_hotpotqa import paragraphs_of
from benchmarks.multi_hop.document_sets import SETS, Folder, indexed, letters
from benchmarks.runs import parser, print_row
from edgewise.workflows.retrieval.document_index import MEANING_WEIGHT, DocumentIndex
from edgewise.workflows.retrieval.meaning import EMBEDDING_MODEL

RANKS = (3, 10)
NUM_DOCUMENTS = {"doc2dial": 70, "COVID-QA": 16, "TAT-QA": 70, "ContractNLI": 15, "HotpotQA": 70}


class Question(NamedTuple):
    text: str
    evidence: dict[str, list[str]]  # For each file that it needs, pieces of text of which any one will do.


Searches = tuple[dict[str, str], list[Question]]  # The files of one folder, and what is asked of it.


def searches(name: str, data: Path) -> Iterator[Searches]:
    """Each contract is a folder of its own, since all are asked the same."""
    if name == "HotpotQA":
        yield hotpot_qa(data)
        return
    documents = SETS[name].read(data)[-NUM_DOCUMENTS[name] :]
    yield from map(contract, documents) if name == "ContractNLI" else [in_one_folder(documents)]


def in_one_folder(documents: Sequence[Folder]) -> Searches:
    """With the questions whose answer is one span."""
    files = {}
    questions = []
    for number, document in enumerate(documents):
        [files[f"{number}.md"]] = document.files.values()
        for question in document.questions:
            if question.kind == "span":
                questions.append(Question(question.text, {f"{number}.md": question.evidence[0].pieces}))
    return files, questions


def contract(document: Folder) -> Searches:
    """The claims are searched for as they stand."""
    questions = []
    for question in document.questions:
        claim = question.text.removeprefix("Is it true that ").replace("?", ".")
        questions += [Question(claim, {"contract.md": evidence.pieces}) for evidence in question.evidence]
    return document.files, questions


def hotpot_qa(data: Path) -> Searches:
    rows = read_json(data / "hotpotqa/train.json.gz")[-NUM_DOCUMENTS["HotpotQA"] :]
    paragraphs = paragraphs_of(rows)
    names = {title: f"{number}.md" for number, title in enumerate(paragraphs)}
    questions = []
    for row in rows:
        questions.append(Question(row["question"], {names[title]: [""] for title, _ in row["supporting_facts"]}))
    return {names[title]: f"# {title}\n\n{text}" for title, text in paragraphs.items()}, questions


def holds_evidence(passages: Sequence[dict[str, Any]], question: Question) -> bool:
    for name, evidence in question.evidence.items():
        texts = [letters(passage["title"] + passage["text"]) for passage in passages if passage["source"] == name]
        if not any(letters(piece) in text for piece in evidence for text in texts):
            return False
    return True


def recall(asked: Sequence[tuple[DocumentIndex, Question]]) -> dict[str, float]:
    found = [(index.search(question.text, max(RANKS)), question) for index, question in asked]
    hits = {k: [holds_evidence(passages[:k], question) for passages, question in found] for k in RANKS}
    return {f"recall at {k}": round(statistics.fmean(hits[k]), 3) for k in RANKS}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--embedding_model", default=EMBEDDING_MODEL)
    flags.add_argument("--weights", type=float, nargs="+", default=[0, MEANING_WEIGHT, 1], help="meaning's share")
    args = flags.parse_args()
    for name in NUM_DOCUMENTS:
        asked = []
        for number, (files, questions) in enumerate(searches(name, args.data)):
            folder = Folder(f"{name}-{number}", files, [])
            index = indexed(folder, args.output_dir / "ask-search", args.embedding_model)
            asked += [(index, question) for question in questions]
        for weight in args.weights:
            for index, _ in asked:
                index.weights["meaning"] = weight
            print_row({"set": name, "questions": len(asked), "meaning's share": weight, **recall(asked)})


if __name__ == "__main__":
    main()

"""How often `ask`'s search finds a question's evidence, by words alone, by meaning alone and by both.

Each set is the last documents of a public dev split, written as files and indexed as a user's would be. A question
counts if one of the first k passages is from its file and holds a piece of its evidence. HotpotQA's questions are from
its training split, and need both of their paragraphs from the one search.
"""

import ast
import csv
import gzip
import json
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.multi_hop.ask_hotpotqa import paragraphs_of
from benchmarks.runs import parser, print_row
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.document_index import MEANING_WEIGHT, DocumentIndex
from edgewise.workflows.retrieval.meaning import EMBEDDING_MODEL

RANKS = (3, 10)
PIECE_LENGTH = 40  # Characters, so that evidence which two passages share still counts.


class Question(NamedTuple):
    text: str
    evidence: dict[str, list[str]]  # For each file that it needs, pieces of text of which any one will do.


class Folder(NamedTuple):
    files: dict[str, str]
    questions: list[Question]


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def pieces(text: str, span: Sequence[int] = ()) -> list[str]:
    """A short answer is told from its other occurrences by the text beside it."""
    start, end = span or (0, len(text))
    return [text[start : start + PIECE_LENGTH], text[max(0, end - PIECE_LENGTH) : end]]


def doc2dial(data: Path) -> Iterator[Folder]:
    """The first turn of each dialogue, since later ones are seldom questions."""
    with gzip.open(data / "doc2dial/doc2dial_rc_val.csv.gz", "rt", encoding="utf-8", newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if "agent:" not in row["question"]]
    names = {title: f"{number}.md" for number, title in enumerate(list(dict.fromkeys(r["title"] for r in rows))[-70:])}
    folder = Folder({}, [])
    for row in rows:
        if name := names.get(row["title"]):
            folder.files[name] = f"# {row['title'].partition('#')[0]}\n\n{row['context']}"
            [answer] = ast.literal_eval(row["answers"])["text"]
            folder.questions.append(Question(row["question"].removeprefix("user:"), {name: pieces(answer)}))
    yield folder


def covid_qa(data: Path) -> Iterator[Folder]:
    folder = Folder({}, [])
    for number, paper in enumerate(read_json(data / "covidqa/200423_covidQA.json.gz")["data"][-16:]):
        [paragraph] = paper["paragraphs"]
        text = paragraph["context"]
        folder.files[f"{number}.md"] = f"# {text}"
        for question in paragraph["qas"]:
            answer = question["answers"][0]
            matches = re.finditer(re.escape(answer["text"]), text)
            nearest = min(matches, key=lambda match: abs(match.start() - answer["answer_start"]))
            folder.questions.append(Question(question["question"], {f"{number}.md": pieces(text, nearest.span())}))
    yield folder


def tat_qa(data: Path) -> Iterator[Folder]:
    """The questions whose answer is one span of a table or of its text."""
    folder = Folder({}, [])
    for number, report in enumerate(read_json(data / "tatqa/tatqa_dataset_dev.json.gz")[-70:]):
        rows = [f"| {' | '.join(cells)} |" for cells in report["table"]["table"]]
        rows.insert(1, "|" + "---|" * len(report["table"]["table"][0]))
        paragraphs = [paragraph["text"] for paragraph in report["paragraphs"]]
        folder.files[f"{number}.md"] = "\n\n".join([*paragraphs, "\n".join(rows)])
        for question in report["questions"]:
            if question["answer_type"] == "span":
                [answer] = question["answer"]
                folder.questions.append(Question(question["question"], {f"{number}.md": pieces(answer)}))
    yield folder


def contract_nli(data: Path) -> Iterator[Folder]:
    """Each contract is a folder of its own, since all are asked the same."""
    contracts = read_json(data / "contractnli/dev.json.gz")
    for contract in contracts["documents"][-15:]:
        questions = []
        for claim, label in contract["annotation_sets"][0]["annotations"].items():
            spans = [contract["spans"][number] for number in label["spans"]]
            evidence = [piece for span in spans for piece in pieces(contract["text"], span)]
            if evidence:
                questions.append(Question(contracts["labels"][claim]["hypothesis"], {"contract.md": evidence}))
        yield Folder({"contract.md": contract["text"].replace("\n", "\n\n")}, questions)


def hotpot_qa(data: Path) -> Iterator[Folder]:
    rows = read_json(data / "hotpotqa/train.json.gz")[-70:]
    paragraphs = paragraphs_of(rows)
    names = {title: f"{number}.md" for number, title in enumerate(paragraphs)}
    questions = []
    for row in rows:
        questions.append(Question(row["question"], {names[title]: [""] for title, _ in row["supporting_facts"]}))
    yield Folder({names[title]: f"# {title}\n\n{text}" for title, text in paragraphs.items()}, questions)


SETS: dict[str, Callable[[Path], Iterator[Folder]]] = {
    "doc2dial": doc2dial,
    "COVID-QA": covid_qa,
    "TAT-QA": tat_qa,
    "ContractNLI": contract_nli,
    "HotpotQA": hotpot_qa,
}


def indexed(folder: Folder, path: Path, embedding_model: str) -> DocumentIndex:
    if not path.exists():
        path.mkdir(parents=True)
        for name, text in folder.files.items():
            (path / name).write_text(text, encoding="utf-8")
    return index_documents(path, embedding_model=embedding_model)


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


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
    for name, read in SETS.items():
        asked = []
        for number, folder in enumerate(read(args.data)):
            index = indexed(folder, args.output_dir / "ask-search" / f"{name}-{number}", args.embedding_model)
            asked += [(index, question) for question in folder.questions]
        for weight in args.weights:
            for index, _ in asked:
                index.weights["meaning"] = weight
            print_row({"set": name, "questions": len(asked), "meaning's share": weight, **recall(asked)})


if __name__ == "__main__":
    main()

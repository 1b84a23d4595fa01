"""Questions on documents that are not Wikipedia, as folders of files that a user might have.

The public sets have only a dev split here, so each is cut by document into `test`, `train` and `validation`. The remake
script takes its splits from this file too, which keeps what is measured apart from what is learnt.
"""

import ast
import csv
import gzip
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.data_files import read_json
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.document_index import DocumentIndex
from edgewise.workflows.retrieval.meaning import EMBEDDING_MODEL

WRITTEN_FOLDERS = Path(__file__).parents[2] / "scripts/remake/multi_hop_qa/folders"
PIECE_LENGTH = 40  # Characters, so that evidence which two passages share still counts.
CLAIM_ANSWERS = {"Entailment": "yes", "Contradiction": "no", "NotMentioned": ""}


class Evidence(NamedTuple):
    """One thing that an answer rests on."""

    pieces: list[str]  # Any one of them will do.
    is_row: bool | None = None  # Whether it lies in a table, if that is known.


class Question(NamedTuple):
    text: str
    answer: str  # It is empty if the documents do not say, and a list has "; " between its items.
    evidence: list[Evidence]
    kind: str


class Folder(NamedTuple):
    name: str
    files: dict[str, str]
    questions: list[Question]


def pieces(text: str, span: Sequence[int] = ()) -> list[str]:
    """A short answer is told from its other occurrences by the text beside it."""
    start, end = span or (0, len(text))
    return [text[start : start + PIECE_LENGTH], text[max(0, end - PIECE_LENGTH) : end]]


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def doc2dial(data: Path) -> list[Folder]:
    """The first turn of each dialogue, since later ones are seldom questions."""
    with gzip.open(data / "doc2dial/doc2dial_rc_val.csv.gz", "rt", encoding="utf-8", newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if "agent:" not in row["question"]]
    folders: dict[str, Folder] = {}
    for row in rows:
        page = f"# {row['title'].partition('#')[0]}\n\n{row['context']}"
        folder = folders.setdefault(row["title"], Folder(f"doc2dial-{len(folders)}", {"page.md": page}, []))
        [answer] = ast.literal_eval(row["answers"])["text"]
        question = row["question"].removeprefix("user:")
        folder.questions.append(Question(question, answer.strip(), [Evidence(pieces(answer))], "span"))
    return list(folders.values())


def covid_qa(data: Path) -> list[Folder]:
    folders = []
    for number, paper in enumerate(read_json(data / "covidqa/200423_covidQA.json.gz")["data"]):
        [paragraph] = paper["paragraphs"]
        text = paragraph["context"]
        questions = []
        for record in paragraph["qas"]:
            answer = record["answers"][0]
            matches = re.finditer(re.escape(answer["text"]), text)
            nearest = min(matches, key=lambda match: abs(match.start() - answer["answer_start"]))
            evidence = [Evidence(pieces(text, nearest.span()))]
            questions.append(Question(record["question"], answer["text"].strip(), evidence, "span"))
        folders.append(Folder(f"covidqa-{number}", {"paper.md": f"# {text}"}, questions))
    return folders


def tat_qa(data: Path) -> list[Folder]:
    """What must be computed has no answer to quote, and is of the kind `arithmetic` or `count`."""
    folders = []
    for number, report in enumerate(read_json(data / "tatqa/tatqa_dataset_dev.json.gz")):
        rows = [f"| {' | '.join(cells)} |" for cells in report["table"]["table"]]
        rows.insert(1, "|" + "---|" * len(report["table"]["table"][0]))
        paragraphs = [paragraph["text"] for paragraph in report["paragraphs"]]
        questions = []
        for record in report["questions"]:
            is_quoted = record["answer_type"] in ("span", "multi-span")
            items = [item.strip() for item in record["answer"] if item.strip()] if is_quoted else []
            is_row = {"table": True, "text": False}.get(record["answer_from"])
            evidence = [Evidence(pieces(item), is_row) for item in items]
            questions.append(Question(record["question"], "; ".join(items), evidence, record["answer_type"]))
        folders.append(Folder(f"tatqa-{number}", {"report.md": "\n\n".join([*paragraphs, "\n".join(rows)])}, questions))
    return folders


def contract_nli(data: Path) -> list[Folder]:
    """Every third claim is of the kind `held-out claim`, and is kept for the test."""
    contracts = read_json(data / "contractnli/dev.json.gz")
    held_out = list(contracts["labels"])[2::3]
    folders = []
    for number, contract in enumerate(contracts["documents"]):
        questions = []
        for claim, label in contract["annotation_sets"][0]["annotations"].items():
            found = [piece for span in label["spans"] for piece in pieces(contract["text"], contract["spans"][span])]
            text = f"Is it true that {contracts['labels'][claim]['hypothesis'].removesuffix('.')}?"
            kind = "held-out claim" if claim in held_out else "claim"
            questions.append(Question(text, CLAIM_ANSWERS[label["choice"]], [Evidence(found)] if found else [], kind))
        files = {"contract.md": contract["text"].replace("\n", "\n\n")}
        folders.append(Folder(f"contractnli-{number}", files, questions))
    return folders


def written_folders(data: Path) -> list[Folder]:
    """Our own, whose documents and questions are model-written and model-labelled."""
    folders = []
    for file in sorted(WRITTEN_FOLDERS.glob("*.yaml")):
        folder = yaml.safe_load(file.read_text(encoding="utf-8"))
        questions = []
        for record in folder["questions"]:
            answer = "; ".join(record["answer"]) if isinstance(record["answer"], list) else record["answer"]
            evidence = [Evidence([piece]) for piece in record.get("evidence", ())]
            questions.append(Question(record["question"], answer, evidence, record["kind"]))
        folders.append(Folder(file.stem, folder["files"], questions))
    return folders


class DocumentSet(NamedTuple):
    """Its first documents are for the test, its last for validation, and the rest for training."""

    read: Callable[[Path], list[Folder]]
    num_test: int
    num_validation: int


SETS = {
    "TAT-QA": DocumentSet(tat_qa, 55, 40),
    "ContractNLI": DocumentSet(contract_nli, 24, 10),
    "COVID-QA": DocumentSet(covid_qa, 20, 16),
    "doc2dial": DocumentSet(doc2dial, 50, 25),
    "written": DocumentSet(written_folders, 6, 9),
}


def load_split(name: str, split: str, data: Path) -> list[Folder]:
    read, num_test, num_validation = SETS[name]
    folders = read(data)
    if split == "test":
        return folders[:num_test]
    chosen = folders[num_test:-num_validation] if split == "train" else folders[-num_validation:]
    for folder in chosen:
        folder.questions[:] = [question for question in folder.questions if question.kind != "held-out claim"]
    return chosen


def written_out(folder: Folder, parent: Path) -> Path:
    """Files that are there already are left as they are, so that their index stays valid."""
    path = parent / folder.name
    for name, text in folder.files.items():
        file = path / name
        if not file.exists() or file.read_bytes() != text.encode():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
    return path


def indexed(folder: Folder, parent: Path, embedding_model: str = EMBEDDING_MODEL) -> DocumentIndex:
    return index_documents(written_out(folder, parent), embedding_model=embedding_model)

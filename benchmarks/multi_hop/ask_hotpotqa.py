"""`edgewise ask` on one folder of the paragraphs of HotpotQA's first dev questions, a file each.

The baseline gives the same reader the results of one plain BM25 search for the question, and always answers.
A declined question scores 0. Its first alternative is what `--always_answer` would give.
"""

import json
import statistics
import time
from pathlib import Path
from typing import Any

from tqdm import tqdm
from transformers import Pipeline, pipeline

import edgewise.modeling  # noqa: F401 (registers the pipeline)
from benchmarks.data_files import hotpotqa_dev
from benchmarks.runs import parser, print_row
from edgewise.metrics.hotpotqa_joint.hotpotqa_scoring import answer_match
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.answering import cited_answer, search_and_read
from edgewise.workflows.retrieval.document_index import DocumentIndex

SETTINGS = ("ask", "baseline")
FILES_PER_SUBFOLDER = 1000


def paragraphs_of(questions: list[dict[str, Any]]) -> dict[str, str]:
    """The text of each title, from the gold paragraphs and the distractors alike."""
    paragraphs = {}
    for question in questions:
        for title, sentences in question["context"]:
            paragraphs[title] = "".join(sentences)
    return paragraphs


def write_folder(folder: Path, paragraphs: dict[str, str]) -> Path:
    """A Markdown file for each paragraph, under its title. A folder that was written before is left as it is."""
    if folder.exists():
        return folder
    partial_folder = folder.with_suffix(".part")
    for number, (title, text) in enumerate(paragraphs.items()):
        path = partial_folder / str(number // FILES_PER_SUBFOLDER) / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {title}\n\n{text}\n\n", encoding="utf-8")
    return partial_folder.rename(folder)


def ask(setting: str, reader: Pipeline, index: DocumentIndex, question: str) -> dict[str, Any]:
    if setting == "ask":
        return cited_answer(index, search_and_read(reader, index, question, top_k=2))
    context = index.search(question, reader.model.config.retrieval_size)
    guess = reader({"question": question, "context": context}, handle_impossible_answer=False)
    return {"answer": guess["answer"], "supporting_facts": []}


def best_guess(result: dict[str, Any]) -> str:
    if result["answer"] or not result.get("alternatives"):
        return str(result["answer"])
    return str(result["alternatives"][0]["answer"])


def answer_all(
    setting: str, reader: Pipeline, index: DocumentIndex, questions: list[dict[str, Any]], results_file: Path
) -> list[dict[str, Any]]:
    """Each result is kept as it comes, so that a stopped run goes on where it was."""
    results_file.touch()
    results = [json.loads(line) for line in results_file.read_text().splitlines()]
    with results_file.open("a") as stream:
        for question in tqdm(questions[len(results) :]):
            start = time.process_time()
            result = ask(setting, reader, index, question["question"])
            result["seconds"] = time.process_time() - start
            print(json.dumps(result), file=stream, flush=True)
            results.append(result)
    return results[: len(questions)]


def run(setting: str, reader: Pipeline, folder: Path, questions: list[dict[str, Any]]) -> dict[str, Any]:
    index = index_documents(folder)
    if setting == "baseline":
        index.weights = dict.fromkeys(index.weights, 0.0)
    results = answer_all(setting, reader, index, questions, folder.with_name(f"{folder.name}-{setting}.jsonl"))

    matches = []
    guess_matches = []
    is_verbatim = []
    for question, result in zip(questions, results, strict=True):
        matches.append(answer_match(result["answer"], question["answer"]))
        guess_matches.append(answer_match(best_guess(result), question["answer"]))
        for fact in result["supporting_facts"]:
            is_verbatim.append(fact["text"] in (folder / fact["source"]).read_text("utf-8"))
    return {
        "f1": round(statistics.fmean(match.f1 for match in matches), 3),
        "em": round(statistics.fmean(match.em for match in matches), 3),
        "f1, always answering": round(statistics.fmean(match.f1 for match in guess_matches), 3),
        "answered": sum(bool(result["answer"]) for result in results) / len(results),
        "verbatim facts": f"{sum(is_verbatim)} of {len(is_verbatim)}",
        "CPU seconds a question": round(statistics.fmean(result["seconds"] for result in results), 2),
    }


def main() -> None:
    flags = parser(__doc__, dtype=True)
    flags.add_argument("--model", help="a checkpoint; the ready-made reader otherwise")
    flags.add_argument("--questions", type=int, default=100)
    flags.add_argument("--paragraphs_of", type=int, default=300, help="this many questions fill the folder")
    flags.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    args = flags.parse_args()
    questions = hotpotqa_dev(args.data)
    paragraphs = paragraphs_of(questions[: max(args.questions, args.paragraphs_of)])
    folder = write_folder(args.output_dir / f"ask-dev-{len(paragraphs)}", paragraphs)
    reader = pipeline("multi-hop-qa", model=args.model, dtype=args.dtype)
    for setting in args.settings:
        scores = run(setting, reader, folder, questions[: args.questions])
        print_row({"setting": setting, "paragraphs": len(paragraphs), **scores})


if __name__ == "__main__":
    main()

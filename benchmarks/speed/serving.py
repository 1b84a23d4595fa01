"""`edgewise serve` with the ready-made reader: a question's cost, memory over many questions, and eight clients.

The server runs on loopback in a process of its own, over paragraphs of 2WikiMultihopQA's train split. No question of
the long run is asked twice. The baseline is the same search and reading in a script. Times are CPU seconds.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
import torch
from gradio_client import Client
from transformers import pipeline

from benchmarks.data_files import read_json
from benchmarks.runs import parser, print_row
from benchmarks.timing import cpu_seconds
from edgewise.workflows import index_documents
from edgewise.workflows.retrieval.answering import search_and_read

NUM_CLIENTS = 8
NUM_TIMED = 20
NUM_READINGS = 5  # of the server's memory


def write_notes(rows: Sequence[dict[str, Any]], folder: Path) -> Path:
    """One Markdown file with each question's supporting paragraphs."""
    paragraphs = {}
    for row in rows:
        titles = {title for title, _ in row["supporting_facts"]}
        paragraphs.update({title: " ".join(sentences) for title, sentences in row["context"] if title in titles})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "notes.md").write_text("".join(f"# {title}\n\n{text}\n\n" for title, text in paragraphs.items()), "utf-8")
    return folder


@contextmanager
def running_server(folder: Path) -> Iterator[tuple[psutil.Process, str]]:
    """The server's process and its address, once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "edgewise.workflows", "serve", str(folder), "--port", str(port)]
    server = subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": "1"})
    try:
        process = psutil.Process(server.pid)
        while not any(connection.status == psutil.CONN_LISTEN for connection in process.net_connections()):
            if server.poll() is not None:
                raise SystemExit("The server did not start.")
            time.sleep(1)
        yield process, f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        server.wait()


def ask(url: str, questions: Sequence[str]) -> list[Any]:
    """The answers that a new visitor gets."""
    client = Client(url, verbose=False, analytics_enabled=False)
    answers = [client.predict(question, api_name="/ask")[1] for question in questions]
    client.close()
    return answers


def script_seconds(folder: Path, warm_up: str, questions: Sequence[str]) -> float:
    reader, index = pipeline("multi-hop-qa", device="cpu"), index_documents(str(folder))
    search_and_read(reader, index, warm_up)
    return cpu_seconds(lambda: [search_and_read(reader, index, question) for question in questions])


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--questions", type=int, default=500)
    args = flags.parse_args()
    torch.set_num_threads(1)
    rows = read_json(args.data / "2wiki/train.json.gz")[: args.questions]
    folder = write_notes(rows, args.output_dir / "serving")
    questions = [row["question"] for row in rows]
    timed = questions[1 : 1 + NUM_TIMED]
    baseline = script_seconds(folder, questions[0], timed)

    with running_server(folder) as (server, url):
        ask(url, questions[:1])
        start = sum(server.cpu_times()[:2])
        ask(url, timed)
        served = sum(server.cpu_times()[:2]) - start
        seconds = {"served": served / len(timed), "in a script": baseline / len(timed), "ratio": served / baseline}
        print_row({name: round(value, 2) for name, value in seconds.items()})

        num_asked = 1 + len(timed)
        for reading in range(1, NUM_READINGS + 1):
            end = max(num_asked, reading * len(questions) // NUM_READINGS)
            ask(url, questions[num_asked:end])
            num_asked = end
            print_row({"questions": num_asked, "resident MB": server.memory_info().rss // 10**6})

        alone = ask(url, timed[:2])
        with ThreadPoolExecutor(NUM_CLIENTS) as pool:
            together = list(pool.map(lambda _: ask(url, timed[:2]), range(NUM_CLIENTS)))
        print_row({"clients": NUM_CLIENTS, "with the answers of one alone": together.count(alone)})


if __name__ == "__main__":
    main()

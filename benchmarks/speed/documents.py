"""Indexing documents beside an earlier release: reading them, making passages and writing the index of words.

A time is the least CPU time of several fresh processes, the PDF worker's included, from after the package's import
until the index is written. Only the last row embeds passages, which the release did not do. Times for ten times the
size are taken after a tiny file has loaded the parser, whose start would flatter them. The other formats hold the text
of the Markdown files. It runs on Linux.
"""

import atexit
import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

Mode = Literal["words", "default"]

TABLE_ROWS = 100_000


def index_and_report(mode: str, *paths: str) -> None:
    """Runs in the fresh process, on either release. All but the last path only warm it up."""
    from edgewise.workflows import index_documents

    def cpu_seconds() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    index = partial(index_documents, embedding_model=None) if mode == "words" else index_documents
    for path in paths[:-1]:
        index(path)
    start, idle = cpu_seconds(), peak_megabytes()
    index(paths[-1])
    atexit._run_exitfuncs()  # The worker's time counts once it has ended.
    print(json.dumps([cpu_seconds() - start, peak_megabytes() - idle]))


def peak_megabytes() -> float:
    """Linux hands ru_maxrss down from the parent, so the peak is read from /proc."""
    return int(Path("/proc/self/status").read_text("ascii").partition("VmHWM:")[2].split()[0]) / 1000


def measure(*paths: Path, mode: Mode = "words", release: Path | None = None) -> list[float]:
    """CPU seconds, and peak megabytes above the idle process."""
    from huggingface_hub.constants import HF_HUB_CACHE

    with TemporaryDirectory() as cache:
        settings = {"HF_HOME": cache, "HF_HUB_CACHE": HF_HUB_CACHE}  # A new index, and the models at hand.
        settings |= {"PYTHONPATH": str(release.resolve())} if release else {}
        command = [sys.executable, "-P", __file__, "--index", "default" if release else mode, *map(str, paths)]
        return list(
            json.loads(subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stdout)
        )


def least_in_turns(rounds: int, *runs: Callable[[], list[float]]) -> list[list[float]]:
    """The fastest result of each. They take turns, so that a change in the machine's load reaches all."""
    results = [[run() for run in runs] for _ in range(rounds)]
    return [min(own) for own in zip(*results, strict=True)]


def write_pdf(path: Path, source: Path, copies: int) -> None:
    from pypdfium2 import PdfDocument

    merged = PdfDocument.new()
    for _ in range(copies):
        merged.import_pages(PdfDocument(source))
    if not copies:
        merged.import_pages(PdfDocument(source), [0])
    merged.save(path)


def write_docx(path: Path, paragraphs: list[str]) -> None:
    import docx

    document = docx.Document()
    end = document.add_paragraph()
    for paragraph in paragraphs:
        end.insert_paragraph_before(paragraph)
    document.save(str(path))


def write_xlsx(path: Path, num_rows: int) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table_rows(num_rows):
        sheet.append(row)
    book.save(path)


def write_pptx(path: Path, paragraphs: list[str]) -> None:
    import pptx

    deck = pptx.Presentation()
    for start in range(0, len(paragraphs), 20):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "\n".join(paragraphs[start : start + 20])
    deck.save(str(path))


def table_rows(count: int) -> list[list[object]]:
    return [list("ABCD"), *([f"P{number}", f"T{number}", 1987, "clerk"] for number in range(count))]


def main() -> None:
    import pyromark

    from benchmarks.runs import parser, print_row

    flags = parser(__doc__, data=False)
    flags.add_argument("--release", type=Path, required=True, help="a folder with that `edgewise` and its parsers")
    flags.add_argument("--markdown", type=Path, required=True, help="a folder of Markdown files")
    flags.add_argument("--pages", type=Path, required=True, help="a folder of HTML files")
    flags.add_argument("--pdfs", type=Path, required=True, help="a folder of PDFs; the first is also timed alone")
    flags.add_argument("--rounds", type=int, default=2)
    args = flags.parse_args()

    def compare(name: str, path: Path, mode: Mode = "words") -> None:
        runs = partial(measure, path, mode=mode), partial(measure, path, release=args.release)
        (seconds, megabytes), release = least_in_turns(args.rounds, *runs)
        times = {
            "seconds": round(seconds, 2),
            "release's": round(release[0], 2),
            "gain": round(release[0] / seconds, 2),
        }
        print_row({"input": name, **times, "MB": round(megabytes), "release's MB": round(release[1])})

    text = "\n\n".join(page.read_text("utf-8") for page in sorted(args.markdown.rglob("*.md")))
    html = pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)
    paragraphs = text.split("\n\n")
    first_pdf = min(args.pdfs.glob("*.pdf"))
    writers: dict[str, Callable[[Path, int], object]] = {
        "md": lambda path, size: path.write_text("Start.\n\n" + text * size, "utf-8"),
        "html": lambda path, size: path.write_text("<p>Start.</p>" + html * size, "utf-8"),
        "pdf": lambda path, size: write_pdf(path, first_pdf, size),
        "docx": lambda path, size: write_docx(path, ["Start.", *paragraphs * size]),
        "xlsx": lambda path, size: write_xlsx(path, 2000 * size),
        "pptx": lambda path, size: write_pptx(path, ["Start.", *paragraphs * size]),
    }
    with TemporaryDirectory() as name:
        folder = Path(name)
        for ending, write in writers.items():
            tiny, small, large = (folder / f"{size}.{ending}" for size in (0, 1, 10))
            for path in (tiny, small, large):
                write(path, int(path.stem))
            runs = partial(measure, tiny, small), partial(measure, tiny, large)
            seconds = [round(result[0], 3) for result in least_in_turns(args.rounds, *runs)]
            print_row({"format": ending, "seconds": seconds, "ten times the size": round(seconds[1] / seconds[0], 1)})

        lines = ["|".join(map(str, row)) for row in table_rows(TABLE_ROWS)]
        (folder / "table.md").write_text("\n".join([lines[0], "---|---|---|---", *lines[1:]]), "utf-8")
        compare("PDFs", args.pdfs)
        compare("Markdown", folder / "10.md")
        compare("that Markdown as HTML", folder / "10.html")
        compare("HTML pages", args.pages)
        compare(f"a Markdown table of {TABLE_ROWS:,} rows", folder / "table.md")
        compare("the first PDF", first_pdf)
        compare("the first PDF, embedded as by default", first_pdf, mode="default")


if __name__ == "__main__":
    index_and_report(*sys.argv[2:]) if sys.argv[1:2] == ["--index"] else main()

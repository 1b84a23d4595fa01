"""The Gradio page: a tab for each reader. Its functions are also the HTTP API and the MCP tools."""

import html
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from ..documents.reading import FORMAT_NAMES
from ..errors import describe_failure
from ..report.page import Report
from ..typedefs import Result
from .readers import Readers

MAX_WAITING = 64
UPLOAD_SECONDS = 3600  # An upload is deleted once it is this old, at a check that runs as often.

_PROGRESS = gr.Progress()  # As a default, it tells Gradio to pass each request its own.
_SAMPLE_FILES = sorted(str(path) for path in Path(__file__).with_name("sample").iterdir())
_QUESTIONS = {"A lighthouse": ["In which town was the last keeper of Gull Rock Lighthouse born?", _SAMPLE_FILES]}
_STORIES = {
    "A parcel": [
        "The parcel is in a depot.\nA driver loads it into the van.\nAt noon the driver hands it to Wenna.",
        "Wenna has the parcel\nThe depot holds the parcel",
        "The parcel is in ___",
    ],
    "A booking": [
        "Guest: I need a table on Friday.\nHost: How about 7 pm?\nGuest: Sounds good.",
        "The guest has chosen 7 pm",
        "The time is ___",
    ],
}
_GAPS = {"A lamp": ["Wenna lent Garrick her lamp. He took it to the barn and left it there.", "The lamp is in ___."]}

Job = Callable[..., tuple[Report, Result]]


def build_app(readers: Readers) -> gr.Blocks:
    """The page, with one queue for all its jobs."""
    with gr.Blocks(title="Edgewise", analytics_enabled=False, delete_cache=(UPLOAD_SECONDS, UPLOAD_SECONDS)) as app:
        gr.Markdown("# Edgewise\nReaders that use the structure of a text and show their evidence.")
        with gr.Tab("Ask"):
            _ask_tab(readers)
        with gr.Tab("Track"):
            _track_tab(readers)
        with gr.Tab("Fill a gap"):
            _fill_tab(readers)
    app.queue(max_size=MAX_WAITING, api_open=False)  # No request may go round the queue.
    return app


def _ask_tab(readers: Readers) -> None:
    def ask(question: str, files: list[str] | None = None, progress: gr.Progress = _PROGRESS) -> tuple[str, Result]:
        """Answer a question from documents, citing the sentences that the answer rests on.

        Args:
            question: In English.
            files: Documents to read in place of the server's own.
        """
        return _run(readers.ask, progress, question or "", files or [])

    question = gr.Textbox(label="Question", max_lines=1)
    label = "Your own files, to read in place of the server's" if readers.paths else "Your files"
    files = gr.File(label=label, file_count="multiple", height=150)
    gr.Markdown(f"It reads {FORMAT_NAMES}.")
    _finish_tab("Ask", ask, [question, files], _QUESTIONS, question)


def _track_tab(readers: Readers) -> None:
    def track(
        story: str, propositions: str = "", slots: str = "", progress: gr.Progress = _PROGRESS
    ) -> tuple[str, Result]:
        """Say what is true, and what fills each slot, after each sentence of a story, a log or a chat.

        Args:
            story: In English.
            propositions: Statements, one a line.
            slots: Statements with a gap, one a line, such as "The parcel is in ___".
        """
        return _run(readers.track, progress, story or "", propositions or "", slots or "")

    story = gr.Textbox(label="Story, log or chat", lines=5)
    with gr.Row():
        labels = ("Propositions, one a line", "Slots, one a line, with ___ as the gap")
        propositions, slots = (gr.Textbox("", label=label, lines=2) for label in labels)
    _finish_tab("Track", track, [story, propositions, slots], _STORIES)


def _fill_tab(readers: Readers) -> None:
    def fill(text: str, query: str, progress: gr.Progress = _PROGRESS) -> tuple[str, Result]:
        """Fill a gap, or answer a question, with words of a text, following its coreference.

        Args:
            text: In English.
            query: A question, or a sentence with ___ as its gap.
        """
        return _run(readers.fill, progress, text or "", query or "")

    text = gr.Textbox(label="Text", lines=5)
    query = gr.Textbox(label="A sentence with ___ as its gap, or a question", max_lines=1)
    _finish_tab("Fill", fill, [text, query], _GAPS, query)


def _finish_tab(
    verb: str,
    function: Callable[..., Any],
    inputs: list[Any],
    examples: Mapping[str, Any],
    submits: gr.Textbox | None = None,
) -> None:
    """The examples, the button and the outputs. Enter in the box `submits` presses the button."""
    gr.Examples(
        list(examples.values()), inputs, example_labels=list(examples), cache_examples=False, api_visibility="private"
    )
    button = gr.Button(verb, variant="primary")
    evidence = gr.HTML(label="Evidence", min_height=60)
    with gr.Accordion("As JSON", open=False):
        result = gr.JSON(label="Result")
    triggers = [button.click, *([submits.submit] if submits else [])]
    gr.on(triggers, function, inputs, [evidence, result], api_name=verb.lower(), concurrency_id="readers")


def _run(job: Job, progress: gr.Progress, *inputs: object) -> tuple[str, Result]:
    """The evidence stands in a sandboxed frame, as in a notebook. Gradio shows an error's message as HTML."""
    try:
        report, result = job(*inputs, tell=partial(progress, None))
    except Exception as error:
        message = describe_failure(error)
        if message is None:
            raise
        raise gr.Error(html.escape(message[0].upper() + message[1:]), print_exception=False) from None
    return report._repr_html_(), result

"""`edgewise train` with no data: MAGE-GRU on generated stories, from training to an answer."""

import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from transformers import pipeline

from edgewise.data_builders.generators.stories import PLACES, generate_cloze_examples
from edgewise.modeling.text.words import folded_words

from ..commands.train_arguments import parse_train_arguments
from ..errors import UsageError
from .run import train

_SETTINGS = {
    "method": "mage",
    "learning_rate": 5e-3,
    "num_train_epochs": 4,
    "per_device_train_batch_size": 16,
    "per_device_eval_batch_size": 64,
    "save_strategy": "no",
}
TRAINING_STORIES, HELD_OUT_STORIES = 4000, 300


@contextmanager
def _one_thread() -> Iterator[None]:
    """So small a model gains little from more, and on a busy machine threads that wait for each other crawl."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def run_demo(argv: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch, _one_thread():
        arguments = parse_train_arguments(argv, {**_SETTINGS, "output_dir": scratch})
        if arguments.method != "mage":
            raise UsageError(f"{arguments.method} has no demo: give --train_file or --dataset_name")
        arguments.train_file = list(generate_cloze_examples(TRAINING_STORIES, seed=0))
        arguments.validation_fraction = 0
        if train(arguments) is None:
            return
        stories = list(generate_cloze_examples(HELD_OUT_STORIES, seed=1))
        results = pipeline("cloze", model=arguments.output_dir)(stories, batch_size=64)

    right = sum(result["answer"] == story["answer"] for story, result in zip(stories, results, strict=True))
    last_places = [[word for word in folded_words(story["context"]) if word in PLACES][-1] for story in stories]
    baseline = sum(place == story["answer"] for story, place in zip(stories, last_places, strict=True))
    print(textwrap.fill(stories[0]["context"], 100, initial_indent="Story:    ", subsequent_indent=" " * 10))
    print(f"Question: {stories[0]['query']}")
    print(f"Answer:   {results[0]['answer']} (score {results[0]['score']:.2f}; the truth is {stories[0]['answer']})")
    print(
        f"Held-out accuracy: {right / len(stories):.3f} on {len(stories)} new stories "
        f"(the last place named scores {baseline / len(stories):.3f})"
    )

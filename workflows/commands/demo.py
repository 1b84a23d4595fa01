"""`edgewise train` with no data: MAGE-GRU on generated stories, from training to an answer."""

import textwrap

from transformers import pipeline

from edgewise.data_builders.generators.stories import PLACES, generate_cloze_examples
from edgewise.modeling.text.words import folded_words

from ..errors import UsageError, writing
from ..prediction.data import DataSource
from ..processes import threads_for
from ..training.job import TrainingJob
from ..training.run import run_job
from ..typedefs import Example, Result

# Defaults, which the command line may override. The demo scores its own held-out stories, so training holds out none.
DEMO_FLAGS = {
    "method": "mage",
    "learning_rate": 5e-3,
    "num_train_epochs": 4,
    "per_device_train_batch_size": 16,
    "per_device_eval_batch_size": 64,
    "save_strategy": "no",
    "validation_fraction": 0,
}
# Enough to learn the task in about a minute on one core.
NUM_TRAINING_STORIES = 4000
NUM_HELD_OUT_STORIES = 300
LINE_WIDTH = 100


def run_demo(job: TrainingJob) -> None:
    """Train, load the saved model as a user would, and print how it does on stories that it has not seen."""
    arguments = job.arguments
    if arguments.method != DEMO_FLAGS["method"]:
        raise UsageError(f"{arguments.method} has no demo: give --train_file or --dataset_name")
    training_stories = list(generate_cloze_examples(NUM_TRAINING_STORIES, seed=0))
    sources = {"train": DataSource(training_stories, "generated stories")}

    is_first_process = run_job(job, sources) is not None
    if not is_first_process:
        return
    stories = list(generate_cloze_examples(NUM_HELD_OUT_STORIES, seed=1))
    read = pipeline("cloze", model=str(job.output_folder))
    with threads_for(read.model):
        results = read(stories, batch_size=job.trainer_arguments.per_device_eval_batch_size)
    with writing("standard output"):
        _print_story(stories[0], results[0])
        _print_accuracy(stories, results)


def _print_story(story: Example, result: Result) -> None:
    heading = "Story:    "
    print(textwrap.fill(story["context"], LINE_WIDTH, initial_indent=heading, subsequent_indent=" " * len(heading)))
    print(f"Question: {story['query']}")
    print(f"Answer:   {result['answer']} (score {result['score']:.2f}; the truth is {story['answer']})")


def _print_accuracy(stories: list[Example], results: list[Result]) -> None:
    num_right = 0
    num_right_by_last_place = 0
    for story, result in zip(stories, results, strict=True):
        places = [word for word in folded_words(story["context"]) if word in PLACES]
        num_right += result["answer"] == story["answer"]
        num_right_by_last_place += places[-1] == story["answer"]
    print(
        f"Held-out accuracy: {num_right / len(stories):.3f} on {len(stories)} new stories "
        f"(the last place named scores {num_right_by_last_place / len(stories):.3f})"
    )

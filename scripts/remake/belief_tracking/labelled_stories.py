"""The model-written, model-labelled stories that the belief readers are trained on. See stories/README.md."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from edgewise.modeling import BreakpointConfig, BreakpointProcessor
from edgewise.modeling.breakpoint.configuration_breakpoint import FALSE, NO_LABEL, TRUE, UNKNOWN
from edgewise.modeling.breakpoint.heads.entailment.calibration import LabelledStory
from edgewise.modeling.breakpoint.heads.entailment.inputs import EntailmentInputs
from edgewise.modeling.breakpoint.heads.entailment.model import affirmative_labels

STORY_FOLDER = Path(__file__).with_name("stories")

FOREIGN_PROPOSITIONS = 4

_LABEL_OF_MARK = {"T": TRUE, "F": FALSE, "U": UNKNOWN, "?": NO_LABEL}


def read_stories(split: str, config: BreakpointConfig) -> list[LabelledStory]:
    """The stories of `"train"` or `"validation"`."""
    inputs = BreakpointProcessor.from_config(config).head_inputs()
    assert isinstance(inputs, EntailmentInputs)
    stories = []
    for path in sorted(STORY_FOLDER.glob(f"{split}*.txt")):
        for sentences, propositions, labels in parse_stories(path):
            ids = inputs.sentence_ids(sentences), inputs.proposition_ids(propositions)
            stories.append(LabelledStory(*ids, affirmative_labels(labels, inputs.is_negated(propositions))))
    return stories


def with_foreign_propositions(stories: Sequence[LabelledStory], rng: random.Random) -> list[LabelledStory]:
    """Add unknown propositions from other stories, since most sentences of a long text are about other things."""
    extended = []
    for story in stories:
        others = [other for other in stories if other is not story]
        foreign = [rng.choice(other.propositions) for other in rng.sample(others, FOREIGN_PROPOSITIONS)]
        labels = nn.functional.pad(story.labels, (0, len(foreign)), value=UNKNOWN)
        extended.append(LabelledStory(story.sentences, story.propositions + foreign, labels))
    return extended


def parse_stories(path: Path) -> Iterator[tuple[list[str], list[str], Tensor]]:
    """Each story's sentences, propositions and labels [T, P]."""
    for text in path.read_text("utf-8").strip().split("\n\n"):
        sentences = re.findall(r"^\d+ (.+)$", text, re.MULTILINE)
        rows = re.findall(r"^- (.+?) *\|(.*)$", text, re.MULTILINE)
        labels = torch.full((len(sentences), len(rows)), UNKNOWN)
        for column, (proposition, changes) in enumerate(rows):
            for change in changes.split():
                number = int(change[:-1])
                if not 1 <= number <= len(sentences):
                    raise ValueError(f"{path.name}: {proposition!r} changes at sentence {number}, which is not there")
                labels[number - 1 :, column] = _LABEL_OF_MARK[change[-1]]
        yield sentences, [proposition for proposition, _ in rows], labels

"""Build, train, score, push and load a belief tracker, on generated stories.

python examples/beliefs.py me/my-tracker
"""

import argparse
import json

from transformers import TrainingArguments, pipeline, set_seed

from edgewise.data_builders import BreakpointPropositionsBuilder, generate_belief_examples
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor
from edgewise.workflows import ReaderTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("repo_id", help="the private repository on the Hub to push to")
parser.add_argument("--backbone", default="sentence-transformers/all-MiniLM-L6-v2")
parser.add_argument("--stories", type=int, default=2000)
flags = parser.parse_args()
set_seed(0)

# One frozen layer of the encoder, and a sample of each story's propositions, keep this within a CPU's reach.
model = BreakpointForPropositionCls.from_backbone(
    flags.backbone, encoder_layers=1, frozen_layers=1, train_propositions=32
)
processor = BreakpointProcessor.from_config(model.config)

# Build: a table of labels for each story, by sentence and proposition.
builder = BreakpointPropositionsBuilder(list(generate_belief_examples(flags.stories)), config=model.config)
builder.download_and_prepare()
rows = builder.as_dataset("train").train_test_split(test_size=0.05, shuffle=False)

# Train, and score. Most labels are false or unknown, so read the F1 on "true".
args = TrainingArguments(
    "out/beliefs", learning_rate=4e-3, num_train_epochs=1, save_strategy="no", hub_model_id=flags.repo_id
)
trainer = ReaderTrainer(
    model=model, args=args, train_dataset=rows["train"], eval_dataset=rows["test"], processing_class=processor
)
trainer.train()
print(json.dumps(trainer.evaluate()))

# Push, and load what was pushed.
trainer.push_to_hub(private=True)
track = pipeline("belief-tracking", model=flags.repo_id)
example = {"story": "Ana went to the garden. Ana went to the kitchen.", "propositions": ["Ana is in the garden"]}
print(json.dumps({"example": example, "result": track(example)}))

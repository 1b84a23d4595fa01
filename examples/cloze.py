"""Build, train, score, push and load a cloze reader that remembers along coreference, on generated stories.

python examples/cloze.py me/my-cloze-reader
"""

import argparse
import json

from transformers import TrainingArguments, pipeline, set_seed

from edgewise.data_builders import CoreferenceDagBuilder, generate_cloze_examples
from edgewise.modeling import MageConfig, MageGruForCloze, MageProcessor
from edgewise.workflows import ReaderTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("repo_id", help="the private repository on the Hub to push to")
parser.add_argument("--stories", type=int, default=2000)
flags = parser.parse_args()
set_seed(0)

# Build: split the words, and link the mentions of each person and thing.
config = MageConfig(embedding_size=32, sequential_size=32)
builder = CoreferenceDagBuilder(list(generate_cloze_examples(flags.stories)), config=config)
builder.download_and_prepare()
rows = builder.as_dataset("train").train_test_split(test_size=0.05, shuffle=False)

# This reader has no backbone. Its vocabulary comes from the training rows, so the processor is made first.
processor = MageProcessor.from_examples(rows["train"], config)
model = MageGruForCloze(processor.config)

# Train, and score.
args = TrainingArguments(
    "out/cloze",
    learning_rate=8e-3,
    num_train_epochs=10,
    per_device_train_batch_size=32,
    save_strategy="no",
    hub_model_id=flags.repo_id,
)
trainer = ReaderTrainer(
    model=model,
    args=args,
    train_dataset=rows["train"],
    eval_dataset=rows["test"],
    processing_class=processor,
    muon=True,
)
trainer.train()
print(json.dumps(trainer.evaluate()))

# Push, and load what was pushed.
trainer.push_to_hub(private=True)
read = pipeline("cloze", model=flags.repo_id)
example = {"context": "Ana took the apple. She went to the garden.", "query": "Where is the apple?"}
print(json.dumps({"example": example, "result": read(example)}))

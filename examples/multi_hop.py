"""Build, train, score, push and load a multi-hop reader that has a text graph in its attention.

python examples/multi_hop.py me/my-reader hotpot_train.json hotpot_dev.json
"""

import argparse
import json

from transformers import TrainingArguments, pipeline, set_seed

from edgewise.data_builders import GraphEdgesBuilder
from edgewise.modeling import GITForMultiHopQA, GITProcessor
from edgewise.workflows import ReaderTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("repo_id", help="the private repository on the Hub to push to")
parser.add_argument("train_file", help="HotpotQA, or questions such as those in examples/data")
parser.add_argument("validation_file")
parser.add_argument("--backbone", default="deepset/tinyroberta-squad2")
parser.add_argument("--selector", default="cross-encoder/ms-marco-MiniLM-L6-v2")
flags = parser.parse_args()
set_seed(0)

# A new reader, whose selector chooses the paragraphs that its backbone reads.
model = GITForMultiHopQA.from_backbone(flags.backbone, selector_name_or_path=flags.selector, selector_window=96)
processor = GITProcessor.from_config(model.config)

# Build: split the sentences, and find the typed edges between them.
builder = GraphEdgesBuilder({"train": flags.train_file, "validation": flags.validation_file}, config=model.config)
builder.download_and_prepare()
rows = builder.as_dataset()

# Train, and score with HotpotQA's measures.
args = TrainingArguments("out/multi-hop", num_train_epochs=1, save_strategy="no", hub_model_id=flags.repo_id)
trainer = ReaderTrainer(
    model=model,
    args=args,
    train_dataset=rows["train"],
    eval_dataset=rows["validation"],
    processing_class=processor,
    head_learning_rate=2e-3,
)
trainer.train()
print(json.dumps(trainer.evaluate()))

# Push, and load what was pushed.
trainer.push_to_hub(private=True)
answer = pipeline("multi-hop-qa", model=flags.repo_id)
context = ["Blue Tide is a novel by Ines Roca.", "Ines Roca was born in Porto.", "Red Tide is a film."]
example = {"question": "Where was the author of Blue Tide born?", "context": context}
print(json.dumps({"example": example, "result": answer(example)}))

"""Train a belief tracker on generated stories with a stock Trainer.

python examples/fine_tune_with_trainer.py out/my-tracker
"""

import sys

from transformers import Trainer, TrainingArguments

from edgewise.data_builders import build_dataset, generate_belief_examples
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor


def main(output_dir: str, backbone: str = "sentence-transformers/all-MiniLM-L6-v2", stories: str = "2000") -> None:
    model = BreakpointForPropositionCls.from_backbone(
        backbone, encoder_layers=1, frozen_layers=1, train_propositions=32
    )
    processor = BreakpointProcessor.from_config(model.config)
    rows = build_dataset("breakpoint", generate_belief_examples(int(stories))).train_test_split(0.05, seed=0)
    # The processor is the collator, and it needs every column.
    settings = TrainingArguments(output_dir, learning_rate=4e-3, num_train_epochs=1, remove_unused_columns=False)
    trainer = Trainer(model, settings, processor, rows["train"], rows["test"], processing_class=processor)
    trainer.train()
    trainer.save_model()
    print(trainer.evaluate())


if __name__ == "__main__":
    main(*sys.argv[1:])

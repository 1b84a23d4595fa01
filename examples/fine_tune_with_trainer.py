"""Train a belief tracker on generated stories with a stock Trainer.

python examples/fine_tune_with_trainer.py out/my-tracker
"""

import sys

from transformers import Trainer, TrainingArguments

from edgewise.data_builders import build_dataset, generate_belief_examples
from edgewise.modeling import BreakpointForPropositionCls, BreakpointProcessor
from edgewise.workflows import compute_metrics_for


def main(output_dir: str, backbone: str = "sentence-transformers/all-MiniLM-L6-v2", stories: str = "2000") -> None:
    # One frozen layer of the encoder, and a sample of each story's propositions, keep this within a CPU's reach.
    model = BreakpointForPropositionCls.from_backbone(
        backbone, encoder_layers=1, frozen_layers=1, train_propositions=32
    )
    processor = BreakpointProcessor.from_config(model.config)

    examples = generate_belief_examples(int(stories))
    dataset = build_dataset("breakpoint", examples).train_test_split(test_size=0.05, seed=0)

    args = TrainingArguments(
        output_dir,
        learning_rate=4e-3,
        num_train_epochs=1,
        remove_unused_columns=False,  # The processor is the collator, and it needs every column.
    )
    trainer = Trainer(
        model=model,
        args=args,
        data_collator=processor,
        train_dataset=dataset["train"],
        eval_dataset=dataset["test"],
        processing_class=processor,
        compute_metrics=compute_metrics_for(model),
    )
    trainer.train()
    trainer.save_model()
    print(trainer.evaluate())


if __name__ == "__main__":
    main(*sys.argv[1:])

# The paper's model on TRIP, on a CPU: its head on T5 judges the states, and the decoder answers which story is
# implausible and which sentences conflict. Give the pairs with --train_file, and add --bf16 where the processor has it.
# The paper's T5-base would take a core about ten seconds a step.
method: breakpoint
model_name_or_path: google/flan-t5-small
config_overrides:
  head: published
  conflict_evidence: [answers]
  lookahead: true
  train_propositions: 12  # of a story's hundreds
  proposition_loss_weight: 5.0
  regenerated_sentences: 1
  frozen_layers: 2
  dropout: 0.0
num_train_epochs: 3
per_device_train_batch_size: 3
per_device_eval_batch_size: 4
learning_rate: 6e-4
head_learning_rate: 2e-4
adam_beta2: 0.98
warmup_steps: 15
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 140, decay_type: linear}
validation_fraction: 0.1
logging_steps: 24
save_strategy: epoch
save_total_limit: 1

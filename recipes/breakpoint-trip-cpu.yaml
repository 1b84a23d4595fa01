# The paper's head on all three tiers of TRIP, with a tuned encoder, on a CPU. Give the pairs with --train_file.
# Add --bf16 where the processor has bfloat16 instructions.
# Nothing is added to the model. It has no decoder to ask, so the conflict is a proposition, as the states are.
method: breakpoint
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  head: published
  conflict_evidence: [propositions]
  lookahead: true
  sentence_positions: true
  train_propositions: 40  # of a story's hundreds
  proposition_loss_weight: 15.0
  frozen_layers: 2
  dropout: 0.0
num_train_epochs: 4
per_device_train_batch_size: 3
per_device_eval_batch_size: 8
learning_rate: 2e-4
head_learning_rate: 1e-4
weight_decay: 0.1
adam_beta2: 0.98
warmup_steps: 20
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 190, decay_type: linear}
validation_fraction: 0.1
logging_steps: 50
save_strategy: epoch
save_total_limit: 1

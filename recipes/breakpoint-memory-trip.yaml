# Our own memory and conflict heads on T5-base and TRIP, for a GPU. Give the data with --train_file.
# NOT RUN: these settings are a starting point, and no score is claimed.
method: breakpoint
model_name_or_path: google-t5/t5-base
config_overrides:
  head_size: 128
  conflict_evidence: [breakpoints, beliefs]
num_train_epochs: 30
learning_rate: 1e-4
head_learning_rate: 1e-3
warmup_steps: 200
per_device_train_batch_size: 2
bf16: true
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 2
load_best_model_at_end: true

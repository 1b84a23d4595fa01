# Our own relations head on T5-base and CLUTRR, for a GPU. Give the data with --train_file.
# NOT RUN: these settings are a starting point, and no score is claimed.
method: breakpoint
model_name_or_path: google-t5/t5-base
config_overrides:
  head: relations
  head_size: 128
  true_weight: 8.0
  constraint_loss_weight: 0.2
extra_examples: 40000
num_train_epochs: 4
learning_rate: 1e-4
head_learning_rate: 1e-3
warmup_steps: 200
per_device_train_batch_size: 8
bf16: true
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 2
load_best_model_at_end: true

# Our memory head on one bAbI task, on a CPU. Give the task with --train_file.
# A task has only 200 stories, so generated ones are added.
method: breakpoint
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  encoder_layers: 1
  frozen_layers: 1
  train_propositions: 32
  cache_tokens: 500000
extra_examples: 1200
learning_rate: 4e-3
warmup_steps: 30
num_train_epochs: 3
per_device_train_batch_size: 8
train_sampling_strategy: group_by_length
eval_strategy: epoch
logging_strategy: epoch
save_strategy: epoch
save_total_limit: 1

# The reader alone, on gold paragraphs, for benchmarks/git_claims.py. Its backbone has six layers and never saw SQuAD.
method: git
model_name_or_path: cross-encoder/ms-marco-MiniLM-L6-v2
config_overrides:
  use_gold_paragraphs: true
  frozen_layers: 0
  dropout: 0.0
learning_rate: 2e-4
head_learning_rate: 2e-3
warmup_steps: 0.1
num_train_epochs: 1
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
train_sampling_strategy: group_by_length
validation_fraction: 0.12
logging_steps: 50
save_strategy: "no"

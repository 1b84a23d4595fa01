# Kinship beliefs on CLUTRR, on a CPU. Give the data with --train_file. Questions are answered from the beliefs.
method: breakpoint
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  encoder_layers: 1
  frozen_layers: 1
  train_propositions: 16
  true_weight: 2.0
  constraint_loss_weight: 0.2
  cache_tokens: 1000000
learning_rate: 3e-3
warmup_steps: 50
num_train_epochs: 2
per_device_train_batch_size: 16
train_sampling_strategy: group_by_length
validation_fraction: 0.03
logging_steps: 200
save_strategy: epoch
save_total_limit: 1

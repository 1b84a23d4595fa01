# Our own relations head on CLUTRR, on a CPU. Give the data with --train_file. Questions are answered from the beliefs.
method: breakpoint
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  head: relations
  encoder_layers: 1
  frozen_layers: 1
  true_weight: 8.0
  answer_loss_weight: 0.1
  constraint_loss_weight: 0.2
extra_examples: 20000  # Copies with the people renamed, so that names cannot give the answer away.
learning_rate: 5e-3
warmup_steps: 50
num_train_epochs: 1
per_device_train_batch_size: 16
train_sampling_strategy: group_by_length
validation_fraction: 0.03
logging_steps: 200
save_strategy: epoch
save_total_limit: 1

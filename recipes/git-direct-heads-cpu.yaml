# git-hotpotqa-cpu with our own heads in place of SAE's: they judge the answer's type from the encoder's states.
method: git
model_name_or_path: deepset/tinyroberta-squad2
config_overrides:
  selector_name_or_path: cross-encoder/ms-marco-MiniLM-L6-v2
  selector_window: 96
  selector_frozen_layers: 6
  frozen_layers: 0
  max_hops: 2
  reader_heads: direct
  dropout: 0.0  # One epoch cannot overfit, and dropout turns off the CPU's fused attention.
learning_rate: 5e-5
head_learning_rate: 2e-3
warmup_steps: 20
num_train_epochs: 1
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
train_sampling_strategy: group_by_length
validation_fraction: 0.06
logging_steps: 20
save_steps: 100
save_total_limit: 1

# The reader alone, on gold paragraphs, for `make paper-git`. As in the GIT paper, the backbone was tuned on SQuAD, the
# heads are SAE's, and new layers learn at the encoder's rate. To suit a CPU, half of the encoder is frozen.
method: git
model_name_or_path: deepset/tinyroberta-squad2
config_overrides:
  use_gold_paragraphs: true
  reader_heads: sae
  frozen_layers: 3
  dropout: 0.0
learning_rate: 1.0e-4
warmup_steps: 0.1
num_train_epochs: 1
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
train_sampling_strategy: group_by_length
validation_fraction: 0
logging_steps: 50
save_strategy: "no"

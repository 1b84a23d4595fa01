# The paper's Gated-Attention reader with MAGE-GRU on one bAbI task. Give the task with --train_file.
method: mage
config_overrides:
  shuffle_sequences: true
  num_hidden_layers: 3
  embedding_size: 32
  sequential_size: 32
  edge_sizes: [16]
muon: true
learning_rate: 8e-3
weight_decay: 0.1
num_train_epochs: 30
per_device_train_batch_size: 32
per_device_eval_batch_size: 64
train_sampling_strategy: group_by_length
eval_strategy: epoch
save_strategy: epoch
logging_strategy: epoch
save_total_limit: 1
load_best_model_at_end: true
# Accuracy on 100 held-out questions soon ties at its top; the loss still tells checkpoints apart.
metric_for_best_model: loss
early_stopping_patience: 5
early_stopping_threshold: 0.003

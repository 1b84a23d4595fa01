# LAMBADA from its training novels. Give their folder or archive with --train_file, and GloVe with --word_vectors.
# Give LAMBADA's development passages with --validation_file, or the scores are on examples made from the novels.
# NOT RUN: these settings are a starting point, and no score is claimed.
method: mage
format: text
validation_format: lambada
config_overrides:
  shuffle_sequences: true
  sequential_size: 192
  edge_sizes: [64]
  answer_mode: extractive
  name_dropout: 0.1
  dropout: 0.2
min_word_count: 10
num_proc: 8
validation_fraction: 0.005
learning_rate: 5e-4
num_train_epochs: 3
per_device_train_batch_size: 64
per_device_eval_batch_size: 128
dataloader_num_workers: 4
eval_strategy: steps
eval_steps: 5000
save_steps: 5000
save_total_limit: 2
load_best_model_at_end: true

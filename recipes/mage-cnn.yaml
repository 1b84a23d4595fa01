# All of CNN. Give the archive or folder of .question files with --train_file, and GloVe with --word_vectors.
# NOT RUN: these settings are a starting point, and no score is claimed.
method: mage
config_overrides:
  shuffle_sequences: true
  sequential_size: 192
  edge_sizes: [64]
  answer_mode: extractive
  name_dropout: 0.0
  anonymous_words: 600
  dropout: 0.2
min_word_count: 10
num_proc: 8
learning_rate: 5e-4
num_train_epochs: 5
per_device_train_batch_size: 32
per_device_eval_batch_size: 128
train_sampling_strategy: group_by_length
dataloader_num_workers: 4
eval_strategy: steps
eval_steps: 5000
save_steps: 5000
save_total_limit: 2
load_best_model_at_end: true

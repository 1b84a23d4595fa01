# A few hundred CNN questions on a CPU. Give a folder or an archive of .question files with --train_file.
method: mage
word_vectors: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  shuffle_sequences: true
  embedding_size: 64
  freeze_words: true
  num_hidden_layers: 2
  answer_mode: extractive
  name_dropout: 0.0  # Entities are anonymous already, and are dealt anew at each step.
  anonymous_words: 256
  dropout: 0.2
learning_rate: 3e-3
num_train_epochs: 5
per_device_train_batch_size: 16
train_sampling_strategy: group_by_length
eval_strategy: epoch
save_strategy: epoch
logging_strategy: epoch
save_total_limit: 1
load_best_model_at_end: true

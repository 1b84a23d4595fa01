# LAMBADA on a CPU, from its development passages and examples made from them. Give them with --train_file.
method: mage
word_vectors: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  shuffle_sequences: true
  embedding_size: 128
  freeze_words: true
  answer_mode: extractive
  name_dropout: 0.1
  dropout: 0.2
extra_examples: 20000
muon: true
learning_rate: 8e-3
num_train_epochs: 3
per_device_train_batch_size: 32
per_device_eval_batch_size: 64
train_sampling_strategy: group_by_length
eval_strategy: epoch
save_strategy: epoch
logging_strategy: epoch
save_total_limit: 1
load_best_model_at_end: true

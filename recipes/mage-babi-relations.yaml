# Our own design for stories that state relations, where neither the names nor the order of the sentences matter, such as
# bAbI's positions (17) and paths (19). With both taken away, little is left to memorise. Give the task with --train_file.
method: mage
config_overrides:
  num_hidden_layers: 3
  embedding_size: 32
  sequential_size: 16
  edge_sizes: [16]
  hide_names: true
  anonymous_words: 1
  dropout: 0
shuffle_sentences: true
muon: true
learning_rate: 8e-3
weight_decay: 0.1
num_train_epochs: 40
per_device_train_batch_size: 32
per_device_eval_batch_size: 64
train_sampling_strategy: group_by_length
eval_strategy: epoch
save_strategy: epoch
logging_strategy: epoch
save_total_limit: 1
load_best_model_at_end: true
metric_for_best_model: loss
# The loss may stay at chance for a dozen epochs before it falls.
early_stopping_patience: 20
early_stopping_threshold: 0.003

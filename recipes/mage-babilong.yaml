# Our own design for bAbI stories scattered through prose, as in BABILong. Give the tasks with --train_file, and the
# prose with --distractor_text. One model learns several tasks.
method: mage
config_overrides:
  num_hidden_layers: 3
  embedding_size: 32
  sequential_size: 20
  edge_sizes: [20]
  dropout: 0
  # Equal words: no pronoun of the prose joins a chain of the story, and linking costs little.
  linker: exact
  # That linker takes verbs for entities too, and hiding them would hide what happens.
  name_dropout: 0
  max_tokens: 1000000
distractor_words: 1000
learning_rate: 6e-3
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 300}
max_steps: 1000
per_device_train_batch_size: 16
train_sampling_strategy: group_by_length
logging_steps: 100
save_steps: 250
save_total_limit: 1

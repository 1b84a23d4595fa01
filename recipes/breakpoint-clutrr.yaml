# The paper's model on CLUTRR, for a GPU: its head on T5-base, with its losses on beliefs, answers and regenerated
# sentences. Give the data with --train_file.
# NOT RUN: these settings are a starting point, and no score is claimed.
method: breakpoint
model_name_or_path: google-t5/t5-base
config_overrides:
  head: published
  lookahead: true
  labels_per_sentence: 5
  regenerated_sentences: 1
extra_examples: 90000  # Copies with the people renamed, so that names cannot give the answer away.
num_train_epochs: 4
per_device_train_batch_size: 16
learning_rate: 1e-4
warmup_steps: 500
validation_fraction: 0.03
bf16: true
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 2
load_best_model_at_end: true

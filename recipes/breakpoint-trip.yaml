# The paper's model on TRIP, for a GPU: its head on T5-base judges the states, and the decoder answers which story is
# implausible and which sentences conflict. Give the data with --train_file.
# NOT RUN: these settings are a starting point, and no score is claimed.
method: breakpoint
model_name_or_path: google-t5/t5-base
config_overrides:
  head: published
  conflict_evidence: [answers]
  lookahead: true
  regenerated_sentences: 1
num_train_epochs: 30
learning_rate: 1e-4
warmup_steps: 200
per_device_train_batch_size: 2
validation_fraction: 0.15
bf16: true
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 2
load_best_model_at_end: true

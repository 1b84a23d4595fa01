# Our own memory and conflict heads on all three tiers of TRIP, on a CPU. Give the pairs with --train_file.
# The encoder was already tuned on NLI. It stays frozen, so each text is encoded once for the whole run.
method: breakpoint
model_name_or_path: cross-encoder/nli-deberta-v3-xsmall
config_overrides:
  frozen_layers: 12
  belief_layers: 1  # A story has hundreds of propositions, too many for all 12 layers.
  train_propositions: 160
  conflict_evidence: [entailment, beliefs]
  cache_tokens: 500000
learning_rate: 4e-3
warmup_steps: 10
num_train_epochs: 8
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
validation_fraction: 0.15
logging_strategy: epoch
save_strategy: epoch
save_total_limit: 1

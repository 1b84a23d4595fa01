# The paper's head on bAbI's task 1 or 2, on a CPU. The settings are those of breakpoint-paper-cpu, which explains them.
method: breakpoint
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  head: published
  sentence_positions: true
  answer_loss_weight: 0
  encoder_layers: 4
  freeze_words: true
  dropout: 0.0
curriculum_examples: 22400
num_train_epochs: 1
per_device_train_batch_size: 16
muon_learning_rate: 2e-3
learning_rate: 3e-4
head_learning_rate: 2.5e-4
weight_decay: 0.1
adam_beta2: 0.98
warmup_steps: 20
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 560, decay_type: linear}
eval_strategy: steps
eval_steps: 200
logging_steps: 50
save_steps: 200
save_total_limit: 1

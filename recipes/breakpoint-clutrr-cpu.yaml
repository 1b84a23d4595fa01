# The paper's head on CLUTRR, with a tuned encoder, on a CPU. Give the data with --train_file.
# Add --bf16 where the processor has bfloat16 instructions. Questions are answered from the beliefs.
method: breakpoint
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
config_overrides:
  head: published
  sentence_positions: true
  # With CLUTRR's 78 names, so small a model does not even learn in this time who has been named.
  placeholders: [red, north, two, gold, stone, river, winter, iron, music, cloud, horse]
  answer_loss_weight: 0.1
  encoder_layers: 2
  freeze_words: true
  dropout: 0.0
extra_examples: 6000  # Copies with the people renamed, which gives them other placeholders.
num_train_epochs: 1
per_device_train_batch_size: 48
per_device_eval_batch_size: 48
muon_learning_rate: 2e-3
learning_rate: 3e-4
head_learning_rate: 1e-4
weight_decay: 0.1
adam_beta2: 0.98
warmup_steps: 20
lr_scheduler_type: warmup_stable_decay
lr_scheduler_kwargs: {num_decay_steps: 130, decay_type: linear}
validation_fraction: 0.02
eval_strategy: steps
eval_steps: 100
logging_steps: 50
save_steps: 100
save_total_limit: 1

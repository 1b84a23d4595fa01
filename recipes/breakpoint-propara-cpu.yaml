# ProPara on a CPU. Give the train and dev grids with --train_file and --validation_file.
# The encoder stays frozen, so each paragraph is encoded once for the whole run. The model looks ahead, as the labels do.
method: breakpoint
model_name_or_path: deepset/roberta-base-squad2
config_overrides:
  head: locations
  head_size: 96
  lookahead: true
  encoder_layers: 8
  frozen_layers: 8
  answer_loss_weight: 0
learning_rate: 3e-3
weight_decay: 0.05
warmup_steps: 20
num_train_epochs: 10
per_device_train_batch_size: 8
per_device_eval_batch_size: 8
logging_strategy: epoch

# GIT on a few thousand HotpotQA questions, on a CPU. Give the data with --train_file.
# As in the paper, the reader was already tuned on SQuAD and has SAE's heads. The selector was tuned on MS MARCO.
# Add --bf16 true if the processor has bfloat16 instructions (AMX or AVX512-BF16); without them it is far slower.
method: git
model_name_or_path: deepset/tinyroberta-squad2
config_overrides:
  selector_name_or_path: cross-encoder/ms-marco-MiniLM-L6-v2
  selector_window: 96
  selector_frozen_layers: 6
  frozen_layers: 0
  max_hops: 2
  reader_heads: sae
  dropout: 0.0  # One epoch cannot overfit, and dropout turns off the CPU's fused attention.
learning_rate: 5e-5
head_learning_rate: 2e-3
warmup_steps: 20
num_train_epochs: 1
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
train_sampling_strategy: group_by_length
validation_fraction: 0.06
logging_steps: 20
save_steps: 100
save_total_limit: 1

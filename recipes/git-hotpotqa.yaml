# GIT on all of HotpotQA, for a GPU. NOT RUN: these settings are a starting point, and no score is claimed.
method: git
model_name_or_path: FacebookAI/roberta-large
dataset_name: hotpotqa/hotpot_qa
dataset_config_name: distractor
credit: hotpotqa
config_overrides:
  selector_name_or_path: cross-encoder/ms-marco-MiniLM-L12-v2
  max_hops: 2
learning_rate: 1e-5
head_learning_rate: 3e-4
warmup_steps: 1000
weight_decay: 0.01
num_train_epochs: 3
per_device_train_batch_size: 8
gradient_accumulation_steps: 2
bf16: true
train_sampling_strategy: group_by_length
num_proc: 8
dataloader_num_workers: 4
eval_strategy: epoch
save_strategy: epoch
save_total_limit: 2

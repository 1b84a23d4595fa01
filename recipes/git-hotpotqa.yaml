# The GIT paper's experiment on all of HotpotQA, for a GPU: RoBERTa-large tuned on SQuAD, SAE's heads, and the graph in
# layers 21 to 23. The selector and the rates are ours. NOT RUN: no score is claimed.
method: git
model_name_or_path: deepset/roberta-large-squad2
dataset_name: hotpotqa/hotpot_qa
dataset_config_name: distractor
credit: hotpotqa
config_overrides:
  selector_name_or_path: cross-encoder/ms-marco-MiniLM-L12-v2
  max_hops: 2
  reader_heads: sae
learning_rate: 1e-5
head_learning_rate: 3e-4
warmup_steps: 0.06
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

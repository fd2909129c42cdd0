# The query and settings of Iwata et al. (2021), section 4.2, with the epochs and alpha of their best result.
# Their encoder, NICT's BERT-base without BPE, is not on the Hub: give its folder as --model_name_or_path.
dataset_config: paper
mark_predicate: false
tune_null_threshold: false
alpha: 0.4
dropout: 0.1
num_train_epochs: 4
per_device_train_batch_size: 16
learning_rate: 3.0e-5
head_learning_rate: 0
# The paper names no warm-up, weight decay, batching by length or choice among checkpoints.
warmup_steps: 0
weight_decay: 0
train_sampling_strategy: random
load_best_model_at_end: false
output_dir: runs/zp-paper

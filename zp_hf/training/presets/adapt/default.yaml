# One pass over the repeated decisions and a share of the public corpora.
model_name_or_path: "@ready"
num_train_epochs: 1
per_device_train_batch_size: 8
per_device_eval_batch_size: 8
learning_rate: 1.0e-4
head_learning_rate: 2.0e-4
eval_strategy: "no"
save_strategy: "no"
output_dir: runs/adapted

# UNMEASURED: this preset has never been trained, and its settings are a starting point.
model_name_or_path: sbintuitions/modernbert-ja-130m
num_train_epochs: 5
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
learning_rate: 1.0e-4
dropout: 0.1
output_dir: runs/analyzer-modernbert-ja

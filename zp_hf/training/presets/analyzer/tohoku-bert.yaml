# UNMEASURED: this preset has never been trained, and its settings are a starting point.
# It needs the ja extra, and --allow_pickle if the Hub offers no safetensors weights.
model_name_or_path: tohoku-nlp/bert-base-japanese-v3
num_train_epochs: 5
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
learning_rate: 7.0e-5
dropout: 0.1
output_dir: runs/analyzer-tohoku-bert

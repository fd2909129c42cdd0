# For a laptop CPU. The lower half of XLM-R learns this task faster than the whole of the narrower MiniLM.
model_name_or_path: FacebookAI/xlm-roberta-base
encoder_layers: 6
num_train_epochs: 3
per_device_train_batch_size: 6
per_device_eval_batch_size: 8
learning_rate: 1.5e-4
output_dir: runs/analyzer-fast

# For a laptop CPU. The lower half of XLM-R learns this task faster than the whole of the narrower MiniLM.
model_name_or_path: FacebookAI/xlm-roberta-base
encoder_layers: 6
num_train_epochs: 3
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
learning_rate: 1.5e-4
eval_steps: 0.3334
load_best_model_at_end: false  # it is the last, and loading it would hold the weights twice
output_dir: runs/analyzer-fast

# Three quarters of XLM-R large. Its model takes several times as long as fast's to read a text.
model_name_or_path: FacebookAI/xlm-roberta-large
encoder_layers: 18
frozen_layers: 8
num_train_epochs: 3
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
learning_rate: 6.0e-5
eval_steps: 0.3334
save_steps: 0.125
load_best_model_at_end: false  # it is the last, and loading it would hold the weights twice
output_dir: runs/analyzer-accurate

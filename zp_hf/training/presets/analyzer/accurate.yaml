# The whole of XLM-R base. Its model takes about twice as long as fast's to read a text.
model_name_or_path: FacebookAI/xlm-roberta-base
num_train_epochs: 2
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
learning_rate: 8.0e-5
eval_steps: 0.5
save_steps: 0.125
load_best_model_at_end: false  # it is the last, and loading it would hold the weights twice
output_dir: runs/analyzer-accurate

# The ready model learns a teacher's reading of your own texts, beside the public corpora.
model_name_or_path: "@ready"
num_train_epochs: 2
per_device_train_batch_size: 8
per_device_eval_batch_size: 8
learning_rate: 1.0e-4
head_learning_rate: 2.0e-4
eval_steps: 0.5
load_best_model_at_end: false  # the validation data is not of your domain
output_dir: runs/student

# A trial run on the bundled sample. It shows that everything works; its model is of no real use.
source: "@sample"
dataset_config: paper  # the sample is too small to split by passage
num_train_epochs: 8
per_device_train_batch_size: 16
learning_rate: 1.0e-4
logging_steps: 20
save_total_limit: 1
output_dir: runs/bioes-trial

# A reading-comprehension window has 384 tokens, so batches are smaller than for identification.
per_device_train_batch_size: 16
learning_rate: 1.0e-4
output_dir: runs/pas

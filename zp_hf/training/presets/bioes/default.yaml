# A batch counts sentences, which have about two predicates each, so this matches the QA model's 32 rows.
per_device_train_batch_size: 14
output_dir: runs/bioes

# A new student of the ready model's shape. It needs millions of characters of text.
model_name_or_path: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_layers: 6
query_size: 256
pointer_size: 64
argument_size: 128
mention_size: 64
num_train_epochs: 8
per_device_train_batch_size: 64
per_device_eval_batch_size: 64
learning_rate: 7.0e-4
head_learning_rate: 1.5e-3
warmup_steps: 0.04
load_best_model_at_end: false  # it is the last
output_dir: runs/student

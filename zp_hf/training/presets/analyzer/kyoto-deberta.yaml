# UNMEASURED: this preset has never been trained, and its settings are a starting point.
# It needs the ja extra.
model_name_or_path: ku-nlp/deberta-v2-base-japanese
word_segmenter: juman
num_train_epochs: 5
per_device_train_batch_size: 4
per_device_eval_batch_size: 4
learning_rate: 7.0e-5
dropout: 0.1
output_dir: runs/analyzer-kyoto-deberta

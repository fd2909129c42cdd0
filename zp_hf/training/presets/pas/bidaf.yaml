# The reader of Takahashi et al. It needs the ja extra. Add --word_vectors FILE to start from word2vec, as they did.
bidaf: true
dropout: 0.2
num_train_epochs: 6
per_device_train_batch_size: 32
learning_rate: 2.0e-3
head_learning_rate: 0
bf16: false
eval_steps: 0.16667
output_dir: runs/pas-bidaf

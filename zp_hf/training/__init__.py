"""Training: arguments, the trainer, runs and model cards."""

"""Text to tensors: alignment, windows and batching."""

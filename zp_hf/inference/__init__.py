"""Apply a trained model to text."""

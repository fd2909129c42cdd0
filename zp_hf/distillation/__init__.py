"""Teach a small, fast analyser what a large one finds in unlabelled text."""

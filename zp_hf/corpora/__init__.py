"""Corpus files to Documents to dataset rows. Nothing here imports torch."""

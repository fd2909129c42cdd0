"""Codecs, which carry data to a model and its numbers back to answers. No torch, so exported models use them too."""

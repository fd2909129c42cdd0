"""Keep what a person decides about an analysis, and train a model on that alone."""

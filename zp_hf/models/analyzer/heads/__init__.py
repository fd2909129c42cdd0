"""Each head has a `_modeling` module for its weights and loss, and a `_processing` one for its targets and answers."""

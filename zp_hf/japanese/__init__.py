"""All that knows the language: sentences, spelling, word forms, question templates and restoration."""

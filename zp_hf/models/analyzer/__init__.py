"""The one-pass analyser."""

"""The span model of both papers."""

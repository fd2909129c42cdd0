"""The JSON API and the two pages. They need the `web` extra."""

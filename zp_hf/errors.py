"""The error that users can fix."""


class ZpError(ValueError):
    """A problem with the input or the settings. The message names the place, the cause and the remedy."""

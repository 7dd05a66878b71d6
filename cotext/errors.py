"""The error that users are meant to read."""


class CotextError(Exception):
    """Bad input or settings. The message is one line that names the file and the cause."""

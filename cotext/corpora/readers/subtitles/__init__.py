"""The formats of subtitles and other dialogue."""

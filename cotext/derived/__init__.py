"""Releases made from a release, with no raw files: more rows, or more columns."""

# Defaults that `--help` shows, which must not wait for the steps to be imported.
ATTEMPTS = 4  # for each row that a model works on
MOST_ABSTRACTS = 10_000  # that the tagger learns from

"""Releases made from a release, with no raw files: more rows, or more columns."""

ATTEMPTS = 4  # for each row that a model works on, by default

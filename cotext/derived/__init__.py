"""Releases made from a release, with no raw files: more rows, or more columns."""

"""Rows made from the rows of a release, with no raw files."""

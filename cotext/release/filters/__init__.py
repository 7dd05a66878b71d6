"""Expressions over the rows of a release, and the rows that they keep."""

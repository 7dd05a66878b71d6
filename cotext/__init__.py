"""Parallel corpora that keep each sentence's context."""

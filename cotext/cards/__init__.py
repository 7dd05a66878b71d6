"""A release for people: its card, statistics and report."""

"""One reader a format: `claim` picks its files, and `read` turns them into records."""

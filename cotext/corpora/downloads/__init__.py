"""The files that a recipe fetches."""

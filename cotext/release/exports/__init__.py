"""A split as the files that other toolkits read."""

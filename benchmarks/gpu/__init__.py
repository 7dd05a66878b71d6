"""The kit that runs the checks and benchmarks on a GPU machine without a network."""

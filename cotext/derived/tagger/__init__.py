"""A section tagger that reads a whole abstract: a chain of sections, helped by small networks."""

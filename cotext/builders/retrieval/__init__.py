"""Retrieval of similar sentences by TF-IDF."""

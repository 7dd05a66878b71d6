"""Decoding: beam search and sampling, and the translator that runs them."""

"""The formats of abstracts and other parallel prose."""

"""A release: its schemas, its manifest, opening one, and its only writer."""

"""The model that identifies languages, and a fast screen in front of it."""

"""Examples to batches of ids: vocabularies, tokenising, mixing and packing."""

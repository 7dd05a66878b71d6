"""Finding the headings of an abstract, and mapping them to section tags."""

"""Raw files to documents: recipes, downloads and one reader a format."""

"""Abstracts, sentence-aligned and tagged by section."""

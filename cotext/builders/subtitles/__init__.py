"""Subtitles to pairs with their real context, completed contexts, and monolingual windows."""

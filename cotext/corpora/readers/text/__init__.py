"""What the readers of line files and tables share, in both kinds of corpus."""

"""The commands: each is a plain function and its thin command line."""

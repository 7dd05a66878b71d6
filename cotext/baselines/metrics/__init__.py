"""Scores of anyone's output. Nothing here needs PyTorch."""

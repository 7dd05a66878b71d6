"""From a release to numbers: models, their training, search and metrics."""

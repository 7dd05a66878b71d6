"""Training: the loop, the train step, the loss, validation and checkpoints."""

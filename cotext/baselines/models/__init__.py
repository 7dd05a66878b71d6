"""The models: our Transformer, and the pretrained ones that we can drive."""

"""The model file, and the models that come with srl."""

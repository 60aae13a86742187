"""Adapting a model to a user's sentences, without its own training data."""

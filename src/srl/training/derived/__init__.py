"""Sentences of kinds that the corpora lack, made from annotated ones so that roles are known."""

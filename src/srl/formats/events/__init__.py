"""Frames as the rows of a table, with what people count and filter by."""

"""Musillo and Merlo's left-corner parser with function labels."""

"""Scores for roles and trees, feature coverage and significance."""

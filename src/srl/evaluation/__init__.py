"""Scores of roles and of trees, tests of significance, and the coverage of features."""

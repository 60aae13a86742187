"""Semantic role labeling: who did what to whom, when, where and why."""

"""The word-by-word labelers of Pradhan et al., section 4."""

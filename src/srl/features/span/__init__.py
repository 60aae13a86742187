"""Features of a word, or of a run of words, for a predicate (Pradhan et al., section 4)."""

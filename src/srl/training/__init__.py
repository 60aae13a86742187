"""Making models: their rows, their lexicon and their other supporting parts."""

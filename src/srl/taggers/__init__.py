"""Word taggers: parts of speech, base chunks and named entities."""

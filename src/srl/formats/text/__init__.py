"""Reading plain text: its sentences and their tokens."""

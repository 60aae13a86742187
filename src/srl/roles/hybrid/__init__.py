"""The `hybrid` system: an encoder's role spans, decoded together with the SVMs' candidates."""

"""Named features and the feature sets built from them."""

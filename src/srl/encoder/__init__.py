"""A pretrained encoder of words in context, which networks build on."""

"""The parser in PyTorch. Needs the train extra."""

"""Bytes in and out: streams, outputs that appear whole, and checksums."""

"""The release, kept here because reading it from package metadata would slow every start."""

VERSION = "0.2.0"

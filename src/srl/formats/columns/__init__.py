"""Reading files that have a row for each word."""

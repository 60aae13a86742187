"""Collections of texts with ids: CSV, TSV, JSON lines, and the files of a folder."""

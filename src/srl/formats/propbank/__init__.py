"""PropBank's own files: frames, pointers and skeletons."""

"""Running a job over many inputs: workers, resumable outputs and clusters."""

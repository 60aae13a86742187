"""Running a model over inputs: streaming, worker processes, resumable folders and clusters."""

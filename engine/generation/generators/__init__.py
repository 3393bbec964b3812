"""Stage 1: the candidate generators. They may prune by the constraints, but filters decide."""

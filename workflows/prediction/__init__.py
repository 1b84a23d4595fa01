"""Running a checkpoint over data."""

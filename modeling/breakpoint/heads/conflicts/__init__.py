"""For pairs of stories: which one has a conflict, and between which sentences. It stands beside a belief head."""

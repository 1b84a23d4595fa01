"""The head that composes relations between names."""

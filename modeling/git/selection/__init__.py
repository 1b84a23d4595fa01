"""Choosing the paragraphs to read, one hop at a time."""

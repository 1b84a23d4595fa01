"""Beliefs about a story that arrives a sentence at a time."""

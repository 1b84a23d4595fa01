"""Slots: a proposition with a gap, which is filled with each candidate value that the story offers."""

"""Layouts of multi-hop questions."""

"""Scoring functions, and an `evaluate` module for each metric in a folder of its own."""

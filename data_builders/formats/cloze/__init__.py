"""Layouts of cloze examples and of coreference."""

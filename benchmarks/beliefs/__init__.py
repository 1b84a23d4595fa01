"""Belief tracking: the ready-made readers, the published head and our own heads."""

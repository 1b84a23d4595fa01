"""Layers that work without our models: `MageGru` with its scans, and graph attention."""

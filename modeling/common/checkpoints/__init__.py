"""Saving and loading: a checkpoint's code, thin checkpoints, and the backbones that they download."""

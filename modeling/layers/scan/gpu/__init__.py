"""The scan on an NVIDIA GPU, compiled by Triton."""

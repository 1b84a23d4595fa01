"""The head that keeps a memory for each content word."""

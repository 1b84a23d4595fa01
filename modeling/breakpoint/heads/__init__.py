"""A folder for each of our own belief heads. The paper's is in `modeling_breakpoint.py`."""

"""The stream of the paper's head. The head itself is in `modeling_breakpoint.py`."""

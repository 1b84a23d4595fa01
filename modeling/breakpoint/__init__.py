"""The Breakpoint Transformer, for beliefs after each sentence. The paper is in `modeling_breakpoint.py`."""

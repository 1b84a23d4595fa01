"""The Breakpoint Transformer, for beliefs after each sentence."""

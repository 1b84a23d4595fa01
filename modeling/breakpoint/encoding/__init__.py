"""From sentences to tokens, windows and word states."""

"""The answers that a cloze example allows, its labels, and the way from logits to an answer."""

"""The MAGE-GRU readers, for cloze questions."""

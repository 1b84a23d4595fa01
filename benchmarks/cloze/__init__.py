"""Cloze: MAGE on bAbI and on long stories, and the linker."""

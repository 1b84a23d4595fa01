"""Sentences, words, entities and coreference. No tensors."""

"""Sentences, words, subwords, entities and coreference. No tensors."""

"""The Graph-Induced Transformer, for multi-hop questions."""

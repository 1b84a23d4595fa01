"""A frozen masked language model, whose states a reader can take in place of word embeddings."""

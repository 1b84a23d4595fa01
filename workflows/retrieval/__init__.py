"""From a folder of documents to a search index, and from a question to an answer that cites them."""

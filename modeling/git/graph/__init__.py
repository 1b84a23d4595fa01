"""From a question and its paragraphs to sentences, nodes and typed edges."""

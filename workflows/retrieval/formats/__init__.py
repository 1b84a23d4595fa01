"""A file for each format of document. Each turns a file's bytes into blocks."""

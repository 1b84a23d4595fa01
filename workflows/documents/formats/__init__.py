"""A file for each format. Each has a `read` that turns a `DocumentFile` into blocks and tables."""

"""A file for each command, which parses its flags into a dataclass and calls the rest."""

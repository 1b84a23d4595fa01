"""A file for each command, which parses its flags into a dataclass and calls the rest.

A command imports its work only once the flags are parsed, so that `--help` or a mistyped flag does not wait for torch.
"""

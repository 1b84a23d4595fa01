"""The base of every parser. It stands apart from `parsing`, whose import of transformers takes seconds."""

from argparse import ArgumentParser
from typing import NoReturn

from ..errors import UsageError


class PlainParser(ArgumentParser):
    """Raises `UsageError` where argparse would print the usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")
